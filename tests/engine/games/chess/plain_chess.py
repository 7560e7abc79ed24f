"""Asymmetric Chess written straight from its rules, slowly, sharing nothing with the kernels."""

from collections import Counter
from copy import copy

STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]
STEPS = {"human": [(0, 1)], "elf": [(-1, 1), (1, 1)], "orc": [(0, 1)]}
TAKES = {"human": [(-1, 1), (1, 1)], "elf": [(-1, 1), (1, 1)], "orc": [(-1, 0), (0, 1), (1, 0)]}
CORNERS = {"K": (7, 0), "Q": (0, 0), "k": (7, 7), "q": (0, 7)}


def name(square):
    return "abcdefgh"[square[0]] + str(square[1] + 1)


def square(text):
    return ord(text[0]) - ord("a"), int(text[1]) - 1


def on_board(x, y):
    return 0 <= x < 8 and 0 <= y < 8


def slide(board, x, y, directions, first=1):
    for dx, dy in directions:
        for n in range(first, 8):
            yield x + n * dx, y + n * dy
            if (x + n * dx, y + n * dy) in board:
                break


def leap(x, y, directions, most=1):
    return [(x + n * dx, y + n * dy) for dx, dy in directions for n in range(1, most + 1)]


def bend(board, x, y, directions):
    for dx, dy in directions:
        yield x + dx, y + dy
        if (x + dx, y + dy) not in board:
            yield from ((x + a, y + b) for a, b in JUMPS if abs(a - dx) <= 1 >= abs(b - dy))


def attacked_by(board, army, x, y):
    letter = board[x, y]
    match army, letter.upper():
        case _, "P":
            return [(x + dx, y + dy * (1 if letter == "P" else -1)) for dx, dy in TAKES[army]]
        case _, "K":
            return leap(x, y, STRAIGHT + DIAGONAL)
        case "human", "N":
            return leap(x, y, JUMPS)
        case "human", slot:
            return slide(board, x, y, {"B": DIAGONAL, "R": STRAIGHT}.get(slot, DIAGONAL + STRAIGHT))
        case _, "N":
            return bend(board, x, y, DIAGONAL if army == "elf" else STRAIGHT)
        case _, "Q":
            return [
                *slide(board, x, y, DIAGONAL if army == "elf" else STRAIGHT),
                *leap(x, y, JUMPS),
            ]
        case "elf", "B":
            return slide(board, x, y, DIAGONAL, first=2)
        case "orc", "R":
            return slide(board, x, y, STRAIGHT, first=2)
        case "elf", "R":
            return leap(x, y, STRAIGHT, 3)
        case "orc", "B":
            return leap(x, y, DIAGONAL, 2)


class PlainChess:
    def __init__(self, settings, fen):
        self.settings = settings
        self.armies = settings["white"], settings["black"]
        placement, turn, rights, passed, clock, _ = fen.split()
        self.board = {}
        for y, row in enumerate(reversed(placement.split("/"))):
            cells = "".join("." * int(c) if c.isdigit() else c for c in row)
            self.board |= {(x, y): c for x, c in enumerate(cells) if c != "."}
        self.black, self.rights, self.clock = turn == "b", set(rights) - {"-"}, int(clock)
        assert passed == "-"
        self.passed = self.passer = None
        self.seen = Counter()
        self.arrive()

    def arrive(self):
        self.legal = sorted(
            move for move in self.tries() if not self.after(move).in_check(self.black)
        )
        captures = [move for move in self.legal if self.is_en_passant(move)]
        self.identity = str((sorted(self.board.items()), sorted(self.rights), self.legal, captures))
        self.seen[self.identity] += 1

    def attacked(self, target, by_black):
        return any(
            target in attacked_by(self.board, self.armies[by_black], *at)
            for at, letter in self.board.items()
            if letter.islower() == by_black
        )

    def in_check(self, black):
        king = next(at for at, letter in self.board.items() if letter == "Kk"[black])
        return self.attacked(king, not black)

    def tries(self):
        for at, letter in self.board.items():
            if letter.islower() != self.black:
                continue
            for to in self.pawn_targets(*at) if letter in "Pp" else self.targets(*at):
                promotes = letter in "Pp" and to[1] in (0, 7)
                yield from (name(at) + name(to) + end for end in self.endings(promotes))
        y = 7 * self.black
        for right, between, crossed in (("K", (5, 6), (4, 5, 6)), ("Q", (1, 2, 3), (4, 3, 2))):
            if (
                (right.lower() if self.black else right) in self.rights
                and not any((x, y) in self.board for x in between)
                and not any(self.attacked((x, y), not self.black) for x in crossed)
            ):
                yield name((4, y)) + name((crossed[-1], y))

    def targets(self, x, y):
        reached = attacked_by(self.board, self.armies[self.black], x, y)
        own = {at for at, letter in self.board.items() if letter.islower() == self.black}
        return {to for to in reached if on_board(*to)} - own

    def pawn_targets(self, x, y):
        found = {to for to in self.targets(x, y) if to in self.board or to == self.passed}
        for dx, dy in STEPS[self.armies[self.black]]:
            for n in (1, 2) if y == (6 if self.black else 1) else (1,):
                to = x + n * dx, y + n * dy * (-1 if self.black else 1)
                if to in self.board or not on_board(*to):
                    break
                found.add(to)
        return found

    def endings(self, promotes):
        if not promotes:
            return [""]
        slots = "nb" if self.armies[self.black] == "orc" else "nbrq"
        own = [letter.lower() for letter in self.board.values() if letter.islower() == self.black]
        any_unit = self.settings["promotion"] == "any"
        return [slot for slot in slots if any_unit or own.count(slot) < "rnbqkbnr".count(slot)]

    def is_en_passant(self, move):
        at, to = square(move[:2]), square(move[2:4])
        return to == self.passed and self.board[at] in "Pp" and to in self.targets(*at)

    def after(self, move):
        at, to = square(move[:2]), square(move[2:4])
        new = copy(self)
        new.board = dict(self.board)
        letter = new.board.pop(at)
        new.board[to] = (move[4:] if self.black else move[4:].upper()) or letter
        middle = (at[0] + to[0]) // 2, (at[1] + to[1]) // 2
        if self.is_en_passant(move):
            del new.board[self.passer]
        if letter in "Kk" and abs(at[0] - to[0]) == 2:
            new.board[middle] = new.board.pop((7 if to[0] == 6 else 0, at[1]))
        double = letter in "Pp" and abs(at[1] - to[1]) == 2
        new.passed, new.passer = (middle, to) if double else (None, None)
        new.rights = {r for r in self.rights if not {at, to} & {CORNERS[r], (4, CORNERS[r][1])}}
        new.clock = 0 if letter in "Pp" or to in self.board else self.clock + 1
        new.black = not self.black
        return new

    def play(self, move):
        self.__dict__ = self.after(move).__dict__
        self.arrive()

    def is_dead(self):
        rest = {at: letter for at, letter in self.board.items() if letter not in "Kk"}
        human = all(self.armies[letter.islower()] == "human" for letter in rest.values())
        slots = "".join(rest.values()).upper()
        one_colour = set(slots) == {"B"} and len({sum(at) % 2 for at in rest}) == 1
        return not rest or (self.settings["stalemate"] == "draw" and human and (
            slots == "N" or one_colour
        ))  # fmt: skip

    def outcome(self):
        winner = "white" if self.black else "black"
        if not self.legal and self.in_check(self.black):
            return winner, "checkmate"
        if not self.legal:
            return winner if self.settings["stalemate"] == "loss" else None, "stalemate"
        draws = {
            "material": self.is_dead(),
            "fifty-moves": self.clock >= 100,
            "repetition": self.seen[self.identity] >= 3,
        }
        return next(((None, reason) for reason, holds in draws.items() if holds), None)
