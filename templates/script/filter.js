// What the filter lets through.

import { byId } from "./dom.js";
import { model, tally } from "./model.js";

export const filter = /** @type {HTMLInputElement} */ (byId("filter"));
export const onlyProblems = /** @type {HTMLInputElement} */ (byId("failing"));

const verdictNames = new Set(model.failures.map(({ verdict }) => verdict));

/** What was typed, in lower case. Every word must match.
 * @type {string[]} */
export let filterWords = [];

export function readFilter() {
  filterWords = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
}

/** A number matches only as a whole, so that team4 does not find team42.
 * @param {string} text @param {string} word */
function hasWord(text, word) {
  const afterEach = text.toLowerCase().split(word).slice(1);
  if (!/\d$/.test(word)) return afterEach.length > 0;
  return afterEach.some((after) => !/^\d/.test(after));
}

/** @param {string[]} texts */
export function matches(...texts) {
  return filterWords.every((word) => texts.some((text) => hasWord(text, word)));
}

/** @param {Driver} driver @param {number} at @param {string[]} words */
function resultMatches(driver, at, words) {
  const { id, author } = model.cases[at];
  const failure = model.failures[driver.results[at]];
  return words.every(
    (word) => word === failure?.verdict || hasWord(id, word) || hasWord(author, word),
  );
}

/** Words that name drivers pick those drivers, and the other words pick among their results.
 * @param {Driver[]} all */
export function narrow(all) {
  /** @param {string} word */
  function namedBy(word) {
    if (verdictNames.has(word)) return [];
    const inPart = all.filter(({ name }) => hasWord(name, word));
    // A word of a case's id may happen to be in a library's name too.
    if (inPart.length && model.sideBySide && model.cases.some(({ id }) => hasWord(id, word))) {
      return inPart.filter(({ name }) => name.toLowerCase() === word);
    }
    return inPart;
  }
  const named = new Set(filterWords.flatMap(namedBy));
  const others = filterWords.filter((word) => !namedBy(word).length);
  return {
    drivers: all.filter((driver) => !named.size || named.has(driver)),
    /** @param {Driver} driver @param {number[]} cases */
    pick: (driver, cases) => cases.filter((at) => resultMatches(driver, at, others)),
  };
}

/** @param {Case} about */
function caseMatches({ id, label, author, standing }) {
  return filterWords.every(
    (word) => word === standing || word === label || hasWord(id, word) || hasWord(author, word),
  );
}

/** In a class a name alone means the author of cases. Beside a verdict it means the driver too.
 * @param {number[]} cases */
export function matchingCases(cases) {
  const { drivers, pick } = narrow(model.drivers);
  const asksForResults = model.sideBySide || filterWords.some((word) => verdictNames.has(word));
  const picked = new Set(asksForResults ? drivers.flatMap((driver) => pick(driver, cases)) : []);
  return cases.filter((at) => picked.has(at) || caseMatches(model.cases[at]));
}

/** @param {Team} team */
export function teamMatches(team) {
  const driver = model.drivers.find(({ name }) => name === team.name);
  /** @param {string} word */
  const failedWith = (word) =>
    driver?.results.some((result) => model.failures[result]?.verdict === word);
  return filterWords.every((word) => hasWord(team.name, word) || failedWith(word));
}

/** Whether a row of a heat map with these results is shown.
 * @param {Driver} driver @param {number[]} cases */
export function isWorthShowing(driver, cases) {
  return onlyProblems.checked ? tally(driver, cases).failed > 0 : cases.length > 0;
}
