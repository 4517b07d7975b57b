// What changed since the baseline, regressions first.

import { hint, link, make, path, section } from "./dom.js";
import { FEW, list } from "./list.js";
import { caseIndexes, driverNamed, gravity, model } from "./model.js";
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

/** @param {Change[]} changes */
function failedFirst(changes) {
  /** @param {Change} change */
  const weight = (change) =>
    gravity([driverNamed(change.driver), caseIndexes.get(change.case) ?? -1]);
  return [...changes].sort((a, b) => weight(b) - weight(a));
}

/** @param {Changes} changes */
export function changeSection({ baseline, regressions, fixes, added, gone, otherFailures }) {
  /** @type {Child[]} */
  const parts = [];
  /** @template T @param {string} title @param {T[]} items @param {(item: T) => Child} draw */
  function addPart(title, items, draw) {
    if (items.length)
      parts.push(make("h3", {}, `${title}: ${items.length}`), list(items, draw, FEW));
  }
  addPart("Regressions", regressions, changeLine);
  addPart("Fixes", fixes, changeLine);
  addPart("New cases", failedFirst(added), changeLine);
  addPart("Cases that are gone", gone, (id) => make("p", {}, path(id)));
  addPart("Still failing, in another way", otherFailures, changeLine);
  if (!parts.length) parts.push(hint("Nothing changed."));
  return section(`Changes since ${baseline}`, "", ...parts);
}
