"""The design's rules about who may import and know what."""

import ast
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

# Each folder's parts, from the bottom up. A part imports only from lower tiers, and from itself.
# `*` stands for the files that lie directly in the folder and are not named.
TIERS = {
    "": ["protocol", "engine", "server clients", "cli"],
    "protocol": ["*", "table", "native chess go"],
    "engine": [
        *("support", "rules ratings", "search records", "games contest review", "players"),
        *("driver submissions", "*"),
    ],
    "engine.games.five_elements": ["rules", "solver", "levels", "*"],
    "server": ["*", "handlers", "dialects", "connection", "transports", "hosting", "arena"],
    "server.arena": [
        *("*", "store", "accounts", "games", "bots", "lobby", "uploads"),
        *("operator config", "arena", "frontends", "host"),
    ],
    "clients": [
        *("client", "blocking bridge submitting terminal check runners replays"),
        *("tournament", "reports"),
        *("searching", "matches suites annotating training tuning", "queue", "web", "*"),
    ],
    "clients.reports": ["document", "*", "event rating_list", "site"],
    "clients.tournament": ["*", "pairing openings store", "fingerprints", "config", "running"],
}
FOLDERS = " ".join(TIERS[""]).split()
GAME = re.compile(r"turnwire\.engine\.games\.")
BY_NAME = re.compile(r'"turnwire\.([\w.]+):\w+"')
CIMPORT = re.compile(r"^from (\S+) cimport (\([^)]*\)|.*)", re.MULTILINE)


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


@cache
def sources():
    return [
        p for f in FOLDERS for p in sorted((ROOT / f).rglob("*")) if p.suffix in (".py", ".pxd")
    ]


@cache
def imported(path):
    """Every dotted name that a file imports: late, for types and for C too."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".pxd":
        lists = [(module, names.strip("()\n, ")) for module, names in CIMPORT.findall(text)]
        return [f"{module}.{name.split()[0]}" for module, ns in lists for name in ns.split(",")]
    names = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, path
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


@cache
def graph():
    """The modules of ours that each one imports."""
    modules = {name_of(path): set() for path in sources()}
    for path in sources():
        for name in imported(path):
            if name.startswith("turnwire."):
                name = name.removeprefix("turnwire.")
                module = name if name in modules else name.rpartition(".")[0]
                modules[name_of(path)] |= {module} & modules.keys() - {name_of(path)}
    return modules


def part_of(module, folder):
    """The part of a folder that holds a module, and its tier; None if it lies elsewhere."""
    if folder and not f"{module}.".startswith(f"{folder}."):
        return None
    tiers = {part: tier for tier, parts in enumerate(TIERS[folder]) for part in parts.split()}
    part = module.removeprefix(folder).lstrip(".").partition(".")[0]
    if part not in tiers:
        assert not (part and (ROOT / folder.replace(".", "/") / part).is_dir()), f"place {part}"
        part = "*"
    return part, tiers[part]


@pytest.mark.parametrize("folder", TIERS)
def test_imports_point_one_way(folder):
    for module, needs in graph().items():
        for needed in needs:
            here, there = part_of(module, folder), part_of(needed, folder)
            if here and there and here != there:
                assert there[1] < here[1], f"{module} imports {needed}"


def test_only_two_modules_are_loaded_by_name_from_below():
    """`Game` names its default searcher and its pickler. Each game names its own parts likewise."""
    upward = set()
    for path in sources():
        if (module := name_of(path)).startswith("engine.games."):
            continue
        for named in BY_NAME.findall(path.read_text(encoding="utf-8")):
            places = ((part_of(module, folder), part_of(named, folder)) for folder in TIERS)
            is_higher = any(a and b and a != b and b[1] >= a[1] for a, b in places)
            if is_higher or module in graph().get(named, ()):
                upward.add((module, named))
    assert upward == {
        ("engine.rules.game", "engine.search.plain"),
        ("engine.rules.game", "engine.rules.pickling"),
    }


def test_no_files_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(graph()).static_order())) == len(graph()) > 200


def test_no_two_classes_share_a_name():
    texts = (path.read_text(encoding="utf-8") for path in sources() if path.suffix == ".py")
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class (\w+)", text))
    assert len(names) > 300
    assert [name for name, count in names.items() if count > 1] == []


def test_no_extension_type_has_a_class_method():
    """It would fail to import from the wheels, which are built for Python's limited API."""
    types = []
    for header in (path for path in sources() if path.suffix == ".pxd"):
        if (kernel := header.with_suffix(".py")).exists():
            names = re.findall(r"cdef class (\w+)", header.read_text(encoding="utf-8"))
            nodes = ast.parse(kernel.read_text(encoding="utf-8")).body
            types += [ast.unparse(node) for node in nodes if getattr(node, "name", "") in names]
    assert len(types) > 30 and not any("@classmethod" in text for text in types)


def test_the_protocol_does_no_io():
    paths = (path for path in sources() if name_of(path).startswith("protocol"))
    used = {name.split(".")[0] for path in paths for name in imported(path)}
    assert not used & {"asyncio", "socket", "subprocess", "os", "pathlib", "threading"}


def test_the_core_imports_nothing_under_the_gpl():
    """Each of the two has its own few files, which import it only once it is asked for."""
    homes = {"chess": "clients.tournament.chess_library", "pyffish": "engine.games.fairy"}
    for path in sources():
        for library in homes.keys() & {name.split(".")[0] for name in imported(path)}:
            assert name_of(path).startswith(homes[library]), path
    script = (
        "import sys; sys.modules.update(chess=None, pyffish=None); from turnwire.cli import main\n"
        "for name in main.list_commands(None): main.get_command(main.context_class(main), name)\n"
        "from turnwire.engine import new_game; new_game('chess').play('e2e4')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("folder", ["engine", "server", "clients", "cli"])
def test_only_games_know_games(folder):
    """But for the trainer of the armies' network, which nothing imports."""
    knowing = "engine.games", "clients.training.armies"
    for path in sources():
        if name_of(path).startswith(folder) and not name_of(path).startswith(knowing):
            assert not list(filter(GAME.match, imported(path))), path


def test_kernels_take_their_c_names_from_their_pxd_files():
    assert not [p for p in sources() if any("cimports" in name for name in imported(p))]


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
