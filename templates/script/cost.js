// Time and memory, as src/report/cost.rs words them.

/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(2)} s`);
/** @param {number} mebibytes */
const memory = (mebibytes) => (mebibytes ? `${mebibytes} MiB` : "");

/** @param {Result} result */
export function costOf([{ milliseconds, mebibytes }, at]) {
  return [duration(milliseconds[at]), memory(mebibytes[at])].filter(Boolean).join(", ");
}

/** Columns for the most that any of a row's results took.
 * @template Row @param {[time: string, memory: string]} titles @param {(row: Row) => Result[]} resultsOfRow
 * @returns {Column<Row>[]} */
export function costColumns(titles, resultsOfRow) {
  /** @param {string} title @param {"milliseconds" | "mebibytes"} measure @param {(most: number) => string} inWords
   * @returns {Column<Row>} */
  function column(title, measure, inWords) {
    /** @type {Map<Row, number>} Sorting asks for each many times. */
    const known = new Map();
    /** @param {Row} row */
    function key(row) {
      const most =
        known.get(row) ??
        resultsOfRow(row).reduce((most, [driver, at]) => Math.max(most, driver[measure][at]), 0);
      known.set(row, most);
      return most;
    }
    return { title, key, cell: (row) => inWords(key(row)) };
  }
  return [column(titles[0], "milliseconds", duration), column(titles[1], "mebibytes", memory)];
}
