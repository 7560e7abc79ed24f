"""The smallest complete `turnwire:` program. It uses Turnwire's rules, and moves at random."""

import random
import sys

from turnwire.engine import Code, Game, TurnwireError, new_game


def obey(game: Game, words: list[str]) -> tuple[Game, str]:
    """Carries out one command, and returns the game and the reply."""
    match words:
        case ["set-ruleset", *ruleset]:
            return new_game(" ".join(ruleset)), ""
        case ["set-position", *position]:
            return new_game(game.ruleset, position=" ".join(position)), ""
        case ["play", colour, move]:
            game.play(move, game.find_player(colour))
            return game, ""
        case ["genmove", colour, *_limits] if not game.over:
            return game, game.play(random.choice(game.legal()), game.find_player(colour))
        case ["quit"]:
            return game, ""
    raise TurnwireError(Code.UNKNOWN_COMMAND, "unknown command")


def main() -> None:
    game = new_game("go")
    for line in sys.stdin.buffer:
        if words := line.decode(errors="replace").partition("#")[0].split():
            number = words.pop(0) if words[0].isdigit() else ""
            try:
                game, reply = obey(game, words)
                print(f"={number} {reply}\n", flush=True)
            except TurnwireError as error:
                print(f"?{number} {error}\n", flush=True)
            if words == ["quit"]:
                return


if __name__ == "__main__":
    main()
