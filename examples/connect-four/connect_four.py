"""Connect Four in plain Python. docs/writing-a-game.md explains it."""

from turnwire.engine import Code, Game, Option, Outcome, TurnwireError, View

LETTERS = "abcdefghij"
DISCS = {"x": "black", "o": "white"}


class ConnectFour(Game):
    """A move is a column's letter. A position is each column's discs from the bottom: `xo/-/x`."""

    name = "connect-four"
    title = "Connect Four"
    summary = "Drop discs into the columns, and be the first with four in a line."
    options = (
        Option("columns", "int", 7, "The board's width.", 4, len(LETTERS)),
        Option("rows", "int", 6, "The board's height.", 4, 10),
    )

    def setup(self, position: str | None) -> None:
        width, self.height = int(self.settings["columns"]), int(self.settings["rows"])
        words = ["-"] * width if position is None else position.strip().lower().split("/")
        stacks = ["" if word == "-" else word for word in words]
        discs = "".join(stacks)
        if len(stacks) != width or max(map(len, stacks)) > self.height or discs.strip("xo"):
            raise TurnwireError(Code.BAD_POSITION, f"write {width} columns, as in xo/-/x")
        if discs.count("x") - discs.count("o") not in (0, 1):
            raise TurnwireError(Code.BAD_POSITION, "x moves first, and the players alternate")
        self.stacks = stacks
        self.earlier: list[list[str]] = []

    def position(self) -> str:
        return "/".join(stack or "-" for stack in self.stacks)

    @property
    def turn(self) -> str:
        return self.players[sum(map(len, self.stacks)) % 2]

    def legal(self) -> list[str]:
        if self.winner():
            return []
        return [LETTERS[i] for i, stack in enumerate(self.stacks) if len(stack) < self.height]

    def make(self, move: str) -> None:
        self.earlier.append(self.stacks.copy())
        self.stacks[LETTERS.index(move)] += "x" if self.turn == "black" else "o"

    def unmake(self) -> None:
        self.stacks = self.earlier.pop()

    def outcome(self) -> Outcome | None:
        if winner := self.winner():
            return Outcome(winner, "four")
        return None if self.legal() else Outcome(None, "full")

    def winner(self) -> str | None:
        # With a gap after each column, a line in any direction is a slice with a fixed step.
        cells = "".join(stack.ljust(self.height + 1) for stack in self.stacks)
        steps = (1, self.height, self.height + 1, self.height + 2)
        lines = " ".join(cells[start::step] for step in steps for start in range(step))
        return next((player for disc, player in DISCS.items() if disc * 4 in lines), None)

    def view(self) -> View:
        columns = dict(zip(LETTERS, self.stacks, strict=False))
        return {
            "grid": "squares",
            "columns": list(columns),
            "rows": [str(row) for row in range(self.height, 0, -1)],
            "kinds": {"disc": {"name": "Disc", "letter": "●"}},
            "pieces": [
                {"cell": f"{column}{row}", "kind": "disc", "player": DISCS[disc]}
                for column, stack in columns.items()
                for row, disc in enumerate(stack, 1)
            ],
            "gestures": [
                {"move": move, "target": f"{move}{len(columns[move]) + 1}", "kind": "disc"}
                for move in self.legal()
            ],
        }
