"""An engine for tests: it plays the first legal move, with whichever faults it is given."""

import argparse
import os
import sys
import time
from itertools import pairwise

from turnwire.engine import TurnwireError, new_game

FLAGS = {
    "mute": "never finishes its handshake",
    "crlf": "ends lines with CR LF, split between writes",
    "chatter": "prints `thinking...` before each move",
    "deaf": "ignores requests for a move, `stop`, `quit` and the end of input",
    "refuse": "refuses every move that it is sent",
    "illegal": "answers with an illegal move",
    "resign": "resigns",
    "no-score": "cannot score",
    "old": "knows only version 1 of CECP",
    "bare": "ignores the CECP commands that it does not know, and lists no GTP clock commands",
    "leela": "has lz-analyze",
}
VALUES = {
    "ruleset": (str, "what it plays, if not chess or, in GTP, Go"),
    "moves": (str, "its first answers, separated by commas"),
    "dead": (str, "the stones that it calls dead, separated by commas (GTP)"),
    "stderr": (int, "bytes written to stderr before each reply"),
    "delay": (float, "seconds taken for each move"),
    "gate": (str, "a file: its Nth move waits until that holds N bytes"),
    "overrun": (float, "seconds taken beyond its move time or clock (UCI and UGI)"),
    "crash": (int, "exits when asked for this move, counted from 1"),
    "option": (str, "the name of one more option, of text (UCI and UGI)"),
    "log": (str, "a file to which its input is appended"),
    "pid": (str, "a file to which its process id is appended"),
}


class Scripted:
    def __init__(self, args):
        self.args = args
        self.ruleset = args.ruleset or ("go" if args.dialect == "gtp" else "chess")
        self.game = new_game(self.ruleset)
        self.script = args.moves.split(",") if args.moves else []
        self.searches = 0

    def say(self, *lines):
        os.write(2, b"x" * (self.args.stderr or 0))
        text = "".join(f"{line}\n" for line in lines).encode()
        if not self.args.crlf:
            return os.write(1, text)
        for part in text.splitlines():
            os.write(1, part + b"\r")
            time.sleep(0.002)
            os.write(1, b"\n")

    def choose(self, player=None, allowed=0.0):
        args = self.args
        self.searches += 1
        if self.searches == args.crash:
            sys.exit("out of cheese")
        while args.deaf:
            time.sleep(100)
        while args.gate and os.path.getsize(args.gate) < self.searches:
            time.sleep(0.005)
        time.sleep(allowed + args.overrun if args.overrun is not None else args.delay or 0)
        if args.chatter:
            self.say("thinking...")
        if args.illegal or args.resign:
            return "resign" if args.resign else "Z99" if args.dialect == "gtp" else "a1a1"
        if self.script:
            return self.script.pop(0)
        return self.game.facing(player or self.game.turn).legal()[0]

    def play(self, move, player=None):
        try:
            return self.game.play(move, player)
        except TurnwireError:
            return None


class Uci(Scripted):
    held = None

    def handle(self, command, words):
        if command in ("uci", "ugi"):
            self.say("id name Scripted", "id author Turnwire")
            if self.args.option:
                self.say(f"option name {self.args.option} type string default <empty>")
            self.say("option name Book File type string default <empty>", f"{command}ok")
        elif command == "isready":
            self.say("readyok")
        elif command == "position":
            head, _, moves = " ".join(words).partition(" moves ")
            start = head.removeprefix("fen ") if head.startswith("fen ") else None
            self.game = new_game(self.ruleset, position=start)
            for move in moves.split():
                self.play(move)
        elif command == "go":
            self.go(words)
        elif command == "stop" and self.held:
            self.say(f"bestmove {self.held}")
            self.held = None

    def go(self, words):
        given, side = dict(pairwise(words)), self.game.players.index(self.game.turn)
        keys = ("movetime", f"{'wb'[side]}time", f"p{side + 1}time")
        move = self.choose(allowed=next((int(given[k]) for k in keys if k in given), 0) / 1000)
        self.say(f"info depth 1 score cp 7 nodes 1 time 0 pv {move}")
        if "infinite" in words:
            self.held = move
        else:
            self.say(f"bestmove {move}")


class Cecp(Scripted):
    def handle(self, command, words):
        if self.args.bare and command in ("protover", "ping"):
            pass
        elif self.args.old and command in ("protover", "ping"):
            self.say(f"Illegal move: {command} {words[0]}")
        elif command == "protover":
            self.say('feature myname="Scripted" ping=1 setboard=1 usermove=1 analyze=0 done=1')
        elif command == "ping":
            self.say(f"pong {words[0]}")
        elif command in ("new", "setboard"):
            self.game = new_game(self.ruleset, position=" ".join(words) or None)
        elif command == "usermove" or command[1:2].isdigit():
            move = words[0] if words else command
            if self.args.refuse or not self.play(move):
                self.say(f"Illegal move: {move}")
        elif command == "go":
            move = self.choose()
            self.play(move)
            self.say(f"1 7 0 1 {move}", move if move == "resign" else f"move {move}")


class Gtp(Scripted):
    COMMANDS = "protocol_version name version known_command list_commands quit boardsize "
    COMMANDS += "clear_board komi play genmove undo time_settings time_left final_score"
    analysing = False

    def handle(self, command, words):
        if self.analysing:
            self.analysing = False
            self.say("")
        number = command if command.isdigit() else ""
        if number:
            command, *words = words
        if command == "lz-analyze" and self.args.leela:
            self.analysing = True
            return self.say("=", "info move C3 visits 9 winrate 6000 order 0 pv C3 D4")
        try:
            if command:
                self.say(f"={number} {self.answer(command, words)}", "")
        except (TurnwireError, ValueError, IndexError) as error:
            self.say(f"?{number} {error}", "")

    def answer(self, command, words):
        commands = self.COMMANDS.split() + ["lz-analyze"] * self.args.leela
        commands += ["final_status_list"] * (self.args.dead is not None)
        if command not in commands:
            raise ValueError("unknown command")
        if command in ("boardsize", "komi"):
            self.game = self.game.with_settings({command.removeprefix("board"): words[0]})
        elif command == "clear_board":
            self.game = type(self.game)(self.game.settings)
        elif command == "undo":
            self.game.undo()
        elif command == "play":
            if self.args.refuse or not self.play(words[1], self.game.find_player(words[0])):
                raise ValueError("illegal move")
        elif command == "genmove":
            player = self.game.find_player(words[0])
            move = self.choose(player)
            self.play(move, player)
            return move
        elif command == "final_score" and self.args.no_score:
            raise ValueError("cannot score")
        elif command == "final_status_list":
            return self.args.dead.replace(",", " ")
        elif command == "known_command":
            return str(words[0] in commands).lower()
        if self.args.bare:
            commands = [name for name in commands if not name.startswith("time_")]
        fixed = {"protocol_version": "2", "name": "Scripted", "version": "1", "final_score": "0"}
        return "\n".join(commands) if command == "list_commands" else fixed.get(command, "")


def note(path, text):
    if path:
        with open(path, "a") as file:
            file.write(text)


def main():
    dialects = {"uci": Uci, "ugi": Uci, "cecp": Cecp, "gtp": Gtp}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialect", choices=dialects)
    for name, text in FLAGS.items():
        parser.add_argument(f"--{name}", action="store_true", help=text)
    for name, (kind, text) in VALUES.items():
        parser.add_argument(f"--{name}", type=kind, help=text)
    args = parser.parse_args()
    note(args.pid, f"{os.getpid()}\n")
    engine = dialects[args.dialect](args)
    for line in sys.stdin:
        note(args.log, line)
        command, *words = line.split() or [""]
        if not args.mute:
            engine.handle(command, words)
        if command == "quit" and not args.deaf:
            return
    while args.deaf:
        time.sleep(100)


if __name__ == "__main__":
    main()
