"""Clients of one pooled program: each has its own settings, and none has the operator's files."""

import json

import pytest

from tests.server.dialects.relays.rig import katago
from tests.support import program
from turnwire.protocol.options import Option
from turnwire.server.permissions import remote_form


def lone(spec, *allowed):
    keys = f"engine = {json.dumps(spec)}\nallow = {json.dumps(allowed)}\nlimits.processes = 1"
    return f"[bots.lone]\n{keys}\n"


async def test_katago_s_parameters_belong_to_a_session(hosted, tmp_path):
    host = await hosted(lone(katago(tmp_path), "cpuctExploration"))
    meddler, other = await host.typist(), await host.typist()
    for name, usual in (("maxVisits", 6), ("playoutDoublingAdvantage", 0), ("cpuctExploration", 1)):
        assert await meddler.ask(f"kata-set-param {name} 2") == "="
        for client, value in ((meddler, 2), (other, usual), (meddler, 2)):
            assert float((await client.ask(f"kata-get-param {name}"))[2:]) == value
    assert await other.ask("kata-set-param cpuctExploration many") == "="
    assert "Could not set" in await other.ask("kata-get-param maxVisits")
    assert await other.ask("kata-get-param maxVisits") == "= 6"
    for line in ("kata-set-param numSearchThreads 99", 'kata-set-params {"ponderingEnabled": 1}'):
        assert "only the operator" in await other.ask(line)
    assert await other.ask("kata-get-models") == "? unknown command"


async def test_an_allowed_command_is_replayed_for_its_session_alone(hosted):
    spec = f"gtp:{program('gnugo')} --mode gtp --seed 1"
    host = await hosted(lone(spec, "set_random_seed", "get_random_seed"))
    meddler, other = await host.typist(), await host.typist()
    usual = await other.ask("get_random_seed")
    assert await meddler.ask("set_random_seed 77") == "="
    for client, answer in ((other, usual), (meddler, "= 77")) * 2:
        assert await client.ask("get_random_seed") == answer


async def test_a_variant_belongs_to_a_session(hosted):
    host = await hosted(lone(f"uci:{program('fairy-stockfish')}"))
    meddler, other = await host.typist(), await host.typist()
    meddler.send("uci\nsetoption name UCI_Chess960 value true")
    meddler.send("setoption name UCI_Variant value crazyhouse\nsetoption name MultiPV value 2")
    other.send("uci")
    castles = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo depth 1 searchmoves"
    for client, move in ((meddler, "e1h1"), (other, "e1g1")) * 2:
        client.send(f"{castles} {move}")
        await client.reader.readuntil(b"bestmove ")
        assert (await client.reader.readline()).startswith(move.encode())


@pytest.mark.parametrize(
    ("option", "is_open"),
    [
        (Option("Skill Level", "int"), True),
        (Option("Clear Hash", "button"), True),
        (Option("Style", "choice"), True),
        (Option("SyzygyPath", "text"), False),
        (Option("Save Hash", "button"), False),
        (Option("Keep Notes", "bool"), False),
        (Option("Log Level", "int"), False),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_program_s_options_are_open_by_kind_or_by_name(option, is_open):
    assert bool(remote_form(option, of_program=True)) == is_open


async def test_text_with_choices_is_a_choice_to_a_remote_client(hosted):
    client = await (await hosted("[bots.ours]\n")).typist()
    assert "name=network type=choice" in await client.ask("options")
    assert await client.ask("set-option network none") == "="
    assert "one of auto, none" in await client.ask("set-option network best.onnx")
