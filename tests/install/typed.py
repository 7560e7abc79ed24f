"""A user's program. Strict mypy passes it only if the installed package brings its types."""

from typing import assert_type

from turnwire.clients import BlockingClient
from turnwire.engine import Game, Outcome, new_game

assert_type(new_game("go"), Game)
assert_type(new_game("go").outcome(), Outcome | None)
assert_type(BlockingClient("tcp://127.0.0.1:7654").legal(), list[str])
