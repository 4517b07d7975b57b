// The tables of teams and of cases.

import { costColumns } from "./cost.js";
import { link, make, toned } from "./dom.js";
import { matchingCases, onlyProblems, teamMatches } from "./filter.js";
import {
  camps,
  caught,
  driverOf,
  everyCase,
  gravity,
  groupTitle,
  isFest,
  model,
  names,
  resultsOf,
} from "./model.js";
import { shortName } from "./names.js";
import { table } from "./table.js";
import { caseName, openCase, openTeam, verdict } from "./views.js";

/** A column for each part of a score that any team has.
 * @returns {Column<Team>[]} */
function partColumns() {
  const titles = new Set(model.teams.flatMap(({ parts }) => parts.map(([title]) => title)));
  return [...titles].map((title) => {
    /** @param {Team} team */
    const points = (team) => new Map(team.parts).get(title);
    return {
      title,
      key: (team) => points(team) ?? 0,
      cell: (team) => points(team)?.toFixed(2) ?? "",
    };
  });
}

/** @param {Team} team */
function teamNote({ attention, notes }) {
  return (attention.length ? ["⚠\u00a0needs attention", ...notes] : notes).join("; ");
}

/** @param {Team} team */
function ownResults({ name }) {
  const driver = driverOf.get(name);
  return driver ? resultsOf(driver, everyCase) : [];
}

/** @param {Team} team */
const teamLink = (team) => link(shortName(team.name), () => openTeam(team));

/** @type {Column<Team>} */
const nameColumn = { title: groupTitle, key: (team) => team.name, cell: teamLink };

/** @param {Team} team */
const nameWithNote = (team) => make("div", { "data-note": teamNote(team) }, teamLink(team));

export function commitTable() {
  /** @type {Column<Team>[]} */
  const columns = [
    nameColumn,
    { title: "Exception", key: ({ commits }) => commits?.exceptions.join(", ") ?? "" },
    { title: "Code from", key: ({ commits }) => commits?.code ?? "" },
    { title: "Tests from", key: ({ commits }) => commits?.tests ?? "" },
    { title: "Due", key: ({ commits }) => commits?.due ?? "" },
  ];
  const used = columns.filter(({ key }) => model.teams.some(key));
  return table("commits", used, model.teams.filter(teamMatches));
}

export function teamTable() {
  /** @type {(Column<Team> | false)[]} */
  const columns = [
    isFest && { title: "Rank", key: (team) => team.rank },
    isFest ? { ...nameColumn, cell: nameWithNote } : nameColumn,
    isFest && {
      title: "Score",
      key: (team) => team.score ?? 0,
      cell: (team) => team.score?.toFixed(2) ?? "none",
    },
    ...partColumns(),
    model.drivers.length > 0 && {
      title: "Passed",
      key: (team) => team.passed,
      cell: (team) => `${team.passed}/${team.total}`,
    },
    {
      title: "Valid cases",
      key: (team) => team.valid,
      cell: (team) => `${team.valid}/${team.cases}`,
    },
    ...(isFest ? costColumns(["Slowest", "Memory"], ownResults) : []),
    isFest && { title: "Note", key: teamNote },
  ];
  /** @param {Team} team */
  const hasProblem = (team) =>
    team.passed < team.total || team.valid < team.cases || team.attention.length > 0;
  const rows = model.teams.filter(
    (team) => teamMatches(team) && (!onlyProblems.checked || hasProblem(team)),
  );
  return table(
    "teams",
    columns.filter((column) => column !== false),
    rows,
  );
}

export function caseTable() {
  const { cases } = model;
  /** @param {number} at */
  const isSound = (at) => ["counted", "valid"].includes(cases[at].standing);
  /** @type {Column<number>[]} */
  const columns = [
    {
      title: "Case",
      key: (at) => cases[at].id,
      cell: (at) => link(caseName(at), () => openCase(at)),
    },
    {
      title: model.grouping === "team" ? "Author" : groupTitle,
      key: (at) => shortName(cases[at].author),
    },
    {
      title: isFest ? "Standing" : "Status",
      key: (at) => cases[at].standing,
      cell: (at) => toned(isSound(at) ? "" : "warn", cases[at].standing),
    },
  ];
  if (isFest) {
    /** @param {number} at */
    const alike = (at) => (camps[at][0]?.length > 1 ? camps[at][0] : []);
    columns.push(
      { title: "Drivers caught", key: (at) => caught[at] },
      {
        title: "Failed alike",
        key: (at) => alike(at).length,
        cell: (at) => (alike(at).length > 2 ? `${alike(at).length} drivers` : names(alike(at))),
      },
    );
    if (cases.some(({ group }) => group))
      columns.push({ title: "Group", key: (at) => cases[at].group ?? "" });
  } else if (model.drivers.length) {
    columns.push({
      title: "Result",
      key: (at) => gravity([model.drivers[0], at]),
      cell: (at) => verdict(model.drivers[0], at),
    });
    columns.push(
      ...costColumns(["Time", "Memory"], (/** @type {number} */ at) => [[model.drivers[0], at]]),
    );
  }
  const noted = new Set(model.findings.map((note) => note.case));
  /** @param {number} at */
  const hasProblem = (at) => caught[at] > 0 || !isSound(at) || noted.has(cases[at].id);
  const rows = matchingCases(everyCase);
  const order = model.drivers.length ? { column: 3, sign: -1 } : undefined;
  return table("cases", columns, onlyProblems.checked ? rows.filter(hasProblem) : rows, order);
}
