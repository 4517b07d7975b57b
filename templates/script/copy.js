// Buttons that copy.

import { make } from "./dom.js";

/** @param {() => string} readText @param {Element} [shown] The same text, if the page shows it. */
export function copyButton(readText, shown) {
  const button = make("button", { type: "button", class: "copy", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(readText());
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      if (shown) getSelection()?.selectAllChildren(shown);
      button.textContent = shown ? "Selected" : "Save it instead";
    }
  });
  return button;
}

/** @param {Element} line */
export const copyLineButton = (line) => copyButton(() => (line.textContent ?? "").trimEnd(), line);
