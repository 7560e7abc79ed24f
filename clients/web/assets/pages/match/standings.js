// The table of standings and, for a match between two players, their difference in Elo.

import { h, table } from "../../dom.js";
import { isNumber, percent, plural, signed } from "../../util.js";

/** A column is shown if the rows have its `key`. `text(row)` writes more than the bare figure. */
const COLUMNS = [
  { key: "games", heading: "Games" },
  { key: "points", heading: "Points" },
  { key: "wins", heading: "W–D–L", text: (row) => `${row.wins}–${row.draws}–${row.losses}` },
  { key: "elo", heading: "Elo", text: eloText },
  { key: "solved", heading: "Solved" },
  { key: "turns", heading: "Turns" },
];

export function standingsPanel({ table: rows, match }, { format, players }) {
  const isShown = (key) => key in (rows[0] ?? {}) && !(key === "elo" && match && !match.players);
  const columns = COLUMNS.filter(({ key }) => isShown(key));
  const forfeits = (row) => row.forfeits > 0 && h("small", {}, ` ${row.forfeits} forfeited`);
  const cells = (row) => [
    h("td", {}, row.rank),
    h("th", { scope: "row" }, row.name, forfeits(row)),
    columns.map(({ key, text }) => h("td", {}, text ? text(row) : row[key])),
  ];
  const headings = ["#", "Player", ...columns.map(({ heading }) => heading)];
  return [
    h("h2", {}, "Table"),
    table({ class: "standings" }, headings, rows.map(cells)),
    isNumber(match?.elo) && eloDifference(match.players?.join(" against ") ?? players[0], match),
    byesNote(rows, format, players.length),
  ];
}

function eloText({ elo, elo_error95: error }) {
  return isNumber(elo) ? signed(elo) + (error ? ` ±\u00a0${Math.round(error)}` : "") : "–";
}

function eloDifference(name, match) {
  const likelihood = isNumber(match.los) ? `; ${percent(match.los)} likely to be stronger` : "";
  return h("p", {}, `${name}: ${eloText(match)} Elo${likelihood}.`);
}

/** Explains why some players have fewer games, or more points than their games gave them. */
function byesNote(rows, format, playerCount) {
  const extra = ({ points, wins, draws }) => points - wins - draws / 2;
  const given = rows.filter(extra).map((row) => `${row.name} has ${plural(extra(row), "point")}`);
  if (format === "swiss" && given.length) {
    const rule = "With an odd number of players, one sits out each round, and counts as winning.";
    return h("p", {}, `${rule} From such byes, ${given.join(", ")}.`);
  }
  const isUneven = format === "knockout" && !Number.isInteger(Math.log2(playerCount));
  return isUneven && h("p", {}, "The top seeds have a bye: they skip the first round.");
}
