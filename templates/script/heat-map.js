// A fest's heat map: drivers against the authors of cases.

import { openDialog } from "./dialog.js";
import { hint, make } from "./dom.js";
import { caseMatches, matches, onlyProblems } from "./filter.js";
import { heat, heatKey, navigate } from "./grid.js";
import { authors, model, tally, teams } from "./model.js";
import { resultList } from "./views.js";

/** The heat map has no more columns than this, and smaller cells above DENSE. */
const MAX_COLUMNS = 500;
export const DENSE = 16;

export const rowOrder = /** @type {HTMLSelectElement} */ (
  make("select", { id: "order" }, make("option", {}, "name"), make("option", {}, "rank"))
);

/** A filter that names drivers narrows the rows; any other, the cases that the cells count. */
export function heatMap() {
  const named = model.drivers.filter(({ name }) => matches(name));
  /** @param {string} name */
  const rank = (name) =>
    rowOrder.value === "rank" ? (teams.get(name)?.rank ?? teams.size + 1) : 0;
  const all = [...authors]
    .map(([author, cases]) => ({ author, cases: named.length ? cases : cases.filter(caseMatches) }))
    .filter(({ cases }) => cases.length)
    .sort((a, b) => rank(a.author) - rank(b.author));
  const columns = all.slice(0, MAX_COLUMNS);
  /** @param {Driver} driver */
  const fails = ({ results }) => all.some(({ cases }) => cases.some((at) => results[at] >= 0));
  const rows = (named.length ? named : model.drivers)
    .filter((driver) => !onlyProblems.checked || fails(driver))
    .sort((a, b) => rank(a.name) - rank(b.name));
  if (!rows.length || !columns.length) return hint("Nothing to show.");
  const isDense = columns.length > DENSE;
  const body = rows.map((driver) => {
    const cells = columns.map(({ author, cases }) => {
      const { ran, failed } = tally(driver, cases);
      const title = `${driver.name} failed ${failed} of ${ran} by ${author}`;
      const text = isDense ? String(failed || "·") : failed ? `${failed}/${ran}` : "✓";
      return make("td", { class: heat(failed, ran), title }, ran ? text : "");
    });
    const flag = teams.get(driver.name)?.attention.length ? "⚠ " : "";
    return make(
      "tr",
      {},
      make("th", { scope: "row", title: driver.name }, flag + driver.name),
      ...cells,
    );
  });
  const heads = columns.map(({ author }) =>
    make("th", { scope: "col", title: author }, make("span", {}, author)),
  );
  const head = make("thead", {}, make("tr", {}, make("th", { "aria-label": "Driver" }), ...heads));
  const grid = make(
    "table",
    { id: "heat", class: "heat", role: "grid", "aria-label": "Failed cases" },
    head,
    make("tbody", {}, ...body),
  );
  grid.classList.toggle("dense", isDense);
  grid.classList.toggle("upright", isDense || columns.some(({ author }) => author.length > 8));
  navigate(grid, body, (row, column) => {
    const { author, cases } = columns[column];
    openDialog(`${rows[row].name} on the cases of ${author}`, resultList(rows[row], cases));
  });
  const cut =
    all.length > columns.length &&
    `The first ${columns.length} of ${all.length} authors; filter for others.`;
  return make("div", {}, cut ? hint(cut) : "", make("div", { class: "scroll" }, grid), heatKey());
}
