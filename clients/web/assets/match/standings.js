// The table, and for two players the difference in Elo.

import { h, plural } from "../dom.js";

export const signed = (number, digits = 0) =>
  `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;

const rating = (elo, error) =>
  typeof elo !== "number" ? "–" : signed(elo) + (error ? ` ± ${Math.round(error)}` : "");

const COLUMNS = {
  games: ["Games", (row) => row.games],
  points: ["Points", (row) => row.points],
  wins: ["W–D–L", (row) => `${row.wins}–${row.draws}–${row.losses}`],
  elo: ["Elo", (row) => rating(row.elo, row.elo_error95)],
  solved: ["Solved", (row) => row.solved],
  turns: ["Turns", (row) => row.turns],
};

export function standingsPanel({ table, match }, { format, players }) {
  const shown = (key) => key in (table[0] ?? {}) && !(key === "elo" && match && !match.players);
  const columns = Object.keys(COLUMNS)
    .filter(shown)
    .map((key) => COLUMNS[key]);
  const row = (player) =>
    h(
      "tr",
      {},
      h("td", {}, player.rank),
      h("th", { scope: "row" }, player.name, player.forfeits > 0 && forfeits(player)),
      columns.map(([, value]) => h("td", {}, value(player))),
    );
  const heads = ["#", "Player", ...columns.map(([name]) => name)];
  return [
    h("h2", {}, "Table"),
    h(
      "table",
      { class: "standings" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          heads.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h("tbody", {}, table.map(row)),
    ),
    typeof match?.elo === "number" && h("p", {}, difference(match.players?.join(" against ") ?? players[0], match)),
    byes(table, format, players.length),
  ];
}

/** Why some players have fewer games, or more points than their games gave them. */
function byes(table, format, count) {
  const extra = ({ points, wins, draws }) => points - wins - draws / 2;
  const given = table.filter(extra).map((row) => `${row.name} has ${plural(extra(row), "point")}`);
  if (format === "swiss" && given.length) {
    const rule = "With an odd number of players, one sits out each round, and counts as winning.";
    return h("p", {}, `${rule} From such byes, ${given.join(", ")}.`);
  }
  const isUneven = format === "knockout" && !Number.isInteger(Math.log2(count));
  return isUneven && h("p", {}, "The top seeds have a bye: they skip the first round.");
}

const forfeits = (player) => h("small", {}, ` ${player.forfeits} forfeited`);

function difference(name, { elo, elo_error95: error, los }) {
  const sure = typeof los === "number" ? `; ${Math.round(los * 100)}% likely to be stronger` : "";
  return `${name}: ${rating(elo, error)} Elo${sure}.`;
}
