// Finding elements, and fetching views.

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
export const here = () => location.pathname + location.search;
export const isTyping = target => target.matches("input:not([type=checkbox], [type=radio]), textarea, select");

// Asks the question of the button or its form, if there is one.
export function isConfirmed(form, button) {
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  return !question || confirm(question);
}

// A highlight whose note has been typed but not saved takes the place of its twin in a fresh view.
export function keepUnsavedNotes(fresh) {
  for (const note of all(":not(dialog) > .highlight textarea")) {
    const highlight = note.closest(".highlight");
    if (note.value !== note.defaultValue) one(`.highlight[data-highlight="${highlight.dataset.highlight}"]`, fresh)?.replaceWith(highlight);
  }
}

export function localiseTimes(root) {
  for (const time of all("time", root)) {
    const timeStyle = time.classList.contains("precise") ? "short" : undefined;
    const timeZone = time.classList.contains("day") ? "UTC" : undefined;
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle, timeZone });
  }
}

export function parse(markup) {
  const view = new DOMParser().parseFromString(markup, "text/html");
  localiseTimes(view);
  return view;
}

// Null where it fails, or leads elsewhere.
export async function fetchView(path, signal) {
  const markup = await fetch(path, { signal, redirect: "error" })
    .then(response => (response.ok ? response.text() : null))
    .catch(() => null);
  return markup === null || signal?.aborted ? null : parse(markup);
}

// Gives a function that waits for a pause in the typing, and fetches a view. A later call makes an earlier one give null.
export function latestOnly(milliseconds) {
  let latest;
  return async path => {
    latest?.abort();
    const { signal } = (latest = new AbortController());
    await pause(milliseconds);
    return fetchView(path, signal);
  };
}
