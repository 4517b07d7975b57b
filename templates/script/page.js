// Shows the toned text that every format of the report shares.

import { copyLineButton } from "./copy.js";
import { make, toned } from "./dom.js";

/** @param {Block} block */
function showBlock({ layout, spans }) {
  const pre = make("pre", {}, ...spans.map(([tone, text]) => toned(tone, text)));
  if (layout === "aligned" || layout === "beside") {
    // It may scroll sideways, which the keyboard must be able to do.
    pre.classList.add("aligned", layout);
    pre.tabIndex = 0;
  }
  if (layout === "copyable") return make("div", { class: "copyable" }, pre, copyLineButton(pre));
  if (layout !== "folded") return pre;
  const lines = (pre.textContent ?? "").split("\n").length - 1;
  return make("details", {}, make("summary", {}, `${lines} more lines`), pre);
}

/** @param {Page} page */
export function show(page) {
  return page.length ? make("div", { class: "page" }, ...page.map(showBlock)) : "";
}
