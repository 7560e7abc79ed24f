"""Network files, and the option that names one."""

import random
import subprocess
import sys

import onnx
import pytest

from tests.engine.games.searching import played
from tests.engine.search.network.untrained import encoding_of, untrained_file
from tests.support import SAMPLES, converse, serving
from turnwire.clients import BlockingClient
from turnwire.engine import Control, Limit, TurnwireError, new_game, open_engine
from turnwire.engine.search.network import file

SAMPLE = SAMPLES / "training/version-1" / "best.onnx"
GO = "go size=7"


def restated(data, **facts):
    model = onnx.load_from_string(data)
    old = {entry.key: entry.value for entry in model.metadata_props if entry.key != file.DIGEST_KEY}
    new = old | {f"turnwire.{key}": value for key, value in facts.items()}
    onnx.helper.set_model_props(model, {key: value for key, value in new.items() if value})
    return model.SerializeToString()


async def think(path, ruleset, moves="", nodes=20, **settings):
    async with await open_engine("builtin", {"network": str(path), **settings}) as engine:
        return await engine.think(played(ruleset, moves), Limit(nodes=nodes), Control())


async def test_a_file_of_version_1_plays(plugin):
    move, info = await think(SAMPLE, f"{plugin} columns=5 rows=4", "a b a b a", nodes=200)
    assert move == "a" and info.lines[0].prior > 0


@pytest.mark.parametrize(
    ("spoil", "ruleset", "cause"),
    [
        (lambda data: b"", GO, "damaged, or no ONNX model"),
        (lambda data: data[: len(data) // 2], GO, "damaged, or no ONNX model"),
        (lambda data: data.replace(b"size=7", b"size=8"), GO, "checksum"),
        (lambda data: bytes(file.MAX_BYTES + 1), GO, "larger than 64 MiB"),
        (lambda data: restated(data, ruleset=""), GO, "no network of Turnwire's"),
        (lambda data: restated(data, version="2"), GO, "version 2"),
        (lambda data: restated(data, encoding="go-0"), GO, "its encoding is go-0"),
        (lambda data: restated(data, vocabulary="{"), GO, "not JSON"),
        (lambda data: data, "belife", "a network for go, not belife"),
        (
            lambda data: restated(data, ruleset="belife", encoding="belife-1"),
            "belife",
            "does not fit",
        ),
    ],
)
async def test_a_bad_file_is_refused_by_name(tmp_path, spoil, ruleset, cause):
    path = tmp_path / "mine.onnx"
    path.write_bytes(spoil(untrained_file(GO)))
    with pytest.raises(TurnwireError, match=f"mine.onnx.*{cause}"):
        await think(path, ruleset)


def test_every_change_to_a_file_is_noticed():
    dice, data = random.Random(0), untrained_file(GO)
    unsigned = data.index(file.DIGEST_KEY.encode()) - 4  # a file may do without its digest
    for _ in range(150):
        damaged = bytearray(data)
        damaged[dice.randrange(unsigned)] ^= 1 << dice.randrange(8)
        with pytest.raises(TurnwireError, match=r"^mine: "):
            file.Network(bytes(damaged), "mine")


def test_a_refused_file_changes_nothing_and_chess_takes_none(tmp_path):
    path = tmp_path / "my go.onnx"
    path.write_bytes(untrained_file(GO))
    script = f'set-option network "{path}"\nset-option network nowhere\ngenmove nodes=5\n'
    replies = converse(script + "search-info\nset-ruleset chess\ngenmove\n", "--ruleset", GO)
    assert replies[1] == "? nowhere: no such file" and "prior=" in replies[3]
    assert "chess takes no network" in replies[5]


def test_a_remote_client_cannot_name_a_file(tmp_path):
    (tmp_path / "go.onnx").write_bytes(untrained_file(GO))
    with serving() as server, BlockingClient(server.spec) as client:
        for path in (tmp_path / "go.onnx", tmp_path / "missing"):
            with pytest.raises(TurnwireError) as refusal:
                client.set_option("network", str(path))
            assert refusal.value.code in ("forbidden", "bad-option")
            assert "no such file" not in refusal.value.message


def test_without_the_runtime_auto_means_playouts_and_a_file_is_refused():
    script = """
import sys
sys.modules["onnxruntime"] = None
from turnwire.cli import main
main(["engine", "--ruleset", "belife"])
"""
    lines = "genmove nodes=20\nset-option network mine.onnx\n"
    done = subprocess.run(
        [sys.executable, "-c", script], input=lines, capture_output=True, text=True
    )
    played, refused = done.stdout.strip().split("\n\n")
    assert played.startswith("= ") and "needs the package onnxruntime" in refused


@pytest.mark.parametrize("move_planes", [0, 2])
def test_an_output_of_another_size_is_refused(move_planes):
    layout = encoding_of(new_game(GO)).layout._replace(move_planes=move_planes)
    inputs, answers = bytearray(layout.area * layout.planes), bytearray(16 * layout.slots)
    with pytest.raises(TurnwireError, match="does not fit"):
        file.Network(untrained_file(GO), "mine").run(layout, 1, inputs, answers)
