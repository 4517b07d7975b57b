// Teams' names without the start that all share, as GitHub Classroom's do.

import { isFest, model } from "./model.js";

/** Shorter names fit everywhere as they are. */
const LONG = 12;

function sharedStart() {
  const all = model.teams.map(({ name }) => name);
  if (!isFest || all.every((name) => name.length <= LONG)) return "";
  let start = all[0].slice(0, -1);
  for (const name of all) {
    while (!name.slice(0, -1).startsWith(start)) start = start.slice(0, -1);
  }
  return start.match(/^.*[/_ -]/)?.[0] ?? "";
}

const start = sharedStart();

/** @param {string} name */
export const shortName = (name) => (name.startsWith(start) ? name.slice(start.length) : name);
