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
/** The heat map has no more columns than this, and smaller cells above DENSE. */
const MAX_COLUMNS = 500;
const DENSE = 16;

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

/** @param {Child} label @param {() => void} action */
function link(label, action) {
  const button = make("button", { class: "link", type: "button" }, label);
  button.addEventListener("click", action);
  return button;
}

/** @param {string} tone @param {Child[]} children */
const toned = (tone, ...children) => make("span", { class: tone }, ...children);
/** @param {Child[]} children */
const hint = (...children) => make("p", { class: "hint" }, ...children);
/** @param {Driver[]} drivers */
const names = (drivers) => drivers.map(({ name }) => name).join(", ");

/** A case's id, with its folders faded.
 * @param {string} id */
function path(id) {
  const cut = id.lastIndexOf("/") + 1;
  return toned("path", toned("dim", id.slice(0, cut)), id.slice(cut));
}

/** @param {Driver} driver @param {number} at */
function verdict(driver, at) {
  const result = driver.results[at];
  if (result >= 0) return toned("bad", `✗ ${model.failures[result].verdict}`);
  return result === PASSED ? toned("good", "✓ pass") : toned("dim", "not run");
}

/** @param {Page} page */
function show(page) {
  const spans = page.map(([tone, text]) => toned(tone, text));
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
    const first = shown;
    grow();
    /** @type {HTMLElement | null} */
    const control = parent.children[first].querySelector("summary, button");
    control?.focus();
  });
  function grow() {
    parent.append(...items.slice(shown, shown + STRIDE).map((item, at) => draw(item, shown + at)));
    shown += STRIDE;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  }
  parent.replaceChildren();
  grow();
  return more;
}

/** @template T @param {T[]} items @param {(item: T, index: number) => Child} draw */
function list(items, draw) {
  const parent = make("div");
  return make("div", {}, parent, paged(parent, items, draw));
}

/** A view opened from within the dialog has a way back to the one before it.
 * @param {string} title @param {Child[]} body */
function openDialog(title, ...body) {
  const [heading, content] = [byId("dialog-title"), byId("dialog-body")];
  if (dialog.open) {
    const [lastTitle, lastBody] = [heading.textContent, [...content.childNodes]];
    const opener = /** @type {HTMLElement} */ (document.activeElement);
    const back = link(`← ${lastTitle}`, () => {
      heading.textContent = lastTitle;
      content.replaceChildren(...lastBody);
      opener.focus();
    });
    content.replaceChildren(back, ...body);
    back.focus();
  } else content.replaceChildren(...body);
  heading.textContent = title;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

/** The drivers with equal keys together, the largest group first.
 * @param {Driver[]} drivers @param {(driver: Driver) => string | number} key */
function gather(drivers, key) {
  /** @type {Map<string | number, Driver[]>} */
  const groups = new Map();
  for (const driver of drivers) {
    const label = key(driver);
    groups.set(label, [...(groups.get(label) ?? []), driver]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** For each case, the drivers that failed it, gathered by what they did. */
const camps = model.cases.map((_, at) => {
  const failed = model.drivers.filter(({ results }) => results[at] >= 0);
  return gather(failed, ({ results }) => model.failures[results[at]].group);
});

/** @param {Driver} driver @param {number[]} cases */
function resultList(driver, cases) {
  const failedFirst = [...cases].sort(
    (a, b) => +(driver.results[b] >= 0) - +(driver.results[a] >= 0),
  );
  return list(failedFirst, (at, index) => {
    const { id, files } = model.cases[at];
    const failure = model.failures[driver.results[at]];
    const body = () => {
      if (!failure)
        return [show(files) || hint("This report keeps the text of failed cases only.")];
      const others = camps[at].find((camp) => camp.includes(driver))?.filter((d) => d !== driver);
      const same = others?.length ? `Failed the same way: ${names(others)}. ` : "";
      const all = isFest
        ? hint(
            same,
            link("All drivers on this case", () => openCase(at)),
          )
        : "";
      return [all, show(failure.page), show(files)];
    };
    return fold([verdict(driver, at), " ", path(id)], body, Boolean(failure) && index < 3);
  });
}

/** Drivers that failed alike may still differ in what else they printed.
 * @param {Driver[]} camp @param {number} at */
function campPages(camp, at) {
  /** @param {Driver} driver */
  const page = (driver) => model.failures[driver.results[at]].page;
  const variants = gather(camp, (driver) => JSON.stringify(page(driver)));
  if (variants.length === 1) return [show(page(camp[0]))];
  return variants.map((some, index) =>
    fold([names(some)], () => [show(page(some[0]))], index === 0),
  );
}

/** @param {number} at */
function openCase(at) {
  const { id, standing, files } = model.cases[at];
  const notes = [...model.disputes, ...model.findings].filter((note) => note.case === id);
  const groups = camps[at].map((camp, index) => {
    const who = camp.length > 1 ? ` ${camp.length} alike: ${names(camp)}` : ` ${names(camp)}`;
    return fold([verdict(camp[0], at), who], () => campPages(camp, at), index < 3);
  });
  const ran = model.drivers.filter(({ results }) => results[at] !== NOT_RUN).length;
  const tally = hint(standing, isFest && ran ? `; caught ${caught[at]} of ${ran} drivers` : "");
  openDialog(id, tally, ...notes.map((note) => show(note.page)), ...groups, show(files));
}

/** @param {Team} team */
function openTeam(team) {
  const driver = model.drivers.find(({ name }) => !isFest || name === team.name);
  const cases = isFest ? [...authors.values()].flat() : (authors.get(team.name) ?? []);
  const feedback = team.feedback
    ? make("a", { href: team.feedback }, "The team's feedback page")
    : "";
  const findings = model.findings.filter((note) => note.team === team.name);
  openDialog(
    team.name,
    feedback,
    show(team.about),
    noteList(findings),
    driver ? resultList(driver, cases) : "",
  );
}

/** @param {Note[]} notes */
function noteList(notes) {
  return list(notes, (note, index) => {
    const heading = [toned("strong", note.title), " ", path(note.case || note.team)];
    return fold(heading, () => [show(note.page)], index < 10);
  });
}

/** @param {string[]} texts */
function matches(...texts) {
  const wanted = filter.value.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}

/** @param {number} at */
const caseMatches = (at) => matches(model.cases[at].id, model.cases[at].author);

/**
 * @template T
 * @typedef {{title: string, key: (row: T) => string | number, cell?: (row: T) => Child}} Column
 */
/** @type {Map<string, {column: number, sign: number}>} Each table's order outlives a new filter. */
const orders = new Map(model.drivers.length ? [["cases", { column: 3, sign: -1 }]] : []);
const natural = new Intl.Collator(undefined, { numeric: true });

/** @template T @param {string} id @param {Column<T>[]} columns @param {T[]} rows */
function table(id, columns, rows) {
  if (!rows.length) return hint("Nothing to show.");
  const [body, footer] = [make("tbody"), make("div")];
  const classes = columns.map(({ key }) => (typeof key(rows[0]) === "number" ? "number" : ""));
  const heads = columns.map(({ title }, column) => {
    const button = make("button", { type: "button" }, title);
    button.addEventListener("click", () => {
      const order = orders.get(id) ?? { column: 0, sign: 1 };
      const first = column > 0 && classes[column] ? -1 : 1;
      orders.set(id, { column, sign: order.column === column ? -order.sign : first });
      draw();
    });
    return make("th", { scope: "col", class: classes[column] }, button);
  });
  function draw() {
    const { column, sign } = orders.get(id) ?? { column: 0, sign: 1 };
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

function teamTable() {
  /** @type {(Column<Team> | false)[]} */
  const columns = [
    isFest && { title: "Rank", key: (team) => team.rank },
    {
      title: "Team",
      key: (team) => team.name,
      cell: (team) => link(team.name, () => openTeam(team)),
    },
    isFest && {
      title: "Score",
      key: (team) => team.score ?? 0,
      cell: (team) => team.score?.toFixed(2) ?? "none",
    },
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
    isFest && {
      title: "Note",
      key: (team) => (team.attention.length ? "⚠\u00a0needs attention" : ""),
    },
  ];
  /** @param {Team} team */
  const hasProblem = (team) =>
    team.passed < team.total || team.valid < team.cases || team.attention.length > 0;
  const rows = model.teams.filter(
    (team) => matches(team.name) && (!onlyProblems.checked || hasProblem(team)),
  );
  return table(
    "teams",
    columns.filter((column) => column !== false),
    rows,
  );
}

function caseTable() {
  const { cases } = model;
  /** @param {number} at */
  const isSound = (at) => ["counted", "valid"].includes(cases[at].standing);
  /** @type {Column<number>[]} */
  const columns = [
    {
      title: "Case",
      key: (at) => cases[at].id,
      cell: (at) => link(path(cases[at].id), () => openCase(at)),
    },
    { title: "Author", key: (at) => cases[at].author },
    {
      title: "Standing",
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
  } else if (model.drivers.length) {
    columns.push({
      title: "Result",
      key: (at) => caught[at],
      cell: (at) => verdict(model.drivers[0], at),
    });
  }
  const noted = new Set(model.findings.map((note) => note.case));
  /** @param {number} at */
  const hasProblem = (at) => caught[at] > 0 || !isSound(at) || noted.has(cases[at].id);
  const rows = [...cases.keys()].filter(caseMatches);
  return table("cases", columns, onlyProblems.checked ? rows.filter(hasProblem) : rows);
}

const rowOrder = /** @type {HTMLSelectElement} */ (
  make("select", { id: "order" }, make("option", {}, "name"), make("option", {}, "rank"))
);

/** A filter that names drivers narrows the rows; any other, the cases that the cells count. */
function heatMap() {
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
      const failed = cases.filter((at) => driver.results[at] >= 0).length;
      const ran = cases.filter((at) => driver.results[at] !== NOT_RUN).length;
      const heat = failed && failed === ran ? 4 : Math.ceil((3 * failed) / (ran || 1));
      const title = `${driver.name} failed ${failed} of ${ran} by ${author}`;
      const text = isDense ? String(failed || "·") : failed ? `${failed}/${ran}` : "✓";
      return make("td", { class: `heat${heat}`, title }, ran ? text : "");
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
  const key = ["none", "≤ ⅓", "≤ ⅔", "most", "all"].map((text, heat) => toned(`heat${heat}`, text));
  const cut =
    all.length > columns.length &&
    `The first ${columns.length} of ${all.length} authors; filter for others.`;
  return make(
    "div",
    {},
    cut ? hint(cut) : "",
    make("div", { class: "scroll" }, grid),
    make("p", { class: "hint key" }, "Share failed ", ...key),
  );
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
    current().removeAttribute("tabindex");
    [row, column, target.tabIndex] = [toRow, toColumn, 0];
    target.focus();
  }
  current()?.setAttribute("tabindex", "0");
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

/** @param {string} title @param {string} kind @param {Child[]} body */
const section = (title, kind, ...body) =>
  make("section", { class: kind }, make("h2", { tabindex: "-1" }, title), ...body);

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
dialog.addEventListener("click", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside =
    event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === dialog && isOutside) dialog.close();
});
render();
