// Where the reader was: what was unfolded, scrolled and focused. The address says what the page has,
// so after a reload or Back the same elements are in the same places.

const KEY = `testfest ${location.pathname}`;

/** @type {WeakMap<Element, Keeper>} */
const keepers = new WeakMap();
/** @type {Map<Element, Element>} What last had the focus in the page, and in the dialog. */
const lastFocused = new Map();

/** For an element with a state of its own, such as how many rows it shows.
 * @param {Element} element @param {Keeper} keeper */
export function keepState(element, keeper) {
  element.classList.add("kept");
  keepers.set(element, keeper);
}

/** @param {Element} element */
const layerOf = (element) => element.closest("dialog") ?? document.body;

/** @param {Element} element @returns {number[]} */
function wayTo(element) {
  const parent = element.parentElement;
  return parent ? [...wayTo(parent), [...parent.children].indexOf(element)] : [];
}

/** @param {number[]} way @returns {Element | undefined} */
function elementAt(way) {
  let element = /** @type {Element | undefined} */ (document.documentElement);
  for (const index of way) element = element?.children[index];
  return element;
}

/** @param {Element} layer @returns {Place} */
function placeIn(layer) {
  const inside = [...layer.querySelectorAll(".kept, .scroll")].filter(
    (own) => layerOf(own) === layer,
  );
  const scroller = layer === document.body ? document.documentElement : layer;
  const focused = lastFocused.get(layer);
  return {
    marks: [scroller, ...inside].map((element) => ({
      way: wayTo(element),
      state: keepers.get(element)?.read(),
      top: element.scrollTop,
      left: element.scrollLeft,
    })),
    focus: focused?.isConnected ? wayTo(focused) : undefined,
  };
}

/** A browser may refuse a page all storage. The place is then lost, and nothing else.
 * @template T @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** @param {"page" | "view"} layer */
export function restorePlace(layer) {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const saved = withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? "null"));
  if (visit?.type === "navigate" || saved?.link !== location.hash) return;
  /** @type {Place} */
  const { marks, focus } = saved[layer];
  // In the page's order, so each is made by the time its turn comes.
  for (const { way, state } of marks) {
    const element = elementAt(way);
    if (element && state !== undefined) keepers.get(element)?.restore(state);
  }
  const focused = focus && elementAt(focus);
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  for (const { way, top, left } of marks) elementAt(way)?.scrollTo(left, top);
}

addEventListener("focusin", ({ target }) => {
  if (target instanceof Element) lastFocused.set(layerOf(target), target);
});
addEventListener("pagehide", () => {
  const [page, view] = [...document.querySelectorAll("body, dialog")].map(placeIn);
  withStorage((storage) =>
    storage.setItem(KEY, JSON.stringify({ link: location.hash, page, view })),
  );
});
