// What the filter lets through.

import { byId } from "./dom.js";
import { model } from "./model.js";

export const filter = /** @type {HTMLInputElement} */ (byId("filter"));
export const onlyProblems = /** @type {HTMLInputElement} */ (byId("failing"));

/** @param {string[]} texts */
export function matches(...texts) {
  const wanted = filter.value.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}

/** @param {number} at */
export const caseMatches = (at) => matches(model.cases[at].id, model.cases[at].author);
