// Says what the filter found, and opens it on Enter if it is one thing.

import { openView } from "./dialog.js";
import { count } from "./dom.js";
import { filterWords, isNamedInFull, matchingCases, namedAuthors, narrow } from "./filter.js";
import { everyCase, isFest, model } from "./model.js";
import { openCase, openTeam } from "./views.js";

/** @returns {{name: string, open: () => void} | undefined} */
export function loneMatch() {
  if (!filterWords.length) return undefined;
  const { drivers } = narrow(model.drivers);
  if (drivers.length === 1 && namedAuthors.length === 1) {
    const [driver, group] = [drivers[0].name, namedAuthors[0]];
    return { name: `${driver} on the cases of ${group}`, open: () => openView({ driver, group }) };
  }
  const teams = isFest ? model.teams.filter(isNamedInFull) : [];
  if (teams.length === 1) return { name: teams[0].name, open: () => openTeam(teams[0]) };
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
