// Shows the toned text that every format of the report shares.

import { make, toned } from "./dom.js";

/** @param {HTMLElement} pre */
function withCopyButton(pre) {
  const button = make("button", { type: "button", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText((pre.textContent ?? "").trimEnd());
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(pre);
      button.textContent = "Selected";
    }
  });
  return make("div", { class: "copyable" }, pre, button);
}

/** @param {Block} block */
function showBlock({ layout, spans }) {
  const pre = make("pre", {}, ...spans.map(([tone, text]) => toned(tone, text)));
  if (layout === "aligned") {
    // It may scroll sideways, which the keyboard must be able to do.
    pre.className = layout;
    pre.tabIndex = 0;
  }
  if (layout === "copyable") return withCopyButton(pre);
  if (layout !== "folded") return pre;
  const lines = (pre.textContent ?? "").split("\n").length - 1;
  return make("details", {}, make("summary", {}, `${lines} more lines`), pre);
}

/** @param {Page} page */
export function show(page) {
  return page.length ? make("div", { class: "page" }, ...page.map(showBlock)) : "";
}
