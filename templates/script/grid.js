// What the heat maps share: their colours, and moving about them.

import { make, toned } from "./dom.js";
import { keepState } from "./place.js";

const PAGE_ROWS = 10;

/** A browser counts a cell as in view while the sticky heads cover it.
 * @param {HTMLElement} grid @param {HTMLElement} cell */
function reveal(grid, cell) {
  const corner = /** @type {HTMLElement} */ (grid.querySelector("th"));
  const scroller = /** @type {HTMLElement} */ (grid.parentElement);
  scroller.style.scrollPadding = `${corner.offsetHeight + 4}px 4px 4px ${corner.offsetWidth + 4}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** The grid is one tab stop, and arrow keys move within it.
 * @param {HTMLElement} grid @param {HTMLElement[]} rows
 * @param {(row: number, column: number) => void} activate */
export function navigate(grid, rows, activate) {
  let [row, column] = [0, 0];
  const current = () => rows[row]?.querySelectorAll("td")[column];
  /** @param {number} toRow @param {number} toColumn */
  function setTabStop(toRow, toColumn) {
    const target = rows[toRow]?.querySelectorAll("td")[toColumn];
    if (!target) return;
    current().removeAttribute("tabindex");
    [row, column, target.tabIndex] = [toRow, toColumn, 0];
  }
  /** @param {number} toRow @param {number} toColumn */
  function moveTo(toRow, toColumn) {
    setTabStop(toRow, toColumn);
    current().focus({ preventScroll: true });
  }
  current()?.setAttribute("tabindex", "0");
  keepState(grid, {
    read: () => [row, column],
    restore: ([toRow, toColumn]) => setTabStop(toRow, toColumn),
  });
  // Also when Tab or a closed dialog brings the focus. A click must not move what it is on.
  grid.addEventListener("focusin", () => {
    if (current().matches(":focus-visible")) reveal(grid, current());
  });
  grid.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLTableCellElement) || target.tagName !== "TD") return;
    moveTo(
      rows.findIndex((line) => line === target.parentElement),
      target.cellIndex - 1,
    );
    activate(row, column);
  });
  grid.addEventListener("keydown", (event) => {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => moveTo(row - 1, column),
      ArrowDown: () => moveTo(row + 1, column),
      ArrowLeft: () => moveTo(row, column - 1),
      ArrowRight: () => moveTo(row, column + 1),
      PageUp: () => moveTo(Math.max(row - PAGE_ROWS, 0), column),
      PageDown: () => moveTo(Math.min(row + PAGE_ROWS, rows.length - 1), column),
      Home: () => moveTo(row, 0),
      End: () => moveTo(row, rows[row].childElementCount - 2),
      Enter: () => activate(row, column),
      " ": () => activate(row, column),
    };
    const action = actions[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
}

/** The class that colours a cell by its share of failures.
 * @param {number} failed @param {number} ran */
export function heat(failed, ran) {
  if (!failed) return "heat0";
  return failed === ran ? "heat4" : `heat${Math.ceil((3 * failed) / ran)}`;
}

export function heatKey() {
  const shares = ["none", "≤ ⅓", "≤ ⅔", "most", "all"];
  const key = shares.map((text, level) => toned(`heat${level}`, text));
  return make("p", { class: "hint key" }, "Share failed ", ...key);
}
