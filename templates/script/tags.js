// The words by which the filter finds a thing, apart from its name.

import { changeOf, failureOf, model } from "./model.js";

/** @param {Failure} failure */
function failureTags({ verdict, excuse }) {
  if (excuse === "known failure") return [verdict, "failure", "known"];
  return [verdict, "failure", excuse ? "baseline" : "unexpected"];
}

/** @param {Result} result */
export function resultTags(result) {
  const failure = failureOf(result);
  return [...(failure ? failureTags(failure) : []), changeOf(result) ?? ""];
}

/** For each case. */
export const caseTags = model.cases.map(({ label, standing, hidden, group, ruling }) => {
  const tags = [...standing.split(" "), label ?? "", ...(group ?? "").toLowerCase().split(" ")];
  if (standing === "disputed") tags.push("dispute");
  if (hidden) tags.push("hidden");
  if (ruling) tags.push(ruling, "settled");
  return tags;
});

/** @param {Team} team */
export function teamTags({ attention, commits }) {
  return [...(attention.length ? ["needs", "attention"] : []), ...(commits?.exceptions ?? [])];
}

export const everyResultTag = [
  ...new Set(model.failures.flatMap(failureTags)),
  ...(model.changes ? ["regression", "fix", "new"] : []),
];

/** A plural finds the same.
 * @param {string[]} tags @param {string} word */
export const hasTag = (tags, word) =>
  tags.some((tag) => tag !== "" && [tag, `${tag}s`, `${tag}es`].includes(word));
