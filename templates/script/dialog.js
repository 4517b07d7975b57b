// The dialog in which a view opens.

import { go, linkTo, pageAddress } from "./address.js";
import { byId, link } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** @type {Map<string, View & {focus?: HTMLElement}>} By address, so that Back finds one as it was left. */
const openedViews = new Map();

/** @param {Record<string, string>} parts */
export function openView(parts) {
  const current = openedViews.get(location.hash);
  if (current) current.focus = /** @type {HTMLElement} */ (document.activeElement);
  go(linkTo(pageAddress(), parts), { from: current?.title });
}

/** Shows the view of the current address, or closes the dialog if it has none.
 * @param {() => View | undefined} makeView */
export function showView(makeView) {
  const view = openedViews.get(location.hash) ?? makeView();
  if (!view) {
    openedViews.clear();
    dialog.close();
    return;
  }
  openedViews.set(location.hash, view);
  const from = history.state?.from;
  const back = from ? link(`← ${from}`, () => history.back()) : undefined;
  byId("dialog-title").textContent = view.title;
  byId("dialog-body").replaceChildren(back ?? "", ...view.body);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  (openedViews.get(location.hash)?.focus ?? back)?.focus();
}

dialog.addEventListener("close", () => {
  // This event comes late, when Back may have closed the view, or another may be open.
  if (!dialog.open && openedViews.has(location.hash)) go(linkTo(pageAddress(), {}));
});
dialog.addEventListener("click", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside =
    event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === dialog && isOutside) dialog.close();
});
