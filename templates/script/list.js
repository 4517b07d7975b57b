// Long lists and folds, which are drawn a part at a time.

import { link, make } from "./dom.js";
import { keepState } from "./place.js";

/** Long lists grow by this many rows at a time. */
const STRIDE = 100;
/** How many rows a list starts with, where more would bury the sections below it. */
export const FEW = 10;

/** Fills a parent with the first items, and gives a button that adds more.
 * @template T @param {HTMLElement} parent @param {T[]} items
 * @param {(item: T, index: number) => Child} draw */
export function paged(parent, items, draw, firstCount = STRIDE) {
  let shown = 0;
  const more = link("", () => {
    const first = shown;
    grow(STRIDE);
    /** @type {HTMLElement | null} */
    const control = parent.children[first].querySelector("summary, button");
    control?.focus();
  });
  /** @param {number} count */
  function grow(count) {
    parent.append(...items.slice(shown, shown + count).map((item, at) => draw(item, shown + at)));
    shown += count;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  }
  parent.replaceChildren();
  grow(firstCount);
  keepState(parent, {
    read: () => [shown],
    restore: ([count]) => grow(Math.max(count - shown, 0)),
  });
  return more;
}

/** @template T @param {T[]} items @param {(item: T, index: number) => Child} draw */
export function list(items, draw, firstCount = STRIDE) {
  const parent = make("div");
  return make("div", {}, parent, paged(parent, items, draw, firstCount));
}

/** Its body is made when it is first opened.
 * @param {Child[]} heading @param {() => Child[]} body @param {boolean} isOpen */
export function fold(heading, body, isOpen) {
  const details = /** @type {HTMLDetailsElement} */ (
    make("details", {}, make("summary", {}, ...heading))
  );
  let isFilled = false;
  /** @param {boolean} open */
  function setOpen(open) {
    details.open = open;
    if (open && !isFilled) details.append(...body());
    isFilled ||= open;
  }
  setOpen(isOpen);
  details.addEventListener("toggle", () => setOpen(details.open));
  keepState(details, {
    read: () => [Number(details.open)],
    restore: ([open]) => setOpen(open > 0),
  });
  return details;
}
