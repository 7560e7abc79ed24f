"""A program that tries out a game's parameters, so that a crash ends only this process.

Its arguments are the game's name and its parameters in JSON. It prints any objection.
"""

import json
import sys
from random import Random
from time import process_time

SECONDS = 0.1


def objection(name: str, parameters: dict[str, object]) -> str:
    import pyspiel

    game, rng = pyspiel.load_game(name, parameters), Random(1)
    if game.new_initial_state().is_chance_node():
        return "they bring chance into it"
    if game.new_initial_state().is_terminal():
        return "they leave no move to play"
    until = process_time() + SECONDS
    while process_time() < until:
        state = game.new_initial_state()
        while not state.is_terminal() and process_time() < until:
            if state.move_number() >= game.max_game_length():  # oware raises beyond it
                break
            action = rng.choice(state.legal_actions())
            str(state), state.action_to_string(action), state.observation_tensor()
            state = state.child(action)
    return ""


if __name__ == "__main__":
    try:
        print(objection(sys.argv[1], json.loads(sys.argv[2])))
    except Exception as error:
        print(str(error).rpartition(".cc:")[2].lstrip("0123456789 ") or repr(error))
