// Which sections each kind of report has.

import { changeSection } from "./changes.js";
import { count, hint, link, make, path, section, toned } from "./dom.js";
import { matches, matchingCases, narrow, noteMatches, teamMatches } from "./filter.js";
import { heatMap, rowOrder } from "./heat-map.js";
import { FEW, fold, list } from "./list.js";
import {
  EXCUSED,
  everyCase,
  gravity,
  groupTitle,
  isBroken,
  isFest,
  model,
  resultsOf,
  teams,
} from "./model.js";
import { show } from "./page.js";
import { brokenSection, sideBySideSections } from "./side-by-side.js";
import { caseTable, commitTable, teamTable } from "./tables.js";
import { caseName, noteList, openTeam, resultList } from "./views.js";

/** @param {Team} team */
function attention(team) {
  const name = make(
    "dt",
    {},
    link(team.name, () => openTeam(team)),
  );
  return make("dl", {}, name, ...team.attention.map((text) => make("dd", {}, text)));
}

/** @param {string} title @param {string} kind @param {string[]} lines */
function lineSection(title, kind, lines) {
  return (
    lines.length > 0 &&
    section(
      title,
      kind,
      list(lines, (text) => make("p", {}, text), FEW),
    )
  );
}

const warningSection = () => lineSection("Warnings", "alert", model.notices);

function alertSections() {
  const disputes = model.disputes.filter(noteMatches);
  const troubled = model.teams.filter((team) => team.attention.length && teamMatches(team));
  const lacking = `It lacks ${count(model.otherTeams, "team")}, so its ranks and its counts of drivers are not the class's. testfest merge joins it with the rest.`;
  return [
    model.otherTeams > 0 &&
      section("This report is of part of the class", "alert", make("p", {}, lacking)),
    disputes.length > 0 &&
      section("Disputed cases, left out of the marks", "alert", noteList(disputes)),
    warningSection(),
    troubled.length > 0 &&
      section(
        `Needs attention: ${count(troubled.length, "team")}`,
        "alert",
        list(troubled, attention, FEW),
      ),
  ];
}

function findingSection() {
  const notes = model.findings.filter(noteMatches);
  return notes.length > 0 && section("Findings in the fixtures", "", noteList(notes));
}

function rulingSection() {
  const ruled = matchingCases(everyCase.filter((at) => model.cases[at].ruling));
  /** @param {number} at */
  function draw(at) {
    const { ruling, files } = model.cases[at];
    return fold(
      [toned("strong", ruling ?? ""), " ", caseName(at)],
      () => [show(files)],
      ruled.length <= FEW,
    );
  }
  const why = hint(
    "By accept and reject in the configuration. A rejection covers a case's copies too.",
  );
  return (
    ruled.length > 0 &&
    section(`Settled by staff: ${count(ruled.length, "case")}`, "", why, list(ruled, draw))
  );
}

function skippedSection() {
  const ids = model.skipped.filter(matches);
  const title = `${count(model.skipped.length, "case")} skipped`;
  const why = hint("Their table says to skip them, so they are not run and not counted.");
  return (
    ids.length > 0 &&
    section(
      title,
      "",
      why,
      list(ids, (id) => make("p", {}, path(id))),
    )
  );
}

function festSections() {
  const guide = hint(
    "A row for each driver, a column for each author of cases. Click a cell, or use the arrow keys and Enter. ",
    make("label", {}, "Order by ", rowOrder),
  );
  return [
    ...alertSections(),
    section("Failed cases", "half", guide, heatMap()),
    section("Ranking", "half", teamTable()),
    model.teams.some(({ commits }) => commits) && section("Commits", "", commitTable()),
    section("Cases", "", hint(model.standings), caseTable()),
    rulingSection(),
    findingSection(),
  ];
}

const hasExcuses = model.failures.some(({ excuse }) => excuse !== null);

/** What made the run fail comes first. */
function runSections() {
  const { drivers, pick } = narrow(model.drivers);
  const results = drivers.flatMap((driver) => resultsOf(driver, pick(driver, everyCase)));
  const failed = results.filter((result) => gravity(result) > EXCUSED && !isBroken(result));
  const excused = results.filter((result) => gravity(result) === EXCUSED);
  // With nothing expected of several drivers, the tables tell their failures better.
  const listsFailures = !model.sideBySide || hasExcuses || model.changes !== null;
  const title = hasExcuses ? `Unexpected failures: ${failed.length}` : "Failed cases";
  return [
    lineSection("Errors", "failing", model.errors),
    listsFailures && failed.length > 0 && section(title, "failing", resultList(failed)),
    brokenSection(),
    warningSection(),
    model.changes !== null && changeSection(model.changes),
    findingSection(),
    ...(model.sideBySide ? sideBySideSections(model.sideBySide) : caseSections(excused)),
  ];
}

/** Of one driver, or of none.
 * @param {Result[]} excused */
function caseSections(excused) {
  return [
    excused.length > 0 &&
      section(`Expected failures: ${excused.length}`, "", resultList(excused, FEW)),
    teams.size > 1 && section(`${groupTitle}s`, "half", teamTable()),
    section("Cases", "", caseTable()),
  ];
}

export function allSections() {
  const sections = [...(isFest ? festSections() : runSections()), skippedSection()];
  return sections.filter((part) => part !== false);
}
