// The filter, the order and the open view live in the address, after its #. Controls only change
// the address, and the page follows it, so reload, Back and a pasted link all take the same path.

const VIEW_KEYS = ["case", "team", "driver", "group"];

export const address = () => new URLSearchParams(location.hash.slice(1));

/** Everything but the open view. */
export function pageAddress() {
  const parts = address();
  for (const key of VIEW_KEYS) parts.delete(key);
  return parts;
}

/** An empty value is left out.
 * @param {URLSearchParams} parts @param {Record<string, string>} changes */
export function linkTo(parts, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) parts.set(key, value);
    else parts.delete(key);
  }
  // Ids are paths, and a slash is allowed here.
  return `#${parts.toString().replaceAll("%2F", "/")}`;
}

/** @param {string} link @param {HistoryNote} note */
export function go(link, note = {}) {
  history.pushState(note, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {string} key @param {string} value */
export const choose = (key, value) => go(linkTo(pageAddress(), { [key]: value }));

/** One spell of typing is one step for Back. The caller redraws the page when it sees fit.
 * @param {string} text */
export function noteTyping(text) {
  const link = linkTo(pageAddress(), { filter: text });
  if (history.state?.isTyping) history.replaceState(history.state, "", link);
  else history.pushState({ isTyping: true }, "", link);
}
