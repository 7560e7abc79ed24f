// Writes the arena's accounts, terms and games, and builds the lists that show them.

import { h } from "../../dom.js";
import { resultText } from "../../game/notation.js";
import { parseRuleset } from "../../protocol/syntax.js";
import { dotted, plural } from "../../util.js";

export const address = (kind, name) => `#/${kind}/${encodeURIComponent(name)}`;

/** Tells whether a name is too long for the places where a phone has one short line. */
export const isLong = (name) => name.length > 12;

export const isBot = ({ kind }) => kind === "bot" || kind === "house";

/** Tells whether a game or a seek has a clock that keeps its players at the board. */
export const isLive = ({ time, byo_yomi: overtime }) => Boolean(time || overtime);

export const ratingText = ({ rating, provisional }) =>
  rating === undefined ? "" : `${Math.round(rating)}${provisional ? "?" : ""}`;

/** Writes which version of an uploaded bot this is. Any other player has none. */
export const versionText = ({ version }) => (version ? `v${version}` : "");

export const botTag = (account) =>
  isBot(account) && h("b", { class: "tag" }, `BOT ${versionText(account)}`.trim());

export const nameLink = ({ name, kind, version }) => [
  kind === "guest" ? name : h("a", { href: address("player", name) }, name),
  botTag({ kind, version }),
];

export const ratedName = (account) => [
  nameLink(account),
  h("small", {}, ` ${ratingText(account)}`),
];

/** Builds the two names of a game's players, with their ratings. */
export function pairing({ players }) {
  const [first, second] = Object.values(players).map(ratedName);
  return [first, " – ", second];
}

export const playerNames = ({ players }) =>
  Object.fromEntries(Object.entries(players).map(([colour, { name }]) => [colour, name]));

export function timeControlText({ time, byo_yomi: overtime, days }) {
  if (days) return `${plural(days, "day")} a move`;
  const [, base, increment] = /^([\d.]+)(?:\+([\d.]+))?$/.exec(time ?? "") ?? [];
  const main = base >= 60 && base % 30 === 0 ? `${base / 60} min` : `${base} s`;
  const parts = [base ? main + (increment ? ` + ${increment} s` : "") : time, overtime];
  return parts.filter(Boolean).join(", then ") || "No clock";
}

/** Writes a ruleset's title, followed by the settings that differ from their defaults. */
export function rulesText(line, looks) {
  const { ruleset, settings } = parseRuleset(line);
  const { title = ruleset, options = [] } = looks.get(ruleset)?.ruleset ?? {};
  const changed = options.filter(({ name, default: usual }) => (settings[name] ?? usual) !== usual);
  return [title, ...changed.map(({ name }) => `${name} ${settings[name]}`)].join(", ");
}

/** Returns the ruleset of a game or a seek, if this server still offers it. */
export const rulesetOf = ({ ruleset }, looks) => looks.get(parseRuleset(ruleset).ruleset)?.ruleset;

/** Writes the terms of a game or a seek. Only an open seek's maker cannot tell if it is rated. */
export function termsText(game, looks) {
  const isUnsettled = game.or_unrated && game.mine && !game.to;
  const stakes = isUnsettled ? "rated if possible" : game.rated ? "rated" : "unrated";
  return dotted(rulesText(game.ruleset, looks), timeControlText(game), stakes);
}

export const listItem = (title, details, ...buttons) =>
  h("li", {}, h("div", {}, h("p", {}, title), h("small", {}, details)), buttons);

export function gameItem(game, looks, label = game.reason ? "View" : "Watch") {
  const ruleset = rulesetOf(game, looks);
  const result = game.reason && resultText(game, { names: playerNames(game), ruleset });
  const link = { class: game.yours ? "button primary" : "button", href: address("game", game.id) };
  return listItem(pairing(game), dotted(result, termsText(game, looks)), h("a", link, label));
}

/** Builds a card that shows its items, or else `emptyText`. A `list` replaces the plain one. */
export function listPanel(title, items, emptyText, { footer, list = h("ul", {}, items) } = {}) {
  const body = items.length ? list : h("p", { class: "empty" }, emptyText);
  const card = { class: "card listing", "aria-label": title, "data-key": title };
  return h("section", card, h("h2", {}, title), body, footer);
}
