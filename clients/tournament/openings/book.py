"""Where each pair of games begins: in a book, after random moves, or at a puzzle's level."""

import asyncio
import hashlib
import random
from collections.abc import AsyncIterator, Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from turnwire.clients.tournament.openings import polyglot
from turnwire.clients.tournament.openings.balance import is_balanced
from turnwire.clients.tournament.plan import Plan
from turnwire.clients.tournament.results import Fixture, Opening, set_up
from turnwire.engine.records.formats import read_records, record_texts
from turnwire.engine.records.record import Record
from turnwire.engine.rules.families import Puzzle, Territorial
from turnwire.engine.rules.faults import blaming_the_rules
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.text import naming
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import PASS
from turnwire.protocol.words import read_ruleset

_ALWAYS_READ = 1000
"""Of a book that is played in order, this many openings are checked even if fewer are needed."""
_ATTEMPTS = 200
_SAMPLES = 50
_KEPT = 64
"""Openings that were drawn, for the other games that begin with them."""


class Book:
    def __init__(self, plan: Plan, ruleset: str, path: Path | None = None) -> None:
        """`ruleset` is as the user wrote it, with only the options that were chosen."""
        self._plan = plan
        self._rules = rules = plan.rules
        self._chosen = read_ruleset(ruleset)[1]
        self._polyglot: polyglot.Polyglot | None = None
        self._drawing = lru_cache(_KEPT)(lambda number: asyncio.create_task(self._draw(number)))
        self.draws_starts = not path and bool(rules.draw_start(self._chosen, random.Random()))
        self.digest: str | None = None
        self.openings = [Opening()]
        if path and path.suffix.lower() == polyglot.SUFFIX:
            with naming(path):
                self._polyglot = polyglot.Polyglot(path, plan.ruleset, plan.opening_plies)
            self.digest = self._polyglot.digest
        elif path:
            texts = list(record_texts(path))
            self.digest = _digest("\n".join(text for _, text in texts))
            wanted = None if plan.shuffle or rules.is_a(Puzzle) else plan.games + _ALWAYS_READ
            self.openings = list(islice(self._read_all(texts), wanted))
        elif rules.is_a(Puzzle):
            first = int(new_game(plan.ruleset).settings["level"])
            self.openings = [Opening(level.position) for level in rules.levels()[first - 1 :]]
        if plan.shuffle:
            random.Random(plan.seed).shuffle(self.openings)

    async def opening(self, fixture: Fixture) -> Opening:
        """All the pairings of a round go through the same openings. The book starts over."""
        is_solo = len(fixture.seats) == 1
        return await self._nth(fixture.leg if is_solo else fixture.leg // 2 + fixture.round - 1)

    async def samples(self) -> list[Opening]:
        """The first few, for the players to accept before the first game."""
        return [await self._nth(number) for number in range(min(len(self.openings), _SAMPLES))]

    async def different(self, most: int) -> AsyncIterator[Record]:
        """Openings that end in different positions, until no new one turns up."""
        seen, number, last_new = set[str](), 0, 0
        while len(seen) < most and number < last_new + len(self.openings) + _ATTEMPTS:
            game = set_up(self._plan.ruleset, await self._nth(number))
            number += 1
            if (position := game.position()) not in seen:
                seen.add(position)
                last_new = number
                yield Record.of(game)

    async def _nth(self, number: int) -> Opening:
        if self._plan.random_plies or self._polyglot or self.draws_starts:
            return await asyncio.shield(self._drawing(number))
        return self.openings[number % len(self.openings)]

    async def _draw(self, number: int) -> Opening:
        plan, opening = self._plan, self.openings[number % len(self.openings)]
        attempt = partial(self._attempt, opening, random.Random(f"{plan.seed} opening {number}"))
        for _ in range(_ATTEMPTS):
            with blaming_the_rules():
                quick = self._rules.quick
                game = attempt() if quick else await run_in_thread(attempt, "drawing an opening")
            if game and (not plan.balance or await is_balanced(game, *plan.balance)):
                return Opening(game.start, tuple(game.moves))
        if plan.balance:
            cause = f"none of {_ATTEMPTS} openings is within a balance of {plan.balance[0]}"
            raise TurnwireError(Code.BAD_ARGUMENT, f"{cause}; allow more, or change random-plies")
        if not plan.random_plies:
            raise TurnwireError(Code.BAD_FILE, "the book ends the game; cut it with opening-plies")
        message = f"{plan.random_plies} random plies end the game; use fewer random-plies"
        raise TurnwireError(Code.BAD_ARGUMENT, message)

    def _read_all(self, texts: list[tuple[str, str]]) -> Iterator[Opening]:
        for name, text in texts:
            with naming(name):
                yield from self._read(text)

    def _attempt(self, opening: Opening, dice: random.Random) -> Game | None:
        """None if the game ends in its opening."""
        if self.draws_starts:
            opening = Opening(self._rules.draw_start(self._chosen, dice))
        game = set_up(self._plan.ruleset, opening)
        if self._polyglot:
            self._polyglot.walk(game, dice)
        for _ in range(self._plan.random_plies):
            if not game.over:
                game.play(dice.choice([move for move in game.legal() if move != PASS] or [PASS]))
        return None if game.over else game

    def _read(self, text: str) -> Iterator[Opening]:
        plan = self._plan
        if plan.rules.is_a(Puzzle):
            yield from (Opening(level.position) for level in plan.rules.read_levels(text))
            return
        records = read_records(text, plan.ruleset, plan.opening_plies, variations=False)
        for number, record in enumerate(records, 1):
            try:
                yield self._adopt(record)
            except TurnwireError as error:
                raise TurnwireError(Code.BAD_FILE, f"opening {number}: {error}") from None

    def _adopt(self, record: Record) -> Opening:
        """A record's moves under the event's own options, such as its komi."""
        game = new_game(self._plan.ruleset, position=record.start)
        if record.ruleset != game.ruleset:
            other = new_game(record.ruleset)
            shape = ["size"] if isinstance(game, Territorial) else []
            if other.players != game.players or any(
                other.settings.get(key) != game.settings[key] for key in shape
            ):
                cause = f"it is for {record.ruleset}, not {game.ruleset}"
                raise TurnwireError(Code.BAD_FILE, cause)
        in_turn = True
        for ply in record.plies:
            in_turn &= ply.player == game.turn
            game.play(ply.move, ply.player)
        if game.over:
            raise TurnwireError(Code.BAD_FILE, "its game is over; cut it short with opening-plies")
        return Opening(game.start, tuple(game.moves)) if in_turn else Opening(game.position())


def _digest(text: str) -> str:
    """Of the words, so that another editor's spacing or encoding is no change."""
    digest = hashlib.sha256()
    for line in text.split("\n"):
        if words := line.split():
            digest.update(" ".join([*words, ""]).encode(errors="replace"))
    return f"sha256:{digest.hexdigest()[:16]}"
