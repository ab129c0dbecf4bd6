// What the reader needs a script for: highlighting, keeping the place, and changes without a reload.

import { isConfirmed, keepUnsavedNotes, one } from "./dom.js";
import { post, report } from "./notices.js";

const reading = one(".reading");
const article = one(".reader");
const path = `/page/${reading.dataset.id}`;

// The server finds each highlight in the text. Only the blocks that differ are replaced.
async function redraw() {
  const response = await fetch(`${path}?again=1`, { redirect: "error" });
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const blocks = [...(one(".reader", fresh)?.children ?? [])];
  const shown = [...(article?.children ?? [])];
  if (blocks.length !== shown.length) article?.replaceChildren(...blocks);
  else shown.forEach((block, i) => block.isEqualNode(blocks[i]) || block.replaceWith(blocks[i]));
  keepUnsavedNotes(fresh);
  for (const part of ["#highlights", "#states"]) one(part).replaceChildren(...one(part, fresh).childNodes);
  leadOn();
}

// ---- The bar ----

// The next page is the one below this in the list that the user came from.
function leadOn() {
  const list = JSON.parse(sessionStorage.getItem("list"));
  const index = list?.pages.findIndex(page => page.id === reading.dataset.id) ?? -1;
  if (index < 0) return;
  const next = list.pages[index + 1];
  const link = one("a[rel=next]");
  one(".bar > a").href = list.path;
  if (!next && list.goesOn) return;
  for (const field of document.querySelectorAll("[name=then]")) field.value = next ? `/page/${next.id}` : list.path;
  link.hidden = !next;
  link.href = `/page/${next?.id}`;
  one("span", link).textContent = next?.title;
}

const looks = one("#looks");
one("button", looks).hidden = true;
looks.addEventListener("change", ({ target }) => {
  const share = article && place();
  reading.dataset[target.name] = target.value;
  if (share) goTo(share);
  post(looks.action, new FormData(looks));
});

addEventListener("submit", async event => {
  const { target: form, submitter: button } = event;
  if (!form.matches(".highlight form") && !button?.matches("[data-stays]")) return;
  if (button.formMethod === "dialog") return;
  event.preventDefault();
  if (!isConfirmed(form, button)) return;
  const fields = new FormData(form, button);
  fields.delete("then");
  const reply = await post(form.getAttribute("action"), fields);
  if (!reply) return;
  if (reply.message) report(reply);
  form.reset();
  one("#annotate").close();
  await redraw();
}, { capture: true });

// ---- Highlights ----

const marker = one("#marker");
const CONTEXT = 40;

// The part of the selection that lies in the article.
function selected() {
  const selection = getSelection();
  if (!article || selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(article)) return null;
  const range = selection.getRangeAt(0).cloneRange();
  if (!article.contains(range.startContainer)) range.setStart(article, 0);
  if (!article.contains(range.endContainer)) range.setEnd(article, article.childNodes.length);
  return range.toString().trim() ? range : null;
}

// A line break and the edge of a cell have no character of their own.
function textOf(range) {
  const copy = range.cloneContents();
  for (const edge of copy.querySelectorAll("br, p, ul, ol, pre")) edge.before("\n");
  return copy.textContent;
}

function quotation(range) {
  const before = new Range();
  const after = new Range();
  before.setStart(article, 0);
  before.setEnd(range.startContainer, range.startOffset);
  after.setStart(range.endContainer, range.endOffset);
  after.setEnd(article, article.childNodes.length);
  return {
    quote: textOf(range).trim().replace(/\n{2,}/g, "\n"),
    prefix: [...before.toString().slice(-2 * CONTEXT)].slice(-CONTEXT).join(""),
    suffix: [...after.toString().slice(0, 2 * CONTEXT)].slice(0, CONTEXT).join(""),
  };
}

function annotate(id) {
  const copy = one(`#highlights [data-highlight="${id}"]`).cloneNode(true);
  one("details", copy).open = true;
  one("[formmethod=dialog]", copy).hidden = false;
  one(".note", copy)?.remove();
  one("blockquote", copy).textContent = one("blockquote", copy).textContent;
  one("#annotate").replaceChildren(copy);
  one("#annotate").showModal();
  one("textarea", copy).focus();
}

// Below the selection, since a phone has a menu of its own above it.
document.addEventListener("selectionchange", () => {
  const box = [...(selected()?.getClientRects() ?? [])].findLast(rect => rect.width > 0);
  marker.hidden = !box;
  if (!box) return;
  const half = marker.offsetWidth / 2 + 8;
  marker.style.left = `${Math.max(half, Math.min(box.right, document.documentElement.clientWidth - half))}px`;
  marker.style.top = `${box.bottom + scrollY + (matchMedia("(pointer: coarse)").matches ? 20 : 0)}px`;
});

marker.addEventListener("mousedown", event => event.preventDefault());
marker.addEventListener("click", async ({ target }) => {
  const range = selected();
  const reply = range && (await post(`${path}/highlights`, quotation(range)));
  if (!reply) return;
  getSelection().removeAllRanges();
  await redraw();
  if (target.value === "note") annotate(reply.id);
});

article?.addEventListener("click", ({ target }) => {
  const mark = target.closest("mark");
  if (mark && !target.closest("a") && getSelection().isCollapsed) annotate(mark.dataset.highlight);
});

// ---- The place: a share of the text, so that it holds on any screen ----

const LINE = 80; // pixels from the window's top to where the eye is

function measure() {
  const blocks = [...article.children].map(block => ({ block, size: block.textContent.length + 1 }));
  return { blocks, total: blocks.reduce((sum, { size }) => sum + size, 0) };
}

function place() {
  const { blocks, total } = measure();
  let passed = 0;
  for (const { block, size } of blocks) {
    const { top, height } = block.getBoundingClientRect();
    passed += size * Math.max(0, Math.min(1, (LINE - top) / (height || 1)));
  }
  return Math.min(passed / (total || 1), 0.999);
}

function goTo(share) {
  const { blocks, total } = measure();
  let left = share * total;
  for (const { block, size } of blocks) {
    const { top, height } = block.getBoundingClientRect();
    if (left < size) return scrollBy(0, top + (height * left) / size - LINE);
    left -= size;
  }
}

function keepPlace() {
  const progress = one(".bar progress");
  const atEnd = () => article.getBoundingClientRect().bottom < innerHeight - 40;
  let saved = Number(reading.dataset.place);
  let moved = false;
  let jumped = Boolean(location.hash); // to a footnote or a highlight, which is not reading on
  let timer;

  const save = share => {
    if (Math.abs(share - saved) < 0.001 && share < 1) return;
    navigator.sendBeacon(`${path}/place`, new URLSearchParams({ share: (saved = share) }));
  };
  let finished = false;
  const finish = async () => {
    if (finished) return;
    finished = true;
    if ((await post(`${path}/place`, { share: 1 })) && one("#states [value=read]")) redraw();
  };
  const settle = () => {
    if (finished || jumped || !moved) return;
    if (atEnd()) finish();
    else save(place());
  };
  const show = () => {
    const { top, height } = article.getBoundingClientRect();
    progress.value = atEnd() ? 1 : Math.max(0, -top) / Math.max(1, height - innerHeight + 40);
  };

  // Pictures may push the text down until they have loaded.
  const restore = () => saved > 0 && saved < 1 && !jumped && !moved && goTo(saved);
  history.scrollRestoration = "manual";
  restore();
  let restoredAt = scrollY;
  addEventListener("load", () => (restore(), (restoredAt = scrollY)));
  addEventListener("hashchange", () => (jumped = true));
  for (const type of ["wheel", "touchmove", "keydown"])
    addEventListener(type, () => (jumped &&= article.getBoundingClientRect().bottom < 2 * innerHeight), { passive: true });
  addEventListener("scroll", () => {
    moved ||= Math.abs(scrollY - restoredAt) > 4;
    show();
    clearTimeout(timer);
    timer = setTimeout(settle, 600);
  });
  document.addEventListener("visibilitychange", () => document.hidden && settle());

  // A text that fits the window is read once there has been time for it.
  if (atEnd() && scrollY === 0) setTimeout(() => document.hidden || finish(), 2000 + 25 * article.textContent.length);
  show();
}

leadOn();
if (article) keepPlace();
