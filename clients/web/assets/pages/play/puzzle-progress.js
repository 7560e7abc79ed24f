// Stores the fewest turns in which each level of a puzzle has been solved in this browser.

import * as storage from "../../storage.js";

export const bestTurns = (ruleset) => storage.read(`progress.${ruleset}`) ?? {};

export function recordSolved(ruleset, level, turns) {
  const best = bestTurns(ruleset);
  storage.write(`progress.${ruleset}`, { ...best, [level]: Math.min(best[level] ?? turns, turns) });
}
