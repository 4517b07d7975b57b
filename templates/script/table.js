// A table that sorts by any column.

import { hint, make } from "./dom.js";
import { paged } from "./list.js";

/** @type {Map<string, {column: number, sign: number}>} Each table's order outlives a new filter. */
const orders = new Map();
const natural = new Intl.Collator(undefined, { numeric: true });

/** @template T @param {string} id @param {Column<T>[]} columns @param {T[]} rows
 * @param {{column: number, sign: number}} usualOrder */
export function table(id, columns, rows, usualOrder = { column: 0, sign: 1 }) {
  if (!rows.length) return hint("Nothing to show.");
  const [body, footer] = [make("tbody"), make("div")];
  const classes = columns.map(({ key }) => (typeof key(rows[0]) === "number" ? "number" : ""));
  const heads = columns.map(({ title }, column) => {
    const button = make("button", { type: "button" }, title);
    button.addEventListener("click", () => {
      const order = orders.get(id) ?? usualOrder;
      const first = column > 0 && classes[column] ? -1 : 1;
      orders.set(id, { column, sign: order.column === column ? -order.sign : first });
      draw();
    });
    return make("th", { scope: "col", class: classes[column] }, button);
  });
  function draw() {
    const { column, sign } = orders.get(id) ?? usualOrder;
    const { key } = columns[column];
    const sorted = [...rows].sort((a, b) => {
      const [x, y] = [key(a), key(b)];
      return sign * (typeof x === "number" ? x - Number(y) : natural.compare(x, String(y)));
    });
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    /** @param {T} row */
    const cells = (row) =>
      columns.map((c, at) =>
        make("td", { class: classes[at] }, c.cell?.(row) ?? String(c.key(row))),
      );
    footer.replaceChildren(paged(body, sorted, (row) => make("tr", {}, ...cells(row))));
  }
  draw();
  const head = make("thead", {}, make("tr", {}, ...heads));
  return make("div", { class: "scroll" }, make("table", { id, class: "list" }, head, body), footer);
}
