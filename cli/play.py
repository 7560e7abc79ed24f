from collections.abc import Sequence
from dataclasses import replace

import click

from turnwire.cli import options
from turnwire.clients.terminal.play import TerminalGame
from turnwire.engine.contest.time_control import TimeControl, read_overtime, read_time
from turnwire.engine.players.spec import open_engine
from turnwire.engine.records.formats import read_file
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import GTP_RULESET, new_game
from turnwire.engine.support.event_loop import run
from turnwire.protocol.values import Limit


@click.command("play")
@click.option("--ruleset", help=f'Such as "belife size=9".  [default: {GTP_RULESET}]')
@options.engine
@options.engine_option
@click.option(
    "--as",
    "side",
    metavar="COLOUR",
    help="Your colour, `both` for two people, or `none` to watch.  [default: the side to move]",
)
@options.seconds(
    "--move-time", None, "The engine's time for a move.  [default: 1, with no clock]", 0.001
)
@click.option("--nodes", type=click.IntRange(1, 2**62), help="The engine's nodes for a move.")
@click.option("--time", metavar="[MOVES/]BASE[+INC]", help="Each player's clock, in seconds.")
@click.option("--byo-yomi", metavar="PERIODSxSECONDS", help="Overtime after --time.")
@click.option("--position", help="Start from this position.")
@click.option("--load", metavar="FILE", help="Play on from the first game of a file.")
def command(
    ruleset: str | None,
    spec: str,
    settings: dict[str, str],
    side: str | None,
    seconds: float | None,
    nodes: int | None,
    time: str | None,
    byo_yomi: str | None,
    position: str | None,
    load: str | None,
) -> None:
    """Play in the terminal, against any engine or another person."""
    if load and position:
        raise click.UsageError("give either --load or --position")
    if load:
        game = next(read_file(load, ruleset)).game()
    else:
        game = new_game(ruleset or GTP_RULESET, position=position)
    control = TimeControl() if time is None else read_time("time", time)
    if byo_yomi is not None:
        control = replace(control, overtime=read_overtime("byo-yomi", byo_yomi))
    control.check()
    clocks = dict.fromkeys(game.players, control.clock) if control.clock else {}
    limit = Limit(seconds or (None if nodes or clocks else 1.0), nodes, clocks=clocks)
    run(_play(game, _human_players(game, side), spec, settings, limit))


def _human_players(game: Game, side: str | None) -> Sequence[str]:
    groups = {"both": game.players, "none": ()}
    if side and side.lower() in groups:
        return groups[side.lower()]
    return [game.find_player(side) if side else game.turn]


async def _play(
    game: Game, people: Sequence[str], spec: str, settings: dict[str, str], limit: Limit
) -> None:
    async with (
        await open_engine(spec, settings) as engine,
        await open_engine("builtin", {"resign": False}) as adviser,
    ):
        await TerminalGame(game, people, engine, adviser, limit).run()
