// The addresses of the board's page. `#` is the lobby, and `#/games` lists the saved games.
// `#RULESET` leads to a ruleset's latest game, `#RULESET/ID` is one game, and `#RULESET/learn/N` is
// a lesson of the ruleset's tutorial.

export const MY_GAMES = "#/games";

export const rulesetAddress = (name) => `#${encodeURIComponent(name)}`;

export const lessonAddress = (name, number = 1) => `${rulesetAddress(name)}/learn/${number}`;

export const gameAddress = ({ ruleset, id, lesson }) =>
  lesson ? lessonAddress(ruleset, lesson.number) : `${rulesetAddress(ruleset)}/${id}`;

/** Returns `{ look, id, lesson }`. Whatever the address does not name is undefined. */
export function parseAddress(address, looks) {
  const [head, id, number] = address.split("/");
  const name = [...looks.keys()].find((key) => [rulesetAddress(key), `#${key}`].includes(head));
  const look = looks.get(name);
  if (id !== "learn") return { look, id };
  const count = look?.lessons.length;
  return { look, lesson: count && Math.min(Math.max(parseInt(number) || 1, 1), count) };
}
