// What changed since the baseline, regressions first.

import { hint, link, make, path, section } from "./dom.js";
import { list } from "./list.js";
import { caseIndexes, driverNamed, model } from "./model.js";
import { caseName, openCase, verdict } from "./views.js";

/** @param {Change} change */
function changeLine(change) {
  const at = caseIndexes.get(change.case);
  if (at === undefined) return make("p", {}, path(change.case));
  const driver = driverNamed(change.driver);
  return make(
    "p",
    {},
    link(caseName(at), () => openCase(at)),
    model.sideBySide ? ` ${driver.name}: ` : " ",
    change.was ? `${change.was} → ` : "",
    verdict(driver, at),
  );
}

/** @param {Changes} changes */
export function changeSection({ baseline, regressions, fixes, added, gone, otherFailures }) {
  /** @type {Child[]} */
  const parts = [];
  /** @template T @param {string} title @param {T[]} items @param {(item: T) => Child} draw */
  function addPart(title, items, draw) {
    if (items.length) parts.push(make("h3", {}, `${title}: ${items.length}`), list(items, draw));
  }
  addPart("Regressions", regressions, changeLine);
  addPart("Fixes", fixes, changeLine);
  addPart("New cases", added, changeLine);
  addPart("Cases that are gone", gone, (id) => make("p", {}, path(id)));
  addPart("Still failing, in another way", otherFailures, changeLine);
  if (!parts.length) parts.push(hint("Nothing changed."));
  return section(`Changes since ${baseline}`, regressions.length ? "alert" : "", ...parts);
}
