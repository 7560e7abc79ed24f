"""Uses each part of the Turnwire that is installed for this Python, which needs nothing else.

Run it in an empty folder.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from turnwire.clients import BlockingClient
from turnwire.engine.rules.registry import ruleset_names

TURNWIRE = Path(sys.executable).with_name("turnwire")
CHECKOUT = Path(__file__).parents[2]


def turnwire(*arguments):
    return subprocess.check_output([TURNWIRE, *arguments], text=True, timeout=120)


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
        return reply.read()


def play_every_game(spec):
    with BlockingClient(spec) as client:
        for ruleset in ruleset_names():
            client.set_ruleset(ruleset)
            legal = client.legal()
            assert client.view()["gestures"]
            assert client.perft(1) == len(legal)
            assert client.genmove(nodes=100) in legal
        client.set_ruleset("five-elements", level=2)
        assert client.solve().status == "optimal"


def load_the_board(url):
    assert b"<script" in fetch(f"{url}/")
    assets = CHECKOUT / "clients/web/assets"
    for path in assets.rglob("*.*"):
        assert fetch(f"{url}/assets/{path.relative_to(assets)}") == path.read_bytes()
    games = json.loads(fetch(f"{url}/games/"))
    for ruleset in ruleset_names():
        assert {"pieces.svg", "rules.html", "view.js"} <= set(games[ruleset])
        assert all(fetch(f"{url}/games/{ruleset}/{name}") for name in games[ruleset])


def play_a_match():
    players = "builtin", f"turnwire:'{TURNWIRE}' engine --engine random"
    event = "--ruleset", "belife size=5", "--games", "2", "--nodes", "20", "--out", "tour.db"
    turnwire("match", *players, *event)
    games = map(json.loads, turnwire("export", "tour.db", "--format", "jsonl").splitlines())
    assert [game["reason"] in ("score", "resign") for game in games] == [True, True]
    turnwire("report", "tour.db", "--html", "tour.html")  # which needs the wheel's templates
    assert "<h2>Standings</h2>" in Path("tour.html").read_text(encoding="utf-8")


def main():
    print(turnwire("--version"), end="")
    assert "solve" in turnwire("--help")  # which imports every command
    command = [TURNWIRE, "serve", "--port", "0", "--web-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            spec, url = (re.search(r"\w+://[^\s/]+", server.stdout.readline())[0] for _ in "12")
            play_every_game(spec)
            load_the_board(url)
        finally:
            server.kill()
    play_a_match()
    print("Every game, the browser board and a match work.")


if __name__ == "__main__":
    main()
