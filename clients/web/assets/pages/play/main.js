// Starts the board's page. It shows the lobby first, and then fetches the rest of its code.

import { loadLooks } from "../../board/look.js";
import { h, icon, iconButton } from "../../dom.js";
import { MY_GAMES } from "../../game/addresses.js";
import { Server } from "../../protocol/server.js";
import { askToken } from "../../ui/dialog.js";
import { showHeader } from "../../ui/header.js";
import { libraryOf } from "./lobby/catalogue.js";
import { Lobby } from "./lobby/lobby.js";
import { ProtocolLog } from "./panels/protocol-log.js";

const splash = document.querySelector(".splash");
const menu = h("nav", { hidden: true, "aria-label": "Game" });
const log = new ProtocolLog();
const trace = (...line) => log.add(...line);
const server = new Server({ trace, askToken, onChange: showConnectionState });
const session = server.session("board", { keepAlive: true });
// If the engine cannot even start, every game is still offered, for two people to play.
const rulesets = session
  .request("rulesets engine=true")
  .catch(() => session.request("rulesets"))
  .catch(showFatalError);
const skipsLobby = location.hash && import("./router.js");

const myGames = { class: "button quiet", href: MY_GAMES, "aria-label": "My games" };
const myGamesLink = h("a", myGames, icon("list"), h("span", {}, "My games"));
const connectGui = async () => (await import("./dialogs/connect-gui.js")).showConnectGui(session);
await showHeader(menu, myGamesLink, iconButton("Connect a GUI", "plug", connectGui));
const looks = await loadLooks(JSON.parse(await rulesets), libraryOf);
const lobby = new Lobby(looks, session, async (look) => (await router).setUpGame(look));
splash.before(lobby.element);
if (!skipsLobby) {
  splash.hidden = true;
  lobby.element.hidden = false;
  lobby.draw("");
}
const parts = { server, session, looks, lobby, log, menu, splash };
const router = import("./router.js").then(({ startRouter }) => startRouter(parts));

function showConnectionState() {
  splash.textContent = server.online
    ? "Connecting…"
    : "No connection yet. To be reached by a host name, the server needs --web-name NAME.";
}

/** Shows an error in place of the page, and returns a promise that never settles. */
function showFatalError(error) {
  splash.textContent = error.message;
  return new Promise(() => {});
}
