"""Each search on three threads, with reports, full tables and a stop. `.ci/races` runs it."""

from importlib import import_module
from threading import Timer

from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.network.file import read_network
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Limit

RULESETS = ["chess", "asymmetric-chess white=elf black=orc", "go size=9", "belife size=9"]
LATE = ["search.network.evaluator", "games.belife.network.encoding", "games.go.encoding"]


def search(ruleset, network):
    game = new_game(ruleset)
    searcher = game.searcher()(1)
    for _ in range(3):
        signal, limit = Signal(), Limit(endless=True, lines=3, ownership=True)
        Timer(1.5, signal.stop).start()
        job = Job(game.copy(), limit, signal, lambda info: None, 0.05, threads=3, network=network)
        move, info = searcher.search(job)
        game.play(move)
    print(f"{ruleset}{' with a network' if network else ''}: {info.nodes} nodes")


if __name__ == "__main__":
    for module in LATE:  # the sanitizer names only what is loaded before its first report
        import_module(f"turnwire.engine.{module}")
    for ruleset in RULESETS:
        new_game(ruleset).searcher()
    for ruleset in RULESETS:
        search(ruleset, None)
        if path := (game := new_game(ruleset)).searcher().shipped_network(game):
            search(ruleset, read_network(path))
