// The dialog in which a view opens.

import { byId, link } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

/** A view opened from within the dialog has a way back to the one before it.
 * @param {string} title @param {Child[]} body */
export function openDialog(title, ...body) {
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

dialog.addEventListener("click", (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside =
    event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === dialog && isOutside) dialog.close();
});
