// Long lists, which are drawn a part at a time.

import { link, make } from "./dom.js";

/** Long lists grow by this many rows at a time. */
const STRIDE = 100;

/** Fills a parent with the first items, and gives a button that adds more.
 * @template T @param {HTMLElement} parent @param {T[]} items
 * @param {(item: T, index: number) => Child} draw */
export function paged(parent, items, draw) {
  let shown = 0;
  const more = link("", () => {
    const first = shown;
    grow();
    /** @type {HTMLElement | null} */
    const control = parent.children[first].querySelector("summary, button");
    control?.focus();
  });
  function grow() {
    parent.append(...items.slice(shown, shown + STRIDE).map((item, at) => draw(item, shown + at)));
    shown += STRIDE;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  }
  parent.replaceChildren();
  grow();
  return more;
}

/** @template T @param {T[]} items @param {(item: T, index: number) => Child} draw */
export function list(items, draw) {
  const parent = make("div");
  return make("div", {}, parent, paged(parent, items, draw));
}
