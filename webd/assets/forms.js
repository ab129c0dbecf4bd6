// Every form is posted in the background. The view keeps its place, a refused form keeps its text, and the history gains no step.

import { all, here, isConfirmed, one, parse } from "./dom.js";
import { goOn } from "./history.js";
import { announce, post, report, reportInNextView, toast, undoable } from "./notices.js";
import { cardOf, neighbour, redraw, refreshCounts, select, showAsNextStep } from "./view.js";

const VERDICTS = ["keep", "dismiss", "remove", "restore", "mute", "move"];
let queue = Promise.resolve();
let turns = 0;
let moving; // the card that the dialog is open for

// Posts go one after another, however quickly keys are pressed. `work` can ask whether more has come after it.
function inTurn(work) {
  const turn = ++turns;
  queue = queue.then(() => work(() => turn !== turns)).catch(reportError);
}

// The reader and the map have scripts of their own, which need a view that has been loaded.
const needsLoading = () => one("main script, [data-reading]");

async function follow(reply, card, isStale) {
  if (reply.url) return location.replace(reply.url);
  if (reply.markup) return showAsNextStep(parse(reply.markup), here());
  if (reply.then && reply.then !== here()) return reportInNextView(reply), goOn(reply.then);
  if (needsLoading()) return reportInNextView(reply), location.reload();
  report(reply, card?.dataset.id);
  await redraw(isStale);
}

async function undo(isStale) {
  const last = undoable.pop();
  const reply = last && (await post(last.path, {}));
  if (!reply) return;
  await follow(reply, null, isStale);
  if (cardOf(last.card)) select(cardOf(last.card));
  announce(reply.message, undoable.length > 0);
}

// The next card becomes the current one at once, so that the next key is for it.
function moveOn(card) {
  card.classList.add("leaving");
  if (card.matches(".current")) select(neighbour(card, 1) ?? neighbour(card, -1));
}

async function added(reply, isStale) {
  one("#add").close();
  if (needsLoading() || one("main textarea")) return report(reply), refreshCounts();
  await follow({ ...reply, then: null }, null, isStale);
}

function submit(form, button) {
  const card = form.closest("#move") ? moving : form.closest(".card");
  const fields = new FormData(form, button);
  const path = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? here();

  if (fields.has("all")) for (const box of all(".card > [form=bulk]:not(:checked)")) fields.append("spared", box.value);
  form.closest("#move")?.close();
  if (card && VERDICTS.includes(fields.get("do"))) moveOn(card);
  // A second press of a form's button is ignored, but a card's buttons share one form.
  form.ariaBusy = !card;
  inTurn(async isStale => {
    const reply = await post(path, fields);
    form.ariaBusy = false;
    if (!reply) return card?.classList.remove("leaving");
    if (form.contains(document.activeElement) && !card) document.activeElement.blur();
    if (form.matches("#bulk, .highlight form")) form.reset();
    await (form.closest("#add") ? added(reply, isStale) : follow(reply, card, isStale));
  });
}

addEventListener("submit", event => {
  const { target: form, submitter: button } = event;
  if (event.defaultPrevented || button?.formMethod === "dialog" || form.getAttribute("method") !== "post" || !one("#side")) return;
  if (form.id === "import") return void (one("progress", form).hidden = false);
  event.preventDefault();
  if (form === toast) inTurn(undo);
  else if (form.ariaBusy !== "true" && isConfirmed(form, button)) submit(form, button);
});

addEventListener("click", event => {
  const { target } = event;
  if (!target.dataset.move) return;
  event.preventDefault();
  moving = target.closest(".card");
  one("#move form").reset();
  one("#move form").setAttribute("action", target.dataset.move);
  one("#move").showModal();
});

// ---- Selecting many ----

function showBulk() {
  if (!one("#bulk")) return;
  const any = all("[form=bulk]").some(box => box.checked);
  const action = one("#bulk select").value;
  one("#bulk .row").hidden = !any;
  one("#bulk [name=to]").hidden = !["move", "tag", "untag"].includes(action);
  one("#bulk [name=to]").setAttribute("list", action === "move" ? "folders" : "");
  one("#all").checked &&= any;
  one(".toolbar").classList.toggle("active", any);
}

showBulk();
addEventListener("drawn", showBulk);
addEventListener("change", ({ target }) => {
  if (target.id === "all") for (const box of all("[form=bulk]")) box.checked = target.checked;
  showBulk();
});
