"""Each game of an SGF collection, as a record."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from turnwire.engine.records.reading import (
    TextSource,
    bad_file,
    first_reading,
    read_dead,
)
from turnwire.engine.records.record import UNKNOWN, Record, RecordedPly
from turnwire.engine.records.sgf import facts, rules, terms
from turnwire.engine.records.sgf.lines import SET_UP, SgfLine, Walker
from turnwire.engine.records.sgf.syntax import Node, first_children, trees
from turnwire.engine.records.variations import cut
from turnwire.engine.rules.families import GoLike, Markable
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import PASS, Outcome

MAX_SET_UP_POINTS = 100_000
MAX_SET_UPS = 1000


def read(source: TextSource, offset: int) -> Iterator[Record]:
    return (_record(source, root) for root in trees(source, offset))


def _record(source: TextSource, root: Node) -> Record:
    stated = facts.gather(root)
    try:
        games, unstated = rules.games(source, stated)
    except TurnwireError as error:
        raise source.error(root.offset, error) from None
    record = first_reading(games, lambda game: _Replay(source, root, stated, game).record())
    return replace(record, unstated=unstated)


class _Replay:
    """One game, node by node. Stones set up after play has begun make a new first position."""

    def __init__(self, source: TextSource, root: Node, stated: Node, game: Game) -> None:
        self._source, self._root, self._facts, self._game = source, root, stated, game
        self._colours = terms.colours(game)
        self._main, self._walker = SgfLine(game.turn), Walker(game, variations=source.variations)
        self._moves = self._lost = self._set_ups = self._points = 0
        self._handicap = rules.handicap(game, stated)
        self._is_cut = False
        self._turn_is_given = "XP" in root.properties

    def record(self) -> Record:
        try:
            for node in first_children(self._root):
                self._visit(node)
            dead = None if self._is_cut else self._dead(node)
            self._walker.finish(self._main, self._game)
        except TurnwireError as error:
            raise self._source.error(node.offset, error) from None
        game, stated = self._game, self._facts
        outcome, margin = terms.read_result(game, "" if self._is_cut else stated.word("RE"))
        if outcome and stated.word("XO"):
            outcome = Outcome(outcome.winner, stated.word("XO"))
        names = {player: stated.word(f"P{colour}") for colour, player in self._colours.items()}
        players = {player: name for player, name in names.items() if name}
        head, *plies = self._main.entries
        if self._lost:
            note = f"(Stones are set up after move {self._lost}, so the game begins there.)"
            head = head._replace(comment=f"{head.comment} {note}".lstrip())
        tags = facts.read_tags(stated) | self._own_words()
        record = Record(game.ruleset, game.start, tuple(plies), players, outcome, margin, tags)
        return replace(record, dead=dead).with_head(head)

    def _own_words(self) -> dict[str, str]:
        """`RU` and `RE`, where they say what a record's fields cannot."""
        name, result = self._facts.word("RU"), self._facts.word("RE")
        outcome, _ = terms.read_result(self._game, result)
        is_plain = outcome.reason != UNKNOWN or result[1:] == "+" if outcome else result == "?"
        usual = rules.write_rules(str(self._game.settings.get("rules")))
        words = {facts.RULES: name * (name != usual), facts.RESULT: result * (not is_plain)}
        return {tag: text for tag, text in words.items() if text and not self._is_cut}

    def _visit(self, node: Node) -> None:
        """A node of the main line."""
        properties = node.properties
        if self._is_cut:
            return
        is_set_up = "PL" in properties or not properties.keys().isdisjoint(SET_UP)
        is_set_up |= node is self._root and self._handicap > 0
        is_set_up &= "XP" not in properties and not self._lifts_the_dead(node)
        if is_set_up and isinstance(self._game, GoLike):
            self._set_up(self._game, node)
        for player, move in self._walker.moves_of(self._game, node):
            self._give_first_turn(player)
            if self._source.is_full(self._moves):
                self._is_cut, self._main.others = True, []
                return
            self._walker.play(self._main, self._game, player, move)
            self._moves += 1
        self._walker.leave(self._main, self._game, node)

    def _lifts_the_dead(self, node: Node) -> bool:
        """Whether it is a last node that only takes stones off, after a pass or in the count.

        Whoever wants the whole record would rather keep its moves than have those points empty.
        """
        game, names = self._game, node.properties.keys()
        if node.children or names & SET_UP != {"AE"} or not self._source.variations:
            return False
        last = [move for _, move in (*game.history[-1:], *self._walker.moves_of(self._game, node))]
        is_ending = PASS in last or not names.isdisjoint(("TB", "TW"))
        return is_ending and bool(game.history) and isinstance(game, Markable)

    def _dead(self, last: Node) -> tuple[str, ...] | None:
        """By our own list; or the stones lifted at the end, or left in the other's territory."""
        game = self._game
        if "XD" in self._root.properties:
            with suppress(TurnwireError):  # another program may have changed the game
                return read_dead(game, self._root.word("XD").split())
        if not (isinstance(game, GoLike) and isinstance(game, Markable)):
            return None
        lists = {name: values for n in self._main.nodes for name, values in n.properties.items()}
        lifted = last.properties["AE"] if self._lifts_the_dead(last) else []
        if not lifted and not (game.over and lists.keys() & {"TB", "TW"}):
            return None
        dead: set[str] = set()
        for colour, player in self._colours.items():
            points = terms.sound_points([*lifted, *lists.get(f"T{colour}", ())], game)
            dead |= points.intersection(game.stones()[game.opponent(player)])
        return read_dead(game, dead)

    def _set_up(self, game: GoLike, node: Node) -> None:
        board = {vertex: player for player, points in game.stones().items() for vertex in points}
        changes = self._changes(node, terms.board_size(game))
        if game.history and not changes:
            return
        after = {**board, **changes}
        stones = {p: [vertex for vertex in after if after[vertex] == p] for p in game.players}
        is_placed = self._handicap and stones["black"] and not stones["white"] and not self._moves
        turn = self._colours.get(node.word("PL")[:1].upper().replace("1", "B").replace("2", "W"))
        self._turn_is_given = turn is not None
        turn = turn or ("white" if is_placed else game.turn)
        self._restart(game, stones, turn)

    def _changes(self, node: Node, size: int) -> dict[str, str | None]:
        changes: dict[str, str | None] = {}
        self._set_ups += 1
        for name, player in SET_UP.items():
            for value in filter(str.strip, node.properties.get(name, ())):
                points = terms.read_points(value, size)
                changes |= dict.fromkeys(points, player)
                self._points += len(points)
                if self._points > MAX_SET_UP_POINTS:
                    message = f"a game sets up at most {MAX_SET_UP_POINTS} points"
                    raise TurnwireError(Code.LIMIT, message)
        if self._set_ups > MAX_SET_UPS:
            raise TurnwireError(Code.LIMIT, f"a game has at most {MAX_SET_UPS} set-up nodes")
        return changes

    def _restart(self, before: GoLike, stones: dict[str, list[str]], turn: str) -> None:
        self._game = game = set_up_like(before, before.arrange(stones, turn, self._handicap))
        main = self._main
        if main.others and game.stones() != before.stones():
            main.others = [(cut(RecordedPly("", ""), bad_file("the main line sets up stones")), [])]
        if len(main.entries) > 1:
            main.entries, main.nodes, main.passed, main.others = main.entries[:1], [], [], []
            self._lost = self._moves
        main.entries[0] = main.entries[0]._replace(player=self._game.turn)

    def _give_first_turn(self, player: str) -> None:
        """After a set-up with no `PL`, whoever moves first was on turn.

        The Fox server may leave out the handicap stones too.
        """
        game = self._game
        is_open = game.start and not game.history and not self._turn_is_given
        if is_open and player != game.turn and isinstance(game, GoLike):
            stones = game.stones()
            if game.handicap and not any(stones.values()) and rules.is_from_fox(self._facts):
                stones["black"] = game.handicap_points(game.handicap, fixed=True)
            self._restart(game, stones, player)
