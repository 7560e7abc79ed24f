"""The rows of the commands that end by themselves. Each is timed with its start and its engines."""

from bench.survey.rows import Row, Timer
from bench.survey.running import imports, run

_RANDOM_MATCH = "match random random --ruleset chess --max-plies 120 --games {N} --seed 1"
_BUILTIN = "builtin --ruleset chess --nodes 100 --max-plies 40 --games {N} --seed 1 --out event.db"
_PLAIN_MATCH = run(f"turnwire {_RANDOM_MATCH} --out event.db")
_CLICK = imports("asyncio, click")


def _python_chess(script: str) -> dict[str, Timer]:
    return {"python-chess": run(f"script {script}")}


def _rows_alone(event: str) -> dict[str, Timer]:
    return {"Fetching the rows": run(f"script read_rows {event}")}


def _suite(depth: int, positions: int) -> Row:
    ours = f"turnwire suite suite.epd uci:{{stockfish}} --player 1 hash=1 --depth {depth}"
    terms = f"suite.epd {{stockfish}} {depth}"
    peers = _python_chess(f"suite {terms}") | {
        "Stockfish alone": run(f"script engine_alone {terms}")
    }
    return Row(f"`suite`, Stockfish at depth {depth}", positions, "positions", run(ours), peers)


def _annotate(depth: int, file: str, size: int, unit: str) -> Row:
    ours = f"turnwire annotate {file} --out out.pgn --engine uci:{{stockfish}} --depth {depth}"
    peers = _python_chess(f"annotate {file} {{stockfish}} {depth}")
    return Row(f"`annotate`, Stockfish at depth {depth}", size, unit, run(ours), peers)


def _reading(name: str, file: str, games: int) -> Row:
    ours = run(f"turnwire openings --openings {file} --ruleset chess --count {{N}}")
    peers = _python_chess(f"last_positions {file}") | {"pgn-extract": run(f"pgn-extract -s {file}")}
    return Row(f"`openings` from {name}", games, "games", ours, peers)


def _site(game: str, games: int, peers: dict[str, Timer]) -> Row:
    ours = run(f"turnwire report {game.lower()}.db --site site")
    return Row(f"`report --site`, {game}", games, "games", ours, peers)


def _export(form: str, event: str, games: int, peers: dict[str, Timer]) -> Row:
    ours = run(f"turnwire export {event} --format {form}")
    return Row(f"`export --format {form}`", games, "games", ours, peers)


ROWS = [
    Row("`launcher`", 0, "", run("turnwire launcher program -- engine --ruleset chess"), _CLICK),
    Row("`admin backup`", 2000, "games", run("turnwire admin --db arena.db backup copy.db"),
        {"SQLite's backup": run("script backup arena.db")}),
    Row("`play`, two people", 100, "plies",
        run("turnwire play --ruleset chess --as both", stdin="long.txt"),
        _python_chess("play long.txt")),
    Row("`match` of `random`", 40, "games", _PLAIN_MATCH, _python_chess("random_games {N} 120")),
    Row("`tune`", 20, "games", run(f"turnwire tune {_BUILTIN} --param skill=10,0,20"),
        {"`match`": run(f"turnwire match builtin {_BUILTIN}")}),
    Row("`queue add` and `run`", 40, "games",
        run(f"turnwire queue add . -- {_RANDOM_MATCH}", "turnwire queue run . --until-empty"),
        {"`match`": _PLAIN_MATCH}),
    _suite(1, 200),
    _suite(8, 50),
    _annotate(1, "games.pgn", 3, "games"),
    _annotate(1, "long.pgn", 100, "plies"),
    _annotate(8, "games.pgn", 1, "games"),
    Row("`report` of an event", 10_000, "games", run("turnwire report short.db"),
        _rows_alone("short.db")),
    Row("`report --html`", 10_000, "games", run("turnwire report short.db --html page.html"),
        _rows_alone("short.db")),
    Row("`report` of PGN", 50_000, "games", run("turnwire report results.pgn"),
        {"Ordo": run("ordo -q -W -D -p results.pgn -o list.txt")}),
    _site("chess", 100, _python_chess("positions noted.pgn")),
    _site("Go", 50, _rows_alone("go.db")),
    _site("Belife", 100, _rows_alone("belife.db")),
    Row("`report --site`, ten long games", 100, "plies",
        run("turnwire report long.db --site site"), _rows_alone("long.db")),
    _export("pgn", "chess.db", 100, _python_chess("rewrite noted.pgn")),
    _export("positions", "chess.db", 100, _python_chess("positions noted.pgn")),
    _export("jsonl", "chess.db", 100, _rows_alone("chess.db")),
    _export("sgf", "go.db", 50, _rows_alone("go.db")),
    _export("csv", "short.db", 10_000, _rows_alone("short.db")),
    Row("`stats`", 1000, "of each result", run("turnwire stats --wdl {N},{N},{N} --sprt 0,5"),
        _CLICK),
    Row("`openings`, random", 500, "openings",
        run("turnwire openings --ruleset chess --random-plies 8 --count {N}"),
        _python_chess("random_games {N} 8")),
    _reading("PGN", "games.pgn", 100),
    _reading("PGN with clocks and scores", "noted.pgn", 100),
    Row("`check` of an engine", 0, "Stockfish", run("turnwire check uci:{stockfish}"), _CLICK),
    Row("`check` of rules", 0, "chess", run("turnwire check --ruleset chess"), _CLICK),
    Row("`rulesets`", 0, "", run("turnwire rulesets"), _CLICK),
    Row("`solve`", 1, "levels", run("turnwire solve levels.txt"), _CLICK),
    Row("`levels generate`", 1, "levels", run("turnwire levels generate --count {N}"), _CLICK),
    Row("`train`, the shortest run", 0, "5×5 Go",
        run("turnwire train --ruleset 'go size=5' --size 1x8 --minutes 0.01 --out run"),
        imports("jax, onnxruntime, optax")),
    Row("`bench`", 0, "", run("turnwire bench"), _CLICK),
]  # fmt: skip
