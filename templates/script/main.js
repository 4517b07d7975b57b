// Puts the page's sections together, and redraws them when a control changes.

import { byId, hint, link, make, section } from "./dom.js";
import { caseMatches, filter, matches, onlyProblems } from "./filter.js";
import { DENSE, heatMap, rowOrder } from "./heat-map.js";
import { caught, isFest, model, teams } from "./model.js";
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

function render() {
  const troubled = model.teams.filter((team) => team.attention.length && matches(team.name));
  const notes = model.findings.filter((note) => matches(note.case, note.team));
  const findings = notes.length > 0 && section("Findings in the fixtures", "", noteList(notes));
  const failed = [...model.cases.keys()].filter((at) => caught[at] > 0 && caseMatches(at));
  const guide = hint(
    "A row for each driver, a column for each author of cases. Click a cell, or use the arrow keys and Enter. ",
    make("label", {}, "Order by ", rowOrder),
  );
  const sections = [
    model.disputes.length > 0 &&
      section("Disputed cases, left out of the marks", "alert", noteList(model.disputes)),
    model.notices.length > 0 &&
      section(
        "Warnings",
        "alert",
        make("ul", {}, ...model.notices.map((text) => make("li", {}, text))),
      ),
    troubled.length > 0 &&
      section("Needs attention", "alert", make("dl", {}, ...troubled.map(attention))),
    isFest
      ? section("Failed cases", "half", guide, heatMap())
      : failed.length > 0 && section("Failed cases", "", resultList(model.drivers[0], failed)),
    !isFest && findings,
    (isFest || teams.size > 1) && section(isFest ? "Ranking" : "Teams", "half", teamTable()),
    section("Cases", "", hint(model.standings), caseTable()),
    isFest && findings,
  ].filter((part) => part !== false);
  const jumps = sections.map((part) => {
    const heading = /** @type {HTMLElement} */ (part.firstChild);
    return link(heading.textContent ?? "", () => {
      part.scrollIntoView();
      heading.focus();
    });
  });
  const nav = jumps.length > 1 ? make("nav", { "aria-label": "Sections" }, ...jumps) : "";
  byId("main").replaceChildren(nav, ...sections);
}

// A large heat map is redrawn at a pause in the typing, not at each key.
let pending = 0;
filter.addEventListener("input", () => {
  clearTimeout(pending);
  if (model.drivers.length > DENSE) pending = setTimeout(render, 150);
  else render();
});
onlyProblems.addEventListener("change", render);
rowOrder.addEventListener("change", () => {
  render();
  rowOrder.focus();
});
render();
