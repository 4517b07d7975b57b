// Several drivers under `run`: their pass rates, and the cases on which they differ.

import { costColumns } from "./cost.js";
import { openView } from "./dialog.js";
import { count, hint, link, make, path, section, toned } from "./dom.js";
import { isWorthShowing, matchingCases, narrow, onlyProblems } from "./filter.js";
import { heat, heatKey, navigate } from "./grid.js";
import {
  authors,
  driverNamed,
  everyCase,
  groupTitle,
  isBroken,
  model,
  resultsOf,
  tally,
} from "./model.js";
import { table } from "./table.js";
import { caseName, openCase, verdict } from "./views.js";

/** One that could not start has no say on any case. */
const startedDrivers = model.drivers.filter((_, row) => model.sideBySide?.rates[row].hasStarted);

/** @param {Rate} rate */
function rateBar({ hasStarted, passed, total, perCent }) {
  if (!hasStarted) return toned("bad", "did not start");
  const filled = make("span", { style: `width: ${(100 * passed) / (total || 1)}%` });
  return toned("rate", toned("bar", filled), toned("strong", perCent));
}

/** @param {Rate[]} rates */
function rateTable(rates) {
  /** @param {string} title @param {number[]} cases @returns {Column<Rate>} */
  const passedOf = (title, cases) => ({
    title,
    key: ({ name }) => tally(driverNamed(name), cases).passed,
    cell: ({ name, hasStarted }) => {
      const { passed, ran } = tally(driverNamed(name), cases);
      return hasStarted ? `${passed}/${ran}` : "";
    },
  });
  /** @type {Column<Rate>[]} */
  const columns = [
    {
      title: "Driver",
      key: ({ name }) => name,
      cell: ({ name }) => link(name, () => openView({ driver: name })),
    },
    { title: "Pass rate", key: ({ passed, total }) => passed / (total || 1), cell: rateBar },
    passedOf("Passed", everyCase),
  ];
  // Counted apart, so that a driver that rejects everything is plain to see.
  const mustReject = everyCase.filter((at) => model.cases[at].mustReject);
  if (mustReject.length) {
    const others = everyCase.filter((at) => !model.cases[at].mustReject);
    columns.push(passedOf("Must reject", mustReject), passedOf("Others", others));
  }
  columns.push({
    title: "Time in cases",
    key: ({ seconds }) => seconds,
    cell: ({ seconds, hasStarted }) => (hasStarted ? `${seconds.toFixed(2)} s` : ""),
  });
  columns.push(
    ...costColumns(["Slowest", "Memory"], (/** @type {Rate} */ { name }) =>
      resultsOf(driverNamed(name), everyCase),
    ),
  );
  return table("rates", columns, rates, { column: 1, sign: -1 });
}

/** Groups are many and have long names, so they are the rows. */
function groupMap() {
  const { drivers, pick } = narrow(startedDrivers);
  const rows = [...authors]
    .map(([group, cases]) => ({ group, cases }))
    .filter(({ cases }) => drivers.some((driver) => isWorthShowing(driver, pick(driver, cases))));
  if (!rows.length || !drivers.length) return hint("Nothing to show.");
  const body = rows.map(({ group, cases }) => {
    const cells = drivers.map((driver) => {
      const { ran, failed, passed } = tally(driver, pick(driver, cases));
      const title = `${driver.name} passed ${passed} of ${ran} in ${group}`;
      return make(
        "td",
        { class: ran ? heat(failed, ran) : "", title },
        ran ? `${passed}/${ran}` : "–",
      );
    });
    return make("tr", {}, make("th", { scope: "row" }, path(group)), ...cells);
  });
  const heads = [groupTitle, ...drivers.map(({ name }) => name)];
  const grid = make(
    "table",
    { id: "heat", class: "heat groups", role: "grid", "aria-label": "Passed cases" },
    make("thead", {}, make("tr", {}, ...heads.map((text) => make("th", { scope: "col" }, text)))),
    make("tbody", {}, ...body),
  );
  navigate(grid, body, (row, column) => {
    openView({ driver: drivers[column].name, group: rows[row].group });
  });
  return make("div", {}, make("div", { class: "scroll" }, grid), heatKey());
}

/** @param {string} id @param {number[]} cases */
function verdictTable(id, cases) {
  /** @type {Column<number>[]} */
  const columns = [
    {
      title: "Case",
      key: (at) => model.cases[at].id,
      cell: (at) => link(caseName(at), () => openCase(at)),
    },
  ];
  for (const driver of startedDrivers) {
    columns.push({
      title: driver.name,
      key: (at) => model.failures[driver.results[at]]?.verdict ?? "pass",
      cell: (at) => verdict(driver, at),
    });
  }
  return table(id, columns, matchingCases(cases));
}

/** @param {number} at */
const hasProblem = (at) => startedDrivers.some(({ results }) => results[at] >= 0);

export function brokenSection() {
  const broken = everyCase.filter((at) => startedDrivers.some((driver) => isBroken([driver, at])));
  const why = hint("These count for and against no driver.");
  const title = `${count(broken.length, "case")} could not be judged`;
  return broken.length > 0 && section(title, "alert", why, verdictTable("broken", broken));
}

/** @param {SideBySide} sideBySide */
export function sideBySideSections({ rates, hasGroups, differing, failedByAll }) {
  const guide = hint("Cases passed. Click a cell, or use the arrow keys and Enter.");
  const listed = onlyProblems.checked ? everyCase.filter(hasProblem) : everyCase;
  const suite = [count(model.cases.length, "case")];
  if (hasGroups) suite.push(` in ${count(authors.size, model.grouping)}`);
  if (model.skipped.length) suite.push(`, and ${model.skipped.length} skipped`);
  const varied = everyCase.filter((at) => startedDrivers.some(({ answers }) => answers[at]));
  return [
    section("Pass rates", "half", hint(...suite, "."), rateTable(rates)),
    hasGroups && section(`By ${model.grouping}`, "half", guide, groupMap()),
    differing.length > 0
      ? section(
          `The drivers differ on ${count(differing.length, "case")}`,
          "",
          verdictTable("differing", differing),
        )
      : section(
          "The drivers differ on no case",
          "",
          hint("No case is passed by one and failed by another."),
        ),
    failedByAll.length > 0 &&
      section(
        `Every driver fails ${count(failedByAll.length, "case")}`,
        "",
        verdictTable("failed-by-all", failedByAll),
      ),
    varied.length > 0 &&
      section(
        `Drivers pass ${count(varied.length, "case")} with different answers`,
        "",
        verdictTable("varied", varied),
      ),
    section("All cases", "", verdictTable("cases", listed)),
  ];
}
