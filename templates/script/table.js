// A table that sorts by any column.

import { address, choose } from "./address.js";
import { hint, make } from "./dom.js";
import { paged } from "./list.js";

const natural = new Intl.Collator(undefined, { numeric: true });

/** @template T @param {string} id @param {Column<T>[]} columns @param {T[]} rows
 * @param {{column: number, sign: number}} usualOrder */
export function table(id, columns, rows, usualOrder = { column: 0, sign: 1 }) {
  if (!rows.length) return hint("Nothing to show.");
  const classes = columns.map(({ key }) => (typeof key(rows[0]) === "number" ? "number" : ""));
  const order = chosenOrder(id, columns) ?? usualOrder;
  const heads = columns.map(({ title }, column) => {
    const first = column > 0 && classes[column] ? -1 : 1;
    const next = order.column === column ? -order.sign : first;
    const button = make("button", { type: "button", id: `${id}-${column}` }, title);
    button.addEventListener("click", () => choose(`sort-${id}`, orderName(title, next)));
    return make("th", { scope: "col", class: classes[column] }, button);
  });
  heads[order.column].setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");

  const { key } = columns[order.column];
  const sorted = [...rows].sort((a, b) => {
    const [x, y] = [key(a), key(b)];
    return order.sign * (typeof x === "number" ? x - Number(y) : natural.compare(x, String(y)));
  });
  /** @param {T} row */
  const cells = (row) =>
    columns.map((c, at) => make("td", { class: classes[at] }, c.cell?.(row) ?? String(c.key(row))));
  const body = make("tbody");
  const footer = make(
    "div",
    {},
    paged(body, sorted, (row) => make("tr", {}, ...cells(row))),
  );
  const head = make("thead", {}, make("tr", {}, ...heads));
  return make("div", { class: "scroll" }, make("table", { id, class: "list" }, head, body), footer);
}

/** @param {string} title @param {number} sign */
const orderName = (title, sign) => `${title}-${sign > 0 ? "up" : "down"}`;

/** @param {string} id @param {{title: string}[]} columns */
function chosenOrder(id, columns) {
  const chosen = address().get(`sort-${id}`);
  for (const sign of [1, -1]) {
    const column = columns.findIndex(({ title }) => orderName(title, sign) === chosen);
    if (column >= 0) return { column, sign };
  }
  return undefined;
}
