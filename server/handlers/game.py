"""Commands that set up, play and show a game of any ruleset."""

from collections.abc import Mapping
from functools import partial

from turnwire.engine import Game
from turnwire.engine.rules import replay
from turnwire.engine.rules.asking import RULES_SECONDS, ask_judged, is_over
from turnwire.engine.rules.families import Puzzle, Territorial
from turnwire.engine.rules.registry import find_ruleset, require_not_withdrawn, rulesets
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.native.fields import Fields, outcome_record
from turnwire.protocol.values import PASS, Limit
from turnwire.protocol.view import View
from turnwire.server.handlers.registry import handles
from turnwire.server.session import Session

MAX_WRITTEN_MOVES = 200


def player_named(session: Session, colour: str | None) -> str | None:
    return None if colour is None else session.game.find_player(colour)


def after_forced_pass(game: Game, player: str | None) -> Game | None:
    """Returns a copy after the opponent's forced pass, if any. Othello's GUIs do not send it."""
    if player in (None, game.turn) or isinstance(game, Territorial) or game.legal() != [PASS]:
        return None
    after = game.copy()
    after.play(PASS)
    return after


@handles("rulesets", game=False)
async def list_rulesets(session: Session, engine: bool = False) -> list[Fields]:
    from turnwire.engine.rules.presentation import describe

    allowed = session.bot.rulesets
    listed = await run_in_thread(rulesets, "listing the rulesets")
    offered = [ruleset for ruleset in listed if not allowed or ruleset.name in allowed]
    entries = await run_in_thread(lambda: [*map(describe, offered)], "describing the rulesets")
    if engine and not session.bot.plays_anything:
        player = await session.engine.open()
        for entry, ruleset in zip(entries, offered, strict=True):
            try:
                games = await run_in_thread(partial(_samples, ruleset), ruleset.name, RULES_SECONDS)
                for game in games:
                    player.require(game, Limit())
            except TurnwireError as error:
                entry["unplayable"] = error.message
    return entries


def _samples(ruleset: Ruleset) -> list[Game]:
    """Returns a game of each variant, since an engine must know them all to play the ruleset."""
    return [ruleset.new_game(settings) for settings in list(ruleset.variants.values()) or [{}]]


@handles("ruleset")
def current_ruleset(session: Session) -> Fields:
    return {"name": session.game.name, **session.game.settings}


@handles("set-ruleset", game=False)
async def set_ruleset(session: Session, name: str, settings: Mapping[str, object]) -> None:
    def start() -> Game:
        require_not_withdrawn(name)
        return find_ruleset(name).new_game(settings)

    session.begin(await run_in_thread(start, f"ruleset {shown(name)}", RULES_SECONDS))


@handles("set-position")
def set_position(session: Session, position: str) -> None:
    session.restart(position)


@handles("position")
def position(session: Session) -> str:
    return session.game.position()


@handles("turn", "gogui-rules_side_to_move")
def turn(session: Session) -> str:
    return session.game.turn


@handles("legal")
def legal(session: Session) -> list[str]:
    return session.game.legal()


@handles("read-move")
def read_move(session: Session, text: str) -> str:
    from turnwire.engine.rules.refusals import read_typed

    return read_typed(session.game, text.strip())


@handles("write-moves")
def write_moves(session: Session, moves: list[str]) -> list[str]:
    from turnwire.engine.rules.notation import write_line

    if len(moves) > MAX_WRITTEN_MOVES:
        raise TurnwireError(Code.LIMIT, f"at most {MAX_WRITTEN_MOVES} moves are written at once")
    return write_line(session.game, moves)


@handles("play")
def play(session: Session, colour: str | None, move: str) -> None:
    game, player = session.game, player_named(session, colour)
    if (after := after_forced_pass(game, player)) is not None:
        after.play(move, player)
        session.game = after
    else:
        game.play(move, player)


@handles("play-last")
def play_last(session: Session, colour: str | None, move: str) -> None:
    game = session.game
    game.is_replay = True
    try:
        play(session, colour, move)
    finally:
        game.is_replay = session.game.is_replay = False


@handles("pass")
def play_pass(session: Session) -> None:
    session.game.play(PASS)


@handles("play-moves")
async def play_moves(session: Session, moves: list[str]) -> None:
    game = await replay.copied(session.game)
    await replay.play_moves(game, moves)
    session.game = game


@handles("undo")
async def undo(session: Session) -> None:
    session.game = await replay.undone(session.game)


@handles("history")
async def history(session: Session) -> list[Fields]:
    """Lists the plies. It is a coroutine so that a long reply is encoded off the event loop."""
    return [{"player": player, "move": move} for player, move in session.game.history]


@handles("score")
async def score(session: Session) -> Fields:
    return await ask_judged(session.game, session.game.score)


@handles("result")
async def result(session: Session) -> Fields:
    game = session.game
    return outcome_record(await ask_judged(game, game.outcome) if await is_over(game) else None)


@handles("view")
async def view(session: Session, ply: int | None = None) -> View:
    from turnwire.engine.rules.notation import view_with_notation

    game = session.game
    if ply is not None:
        if ply > len(game.history):
            raise TurnwireError(Code.BAD_ARGUMENT, f"the game has only {len(game.history)} plies")
        game = await replay.replayed(game, game.history[:ply])
    return await ask_judged(game, lambda: view_with_notation(game))


@handles("explain")
def explain(session: Session) -> list[Fields]:
    return session.game.explain()


@handles("levels")
async def levels(session: Session, text: str | None) -> list[Fields]:
    def read() -> list[Fields]:
        if not isinstance(game, Puzzle):
            return []
        levels = game.levels() if text is None else game.read_levels(text)
        return [
            {"level": number, "name": level.name, "par": level.par, "text": level.text}
            | ({} if text is None else {"position": level.position})
            for number, level in enumerate(levels, 1)
        ]

    game = session.game
    return await run_in_thread(read, "reading the levels", RULES_SECONDS)
