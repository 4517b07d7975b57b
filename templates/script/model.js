// The report's data, and what follows from it.

import { byId } from "./dom.js";

export const PASSED = -1;
const NOT_RUN = -2;

/** @type {Model} */
export const model = JSON.parse(byId("data").textContent ?? "");

export const isFest = model.command === "fest";
export const teams = new Map(model.teams.map((team) => [team.name, team]));
export const caught = model.cases.map(
  (_, at) => model.drivers.filter((d) => d.results[at] >= 0).length,
);
/** Cases are known by their indexes. */
export const everyCase = [...model.cases.keys()];
export const driverOf = new Map(model.drivers.map((driver) => [driver.name, driver]));

/** @param {number[]} cases */
function byAuthor(cases) {
  /** @type {Map<string, number[]>} */
  const groups = new Map(cases.map((at) => [model.cases[at].author, []]));
  for (const at of cases) groups.get(model.cases[at].author)?.push(at);
  return groups;
}

export const authored = byAuthor(everyCase);
/** Only the cases that were run. */
export const authors = byAuthor(
  everyCase.filter((at) => model.drivers.some(({ results }) => results[at] !== NOT_RUN)),
);

/** @param {Driver[]} drivers */
export const names = (drivers) => drivers.map(({ name }) => name).join(", ");

/** The drivers with equal keys together, the largest group first.
 * @param {Driver[]} drivers @param {(driver: Driver) => string | number} key */
export function gather(drivers, key) {
  /** @type {Map<string | number, Driver[]>} */
  const groups = new Map();
  for (const driver of drivers) {
    const label = key(driver);
    groups.set(label, [...(groups.get(label) ?? []), driver]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** For each case, the drivers that failed it, gathered by what they did. */
export const camps = model.cases.map((_, at) => {
  const failed = model.drivers.filter(({ results }) => results[at] >= 0);
  return gather(failed, ({ results }) => model.failures[results[at]].group);
});

export const hasManyDrivers = isFest || model.sideBySide !== null;
/** What the cases are grouped by: "Team", "Folder", "File" or "Suite". */
export const groupTitle = model.grouping[0].toUpperCase() + model.grouping.slice(1);

/** Side by side, a broken fixture says nothing of any driver.
 * @param {Result} result */
export const isBroken = (result) =>
  model.sideBySide !== null && failureOf(result)?.verdict === "bad-fixture";

/** @param {Driver} driver @param {number[]} cases */
export function tally(driver, cases) {
  const ran = cases.filter((at) => driver.results[at] !== NOT_RUN && !isBroken([driver, at]));
  const failed = ran.filter((at) => driver.results[at] >= 0).length;
  return { ran: ran.length, failed, passed: ran.length - failed };
}

export const caseIndexes = new Map(model.cases.map(({ id }, at) => [id, at]));

/** A lone driver goes by its command here, and may have another name elsewhere in the report.
 * @param {string} name */
export const driverNamed = (name) => driverOf.get(name) ?? model.drivers[0];

/** How to repeat a failure. The stored page has a NUL for the case's id.
 * @param {Driver} driver @param {number} at @returns {Page} */
export function rerunPage(driver, at) {
  return model.reruns[driver.reruns[at]].map(({ layout, spans }) => ({
    layout,
    spans: spans.map(([tone, text]) => [tone, text.split("\0").join(model.cases[at].id)]),
  }));
}

/** @type {Map<Driver, Map<number, string>>} What became of a result since the baseline, in a word. */
const changeWords = new Map(model.drivers.map((driver) => [driver, new Map()]));
const { regressions = [], fixes = [], added = [] } = model.changes ?? {};
for (const [word, changes] of Object.entries({ regression: regressions, fix: fixes, new: added })) {
  for (const change of changes)
    changeWords.get(driverNamed(change.driver))?.set(caseIndexes.get(change.case) ?? -1, word);
}

/** @param {Driver} driver @param {number[]} cases @returns {Result[]} */
export const resultsOf = (driver, cases) => cases.map((at) => [driver, at]);

/** @param {Result} result */
export const changeOf = ([driver, at]) => changeWords.get(driver)?.get(at);

/** @param {Result} result @returns {Failure | undefined} */
export const failureOf = ([driver, at]) => model.failures[driver.results[at]];

export const EXCUSED = 1;

/** How much a result needs looking at: a pass is 0, and a regression the most.
 * @param {Result} result */
export function gravity(result) {
  const failure = failureOf(result);
  if (!failure) return 0;
  if (failure.excuse) return EXCUSED;
  return changeOf(result) === "regression" ? 3 : 2;
}
