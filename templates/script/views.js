// What the dialog shows of a case, a team or some results.

import { address } from "./address.js";
import { costOf } from "./cost.js";
import { openView } from "./dialog.js";
import { hint, link, make, path, toned } from "./dom.js";
import { narrow } from "./filter.js";
import { fold, list } from "./list.js";
import {
  EXCUSED,
  PASSED,
  authors,
  camps,
  caseIndexes,
  caught,
  changeOf,
  driverOf,
  everyCase,
  failureOf,
  gather,
  gravity,
  hasManyDrivers,
  isFest,
  model,
  names,
  rerunPage,
  resultsOf,
  teams,
} from "./model.js";
import { show } from "./page.js";

/** @param {Driver} driver @param {number} at */
export function verdict(driver, at) {
  const result = driver.results[at];
  if (result >= 0) {
    const { verdict, excuse } = model.failures[result];
    return excuse ? toned("warn", `✗ ${verdict} (${excuse})`) : toned("bad", `✗ ${verdict}`);
  }
  return result === PASSED ? toned("good", "✓ pass") : toned("dim", "not run");
}

/** A case's id, and what sets it apart.
 * @param {number} at */
export function caseName(at) {
  const { id, mustReject, hidden } = model.cases[at];
  const name = path(id);
  if (mustReject) name.append(" ", toned("tag", "must reject"));
  if (hidden) name.append(" ", toned("tag", "hidden"));
  return name;
}

/** @param {Result} result */
function resultBody(result) {
  const [driver, at] = result;
  const { files } = model.cases[at];
  const failure = failureOf(result);
  const answer = driver.answers[at]?.[1] ?? [];
  if (!failure)
    return [show(answer), show(files) || hint("This report keeps the text of failed cases only.")];
  const others = camps[at].find((camp) => camp.includes(driver))?.filter((d) => d !== driver);
  const same = others?.length ? `Failed the same way: ${names(others)}. ` : "";
  const toAll = link("All drivers on this case", () => openCase(at));
  const all = hasManyDrivers ? hint(same, toAll) : "";
  return [all, show([...failure.page, ...rerunPage(driver, at)]), show(files)];
}

/** The gravest come first.
 * @param {Result[]} results @param {number} [firstCount] */
export function resultList(results, firstCount) {
  /** @param {Result} result @param {number} index */
  function draw(result, index) {
    const [driver, at] = result;
    const heading = [verdict(driver, at), " ", caseName(at)];
    if (model.sideBySide) heading.unshift(`${driver.name}: `);
    const change = changeOf(result);
    if (change) heading.push(" ", toned("tag", change));
    if (driver.milliseconds[at]) heading.push(" ", toned("dim", costOf(result)));
    return fold(heading, () => resultBody(result), gravity(result) > EXCUSED && index < 3);
  }
  const sorted = [...results].sort((a, b) => gravity(b) - gravity(a));
  return list(sorted, draw, firstCount);
}

/** Drivers that failed alike may still differ in what else they printed.
 * @param {Driver[]} camp @param {number} at */
function campPages(camp, at) {
  /** @param {Driver} driver */
  const page = (driver) => model.failures[driver.results[at]].page;
  const variants = gather(camp, (driver) => JSON.stringify(page(driver)));
  /** @param {Driver} driver */
  const rerun = (driver) =>
    fold([`Rerun ${driver.name}`], () => [show(rerunPage(driver, at))], false);
  /** @param {Driver[]} some */
  const body = (some) => {
    if (some.length === 1) return [show([...page(some[0]), ...rerunPage(some[0], at)])];
    return [show(page(some[0])), list(some, rerun)];
  };
  if (variants.length === 1) return body(camp);
  return variants.map((some, index) => fold([names(some)], () => body(some), index === 0));
}

/** Nothing, unless these drivers passed with different answers.
 * @param {Driver[]} passing @param {number} at */
function answerFolds(passing, at) {
  const alike = gather(passing, ({ answers }) => answers[at]?.[0] ?? "");
  if (alike.length < 2) return [];
  return alike.map((some) => {
    const answer = () => [show(some[0].answers[at]?.[1] ?? []) || hint("The expected output.")];
    return fold([verdict(some[0], at), ` ${names(some)}`], answer, true);
  });
}

/** @param {number} at */
function caseView(at) {
  const { id, label, standing, mustReject, hidden, group, ruling, files } = model.cases[at];
  const notes = [...model.disputes, ...model.findings].filter((note) => note.case === id);
  const groups = camps[at].map((camp, index) => {
    const who = camp.length > 1 ? ` ${camp.length} alike: ${names(camp)}` : ` ${names(camp)}`;
    return fold([verdict(camp[0], at), who], () => campPages(camp, at), index < 3);
  });
  const passing = model.drivers.filter(({ results }) => results[at] === PASSED);
  const facts = mustReject ? [standing, "its input must be rejected"] : [standing];
  if (isFest && caught[at] + passing.length > 0)
    facts.push(`caught ${caught[at]} of ${caught[at] + passing.length} drivers`);
  if (ruling) facts.push(`staff ${ruling} it`);
  if (group) facts.push(`in the group ${group}`);
  if (hidden) facts.push("hidden from the teams");
  else if (label) facts.push(`other teams know it as ${label}`);
  if (model.sideBySide && passing.length) facts.push(`passed by ${names(passing)}`);
  return {
    title: id,
    body: [
      hint(facts.join("; ")),
      ...notes.map((note) => show(note.page)),
      ...groups,
      ...answerFolds(passing, at),
      show(files),
    ],
  };
}

/** @param {Team} team */
function teamView(team) {
  const driver = isFest ? driverOf.get(team.name) : model.drivers[0];
  const cases = isFest ? [...authors.values()].flat() : (authors.get(team.name) ?? []);
  const feedback = team.feedback
    ? make("a", { href: team.feedback }, "The team's feedback page")
    : "";
  const findings = model.findings.filter((note) => note.team === team.name);
  return {
    title: team.name,
    body: [
      feedback,
      show(team.about),
      noteList(findings),
      driver ? resultList(resultsOf(driver, cases)) : "",
    ],
  };
}

/** @param {Note[]} notes */
export function noteList(notes) {
  return list(notes, (note, index) => {
    const heading = [toned("strong", note.title), " ", path(note.case || note.team)];
    return fold(heading, () => [show(note.page)], index < 10);
  });
}

/** @param {Driver} driver @param {string | null} group */
function resultsView(driver, group) {
  if (group === null)
    return { title: driver.name, body: [resultList(resultsOf(driver, everyCase))] };
  const cases = narrow(model.drivers).pick(driver, authors.get(group) ?? []);
  const title = `${driver.name} on ${isFest ? "the cases of " : ""}${group}`;
  return { title, body: [resultList(resultsOf(driver, cases))] };
}

/** @param {number} at */
export const openCase = (at) => openView({ case: model.cases[at].id });
/** @param {Team} team */
export const openTeam = (team) => openView({ team: team.name });

/** @returns {View | undefined} */
export function addressedView() {
  const parts = address();
  const at = caseIndexes.get(parts.get("case") ?? "");
  if (at !== undefined) return caseView(at);
  const team = teams.get(parts.get("team") ?? "");
  if (team) return teamView(team);
  const driver = driverOf.get(parts.get("driver") ?? "");
  if (driver) return resultsView(driver, parts.get("group"));
  const missing = parts.get("case") ?? parts.get("team") ?? parts.get("driver");
  if (!missing) return undefined;
  return { title: missing, body: [hint("This report has nothing by that name.")] };
}
