// Small elements. The report's text reaches the page only as text nodes, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {Record<string, string>} attributes @param {Child[]} children */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {Child} label @param {() => void} action */
export function link(label, action) {
  const button = make("button", { class: "link", type: "button" }, label);
  button.addEventListener("click", action);
  return button;
}

/** @param {string} tone @param {Child[]} children */
export const toned = (tone, ...children) => make("span", { class: tone }, ...children);
/** @param {Child[]} children */
export const hint = (...children) => make("p", { class: "hint" }, ...children);

/** A case's id, with its folders faded.
 * @param {string} id */
export function path(id) {
  // The name of a case in a table follows a #, and may hold slashes of its own.
  const cut = id.includes("#") ? id.indexOf("#") + 1 : id.lastIndexOf("/") + 1;
  return toned("path", toned("dim", id.slice(0, cut)), make("wbr"), id.slice(cut));
}

/** @param {string} title @param {string} kind @param {Child[]} body */
export const section = (title, kind, ...body) =>
  make("section", { class: kind }, make("h2", { tabindex: "-1" }, title), ...body);

/** "1 case", "2 cases".
 * @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
