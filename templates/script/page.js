// Shows the toned text that every format of the report shares.

import { make, toned } from "./dom.js";

/** @param {Page} page */
export function show(page) {
  const spans = page.map(([tone, text]) => toned(tone, text));
  return spans.length ? make("pre", { tabindex: "0" }, ...spans) : "";
}
