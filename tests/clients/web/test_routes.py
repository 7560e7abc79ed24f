"""The WebSocket and the assets, without a browser."""

import asyncio
import re

import msgpack
import pytest
from aiohttp import WSMsgType, WSServerHandshakeError, web
from aiohttp.test_utils import TestClient as Client
from aiohttp.test_utils import TestServer as Server
from yarl import URL

from tests.support import ROOT
from turnwire.clients.web import add_board
from turnwire.engine.rules import registry
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.engine.support.extras import install_command
from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session
from turnwire.server.transports.websocket import MAX_FRAME, add_websocket


@pytest.fixture
def connections():
    return []


@pytest.fixture
async def client(connections):
    def admit(wire, address):
        connections.append(Connection(Session(Service([Bot()])), wire))
        return connections[-1]

    app = web.Application()
    add_board(app)
    add_websocket(app, admit, ["Games.test"])
    async with Client(Server(app)) as client:
        yield client


async def read_until(socket, end):
    text = ""
    while end not in text:
        text += await socket.receive_str()
    return text


async def test_text_frames_need_no_line_end(client):
    socket = await client.ws_connect("/ws")
    await socket.send_str("1 name\n2 play D4")
    assert await read_until(socket, "=2\n\n") == "=1 Turnwire\n\n=2\n\n"
    await socket.send_str("quit")
    assert [frame.data async for frame in socket] == ["=\n\n"]


async def test_a_large_upload_is_decoded_or_refused_as_a_small_one_is(client):
    for repeats in (1, 10_000):
        text = "1. e4 {café} e5\n" * repeats
        decoded = await client.post("/decode", data=text.encode("utf-16"))
        assert await decoded.json() == {"text": text}
        refused = await client.post("/decode", data=bytes(range(256)) * (repeats // 10 + 2))
        assert "not a text file" in (await refused.json())["error"]


async def test_a_missing_extra_is_named(client, monkeypatch):
    monkeypatch.setattr("turnwire.engine.games.spiel.provider.PROVIDER.library", "no_such_module")
    assert await (await client.get("/missing-extras")).json() == {"spiel": install_command("spiel")}


async def test_uci(client):
    socket = await client.ws_connect("/ws")
    await socket.send_str("uci")
    assert "id name Turnwire" in await read_until(socket, "uciok")


async def test_msgpack_is_a_stream_that_an_empty_frame_ends(client):
    socket = await client.ws_connect("/ws")
    request = msgpack.packb([0, 7, "perft", [1]])
    for part in (request[:3], request[3:], b""):
        await socket.send_bytes(part)
    assert [msgpack.unpackb(frame.data) async for frame in socket] == [[1, 7, None, 362]]


async def test_a_client_that_vanishes_behind_a_full_queue_is_noticed(client, connections):
    socket = await client.ws_connect("/ws")
    await socket.send_str("analyze time=1000 interval=1000" + "\nname" * 40_000)
    await read_until(socket, "=")
    await client.session.close()
    await asyncio.wait_for(connections[0].closed, 60)


async def test_closing_cancels_a_search(client, connections):
    socket = await client.ws_connect("/ws")
    await socket.send_str("analyze time=1000")
    await read_until(socket, "=")
    await socket.close()
    await asyncio.wait_for(connections[0].closed, 60)


async def test_a_client_that_does_not_read_is_held_back_and_loses_nothing(client, connections):
    socket = await client.ws_connect("/ws")
    await socket.send_str("commands\n" * 3000 + "name")
    while not connections or connections[0].writable:
        await asyncio.sleep(0.01)
    assert connections[0].frontend.queue
    replies, text = 0, ""
    while not text.endswith("= Turnwire\n\n"):
        text = await socket.receive_str()
        replies += text.count("\n\n")
    assert replies == 3001


async def test_an_overlong_line_is_refused_and_an_oversized_frame_closes(client, connections):
    socket = await client.ws_connect("/ws")
    await socket.send_str("play " + "x" * (MAX_FRAME // 2))
    assert (await socket.receive_str()).startswith("? ")
    try:
        await socket.send_str("x" * (MAX_FRAME + 1))
        assert (await socket.receive()).type is not WSMsgType.TEXT
    except ConnectionError:
        pass  # it closed before the whole frame was written
    await asyncio.wait_for(connections[0].closed, 60)


@pytest.mark.parametrize(
    ("host", "origin", "allowed"),
    [
        ("127.0.0.1:80", None, True),
        ("localhost:80", "http://localhost:80", True),
        ("[::1]:80", "http://[::1]:80", True),
        ("games.test", "https://games.test", True),
        ("127.0.0.1:80", "http://other.test", False),
        ("127.0.0.1:80", "http://127.0.0.1:81", False),
        ("127.0.0.1:80", "null", False),
        ("rebound.test:80", "http://rebound.test:80", False),
        ("localhost.rebound.test", None, False),
        ("rebound.test@127.0.0.1", None, False),
    ],
)
async def test_only_our_own_pages_may_connect(client, host, origin, allowed):
    connecting = client.ws_connect("/ws", headers={"Host": host}, origin=origin)
    if allowed:
        await (await connecting).close()
    else:
        with pytest.raises(WSServerHandshakeError) as refusal:
            await connecting
        assert refusal.value.status in (400, 403)


async def test_the_page_has_a_strict_policy(client):
    policy = (await client.get("/")).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    "path",
    ["/assets/..%2Fpages.py", "/games/go/..%2Fgame.py", "/games/nothing/view.js", "/assets/css"],
)
async def test_only_assets_are_served(client, path):
    response = await client.session.get(URL(f"{client.make_url('')}{path}", encoded=True))
    assert response.status == 404


def test_a_plug_in_ships_its_own_folder_or_inherits_one(tmp_path, monkeypatch):

    source = "from turnwire.engine.games.go.game import Go\nclass Mine(Go): pass\n"
    (tmp_path / "own_look/web").mkdir(parents=True)
    (tmp_path / "own_look/__init__.py").write_text(source)
    (tmp_path / "borrowed_look.py").write_text(source)
    (tmp_path / "web").mkdir()  # beside a lone module, it would be someone else's package
    monkeypatch.syspath_prepend(tmp_path)
    assert Ruleset(__import__("own_look").Mine).web_folder == tmp_path / "own_look/web"
    assert Ruleset(__import__("borrowed_look").Mine).web_folder.parts[-2:] == ("go", "web")


def test_the_page_names_no_game_and_parses_no_text_as_markup():
    names = "|".join(map(re.escape, registry.ruleset_names()))
    for path in (ROOT / "clients/web").rglob("*.js"):
        assert not re.search(f"[\"'`]({names})[\"'`]", path.read_text(encoding="utf-8")), path
    for path in [*(ROOT / "clients/web").rglob("*.js"), *(ROOT / "engine/games").rglob("*.js")]:
        assert not re.search(r"(inner|outer|insertAdjacent)HTML", path.read_text(encoding="utf-8"))
