// Builds the board's page beyond its lobby, and shows the game or the list that the address names.

import { button } from "../../dom.js";
import { MY_GAMES, gameAddress, parseAddress } from "../../game/addresses.js";
import { defaultGame, hasEnded, rematch } from "../../game/game.js";
import { findGame, latestGames, watchGames } from "../../game/saved-games.js";
import { lessonGame } from "../../game/tutorial.js";
import { Refusal, ifRefused } from "../../protocol/connection.js";
import { showRules } from "../../screen/rules-dialog.js";
import { showSave } from "../../screen/save-dialog.js";
import { attachShortcuts } from "../../screen/shortcuts.js";
import { closeDialogs, guardDrafts } from "../../ui/dialog.js";
import { showLoad } from "./dialogs/load.js";
import { showNewGame } from "./dialogs/new-game.js";
import { showPositionEditor } from "./dialogs/position-editor.js";
import { MyGames } from "./lobby/my-games.js";
import { LocalController } from "./local-controller.js";
import { LocalScreen } from "./local-screen.js";
import { migrateStorage } from "./migrate.js";
import { commandConsole } from "./panels/command-console.js";

export function startRouter({ server, session, looks, lobby, log, menu, splash }) {
  /** The address that the page has caught up with. After Back, the browser's is ahead of it. */
  let followedAddress = location.hash;
  const onTick = () => screen.drawPlayers();
  const controller = new LocalController(server, session, looks, { redraw, onOpen, onTick });
  const { nav, fairyStockfish } = controller;
  const edit = () => controller.perform(() => showPositionEditor(server, nav, openGame));
  const save = (game) => controller.perform(() => showSave(nav, game, game?.tip));
  const screen = new LocalScreen(controller, log, edit);
  const myGames = new MyGames(looks, save);

  const menuItem = (label, iconName, act) => button(label, iconName, act, { class: "quiet" });
  menu.append(
    menuItem("New game", "plus", () => setUpGame(nav.look)),
    menuItem("Rules", "book", () => showRules(nav)),
    menuItem("Load", "load", () => showLoad(nav, openGame)),
    menuItem("Save", "save", () => save()),
  );
  log.element.open = matchMedia("(min-width: 1100px)").matches;
  log.onCommand = commandConsole(server.session("typed"), nav);
  splash.replaceWith(myGames.element, screen.element);
  attachShortcuts(screen);
  migrateStorage(looks);
  server.onChange = () => controller.onChange();
  watchGames(() => nav.game || redraw());
  addEventListener("hashchange", onHashChange);
  controller.perform(route);
  return { setUpGame };

  function redraw() {
    const list = location.hash === MY_GAMES ? myGames : lobby;
    const shown = nav.game ? screen : list;
    for (const part of [screen, lobby, myGames]) part.element.hidden = part !== shown;
    menu.hidden = !nav.game;
    document.title = nav.game ? `${nav.look.ruleset.title} · Turnwire` : "Turnwire";
    shown.draw(controller.notice);
  }

  /** Follows the address, unless that would take a draft away from the game that it belongs to. */
  function onHashChange(event) {
    if (guardDrafts()) return history.pushState(null, "", followedAddress || "#");
    closeDialogs();
    return controller.perform(() => route(event));
  }

  /** Opens what the address names. A link to a ruleset whose last game is over starts another. */
  function route(hashChange) {
    const { look, id, lesson } = parseAddress(location.hash, looks);
    followedAddress = location.hash;
    controller.close();
    scrollTo(0, 0);
    if (!look) return undefined;
    if (lesson) return controller.open(lessonGame(look, lesson));
    const game = id ? findGame(id) : latestGames().get(look.ruleset.name);
    if (id && !game) throw new Refusal("That game is not stored in this browser.");
    if (!game) return controller.open(defaultGame(look));
    const explain = async (message) => {
      if (!id) await controller.open(defaultGame(look));
      throw new Refusal(`The stored game cannot be replayed: ${message}`);
    };
    const isRematch = !id && hashChange && hasEnded(game) && !look.solo;
    const opening = isRematch ? controller.open(rematch(game)) : controller.openSaved(game);
    return opening.catch(ifRefused(explain));
  }

  async function onOpen(game) {
    const { look } = nav;
    showAddress(game);
    scrollTo(0, 0);
    if (!(await fairyStockfish.playsNow(game.ruleset))) return;
    look.ruleset.engine = fairyStockfish.name;
    game.engine ??= fairyStockfish.name;
    redraw();
  }

  /** Shows a game's own address. It replaces an address that only led there, so Back skips that. */
  function showAddress(game) {
    const { look, id, lesson } = parseAddress(location.hash, looks);
    const onlyLedHere = look && !id && (!lesson || game.lesson);
    if (location.hash !== followedAddress || location.hash === gameAddress(game)) return;
    history[onlyLedHere ? "replaceState" : "pushState"](null, "", gameAddress(game));
    followedAddress = location.hash;
  }

  function setUpGame(look) {
    const current = nav.game && !nav.game.lesson && nav.game;
    const model = current || (latestGames().get(look.ruleset.name) ?? defaultGame(look));
    showNewGame(look, model, openGame);
  }

  /** Opens the game that `makeGame()` returns, for a dialog. Resolves to any refusal's message. */
  async function openGame(makeGame) {
    let refusal;
    const open = async () => controller.open(await makeGame());
    await controller.perform(() => open().catch(ifRefused((message) => (refusal = message))));
    return refusal;
  }
}
