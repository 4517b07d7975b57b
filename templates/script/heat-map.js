// A fest's heat map: drivers against the authors of cases.

import { openView } from "./dialog.js";
import { hint, make } from "./dom.js";
import { isWorthShowing, narrow } from "./filter.js";
import { heat, heatKey, navigate } from "./grid.js";
import { authors, model, tally, teams } from "./model.js";
import { shortName } from "./names.js";

/** The heat map has no more columns than this, and smaller cells above DENSE. */
const MAX_COLUMNS = 500;
export const DENSE = 16;

export const rowOrder = /** @type {HTMLSelectElement} */ (
  make("select", { id: "order" }, make("option", {}, "name"), make("option", {}, "rank"))
);

export function heatMap() {
  const { drivers, pick } = narrow(model.drivers);
  /** @param {string} name */
  const rank = (name) =>
    rowOrder.value === "rank" ? (teams.get(name)?.rank ?? teams.size + 1) : 0;
  const all = [...authors]
    .map(([author, cases]) => ({ author, cases }))
    .filter(({ cases }) => drivers.some((driver) => pick(driver, cases).length))
    .sort((a, b) => rank(a.author) - rank(b.author));
  const columns = all.slice(0, MAX_COLUMNS);
  const rows = drivers
    .filter((driver) => all.some(({ cases }) => isWorthShowing(driver, pick(driver, cases))))
    .sort((a, b) => rank(a.name) - rank(b.name));
  if (!rows.length || !columns.length) return hint("Nothing to show.");
  const isDense = columns.length > DENSE;
  const body = rows.map((driver) => {
    const cells = columns.map(({ author, cases }) => {
      const { ran, failed } = tally(driver, pick(driver, cases));
      const title = `${driver.name} failed ${failed} of ${ran} by ${author}`;
      const text = isDense ? String(failed || "·") : failed ? `${failed}/${ran}` : "✓";
      return make("td", { class: heat(failed, ran), title }, ran ? text : "");
    });
    const flag = teams.get(driver.name)?.attention.length ? "⚠ " : "";
    return make(
      "tr",
      {},
      make(
        "th",
        { scope: "row", title: driver.name },
        make("bdi", {}, flag + shortName(driver.name)),
      ),
      ...cells,
    );
  });
  const heads = columns.map(({ author }) =>
    make(
      "th",
      { scope: "col", title: author },
      make("span", {}, make("bdi", {}, shortName(author))),
    ),
  );
  const head = make("thead", {}, make("tr", {}, make("th", { class: "dim" }, "driver"), ...heads));
  const grid = make(
    "table",
    { id: "heat", class: "heat", role: "grid", "aria-label": "Failed cases" },
    head,
    make("tbody", {}, ...body),
  );
  grid.classList.toggle("dense", isDense);
  grid.classList.toggle(
    "upright",
    isDense || columns.some(({ author }) => shortName(author).length > 8),
  );
  navigate(grid, body, (row, column) => {
    openView({ driver: rows[row].name, group: columns[column].author });
  });
  const cut =
    all.length > columns.length &&
    `The first ${columns.length} of ${all.length} authors; filter for others.`;
  return make("div", {}, cut ? hint(cut) : "", make("div", { class: "scroll" }, grid), heatKey());
}
