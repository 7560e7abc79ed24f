// Starts the arena's page, shows what its address names, and handles the arena's events.
// `#` is the lobby. The other addresses are `#/game/ID`, `#/ladder/NAME`, `#/player/NAME` and,
// if the arena takes uploads, `#/bots`.

import { loadLooks } from "../../board/look.js";
import { h, noticeBox, patch } from "../../dom.js";
import { ifRefused } from "../../protocol/connection.js";
import { Server } from "../../protocol/server.js";
import { attachShortcuts } from "../../screen/shortcuts.js";
import { askToken, closeDialogs } from "../../ui/dialog.js";
import { showHeader } from "../../ui/header.js";
import { accountControls } from "./account.js";
import { announce } from "./alerts.js";
import { ArenaController } from "./arena-controller.js";
import { lobbyPage, missingPage, seekPage, seekTitle } from "./arena-lobby.js";
import { ArenaScreen } from "./arena-screen.js";
import { botsPage } from "./bots.js";
import { ArenaClient, OFFLINE } from "./client.js";
import { address, isLive } from "./listings.js";
import { ladderPage, playerPage } from "./ratings.js";
import { reminderLines, reminders } from "./reminders.js";

const PAGES = { ladder: ladderPage, player: playerPage };
/** How often the page of a user's bots is fetched again, to follow their builds and games. */
const BOTS_MS = 1500;

const server = new Server({ askToken });
const session = server.session("board");
const account = h("nav", { class: "account", "aria-label": "Account" });
const notice = noticeBox();
const reminderList = h("div", { class: "card reminders", "aria-live": "polite" });
const content = h("div");
const listing = h("main", { class: "lobby arena" }, notice, reminderList, content);

await showHeader(account);
const looks = await loadLooks(JSON.parse(await session.request("rulesets")));
const client = new ArenaClient(server, { onEvent, onChange, onLoginEnded: tell });
const controller = new ArenaController(client, session, looks, redraw);
const { nav } = controller;
/** What the functions that build the lobby and the other pages are given. */
const arena = {
  ...{ client, looks, controller, tell },
  /** The `accounts`, `uploads` and `ladders` of the lobby, which last while the arena runs. */
  features: {},
  /** The reply to `arena-mine`: the user's `games`, and the `seeks` made by or to the user. */
  mine: { games: [], seeks: [] },
};
const screen = new ArenaScreen(controller, () => reminderLines(arena, shownId()));

document.querySelector(".splash").replaceWith(listing, screen.element);
attachShortcuts(screen);
addEventListener("hashchange", () => {
  closeDialogs(); // One may otherwise hide a game that has just begun.
  scrollTo(0, 0);
  controller.perform(() => {
    patch(content);
    return route();
  });
});
setInterval(() => {
  const isFollowing = currentPage() === botsPage && !document.hidden;
  if (isFollowing && client.online) nav.enqueue(showPage);
}, BOTS_MS);
client.run();

function currentAddress() {
  const [path, query] = location.hash.split("?");
  const [, kind, name = ""] = path.split("/");
  return { kind, name, query: new URLSearchParams(query) };
}

/** Returns the id in the address, if it has one. Until a game begins, its id names its seek. */
function shownId() {
  const { kind, name } = currentAddress();
  return kind === "game" ? name : null;
}

/** Returns the function that builds the page at the address, or null at a game's address. */
function currentPage() {
  const { kind } = currentAddress();
  if (shownId()) return null;
  const pages = arena.features.uploads ? { ...PAGES, bots: botsPage } : PAGES;
  return Object.hasOwn(pages, kind) ? pages[kind] : lobbyPage;
}

/** Fetches and shows what the address names. */
async function route() {
  const id = shownId();
  if (id !== controller.snapshot?.id) controller.close();
  const watched = await client.get("watch", id ? [id] : []).catch(ifRefused(showMissing));
  if (watched?.state) await controller.open(watched);
  else if (watched?.maker) patch(content, seekPage(watched, arena));
  await fetchMine();
  await showPage();
}

/** Fetches and shows any page but a game's. */
async function showPage() {
  const [page, { name, query }] = [currentPage(), currentAddress()];
  if (page === lobbyPage) return patch(content, await page(arena));
  await page?.(arena, name, query).then((parts) => patch(content, parts), ifRefused(showMissing));
}

function showMissing(message) {
  if (message === OFFLINE) return;
  controller.close();
  patch(content, missingPage(message));
}

async function fetchMine() {
  arena.mine = await client.get("mine");
}

/** Shows a message until the user's next action. */
function tell(message) {
  nav.enqueue(() => controller.onRefusal(message));
}

/** Follows a change of the connection, or of who is logged in. */
function onChange() {
  if (!client.online) {
    controller.clocks.stop();
    return redraw();
  }
  nav.enqueue(async () => {
    if (controller.notice === OFFLINE) controller.notice = "";
    const { accounts, uploads, ladders } = await client.get("lobby");
    arena.features = { accounts, uploads, ladders };
    await route();
  });
}

function onEvent(event) {
  const handlers = {
    game: () => controller.onGameEvent(event),
    lobby: () => currentPage() === lobbyPage && nav.enqueue(showPage),
    mine: () => nav.enqueue(currentPage() === lobbyPage ? route : fetchMine),
    challenge: () => nav.enqueue(fetchMine),
    players: () => nav.enqueue(route),
    dismissed: () => client.reconnect(),
    trouble: onTrouble,
    began: onBegan,
    cancelled: onCancelled,
  };
  handlers[event.event]?.(event);
}

function onTrouble({ trouble }) {
  if (controller.snapshot) controller.state.trouble = trouble;
  if (trouble) controller.clocks.stop();
  tell(trouble ?? "");
}

/** Goes to a game that has begun, unless the user's clock may be running in the one shown. */
function onBegan({ id }) {
  const isBusy = controller.isPlaying && isLive(controller.snapshot);
  if (id === shownId()) controller.perform(route);
  else if (!isBusy) location.hash = address("game", id);
  else {
    nav.enqueue(fetchMine);
    tell("Another game of yours has begun. The lobby lists it.");
  }
}

function onCancelled({ id, cause }) {
  const isShown = id === shownId();
  if (isShown) history.replaceState(null, "", "#");
  nav.enqueue(async () => {
    const seek = arena.mine.seeks.find((one) => one.id === id);
    if (seek) controller.onRefusal(`${seekTitle(seek)} is off: ${cause}.`);
    else if (isShown) controller.onRefusal(`There is no game: ${cause}.`);
    await (isShown ? route() : fetchMine());
  });
}

function redraw() {
  const isGame = Boolean(controller.snapshot);
  [screen.element.hidden, listing.hidden] = [!isGame, isGame];
  if (isGame) screen.draw();
  patch(notice, client.online ? controller.notice : OFFLINE);
  patch(account, arena.features.accounts && accountControls(arena));
  // The lobby lists the user's challenges and games itself.
  patch(reminderList, !isGame && currentPage() !== lobbyPage && reminderLines(arena, shownId()));
  announce(reminders(arena, shownId()));
}
