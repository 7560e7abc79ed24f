"""The design's rules about who may import and know what."""

import ast
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

MAY_IMPORT = {
    "protocol": {"protocol"},
    "engine": {"protocol", "engine"},
    "server": {"protocol", "engine", "server"},
    "clients": {"protocol", "engine", "clients"},
    "cli": {"protocol", "engine", "server", "clients", "cli"},
}
GAME_PACKAGE = re.compile(r"turnwire\.engine\.games\.(go|belife|chess|five_elements)\b")


def imports(folder):
    for path in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                module = node.module.removeprefix("cython.cimports.")
                yield from ((path, f"{module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(folder):
    for path, module in imports(folder):
        if module.startswith("turnwire."):
            assert module.split(".")[1] in MAY_IMPORT[folder], (path, module)


def test_the_protocol_does_no_io():
    used = {module.split(".")[0] for _, module in imports("protocol")}
    assert not used & {"asyncio", "socket", "subprocess", "os", "pathlib", "threading"}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_nothing_under_the_gpl_is_imported(folder):
    assert "chess" not in {module.split(".")[0] for _, module in imports(folder)}


@pytest.mark.parametrize("folder", ["engine", "server", "clients"])
def test_only_games_know_games(folder):
    for path, module in imports(folder):
        assert "games" in path.relative_to(ROOT).parts or not GAME_PACKAGE.match(module), path


def test_the_engine_command_imports_only_what_it_uses():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "turnwire.cli", "engine"],
        input="name\n",
        capture_output=True,
        text=True,
    )
    assert done.stdout == "= Turnwire\n\n"
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"aiohttp", "aiomqtt", "rich", "sqlite3", "importlib.metadata", "msgpack"}
