// The report's text reaches the page only as text nodes, never as markup.

/** @typedef {[tone: string, text: string][]} Page */
/** @typedef {{id: string, author: string, standing: string, files: Page}} Case */
/** @typedef {{name: string, results: number[]}} Driver */
/** @typedef {{verdict: string, group: number, page: Page}} Failure */
/** @typedef {{case: string, team: string, title: string, page: Page}} Note */
/**
 * @typedef {{name: string, rank: number, score: number | null, passed: number, total: number,
 *   valid: number, cases: number, attention: string[], about: Page, feedback: string | null}} Team
 */
/**
 * @typedef {{command: string, standings: string, notices: string[], cases: Case[],
 *   drivers: Driver[], teams: Team[], failures: Failure[], findings: Note[], disputes: Note[]}} Model
 */
/** @typedef {Node | string} Child */

const PASSED = -1;
const NOT_RUN = -2;
/** Long lists grow by this many rows at a time. */
const STRIDE = 100;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Model} */
const model = JSON.parse(byId("data").textContent ?? "");
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const onlyProblems = /** @type {HTMLInputElement} */ (byId("failing"));
const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
const isFest = model.command === "fest";
const teams = new Map(model.teams.map((team) => [team.name, team]));
const caught = model.cases.map((_, at) => model.drivers.filter((d) => d.results[at] >= 0).length);
/** @type {Map<string, number[]>} The cases that were run, by author. */
const authors = new Map();
model.cases.forEach(({ author }, at) => {
  if (!model.drivers.some((driver) => driver.results[at] !== NOT_RUN)) return;
  if (!authors.has(author)) authors.set(author, []);
  authors.get(author)?.push(at);
});

/** @param {string} tag @param {Record<string, string>} attributes @param {Child[]} children */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} action */
function link(label, action) {
  const button = make("button", { class: "link", type: "button" }, label);
  button.addEventListener("click", action);
  return button;
}

/** @param {Page} page */
function show(page) {
  const spans = page.map(([tone, text]) => make("span", { class: tone }, text));
  return spans.length ? make("pre", { tabindex: "0" }, ...spans) : "";
}

/** Its body is made when it is first opened.
 * @param {Child[]} heading @param {() => Child[]} body @param {boolean} open */
function fold(heading, body, open) {
  const details = make("details", open ? { open: "" } : {}, make("summary", {}, ...heading));
  if (open) details.append(...body());
  else details.addEventListener("toggle", () => details.append(...body()), { once: true });
  return details;
}

/** Fills a parent with the first items, and gives a button that adds more.
 * @template T @param {HTMLElement} parent @param {T[]} items
 * @param {(item: T, index: number) => Child} draw */
function paged(parent, items, draw) {
  let shown = 0;
  const more = link("", () => {
    parent.append(...items.slice(shown, shown + STRIDE).map((item, at) => draw(item, shown + at)));
    shown += STRIDE;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  });
  parent.replaceChildren();
  more.click();
  return more;
}

/** @template T @param {T[]} items @param {(item: T, index: number) => Child} draw */
function list(items, draw) {
  const parent = make("div");
  return make("div", {}, parent, paged(parent, items, draw));
}

/** @param {string} title @param {Child[]} body */
function openDialog(title, ...body) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...body);
  if (dialog.open) dialog.querySelector("button")?.focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
}

/** The drivers that failed a case, gathered by what they did, the largest group first.
 * @param {number} at */
function camps(at) {
  /** @type {Map<number, Driver[]>} */
  const groups = new Map();
  for (const driver of model.drivers.filter((driver) => driver.results[at] >= 0)) {
    const { group } = model.failures[driver.results[at]];
    groups.set(group, [...(groups.get(group) ?? []), driver]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** @param {Driver} driver @param {number[]} cases */
function resultList(driver, cases) {
  const failedFirst = [...cases].sort((a, b) => +(driver.results[b] >= 0) - +(driver.results[a] >= 0));
  return list(failedFirst, (at, index) => {
    const { id, files } = model.cases[at];
    const failure = model.failures[driver.results[at]];
    const verdict = failure ? `✗ ${failure.verdict}` : driver.results[at] === PASSED ? "✓ pass" : "not run";
    const heading = [make("span", { class: failure ? "bad" : "good" }, verdict), ` ${id}`];
    const body = () => {
      if (!failure) return [show(files) || "This report keeps the text of failed cases only."];
      const others = camps(at).find((camp) => camp.includes(driver))?.filter((d) => d !== driver) ?? [];
      const same = others.length ? `Failed the same way: ${others.map((d) => d.name).join(", ")}. ` : "";
      const all = isFest ? link("All drivers on this case", () => openCase(at)) : "";
      return [show(failure.page), make("p", { class: "hint" }, same, all), show(files)];
    };
    return fold(heading, body, Boolean(failure) && index < 3);
  });
}

/** @param {number} at */
function openCase(at) {
  const { id, standing, files } = model.cases[at];
  const notes = [...model.disputes, ...model.findings].filter((note) => note.case === id);
  const groups = camps(at).map((camp, index) => {
    const verdict = make("span", { class: "bad" }, `✗ ${model.failures[camp[0].results[at]].verdict}`);
    const pages = () => [...new Set(camp.map((d) => d.results[at]))].map((f) => show(model.failures[f].page));
    return fold([verdict, ` ${camp.length} alike: ${camp.map((d) => d.name).join(", ")}`], pages, index < 3);
  });
  const tally = make("p", { class: "hint" }, `${standing}; caught ${caught[at]} of ${model.drivers.length} drivers`);
  openDialog(id, tally, ...notes.map((note) => show(note.page)), ...groups, show(files));
}

/** @param {Team} team */
function openTeam(team) {
  const driver = model.drivers.find(({ name }) => !isFest || name === team.name);
  const cases = isFest ? [...authors.values()].flat() : (authors.get(team.name) ?? []);
  const feedback = team.feedback ? make("a", { href: team.feedback }, "The team's feedback page") : "";
  const findings = model.findings.filter((note) => note.team === team.name);
  openDialog(team.name, feedback, show(team.about), noteList(findings), driver ? resultList(driver, cases) : "");
}

/** @param {Note[]} notes */
function noteList(notes) {
  return list(notes, (note, index) => {
    const heading = [make("span", { class: "strong" }, note.case || note.team), ` ${note.title}`];
    return fold(heading, () => [show(note.page)], index < 10);
  });
}

/** @param {string[]} texts */
const matches = (...texts) => texts.some((text) => text.toLowerCase().includes(filter.value.trim().toLowerCase()));

/**
 * @template T
 * @typedef {{title: string, key: (row: T) => string | number, cell?: (row: T) => Child}} Column
 */
/** @type {Map<string, {column: number, sign: number}>} Each table's order outlives a new filter. */
const orders = new Map([["cases", { column: 3, sign: -1 }]]);
const natural = new Intl.Collator(undefined, { numeric: true });

/** @template T @param {string} id @param {Column<T>[]} columns @param {T[]} rows */
function table(id, columns, rows) {
  const [body, footer] = [make("tbody"), make("div")];
  const classes = columns.map(({ key }) => (rows.length && typeof key(rows[0]) === "number" ? "number" : ""));
  const heads = columns.map(({ title }, column) => {
    const button = make("button", { type: "button" }, title);
    button.addEventListener("click", () => {
      const order = orders.get(id);
      orders.set(id, { column, sign: order?.column === column ? -order.sign : 1 });
      draw();
    });
    return make("th", { scope: "col", class: classes[column] }, button);
  });
  function draw() {
    const { column, sign } = orders.get(id) ?? { column: 0, sign: 1 };
    const { key } = columns[column] ?? columns[0];
    const sorted = [...rows].sort((a, b) => {
      const [x, y] = [key(a), key(b)];
      return sign * (typeof x === "number" ? x - Number(y) : natural.compare(x, String(y)));
    });
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[column]?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    /** @param {T} row */
    const cells = (row) => columns.map((c, at) => make("td", { class: classes[at] }, c.cell?.(row) ?? String(c.key(row))));
    footer.replaceChildren(paged(body, sorted, (row) => make("tr", {}, ...cells(row))));
  }
  draw();
  const head = make("thead", {}, make("tr", {}, ...heads));
  return make("div", { class: "scroll" }, make("table", { id, class: "list" }, head, body), footer);
}

function teamTable() {
  /** @type {(Column<Team> | false)[]} */
  const columns = [
    isFest && { title: "Rank", key: (team) => team.rank },
    { title: "Team", key: (team) => team.name, cell: (team) => link(team.name, () => openTeam(team)) },
    isFest && { title: "Score", key: (team) => team.score ?? 0, cell: (team) => team.score?.toFixed(2) ?? "none" },
    model.drivers.length > 0 && { title: "Passed", key: (team) => team.passed, cell: (team) => `${team.passed}/${team.total}` },
    { title: "Valid cases", key: (team) => team.valid, cell: (team) => `${team.valid}/${team.cases}` },
    isFest && { title: "Note", key: (team) => (team.attention.length ? "⚠ needs attention" : "") },
  ];
  /** @param {Team} team */
  const hasProblem = (team) => team.passed < team.total || team.valid < team.cases || team.attention.length > 0;
  const rows = model.teams.filter((team) => matches(team.name) && (!onlyProblems.checked || hasProblem(team)));
  return table("teams", columns.filter((column) => column !== false), rows);
}

function caseTable() {
  const { cases } = model;
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Case", key: (at) => cases[at].id, cell: (at) => link(cases[at].id, () => openCase(at)) },
    { title: "Author", key: (at) => cases[at].author },
    { title: "Standing", key: (at) => cases[at].standing },
  ];
  if (model.drivers.length) columns.push({ title: isFest ? "Drivers caught" : "Failed", key: (at) => caught[at] });
  /** @param {number} at */
  const hasProblem = (at) => caught[at] > 0 || !["counted", "valid"].includes(cases[at].standing);
  const rows = [...cases.keys()].filter((at) => matches(cases[at].id, cases[at].author));
  return table("cases", columns, onlyProblems.checked ? rows.filter(hasProblem) : rows);
}

const rowOrder = /** @type {HTMLSelectElement} */ (
  make("select", { id: "order" }, make("option", {}, "name"), make("option", {}, "rank"))
);

/** A filter that names drivers narrows the rows; one that names only authors, the columns. */
function heatMap() {
  const named = model.drivers.filter(({ name }) => matches(name));
  const columns = [...authors].filter(([author]) => named.length || matches(author)).slice(0, 500);
  const rows = (named.length ? named : model.drivers).filter((d) => !onlyProblems.checked || d.results.some((r) => r >= 0));
  if (rowOrder.value === "rank") rows.sort((a, b) => (teams.get(a.name)?.rank ?? 0) - (teams.get(b.name)?.rank ?? 0));
  const isDense = columns.length > 16;
  const body = rows.map((driver) => {
    const cells = columns.map(([author, cases]) => {
      const failed = cases.filter((at) => driver.results[at] >= 0).length;
      const ran = cases.filter((at) => driver.results[at] !== NOT_RUN).length;
      const heat = failed && failed === ran ? 4 : Math.ceil((3 * failed) / (ran || 1));
      const title = `${driver.name} failed ${failed} of ${ran} by ${author}`;
      const text = failed ? (isDense ? `${failed}` : `${failed}/${ran}`) : ran ? "✓" : "";
      return make("td", { class: `heat${heat}`, tabindex: "-1", title }, text);
    });
    const flag = isFest && teams.get(driver.name)?.attention.length ? "⚠ " : "";
    return make("tr", {}, make("th", { scope: "row" }, flag + driver.name), ...cells);
  });
  const heads = columns.map(([author]) => make("th", { scope: "col" }, make("span", {}, author)));
  const head = make("thead", {}, make("tr", {}, make("th"), ...heads));
  const attributes = { id: "heat", class: isDense ? "heat dense" : "heat", role: "grid", "aria-label": "Failed cases" };
  const grid = make("table", attributes, head, make("tbody", {}, ...body));
  navigate(grid, body, (row, column) => {
    const [author, cases] = columns[column];
    openDialog(`${rows[row].name} on the cases of ${author}`, resultList(rows[row], cases));
  });
  return make("div", { class: "scroll" }, grid);
}

/** The grid is one tab stop, and arrow keys move within it.
 * @param {HTMLElement} grid @param {HTMLElement[]} rows
 * @param {(row: number, column: number) => void} activate */
function navigate(grid, rows, activate) {
  let [row, column] = [0, 0];
  const current = () => rows[row]?.querySelectorAll("td")[column];
  /** @param {number} toRow @param {number} toColumn */
  function moveTo(toRow, toColumn) {
    const target = rows[toRow]?.querySelectorAll("td")[toColumn];
    if (!target) return;
    current().tabIndex = -1;
    [row, column, target.tabIndex] = [toRow, toColumn, 0];
    target.focus();
  }
  current()?.setAttribute("tabindex", "0");
  grid.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLTableCellElement) || target.tagName !== "TD") return;
    moveTo(rows.findIndex((line) => line === target.parentElement), target.cellIndex - 1);
    activate(row, column);
  });
  grid.addEventListener("keydown", (event) => {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => moveTo(row - 1, column),
      ArrowDown: () => moveTo(row + 1, column),
      ArrowLeft: () => moveTo(row, column - 1),
      ArrowRight: () => moveTo(row, column + 1),
      Home: () => moveTo(row, 0),
      End: () => moveTo(row, rows[row].childElementCount - 2),
      Enter: () => activate(row, column),
      " ": () => activate(row, column),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  });
}

/** @param {string} title @param {string} kind @param {Child[]} body */
const section = (title, kind, ...body) => make("section", { class: kind }, make("h2", {}, title), ...body);

function render() {
  const troubled = model.teams.filter((team) => team.attention.length && matches(team.name));
  const findings = model.findings.filter((note) => matches(note.case, note.team));
  const trouble = troubled.map((team) => make("li", {}, link(team.name, () => openTeam(team)), `: ${team.attention.join("; ")}`));
  const sorter = isFest ? make("label", {}, " Order by ", rowOrder) : "";
  const legend = make("p", { class: "hint" }, "A row for each driver, a column for each author. Click a cell, or use the arrow keys and Enter.", sorter);
  const sections = [
    model.disputes.length > 0 && section("Disputed cases, left out of the marks", "alert", noteList(model.disputes)),
    model.notices.length > 0 && section("Warnings", "alert", make("ul", {}, ...model.notices.map((text) => make("li", {}, text)))),
    trouble.length > 0 && section("Needs attention", "alert", make("ul", {}, ...trouble)),
    model.drivers.length > 0 && section("Failed cases", "half", legend, heatMap()),
    section(isFest ? "Ranking" : "Teams", "half", teamTable()),
    section("Cases", "", make("p", { class: "hint" }, model.standings), caseTable()),
    findings.length > 0 && section("Findings in the fixtures", "", noteList(findings)),
  ];
  byId("main").replaceChildren(...sections.filter((part) => part !== false));
}

filter.addEventListener("input", render);
onlyProblems.addEventListener("change", render);
rowOrder.addEventListener("change", () => {
  render();
  rowOrder.focus();
});
dialog.addEventListener("click", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === dialog && isOutside) dialog.close();
});
render();
