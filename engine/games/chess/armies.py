"""Defines the units of the three armies of Dmitry Eskin's Asymmetric Chess."""

from typing import NamedTuple

SLOTS = "PNBRQK"
SQUARES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")

Offsets = tuple[tuple[int, int], ...]
"""Each offset is a number of files to the right and of ranks forward."""


class Movement(NamedTuple):
    """One way in which an officer moves and captures."""

    diagonal: bool = False
    """Whether the line, or the first step, is diagonal rather than straight."""
    nearest: int = 1
    farthest: int = 7
    leaps: bool = False
    bends: bool = False
    """Whether the move goes on from its first step to a knight's square."""


KNIGHT = Movement(farthest=0, leaps=True, bends=True)
BISHOP = Movement(diagonal=True)
ROOK = Movement()


class Unit(NamedTuple):
    name: str
    value: int
    """A rough value for static exchange evaluation. The network does not use it."""
    movements: tuple[Movement, ...]
    betza: str
    picture: str
    """The letter of the XBoard picture to use. XBoard lets only a rook's picture castle."""
    help: str


class Army(NamedTuple):
    name: str
    back_rank: str
    promotions: str
    pawn_steps: Offsets
    pawn_captures: Offsets
    units: tuple[Unit, ...]
    """The units, in the order of `SLOTS`."""

    def unit(self, letter: str) -> Unit:
        return self.units[SLOTS.index(letter.upper())]


_FORWARD = ((0, 1),)
_SLANTS = ((-1, 1), (1, 1))
_KING = Unit("King", 0, (), "KisO2", "K", "Steps one square in any direction, and may castle.")

# fmt: off
HUMAN = Army("human", "RNBQKBNR", "NBRQ", _FORWARD, _SLANTS, (
    Unit("Pawn", 100, (), "fmWfceFifmnD", "P", "Steps forward, and captures diagonally forward."),
    Unit("Knight", 325, (KNIGHT,), "N", "N", "Leaps two squares one way and one the other."),
    Unit("Bishop", 335, (BISHOP,), "B", "B", "Slides diagonally."),
    Unit("Rook", 510, (ROOK,), "R", "R", "Slides along a rank or file."),
    Unit("Queen", 990, (BISHOP, ROOK), "Q", "Q", "Moves as a bishop or a rook."),
    _KING,
))
ELF = Army("elf", "RBNQKNBR", "NBRQ", _SLANTS, _SLANTS, (
    Unit("Fairy", 115, (), "fmceFifmnA", "P", "Steps and captures one square diagonally forward."),
    Unit("Unicorn", 400, (Movement(diagonal=True, farthest=1, bends=True),), "FafsF", "U",
         "Steps diagonally; if that square is empty, may go on to a knight's square beside it."),
    Unit("Hunter", 260, (Movement(diagonal=True, nearest=2),), "jB", "V",
         "A bishop that skips the adjacent square, occupied or not, and cannot stop there."),
    Unit("Pegasus", 510, (Movement(farthest=3, leaps=True),), "WDH", "R",
         "Leaps one, two or three squares along a rank or file."),
    Unit("Phoenix", 870, (BISHOP, KNIGHT), "BN", "A", "Moves as a bishop or an orthodox knight."),
    _KING,
))
ORC = Army("orc", "RNBQKBNR", "NB", _FORWARD, ((-1, 0), (0, 1), (1, 0)), (
    Unit("Guard", 115, (), "fmWfsceWifmnD", "P",
         "Steps forward, and captures forward or sideways. Promotes to a Werewolf or a Harpy."),
    Unit("Werewolf", 385, (Movement(farthest=1, bends=True),), "WafsW", "M",
         "Steps along a rank or file; if that square is empty, may go on to a knight's square "
         "beside it."),
    Unit("Harpy", 310, (Movement(diagonal=True, farthest=2, leaps=True),), "FA", "E",
         "Leaps one or two squares diagonally."),
    Unit("Wyvern", 460, (Movement(nearest=2),), "jR", "R",
         "A rook that skips the adjacent square, occupied or not, and cannot stop there."),
    Unit("Dragon", 920, (ROOK, KNIGHT), "RN", "C", "Moves as a rook or an orthodox knight."),
    _KING,
))
# fmt: on

ARMIES = {army.name: army for army in (HUMAN, ELF, ORC)}
"""The armies, in the order of the kernels' `race` numbers."""
