// Which sections each kind of report has.

import { changeSection } from "./changes.js";
import { count, hint, link, make, path, section } from "./dom.js";
import { matches, matchingCases, teamMatches } from "./filter.js";
import { heatMap, rowOrder } from "./heat-map.js";
import { list } from "./list.js";
import { caught, everyCase, groupTitle, isFest, model, teams } from "./model.js";
import { sideBySideSections } from "./side-by-side.js";
import { caseTable, teamTable } from "./tables.js";
import { noteList, openTeam, resultList } from "./views.js";

/** @param {Team} team */
function attention(team) {
  const notes = team.attention.map((text) => make("dd", {}, text));
  return make(
    "div",
    {},
    make(
      "dt",
      {},
      link(team.name, () => openTeam(team)),
    ),
    ...notes,
  );
}

function alertSections() {
  const troubled = model.teams.filter((team) => team.attention.length && teamMatches(team));
  const notices = model.notices.map((text) => make("li", {}, text));
  return [
    model.changes !== null && changeSection(model.changes),
    model.disputes.length > 0 &&
      section("Disputed cases, left out of the marks", "alert", noteList(model.disputes)),
    notices.length > 0 && section("Warnings", "alert", make("ul", {}, ...notices)),
    troubled.length > 0 &&
      section("Needs attention", "alert", make("dl", {}, ...troubled.map(attention))),
  ];
}

function findingSection() {
  const notes = model.findings.filter((note) => matches(note.case, note.team, note.title));
  return notes.length > 0 && section("Findings in the fixtures", "", noteList(notes));
}

function skippedSection() {
  const ids = model.skipped.filter((id) => matches(id));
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
    section("Failed cases", "half", guide, heatMap()),
    section("Ranking", "half", teamTable()),
    section("Cases", "", hint(model.standings), caseTable()),
    findingSection(),
  ];
}

/** Of one driver, or of none. */
function runSections() {
  const failed = matchingCases(everyCase).filter((at) => caught[at] > 0);
  return [
    failed.length > 0 && section("Failed cases", "", resultList(model.drivers[0], failed)),
    findingSection(),
    teams.size > 1 && section(`${groupTitle}s`, "half", teamTable()),
    section("Cases", "", caseTable()),
  ];
}

function resultSections() {
  if (model.sideBySide) return [...sideBySideSections(model.sideBySide), findingSection()];
  return isFest ? festSections() : runSections();
}

export function allSections() {
  return [...alertSections(), ...resultSections(), skippedSection()].filter(
    (part) => part !== false,
  );
}
