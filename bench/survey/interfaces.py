"""The rows of the protocol, through each interface. They give the time of a request, by the clock.

A client plays a game of chess, and asks for the legal moves after each ply.
"""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from statistics import fmean, median
from time import perf_counter
from urllib.parse import urlsplit

import aiohttp
import aiomqtt
import chess
import msgpack

from bench.served import mosquitto
from bench.survey.games import long_game
from bench.survey.rows import Row, Timer
from bench.survey.servers import ARENA, first_words, started, web_address
from turnwire.clients import BlockingClient, Client
from turnwire.engine import new_game
from turnwire.engine.support import event_loop

Ask = Callable[[list[str]], Awaitable[object]]
"""Sends a command's words, and waits for the reply."""
Connection = AbstractAsyncContextManager[Ask]

SERVE = "turnwire serve --port 0 --web-port 0 --engine random --ruleset chess"
_HTTP_REQUESTS = 30


def _playing(connect: Callable[[], Connection]) -> Timer:
    async def play(plies: int) -> float:
        moves = long_game(plies).moves
        async with connect() as ask:
            times = [[await _timed(ask(w)) for w in (["play", move], ["legal"])] for move in moves]
        return fmean(map(median, zip(*times, strict=True)))

    return lambda plies: event_loop.run(play(plies))


async def _timed(request: Awaitable[object]) -> float:
    began = perf_counter()
    await request
    return perf_counter() - began


def _exchanging(sink: int, source: int, *, is_msgpack: bool = False) -> Ask:
    """Returns a client on two descriptors. Every reply is small enough to arrive in one piece."""

    async def ask(words: list[str]) -> None:
        request = [0, 1, words[0], words[1:]]
        os.write(sink, msgpack.packb(request) if is_msgpack else f"{' '.join(words)}\n".encode())
        reply = os.read(source, 1 << 16)
        assert reply and not reply.startswith((b"?", b"\x94\x01\x01\x92")), reply

    return ask


@asynccontextmanager
async def _pipes(command: str) -> AsyncIterator[Ask]:
    with started(command) as process:
        assert process.stdin and process.stdout
        yield _exchanging(process.stdin.fileno(), process.stdout.fileno())


@asynccontextmanager
async def _bridge() -> AsyncIterator[Ask]:
    with started(SERVE) as server:
        async with _pipes(f"turnwire connect {first_words(server)[0]}") as ask:
            yield ask


@asynccontextmanager
async def _tcp(command: str, *, is_msgpack: bool = False) -> AsyncIterator[Ask]:
    with started(command) as server:
        port = urlsplit(first_words(server)[0]).port or 0
        with socket.create_connection(("127.0.0.1", port)) as line:
            yield _exchanging(line.fileno(), line.fileno(), is_msgpack=is_msgpack)


@asynccontextmanager
async def _websocket(command: str) -> AsyncIterator[Ask]:
    async def ask(words: list[str]) -> None:
        await line.send_str(" ".join(words))
        assert not (reply := await line.receive_str()).startswith("?"), reply

    with started(command) as server:
        url = f"{web_address(server)}/ws"
        async with aiohttp.ClientSession() as http, http.ws_connect(url) as line:
            yield ask


@asynccontextmanager
async def _client() -> AsyncIterator[Ask]:
    with started(SERVE) as server:
        async with await Client.connect(first_words(server)[0]) as client:
            yield lambda words: client.call(*words)


@asynccontextmanager
async def _blocking_client() -> AsyncIterator[Ask]:
    async def ask(words: list[str]) -> None:
        client.call(*words)

    with started(SERVE) as server, BlockingClient(first_words(server)[0]) as client:
        yield ask


@asynccontextmanager
async def _in_process(
    play: Callable[[str], object], legal: Callable[[], object]
) -> AsyncIterator[Ask]:
    async def ask(words: list[str]) -> object:
        return play(words[1]) if words[1:] else legal()

    yield ask


def _game() -> Connection:
    game = new_game("chess")
    return _in_process(game.play, game.legal)


def _python_chess() -> Connection:
    board = chess.Board()
    return _in_process(board.push_uci, lambda: [move.uci() for move in board.legal_moves])


@asynccontextmanager
async def _mqtt() -> AsyncIterator[Ask]:
    with mosquitto(Path.cwd()) as port:
        url, file = f"mqtt://127.0.0.1:{port}", Path("mqtt.toml")
        file.write_text(f'tcp.port = 0\nmqtt.broker = "{url}"\nbots.chess.ruleset = "chess"\n')
        with started(f"turnwire host {file}") as host:
            first_words(host)
            async with await Client.connect(f"{url}/chess") as client:
                yield lambda words: client.call(*words)


@asynccontextmanager
async def _mqtt_echo() -> AsyncIterator[Ask]:
    async def ask(words: list[str]) -> None:
        await client.publish("echo/request", " ".join(words))
        await anext(client.messages)

    with mosquitto(Path.cwd()) as port, started(f"echo mqtt {port}") as echo:
        first_words(echo)
        async with aiomqtt.Client("127.0.0.1", port) as client:
            await client.subscribe("echo/reply")
            yield ask


def _http(command: str, path: str, *, is_upload: bool = False) -> Timer:
    """Returns a timer of an HTTP request. An upload has as many KiB as the size.

    A server makes a client rest between uploads, so only the first of them is timed.
    """

    async def fetch(http: aiohttp.ClientSession, body: bytes) -> None:
        async with http.request("POST" if body else "GET", path, data=body) as response:
            response.raise_for_status()
            await response.read()

    async def repeat(size: int) -> float:
        body = b"1. e4 e5 2. Nf3 " * 64 * size * is_upload
        requests = 1 if is_upload else _HTTP_REQUESTS
        with started(command, size) as server:
            async with aiohttp.ClientSession(web_address(server)) as http:
                return median([await _timed(fetch(http, body)) for _ in range(requests)])

    return lambda size: asyncio.run(repeat(size))


def _row(name: str, ours: Callable[[], Connection], **peers: Callable[[], Connection]) -> Row:
    timers = {peer.replace("_", "-"): _playing(connect) for peer, connect in peers.items()}
    return Row(name, 100, "plies", _playing(ours), timers)


def _tcp_echo() -> Connection:
    return _tcp("echo tcp")


_ARENA, _HTTP_ECHO = f"{ARENA} --db arena.db", {"Echo": _http("echo http", "/")}

ROWS = [
    _row("Text on stdin", lambda: _pipes("turnwire engine --ruleset chess"),
         Echo=lambda: _pipes("echo stdin")),
    _row("Text on TCP", lambda: _tcp(SERVE), Echo=_tcp_echo),
    _row("`connect`, with text", _bridge, Echo=_tcp_echo),
    _row("msgpack on TCP", lambda: _tcp(SERVE, is_msgpack=True), Echo=_tcp_echo),
    _row("WebSocket", lambda: _websocket(SERVE), Echo=lambda: _websocket("echo http")),
    _row("MQTT, from `Client`", _mqtt, Echo=_mqtt_echo),
    _row("Python's `Client`", _client, Echo=_tcp_echo),
    _row("Python's `BlockingClient`", _blocking_client, Echo=_tcp_echo),
    _row("Python's `Game`", _game, python_chess=_python_chess),
    Row("HTTP, `/health`", 0, "", _http(SERVE, "/health"), _HTTP_ECHO),
    Row("HTTP, `/decode`", 100, "KiB", _http(SERVE, "/decode", is_upload=True),
        {"Echo": _http("echo http", "/", is_upload=True)}),
    Row("HTTP, an arena's games", 2000, "games", _http(_ARENA, "/api/games"), _HTTP_ECHO),
    Row("HTTP, an arena's player", 2000, "games", _http(_ARENA, "/api/players/p0"), _HTTP_ECHO),
]  # fmt: skip
