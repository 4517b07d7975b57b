// A team's page is whole without a script. This only adds its buttons.

import { copyButton, copyLineButton } from "./copy.js";

/** @param {Element} link */
function savedText(link) {
  const base64 = (link.getAttribute("href") ?? "").split(",")[1];
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

for (const line of document.querySelectorAll(".copyable pre")) line.after(copyLineButton(line));
for (const link of document.querySelectorAll("a.text")) {
  link.parentElement?.append(
    " ",
    copyButton(() => savedText(link)),
  );
}
