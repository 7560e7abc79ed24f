// The arena's dialogs that ask for a game, with a friend or on a ladder.

import { h } from "../../dom.js";
import { listedGames } from "../../game/listing.js";
import { ifRefused } from "../../protocol/connection.js";
import { formatRuleset, parseRuleset } from "../../protocol/syntax.js";
import { field, select, showFormDialog, submitButton } from "../../ui/dialog.js";
import { optionFields, readOptionFields } from "../../ui/option-fields.js";
import { capital } from "../../util.js";
import { address, isBot, ratingText, rulesText, timeControlText } from "./listings.js";

const TIME_CONTROLS = [
  ...["60", "180+2", "300+3", "600+5", "1800+20"].map((time) => ({ time })),
  ...[1, 3, 7].map((days) => ({ days })),
  {},
];
const DEFAULT_TIME_CONTROL = 3;
/** These stand in the list of opponents. They begin with a space, which no account's name does. */
const [ANYONE, BY_LINK] = [" anyone", " link"];
/** The choices of whether a game is rated. The first meets every other seek on its ladder. */
const STAKES = [
  { label: "Rated if possible", terms: { rated: true, "or-unrated": true } },
  { label: "Rated only", terms: { rated: true } },
  { label: "Unrated", terms: {} },
];

/** Opens a form whose button is disabled while the arena answers `send(values)`. */
export function showRequestDialog(title, label, send, fields) {
  const button = submitButton(label);
  const submit = (values) => {
    button.disabled = true;
    const refusal = send(values).catch(ifRefused(capital));
    return refusal.finally(() => (button.disabled = false));
  };
  showFormDialog(title, button, submit, fields);
}

/** Asks the arena for a game, and goes to the page of the seek or of the game. */
export async function postSeek(client, terms) {
  location.hash = address("game", await client.send("seek", [], terms));
}

/** Opens the dialog for an unrated game of any ruleset, which anyone with its link can accept. */
export function showFriendGame({ client, looks }) {
  const games = [...looks.values()].filter((look) => !look.solo).map(({ ruleset }) => ruleset);
  const choices = listedGames(games).map(({ name, title }) => [name, title]);
  const gameList = select("game", choices);
  const details = fieldsThatFollow(gameList, (name) => {
    const look = looks.get(name);
    return [colourField(look), ...optionFields(look, look.hooks.settings?.(look.ruleset))];
  });
  const send = ({ game, clock, colour, ...values }) => {
    const settings = readOptionFields(looks.get(game), values);
    const ruleset = formatRuleset({ ruleset: game, settings });
    return postSeek(client, { ruleset, ...TIME_CONTROLS[clock], colour, link: true });
  };
  const clocks = TIME_CONTROLS.map((control, index) => [index, timeControlText(control)]);
  const clock = field("Clock", select("clock", clocks, DEFAULT_TIME_CONTROL));
  const fields = [field("Game", gameList), clock, details];
  showRequestDialog("Play a friend", "Make the link", send, fields);
}

/** Opens the dialog for a game on a ladder. `chosen` may name the `ladder` or an opponent, `to`. */
export function showLadderGame({ client, looks }, { ladders, here }, chosen) {
  const people = here.filter((account) => !isBot(account) && account.name !== client.user.name);
  const offered = ladders.filter(
    ({ bots }) => !chosen.to || [...people, ...bots].some(({ name }) => name === chosen.to),
  );
  const title = (ladder) => `${rulesText(ladder.ruleset, looks)} · ${timeControlText(ladder)}`;
  const choices = offered.map((ladder) => [ladder.name, title(ladder)]);
  const ladderList = select("ladder", choices, chosen.ladder);
  const details = fieldsThatFollow(ladderList, (ladderName) => {
    const { ruleset, bots } = ladders.find(({ name }) => name === ladderName);
    const opponents = [
      [ANYONE, "Anyone"],
      [BY_LINK, "A friend, by link"],
      ...bots.map((bot) => [bot.name, `${bot.name} (bot, ${ratingText(bot)})`]),
      ...people.map(({ name }) => [name, name]),
    ];
    const colour = colourField(looks.get(parseRuleset(ruleset).ruleset));
    return [field("Opponent", select("to", opponents, chosen.to)), colour];
  });
  const send = ({ to, stakes, ...terms }) => {
    const link = to === BY_LINK;
    const opponent = link || to === ANYONE ? null : to;
    return postSeek(client, { ...terms, ...STAKES[stakes].terms, link, to: opponent });
  };
  const isGuest = client.user.kind === "guest";
  const stakes = STAKES.map(({ label }, index) => [index, label]).slice(isGuest ? -1 : 0);
  const help = isGuest ? "Log in to play rated games." : "A guest cannot play a rated game.";
  const rating = field("Rating", select("stakes", stakes), help);
  showRequestDialog("New game", "Play", send, [field("Ladder", ladderList), details, rating]);
}

/** Returns an element that holds `buildFields(value)` for whichever value a list has chosen. */
function fieldsThatFollow(list, buildFields) {
  const details = h("div", { class: "details" }, buildFields(list.value));
  list.onchange = () => details.replaceChildren(...buildFields(list.value));
  return details;
}

function colourField(look) {
  const sides = look.ruleset.players.map((player) => [player, look.side(player)]);
  const choices = [["", "By lot"], ...sides];
  return field("Your colour", select("colour", choices));
}
