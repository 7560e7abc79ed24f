// Starts the tournament's page, and polls for its live boards, standings, SPRT and finished games.

import { loadLooks } from "../../board/look.js";
import { h, noticeBox, patch } from "../../dom.js";
import { Server } from "../../protocol/server.js";
import { parseRuleset } from "../../protocol/syntax.js";
import { showHeader } from "../../ui/header.js";
import { dotted, plural, sleep } from "../../util.js";
import { Archive } from "./archive.js";
import { FinishedGames } from "./finished-games.js";
import { LiveBoards } from "./live-boards.js";
import { showReplay } from "./replay.js";
import { sprtPanel } from "./sprt.js";
import { standingsPanel } from "./standings.js";

const POLL_MS = 400;
const SLOWEST_POLL_MS = 3000;
/** The page rests this many times as long as its last poll took, so a busy match is spared. */
const REST = 30;

const archive = new Archive();

await showHeader();
const server = new Server();
const session = server.session("rulesets");
const looks = await loadLooks(JSON.parse(await session.request("rulesets")));

const heading = h("header", { class: "event" });
const standings = h("section", { class: "card", "aria-label": "Table", tabindex: 0 });
const sprt = h("section", { class: "card", "aria-label": "SPRT" });
const notice = noticeBox();
const boards = new LiveBoards(server, looks);
const finishedGames = new FinishedGames(archive, (number) => showReplay(number, archive, looks));
const side = h("aside", {}, sprt, standings, finishedGames.element);
const page = h("main", { class: "match" }, heading, notice, boards.element, side);
document.querySelector(".splash").replaceWith(page);

await follow();
await archive.release();

/** Fetches and draws the match's state again and again, until the match has ended. */
async function follow() {
  for (;;) {
    const began = performance.now();
    const live = await archive.live();
    patch(notice, !live && "The match cannot be reached. It may have been stopped.");
    if (live?.plan && live.standings) await draw(live);
    if (live?.standings?.finished) return;
    const rest = live ? Math.max(REST * (performance.now() - began), POLL_MS) : Infinity;
    await Promise.race([sleep(Math.min(rest, SLOWEST_POLL_MS)), archive.complete]);
  }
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
