// Says what the filter found, and opens it on Enter if it is one thing.

import { count } from "./dom.js";
import { filterWords, matches, matchingCases } from "./filter.js";
import { everyCase, isFest, model } from "./model.js";
import { openCase, openTeam } from "./views.js";

const matchingTeams = () => (isFest ? model.teams.filter(({ name }) => matches(name)) : []);

/** @returns {{name: string, open: () => void} | undefined} */
export function loneMatch() {
  if (!filterWords.length) return undefined;
  const [team, ...otherTeams] = matchingTeams();
  if (team && !otherTeams.length) return { name: team.name, open: () => openTeam(team) };
  const cases = matchingCases(everyCase);
  if (cases.length !== 1) return undefined;
  return { name: model.cases[cases[0]].id, open: () => openCase(cases[0]) };
}

export function describeMatches() {
  if (!filterWords.length) return "";
  const found = `The filter finds ${count(matchingCases(everyCase).length, "case")}.`;
  const lone = loneMatch();
  return lone ? `${found} Enter opens ${lone.name}` : found;
}
