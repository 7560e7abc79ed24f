"""SPEC.md says what the server does."""

import json
import re
import subprocess

import msgpack
import pytest

from tests.protocol.reference import SPEC, with_reference
from tests.support import TURNWIRE, converse
from turnwire.engine.rules.registry import find_ruleset
from turnwire.protocol.errors import Code
from turnwire.protocol.table import COMMANDS
from turnwire.server.handlers.registry import HANDLERS

TEXT = SPEC.read_text(encoding="utf-8")


def dialogues(kind):
    blocks = re.findall(rf"```{kind}\n(.*?)```", TEXT, re.DOTALL)
    assert blocks
    return [re.findall(r"^> (.*)\n((?:[^>].*\n)*)", block, re.MULTILINE) for block in blocks]


@pytest.mark.parametrize("dialogue", dialogues("dialogue"), ids=lambda d: d[0][0])
def test_text_dialogue(dialogue):
    replies = converse("".join(f"{request}\n" for request, _ in dialogue))
    for (request, expected), reply in zip(dialogue, replies, strict=True):
        pattern = ".*".join(map(re.escape, expected.strip().split("…")))
        assert re.fullmatch(pattern, reply, re.DOTALL), (request, reply)


@pytest.mark.parametrize("dialogue", dialogues("msgpack"))
def test_msgpack_dialogue(dialogue):
    requests = b"".join(msgpack.packb(json.loads(request)) for request, _ in dialogue)
    replies = msgpack.Unpacker()
    replies.feed(subprocess.check_output([TURNWIRE, "engine"], input=requests))
    assert list(replies) == [json.loads(reply) for _, reply in dialogue]


def test_the_reference_is_the_table():
    assert with_reference(TEXT) == TEXT


def test_every_command_has_a_handler_and_no_other():
    assert HANDLERS.keys() == COMMANDS.keys()


def test_every_code_and_capability_is_explained():
    capabilities = converse("hello\n")[0].split("capabilities=")[1].split(",")
    for word in [*Code, *capabilities]:
        assert f"\n| `{word}` | " in TEXT


def test_the_rulesets_have_the_options_listed():
    rows = re.findall(r"^\| \[`(.*?)`\]\S+ \| (.*?) \|(.*)\|$", TEXT, re.MULTILINE)
    assert len(rows) == 6
    for name, players, options in rows:
        ruleset = find_ruleset(name)
        assert ", ".join(ruleset.players) == players
        assert [option.name for option in ruleset.options] == re.findall("`(.*?)`", options)
