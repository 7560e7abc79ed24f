"""Says how a variant is won, and which of its rules go beyond the moves of its pieces."""

import re
from collections.abc import Iterator, Mapping

from turnwire.engine.games.fairy.guide.definition import PieceType
from turnwire.engine.games.fairy.guide.piece_help import listed
from turnwire.engine.rules.presentation import Table

_VERDICTS = {"win": "wins", "loss": "loses"}
_SWITCHES = {
    "mustCapture": "A capture is compulsory.",
    "mustDrop": "Pieces in hand must be placed before any other move.",
    "capturesToHand": "A captured piece joins your hand. In place of a move, drop it on an empty "
    "square as your own.",
    "blastOnCapture": "A capture explodes both pieces, and every piece beside them but pawns.",
    "seirawanGating": "When a piece first leaves the back rank, one from your hand may take its "
    "place.",
    "flyingGeneral": "The generals may not face each other on an open file.",
    "makpongRule": "A king in check may not move, except to capture the checker.",
    "tripleStepRegionWhite": "A pawn's first move may be three squares forward.",
    "pass": "A player may pass.",
    "passOnStalemate": "A player with no move passes.",
    "petrifyOnCaptureTypes": "A piece that captures turns to stone, unless it is a pawn.",
}
_CHOICES = {
    ("wallingRule", "duck"): "After each move, put the duck on another empty square. It blocks "
    "both sides.",
    ("wallingRule", "arrow"): "After it moves, the piece shoots an arrow in the same way, which "
    "blocks that square for good.",
    ("wallingRule", "past"): "The square that a piece leaves is blocked for good.",
    ("wallingRule", "static"): "After each move, block an empty square for good.",
    ("wallingRule", "edge"): "After each move, block an empty square at the edge for good.",
    ("enclosingDrop", "reversi"): "Place a stone so that it encloses a line of enemy stones, which "
    "become yours.",
    ("enclosingDrop", "ataxx"): "In place of a move, add a stone beside one of your own. Enemy "
    "stones beside a stone that arrives become yours.",
}


class RuleHelp:
    """The sentences for one variant."""

    def __init__(self, table: Table, pieces: Mapping[str, PieceType]) -> None:
        self._table, self._pieces = table, pieces

    def endings(self, start: str) -> list[str]:
        """Returns the ways in which a game ends, wins first. `start` is the first FEN."""
        table, sentences = self._table, []
        if table["royal"] and table["checking"]:
            king = self._names(table["royal"])
            sentences += {
                "loss": [f"Win by checkmate: attack the {king} so that no move saves it."],
                "win": ["You win if you are checkmated."],
            }.get(table["checkmateValue"], ["Checkmate is a draw."])
        if table.get("checkCounting") and (checks := re.search(r" ([0-9]+)\+[0-9]", start)):
            times = "once" if checks[1] == "1" else f"{checks[1]} times"
            sentences.append(f"Win by giving check {times}.")
        return [*sentences, *table.get("goals", self._goals()), *self._other_endings()]

    def play(self) -> list[str]:
        """Returns the rules of play that the pieces' own help does not give."""
        table = self._table
        sentences = [text for key, text in _SWITCHES.items() if table.get(key)]
        sentences += [text for (key, value), text in _CHOICES.items() if table.get(key) == value]
        has_drop_rule = any(map(table.get, ("capturesToHand", "mustDrop", "enclosingDrop")))
        if table.get("pieceDrops") and not has_drop_rule:
            sentences.append("In place of a move, you may drop a piece from your hand.")
        if doubled := self._names(table.get("dropNoDoubled", "")):
            count = "one" if int(table.get("dropNoDoubledCount", 1)) == 1 else "two"
            sentences.append(f"A {doubled} may not be dropped on a file where you have {count}.")
        if table.get("shogiPawnDropMateIllegal"):
            sentences.append(f"A {doubled or 'pawn'} may not be dropped to give checkmate.")
        if promotions := self._names(table.get("promotionPieceTypes", "")):
            sentences.append(f"A pawn is promoted to a {promotions}.")
        if not table["checking"]:
            sentences.append("No move may give check.")
        if table["castling"]:
            sentences.append("The king may castle with a rook, as in chess.")
        return [*table.get("rules", ()), *sentences]

    def _goals(self) -> Iterator[str]:
        table = self._table
        if verdict := _VERDICTS.get(table.get("extinctionValue", "")):
            letters = table.get("extinctionPieceTypes", "*")
            kept = int(table.get("extinctionPieceCount", 0))
            what = "piece" if "*" in letters else self._names(letters)
            if table.get("extinctionPseudoRoyal"):
                yield f"Win by checkmating or removing a {what}, which may not be left attacked."
            elif kept:
                yield f"A player who is down to {kept} {what}{'s' * (kept > 1)} {verdict}."
            else:
                yield f"A player who has no {what} left {verdict}."
        for side in ("White", "Black"):
            keys = (f"flagRegion{side}", f"{side.lower()}Flag", "flagRegion")
            if region := next((table[key] for key in keys if key in table), "").strip("-"):
                letter = table.get(f"flagPiece{side}", table.get("flagPiece", "*"))
                what = self._names(letter) or "piece"
                yield f"{side} wins by bringing a {what} to {_region(region)}."
        if length := int(table.get("connectN", 0)):
            verdict = _VERDICTS.get(table.get("connectValue", "win"), "draws")
            yield f"A player who has {length} pieces in a row {verdict}."

    def _other_endings(self) -> Iterator[str]:
        table = self._table
        if table.get("stalematePieceCount"):
            ahead = "fewer" if table["stalemateValue"] == "win" else "more"
            yield f"When play can go no further, the player with {ahead} pieces wins."
        elif verdict := _VERDICTS.get(table["stalemateValue"]):
            yield f"A player who has no legal move {verdict}."
        if table.get("perpetualCheckIllegal"):
            yield "A player who repeats the position by perpetual check loses."
        if table.get("drawless"):
            return
        draws = ["by stalemate"] * (table["stalemateValue"] == "draw")
        if (times := int(table["nFoldRule"])) and table["nFoldValue"] == "draw":
            draws.append(f"when one position arises {times} times")
        if moves := int(table["nMoveRule"]):
            draws.append(f"after {moves} moves each with no capture or other lasting change")
        if draws:
            yield f"The game is drawn {listed(draws)}."

    def _names(self, letters: str) -> str:
        names = [self._pieces[c].name.lower() for c in letters.upper() if c in self._pieces]
        return listed(names) if names else ""


def _region(squares: str) -> str:
    """Returns a `variants.ini`'s list of squares in words. `*8` is a rank, and `a*` a file."""
    return listed(re.sub(r"(.)\*", r"file \1", s).replace("*", "rank ") for s in squares.split())
