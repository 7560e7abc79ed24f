// The arena's lobby, with its ladders, seeks, live games and users, and the page of a single seek.

import { button, h } from "../../dom.js";
import { COPYABLE } from "../../ui/dialog.js";
import { capital, dotted, plural, sideName } from "../../util.js";
import { showFriendGame, showLadderGame } from "./dialogs.js";
import { gameItem, listItem, listPanel, nameLink, ratedName } from "./listings.js";
import { address, isBot, rulesetOf, rulesText, termsText, timeControlText } from "./listings.js";

export async function lobbyPage(arena) {
  const { client, looks } = arena;
  const lobby = await client.get("lobby");
  const { accounts, ladders, seeks, games, here, mine, counts } = lobby;
  const setUp = (chosen) => () => showLadderGame(arena, lobby, chosen);
  const ladderItem = (ladder) =>
    listItem(
      h("a", { href: address("ladder", ladder.name) }, rulesText(ladder.ruleset, looks)),
      timeControlText(ladder),
      button("Play", null, setUp({ ladder: ladder.name }), { class: "primary" }),
    );
  const userItem = (account) => {
    const { name } = account;
    const playsOn = ({ bots }) => !isBot(account) || bots.some((bot) => bot.name === name);
    const isOpponent = name !== client.user.name && ladders.some(playsOn);
    const challenge = isOpponent && button("Challenge", null, setUp({ to: name }));
    return listItem(nameLink(account), null, challenge);
  };
  const own = mine.map((game) => gameItem(game, looks, game.yours ? "Your move" : "Open"));
  const seekItems = (isWanted) => seeks.filter(isWanted).map((seek) => seekItem(seek, arena));
  const [challenges, open] = [seekItems(isChallenge), seekItems((seek) => !isChallenge(seek))];
  const live = games.map((game) => gameItem(game, looks));
  const crowd = `${counts.here} here, and ${plural(counts.games, "game")} in progress.`;
  const lead = accounts
    ? `You are ${client.user.name}. ${crowd}`
    : "Choose a game and send the link. Nobody needs an account.";
  const buttons = [
    button("Play a friend", "people", () => showFriendGame(arena), { class: "primary" }),
    h("a", { class: "button", href: "board" }, "Practise at the board"),
    lobby.uploads && h("a", { class: "button", href: "#/bots" }, "Your bots"),
  ];
  const panels = [
    challenges.length > 0 && listPanel("Challenges", challenges),
    own.length > 0 && listPanel("Your games", own),
    accounts && listPanel("Ladders", ladders.map(ladderItem)),
    (accounts || open.length > 0) && listPanel("Open seeks", open, "Nobody is waiting."),
    accounts && listPanel("Live games", live, "Nobody is playing."),
    accounts && listPanel("Who is here", here.map(userItem), "Only guests."),
  ];
  return [
    h("h1", {}, accounts ? "Arena" : "Play a friend"),
    h("p", { class: "lead" }, lead),
    h("p", { class: "row" }, buttons),
    h("div", { class: "panels" }, panels),
  ];
}

/** Tells whether a seek in one of the user's lists was made to the user. */
export const isChallenge = ({ to, mine }) => Boolean(to) && !mine;

/** Names a seek that was made by the user or to the user, as the start of a sentence. */
export function seekTitle({ maker, mine, to, link }) {
  if (!mine) return `The challenge from ${maker.name}`;
  return to ? `Your challenge to ${to.name}` : link ? "Your link" : "Your seek";
}

/** Builds the buttons that withdraw a seek, or that answer it. */
export function seekButtons({ id, mine, to }, arena) {
  const answer = (command) => () =>
    arena.controller.perform(async () => {
      await arena.client.send(command, [id]);
      arena.mine.seeks = arena.mine.seeks.filter((seek) => seek.id !== id);
    });
  const cancel = button(mine ? "Cancel" : "Decline", null, answer("cancel"));
  const accept = button("Accept", null, answer("accept"), { class: "primary" });
  return [(mine || to) && cancel, !mine && accept];
}

export function seekItem(seek, arena) {
  const { id, maker, mine, to, colour } = seek;
  const name = colour && sideName(rulesetOf(seek, arena.looks), colour);
  const side = name && `${mine ? "you take" : "takes"} ${name}`;
  const title = mine
    ? h("a", { href: address("game", id) }, seekTitle(seek))
    : [ratedName(maker), to && " challenges you"];
  const details = dotted(termsText(seek, arena.looks), side);
  const item = listItem(title, details, seekButtons(seek, arena));
  item.dataset.key = id;
  return item;
}

/** Builds the page of a game that is still waiting for its second player. */
export function seekPage(seek, arena) {
  const link = h("input", { value: location.href, "aria-label": "Link", ...COPYABLE });
  const copy = button("Copy", null, () => navigator.clipboard.writeText(location.href));
  const orSeeks = seek.link ? "" : "asks for the same game, or ";
  const sharing = [
    h("p", { class: "lead" }, `The game begins when someone ${orSeeks}opens this link and accepts.`),
    h("p", { class: "share" }, link, navigator.clipboard && copy),
  ];
  return [
    h("h1", {}, seek.mine ? `Waiting for ${seek.to?.name ?? "an opponent"}` : "An invitation"),
    seek.mine && !seek.to && sharing,
    h("div", { class: "panels" }, listPanel("The game", [seekItem(seek, arena)])),
  ];
}

/** Builds the page of an address that names nothing. */
export const missingPage = (message) => [
  h("h1", {}, "Not found"),
  h("p", { class: "lead" }, `${capital(message)}.`),
  h("a", { class: "button", href: "#" }, "Go to the lobby"),
];
