// Starts the tournament's page, and polls for its live boards, standings, SPRT and finished games.

import { loadLooks } from "../../board/look.js";
import { h, noticeBox, patch } from "../../dom.js";
import { Server } from "../../protocol/server.js";
import { parseRuleset } from "../../protocol/syntax.js";
import { showDialog } from "../../ui/dialog.js";
import { showHeader } from "../../ui/header.js";
import { dotted, fetchJson, plural, sleep } from "../../util.js";
import { FinishedGames } from "./finished-games.js";
import { LiveBoards } from "./live-boards.js";
import { showReplay } from "./replay.js";
import { sprtPanel } from "./sprt.js";
import { standingsPanel } from "./standings.js";

const POLL_MS = 400;
const RETRY_MS = 3000;
const UNREADABLE = "It cannot be read. The match may have ended: see turnwire report --web-port.";

await showHeader();
const server = new Server();
const session = server.session("replay");
const looks = await loadLooks(JSON.parse(await session.request("rulesets")));

const heading = h("header", { class: "event" });
const standings = h("section", { class: "card", "aria-label": "Table" });
const sprt = h("section", { class: "card", "aria-label": "SPRT" });
const notice = noticeBox();
const boards = new LiveBoards(server, looks);
const finishedGames = new FinishedGames((number) =>
  showReplay(number, session, looks).catch((error) => {
    console.error(error);
    showDialog(`Game ${number}`, h("p", {}, UNREADABLE));
  }),
);
const side = h("aside", {}, sprt, standings, finishedGames.element);
const page = h("main", { class: "match" }, heading, notice, boards.element, side);
document.querySelector(".splash").replaceWith(page);

for (;;) {
  const live = await fetchJson("match/live").catch(() => null);
  patch(notice, !live && "The match cannot be reached. It may have been stopped.");
  if (live?.plan && live.standings) await draw(live);
  if (live?.plan && live.standings?.finished) break;
  await sleep(live ? POLL_MS : RETRY_MS);
}

async function draw(live) {
  const { plan } = live;
  const { played, planned, finished } = live.standings;
  const { ruleset, settings } = parseRuleset(plan.ruleset);
  const look = looks.get(ruleset);
  const count = `${played} of ${plural(planned, "game")}`;
  document.title = `${count} · Turnwire`;
  patch(
    heading,
    h("h1", {}, plan.players.length === 2 ? plan.players.join(" v ") : look.ruleset.title),
    h("p", {}, dotted(plan.ruleset, count, finished ? "finished" : `${live.running} running`)),
    h("progress", { max: planned, value: played, "aria-label": "Games played" }),
  );
  patch(standings, standingsPanel(live.standings, plan));
  patch(sprt, live.standings.sprt && sprtPanel(live.standings.sprt, live.trail));
  page.classList.toggle("idle", !live.boards.length && finished);
  boards.draw(live.boards);
  await finishedGames.update(played + live.standings.void, live.page_games, look, settings);
}
