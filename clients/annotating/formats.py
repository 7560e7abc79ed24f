"""The formats of `--out`, which its ending picks."""

from collections.abc import Iterable
from pathlib import Path

from turnwire.clients.annotating.inputs import InputGame
from turnwire.clients.replays.packing import with_views
from turnwire.clients.replays.page import embedded_game, replay_page_around
from turnwire.engine.records.formats import (
    find_writer,
    format_named_by,
    separator,
    usual_format,
    write_record,
)
from turnwire.engine.review.annotation import Review
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.words import read_ruleset

SUFFIXES = ".pgn, .sgf, .kif, .kifu, .csa, .html or .jsonl"
_WITH_COMMENTS = ("pgn", "sgf", "kif", "csa", "jsonl")


def format_of(path: Path) -> str:
    if path.suffix.lower() in (".html", ".htm"):
        return "html"
    if (name := format_named_by(path)) is None or name not in _WITH_COMMENTS:
        cause = f"--out must end in {SUFFIXES}, which {path.name} does not"
        raise TurnwireError(Code.BAD_ARGUMENT, cause)
    return name


def require_fit(format_name: str, games: Iterable[InputGame]) -> None:
    """Refuses another game's format, such as PGN for Go, which no other program would read."""
    for game in games if format_name != "html" else ():
        find_writer(game.record.ruleset, format_name)
        usual = usual_format(game.record.ruleset)
        if {format_name, usual} == {"pgn", "sgf"}:
            name = read_ruleset(game.record.ruleset)[0]
            cause = f"{game.place} is {name}, which {format_name.upper()} cannot hold"
            advice = f"let --out end in .{usual}, .html or .jsonl"
            raise TurnwireError(Code.BAD_ARGUMENT, f"{cause}; {advice}")


def frame(format_name: str, title: str, games: Iterable[InputGame]) -> tuple[str, str]:
    """Returns the texts that come before and after games of the same rulesets as these."""
    if format_name != "html":
        return "", ""
    return replay_page_around(title, (game.record.ruleset for game in games))


def game_text(format_name: str, number: int, game: InputGame, review: Review) -> str:
    if format_name != "html":
        return separator(format_name) * (number > 1) + write_record(review.record, format_name)
    shown = with_views(review.record, f"{number}. {game.players or 'Game'}")
    return embedded_game(shown | {"remark": review.summary, "reviewed": True})
