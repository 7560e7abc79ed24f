"""A record as SGF."""

from collections.abc import Iterable, Iterator

from turnwire.engine.records.record import VERSION, Record, RecordedPly
from turnwire.engine.records.sgf import facts, rules, terms
from turnwire.engine.records.sgf.notes import write_notes
from turnwire.engine.records.sgf.syntax import write_property
from turnwire.engine.records.writing import decimal, one_line, wrap
from turnwire.engine.rules.families import GoLike, Territorial
from turnwire.engine.rules.game import Game
from turnwire.protocol import VERSION as RELEASE
from turnwire.protocol.words import write_fields


def write(record: Record) -> str:
    game = record.first_position()
    colours = {player: colour for colour, player in terms.colours(game).items()}
    tags = dict(record.tags)
    stated = _rules(record, game, tags) | _facts(record, game, tags)
    root = [write_property(name, one_line(value)) for name, value in stated.items() if value]
    root += facts.write_tags(tags)
    root += _set_up(game, colours)
    root += [] if record.dead is None else [write_property("XD", " ".join(record.dead))]
    root += write_notes(game, record.head(game.turn), colours[game.turn])
    nodes = _line(game, colours, record.plies, _territory(record, colours))
    return f"{wrap(['(;', *root], '')}\n{wrap([*nodes, ')'], '')}\n"


def _rules(record: Record, game: Game, tags: dict[str, str]) -> dict[str, str]:
    """It takes the file's own name for the rules out of `tags`, if that still holds."""
    unstated = set(record.unstated).intersection(rules.MAY_BE_OPEN)
    settings = {name: value for name, value in game.settings.items() if name not in unstated}
    stated = {"FF": "4", "GM": "0", "CA": "UTF-8", "AP": f"Turnwire:{RELEASE}"}
    if isinstance(game, Territorial):
        stated["SZ"] = str(terms.board_size(game))
        stated["KM"] = decimal(float(settings["komi"])) if "komi" in settings else ""
    if isinstance(game, GoLike):
        stated |= {"GM": "1", "RU": rules.write_rules(str(settings.get("rules", "")))}
        if facts.RULES in tags and rules.read_rules(game, tags[facts.RULES]) == settings.get(
            "rules"
        ):
            stated["RU"] = tags.pop(facts.RULES)
        stated["HA"] = str(game.handicap or "")
    return stated | {"XV": str(VERSION), "XR": f"{game.name} {write_fields(settings)}".rstrip()}


def _facts(record: Record, game: Game, tags: dict[str, str]) -> dict[str, str]:
    """It takes the file's own words for the result out of `tags`, if they still hold."""
    stated = {f"P{c}": record.players.get(player, "") for c, player in terms.colours(game).items()}
    own = tags.get(facts.RESULT)
    if own and terms.read_result(game, own) == (record.outcome, record.margin):
        stated["RE"] = tags.pop(facts.RESULT)
    elif record.outcome:
        stated["RE"] = terms.write_result(game, record.outcome, _margin(record, game))
        if terms.read_result(game, stated["RE"])[0] != record.outcome:
            stated["XO"] = record.outcome.reason
    return stated


def _margin(record: Record, start: Game) -> float | None:
    winner = record.outcome.winner if record.outcome else None
    is_counted = record.outcome and record.outcome.reason == terms.SCORE
    if record.margin is not None or not (winner and is_counted and isinstance(start, Territorial)):
        return record.margin
    points = record.game().score()
    return max(points[winner] - points[start.opponent(winner)], 0) or None


def _territory(record: Record, colours: dict[str, str]) -> Iterator[str]:
    """Other programs learn which stones are dead from the territory that covers them."""
    if record.dead is None or not isinstance(game := record.game(), GoLike):
        return
    marks = [mark for mark in game.view()["marks"] if mark["type"] == "territory"]
    for player, colour in colours.items():
        cells = [mark["cell"] for mark in marks if mark["player"] == player]
        points = [terms.write_point(cell, terms.board_size(game)) for cell in cells]
        yield from [write_property(f"T{colour}", *points)] if points else []


def _set_up(game: Game, colours: dict[str, str]) -> Iterator[str]:
    if game.start is None:
        return
    if isinstance(game, GoLike):
        stones = game.stones()
        for player, vertices in stones.items():
            points = sorted(terms.write_point(v, terms.board_size(game)) for v in vertices)
            yield from [write_property(f"A{colours[player]}", *points)] if points else []
        yield write_property("PL", colours[game.turn])
        if game.arrange(stones, game.turn, game.handicap) == game.start:
            return
    yield write_property("XP", game.start)


def _line(
    game: Game, colours: dict[str, str], plies: tuple[RecordedPly, ...], last: Iterable[str] = ()
) -> list[str]:
    """SGF puts the rest of a line first, in brackets, and then the variations that replace it."""
    tokens: list[str] = []
    for ply in plies:
        colour = colours[ply.player]
        is_go = isinstance(game, GoLike)
        move = terms.write_point(ply.move, int(game.settings["size"])) if is_go else ply.move
        tokens += [";" + write_property("C", ply.preface)] if ply.preface else []
        node = ";" + write_property(colour, move) + "".join(write_notes(game, ply, colour))
        tokens.append("(" + node if ply.variations else node)
    tokens += last
    for ply in reversed(plies):
        tokens += [")"] if ply.variations else []
        for variation in ply.variations:
            tokens += ["(", *_line(game, colours, variation), ")"]
    return tokens
