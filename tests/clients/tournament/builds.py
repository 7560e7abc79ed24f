"""A program that is quick to start, and can be built again."""

import os

GAME = ("--max-plies", 2, "--seed", 1)
OTHER = ("random", *GAME, "--player", 1, "name=dev")
PROGRAM = """#!/bin/sh
{start}
while read -r command rest; do
  case $command in
    uci) echo "option name EvalFile type string default {default}"
         echo "option name Hash type spin default 1 min 1 max 99"; echo uciok;;
    isready) echo readyok;;
    position) case $rest in *moves*) move=g8f6;; *) move=g1f3;; esac;;
    go) {go}
        echo bestmove $move;;
    quit) {quit}
        exit;;
  esac
done
"""


def build(path="dev", *, start="", go="", quit="", default="<empty>"):
    """A UCI engine for games of two plies, which runs these commands of the shell on its way."""
    write(path, PROGRAM.format(start=start, go=go, quit=quit, default=default))
    os.chmod(path, 0o755)


def write(path, text, mode="w"):
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, mode) as file:
        file.write(text)


def edit(path):
    write(path, "\n# another build\n", "a")
