"""Othello as a plug-in might state it: with passes as moves, or implicit."""

from turnwire.engine import Game, Option, Outcome

CELLS = {(x, y): f"{'abcdefgh'[x]}{y + 1}" for x in range(8) for y in range(8)}
POINTS = {name: point for point, name in CELLS.items()}
STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class Othello(Game):
    name = "othello"
    options = (Option("passes", "bool", True),)

    def setup(self, position):
        self.discs = {(3, 3): "white", (4, 4): "white", (3, 4): "black", (4, 3): "black"}
        self.mover = "black"

    def position(self):
        return "".join(self.discs.get(point, ".")[0] for point in CELLS)

    @property
    def turn(self):
        return self.mover

    def flips(self, point, player):
        for dx, dy in STEPS:
            run, (x, y) = [], point
            while self.discs.get((x := x + dx, y := y + dy), player) != player:
                run.append((x, y))
            yield from run if (x, y) in self.discs else ()

    def placings(self, player):
        empty = (point for point in CELLS if point not in self.discs)
        return [CELLS[point] for point in empty if any(self.flips(point, player))]

    def legal(self):
        return self.placings(self.mover) or ["pass"] * bool(
            self.placings(self.opponent(self.mover))
        )

    def make(self, move):
        if point := POINTS.get(move):
            self.discs |= dict.fromkeys([point, *self.flips(point, self.mover)], self.mover)
        if self.settings["passes"] or self.placings(self.opponent(self.mover)):
            self.mover = self.opponent(self.mover)

    def outcome(self):
        if self.legal():
            return None
        lead = 2 * list(self.discs.values()).count("black") - len(self.discs)
        return Outcome(None if not lead else "black" if lead > 0 else "white", "discs")

    def view(self):
        return {"grid": "squares", "columns": [], "rows": [], "kinds": {}, "pieces": []}
