// The current card, and drawing a view anew without loading it.

import { all, fetchView, here, isTyping, keepUnsavedNotes, one, pause } from "./dom.js";

const STOPS = ".card, .stop";

export const cardOf = id => one(`.card[data-id="${id}"]`);
export const current = () => document.activeElement.closest(STOPS) ?? one(".current");

export function select(card, scrolls = true) {
  one(".current")?.classList.remove("current");
  card?.classList.add("current");
  card?.focus({ preventScroll: true });
  if (scrolls) card?.scrollIntoView({ block: "nearest" });
}

// Without a card, it gives the first. Cards that are on their way out are passed over.
export function neighbour(card, step) {
  const stops = all(STOPS).filter(other => other === card || (!other.matches(".leaving") && other.checkVisibility()));
  return stops[card ? stops.indexOf(card) + step : 0];
}

function takeCounts(fresh) {
  const counts = new Map(all("#side a:has(small)", fresh).map(link => [link.getAttribute("href"), one("small", link).textContent]));
  for (const count of all("#side small")) count.textContent = counts.get(count.parentNode.getAttribute("href")) ?? "";
}

export async function refreshCounts() {
  const fresh = one("#side") && (await fetchView(one("#side").dataset.source));
  if (fresh) takeCounts(fresh);
}

function takeSidebar(fresh) {
  const { scrollTop } = one("#side > div");
  one("#side details", fresh).open ||= one("#side details").open;
  one("#side").replaceWith(one("#side", fresh));
  one("#side > div").scrollTop = scrollTop;
}

function show(fresh) {
  document.title = fresh.title;
  // A picture that has been loaded stays, so that it does not flicker.
  for (const image of all("main img", fresh)) {
    const loaded = one(`main img[src="${image.getAttribute("src")}"]`);
    if (loaded) image.replaceWith(loaded);
  }
  if (one("#side") && one("#side", fresh)) takeSidebar(fresh);
  for (const part of ["main", "#shape"]) one(part)?.replaceWith(one(part, fresh) ?? "");
  dispatchEvent(new Event("drawn"));
}

let hasStepped = false;

// One step back leads to the view that was loaded, however many have been shown since.
export function showAsNextStep(fresh, path) {
  history[hasStepped ? "replaceState" : "pushState"](null, "", path);
  hasStepped = true;
  show(fresh);
  scrollTo(0, 0);
}

addEventListener("popstate", () => hasStepped && location.reload());

// The current card and the ticks stay, unless `isStale` says that more has been done meanwhile.
export async function redraw(isStale) {
  const fresh = await fetchView(here());
  if (isStale()) return;
  if (!fresh) return location.reload();
  if (one("main dialog[open]") || (isTyping(document.activeElement) && document.activeElement.closest("main"))) {
    takeCounts(fresh);
    return document.activeElement.addEventListener("blur", () => setTimeout(() => isStale() || redraw(isStale)), { once: true });
  }
  const id = current()?.dataset.id;
  const place = all(STOPS).indexOf(current());
  const hadFocus = document.activeElement.closest("main, #shape") || document.activeElement === document.body;
  for (const { value } of all(".card > [form=bulk]:checked")) one(`.card > [form=bulk][value="${value}"]`, fresh)?.setAttribute("checked", "");
  keepUnsavedNotes(fresh);
  show(fresh);
  if (place >= 0 && hadFocus) select(cardOf(id) ?? all(STOPS)[place] ?? all(STOPS).at(-1), false);
}

// A page that has just been added gets its title and pictures within seconds, and so do the finds of a new edition.
async function watchGrowth() {
  const main = one("main");
  for (const wait of [1500, 3000, 6000, 12000]) {
    await pause(wait);
    const fresh = main.isConnected && one("[data-growing]") && (await fetchView(here()));
    if (!fresh) return;
    for (const card of all("[data-growing]", main)) {
      const grown = one(`.card[data-id="${card.dataset.id}"]`, fresh);
      if (!grown) continue;
      for (const part of [".words", ".facts"])
        if (!one(part, card).isEqualNode(one(part, grown)) && !one(part, card).contains(document.activeElement)) one(part, card).replaceWith(one(part, grown));
      if (!one(".thumbnail", card)) one(".words", card).before(...all(".thumbnail", grown));
    }
  }
}

watchGrowth();
addEventListener("drawn", watchGrowth);
// An image may turn out to give no thumbnail.
addEventListener("error", ({ target }) => target.matches?.(".thumbnail") && target.remove(), { capture: true });
document.addEventListener("visibilitychange", () => document.hidden || refreshCounts());
