// Keeps the page as its address says, and the address as the controls say.

import { choose, noteTyping, pageAddress } from "./address.js";
import { showView } from "./dialog.js";
import { byId, link, make } from "./dom.js";
import { filter, onlyProblems, readFilter } from "./filter.js";
import { DENSE, rowOrder } from "./heat-map.js";
import { model } from "./model.js";
import { restorePlace } from "./place.js";
import { describeMatches, loneMatch } from "./search.js";
import { allSections } from "./sections.js";
import { addressedView } from "./views.js";

function render() {
  const focused = document.activeElement?.id ?? "";
  readFilter();
  byId("found").textContent = describeMatches();
  const sections = allSections();
  const jumps = sections.map((part) => {
    const heading = /** @type {HTMLElement} */ (part.firstChild);
    return link(heading.textContent ?? "", () => {
      // So that Back returns to the top of the report, as after any link within a page.
      history.pushState({}, "");
      part.scrollIntoView();
      heading.focus();
    });
  });
  const nav = jumps.length > 1 ? make("nav", { "aria-label": "Sections" }, ...jumps) : "";
  byId("main").replaceChildren(nav, ...sections);
  document.getElementById(focused)?.focus();
}

/** @type {string | undefined} A view opens and closes without a redraw of the page behind it. */
let drawnAddress;
/** A large heat map is redrawn at a pause in the typing, not at each key. */
let pending = 0;

function drawPage() {
  clearTimeout(pending);
  const parts = pageAddress();
  filter.value = parts.get("filter") ?? "";
  onlyProblems.checked = parts.get("only") === "problems";
  rowOrder.value = parts.get("order") === "rank" ? "rank" : "name";
  if (parts.toString() !== drawnAddress) render();
  drawnAddress = parts.toString();
}

function followAddress() {
  drawPage();
  showView(addressedView);
}

filter.addEventListener("input", () => {
  noteTyping(filter.value);
  if (model.drivers.length <= DENSE) return followAddress();
  clearTimeout(pending);
  pending = setTimeout(followAddress, 150);
});
filter.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  // Or the same key would go on to press the dialog's Close.
  event.preventDefault();
  readFilter();
  loneMatch()?.open();
});
onlyProblems.addEventListener("change", () =>
  choose("only", onlyProblems.checked ? "problems" : ""),
);
rowOrder.addEventListener("change", () => choose("order", rowOrder.value));
addEventListener("popstate", followAddress);

// The page's focus comes first, since that is where a view returns it when it closes.
drawPage();
restorePlace("page");
showView(addressedView);
restorePlace("view");
