// What the filter lets through.

import { byId } from "./dom.js";
import {
  authored,
  authors,
  caseIndexes,
  driverOf,
  everyCase,
  isFest,
  model,
  tally,
  teams,
} from "./model.js";
import { shortName } from "./names.js";
import { caseTags, everyResultTag, hasTag, resultTags, teamTags } from "./tags.js";

export const filter = /** @type {HTMLInputElement} */ (byId("filter"));
export const onlyProblems = /** @type {HTMLInputElement} */ (byId("failing"));

/** What was typed, in lower case. Every word must match.
 * @type {string[]} */
export let filterWords = [];
/** Those that pick drivers. The others pick among the results of those.
 * @type {string[]} */
let driverWords = [];
/** @type {string[]} */
let otherWords = [];
/** Those that may be a result's tag.
 * @type {string[]} */
let resultWords = [];
/** Those that a class's filter names after a driver.
 * @type {string[]} */
export let namedAuthors = [];

/** Such a word finds its team alone, and not one whose name only holds it. */
const wholeNames = new Set(
  (model.grouping === "team" ? model.teams : []).flatMap(({ name }) => spellings(name)),
);

/** @param {string} name */
function spellings(name) {
  return [name, shortName(name)].map((text) => text.toLowerCase());
}

export function readFilter() {
  // A team may give the name of a file that it saved, which starts with its case's label.
  const text = filter.value
    .toLowerCase()
    .replace(/(case-[0-9a-f]{8})\.\S*/g, "$1")
    .trim();
  filterWords = wholeNames.has(text) ? [text] : text.split(/\s+/).filter(Boolean);
  resultWords = filterWords.filter((word) => hasTag(everyResultTag, word));
  const naming = filterWords.filter((word) =>
    model.drivers.some((driver) => namesDriver(word, driver)),
  );
  // In a class, a second name is that of the cases' author.
  driverWords = isFest ? naming.slice(0, 1) : naming;
  otherWords = [...filterWords];
  for (const word of driverWords) otherWords.splice(otherWords.indexOf(word), 1);
  const candidates = isFest && driverWords.length ? [...authors.keys()] : [];
  namedAuthors = candidates.filter((author) => otherWords.some((word) => namesTeam(word, author)));
}

/** A number matches only as a whole, so that team4 does not find team42.
 * @param {string} text @param {string} word */
function hasWord(text, word) {
  const afterEach = text.toLowerCase().split(word).slice(1);
  if (!/\d$/.test(word)) return afterEach.length > 0;
  return afterEach.some((after) => !/^\d/.test(after));
}

/** @param {string} text */
export const matches = (text) => filterWords.every((word) => hasWord(text, word));

/** @param {string} word @param {string} name */
function namesTeam(word, name) {
  if (wholeNames.has(word)) return spellings(name).includes(word);
  const team = teams.get(name);
  return hasWord(name, word) || (team !== undefined && hasTag(teamTags(team), word));
}

/** @param {string} word @param {Driver} driver */
function namesDriver(word, { name }) {
  if (isFest) return namesTeam(word, name) && (wholeNames.has(word) || !resultWords.includes(word));
  if (model.sideBySide === null) return false;
  if (model.drivers.some((driver) => driver.name.toLowerCase() === word))
    return name.toLowerCase() === word;
  // A word of a case's id may happen to be in a library's name too.
  return (
    hasWord(name, word) &&
    !resultWords.includes(word) &&
    !model.cases.some(({ id }) => hasWord(id, word))
  );
}

/** @param {string} word @param {number} at */
function describesCase(word, at) {
  const { id, author } = model.cases[at];
  if (wholeNames.has(word)) return namesTeam(word, author);
  return namesTeam(word, author) || hasWord(id, word) || hasTag(caseTags[at], word);
}

/** @param {string} word @param {Result} result */
function describesResult(word, result) {
  return (
    describesCase(word, result[1]) ||
    (resultWords.includes(word) && hasTag(resultTags(result), word))
  );
}

/** @param {Driver[]} all */
export function narrow(all) {
  /** @param {Driver} driver */
  const isNamed = (driver) => driverWords.some((word) => namesDriver(word, driver));
  return {
    drivers: driverWords.length ? all.filter(isNamed) : all,
    /** @param {Driver} driver @param {number[]} cases */
    pick: (driver, cases) =>
      cases.filter((at) => otherWords.every((word) => describesResult(word, [driver, at]))),
  };
}

/** In a class a name alone means the author of cases. Before a verdict or an author it means the driver.
 * @param {number[]} cases */
export function matchingCases(cases) {
  const { drivers, pick } = narrow(model.drivers);
  const asksForResults = model.sideBySide || resultWords.length > 0 || namedAuthors.length > 0;
  const picked = new Set(asksForResults ? drivers.flatMap((driver) => pick(driver, cases)) : []);
  return cases.filter(
    (at) => picked.has(at) || filterWords.every((word) => describesCase(word, at)),
  );
}

/** @param {Note} note */
export function noteMatches(note) {
  const at = caseIndexes.get(note.case);
  /** @param {string} word */
  const describes = (word) =>
    at === undefined ? namesTeam(word, note.team) : describesCase(word, at);
  return filterWords.every((word) => describes(word) || hasWord(note.title, word));
}

/** @param {Team} team */
export const isNamedInFull = ({ name }) => filterWords.every((word) => namesTeam(word, name));

/** @param {Team} team */
export function teamMatches({ name }) {
  const driver = driverOf.get(name);
  /** @param {string} word */
  const wroteSuch = (word) => authored.get(name)?.some((at) => hasTag(caseTags[at], word));
  /** @param {string} word */
  const gotSuch = (word) =>
    driver &&
    resultWords.includes(word) &&
    everyCase.some((at) => hasTag(resultTags([driver, at]), word));
  const words = namedAuthors.length ? driverWords : filterWords;
  return words.every((word) => namesTeam(word, name) || wroteSuch(word) || gotSuch(word));
}

/** Whether a row of a heat map with these results is shown.
 * @param {Driver} driver @param {number[]} cases */
export function isWorthShowing(driver, cases) {
  return onlyProblems.checked ? tally(driver, cases).failed > 0 : cases.length > 0;
}
