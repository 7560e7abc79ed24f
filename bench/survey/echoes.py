"""The floors of the round trips: servers that send back whatever they get, with our libraries.

Each is run as `echoes.py NAME [ARGUMENT]`. One that listens prints its address.
"""

import asyncio
import os
import socket
import sys
from typing import Any

import uvloop
from aiohttp import web
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion


async def stdin() -> None:
    while data := os.read(0, 1 << 16):
        os.write(1, data)


async def tcp() -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while data := await reader.read(1 << 16):
            writer.write(data)

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    print(f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


async def http() -> None:
    """Answers the frames of a WebSocket at `/ws`, and the body of any other request."""

    async def answer(request: web.Request) -> web.StreamResponse:
        if request.path != "/ws":
            return web.Response(body=await request.read())
        await (peer := web.WebSocketResponse()).prepare(request)
        async for frame in peer:
            await peer.send_str(frame.data)
        return peer

    listener = socket.create_server(("127.0.0.1", 0))
    await (runner := web.ServerRunner(web.Server(answer))).setup()  # type: ignore[arg-type]
    await web.SockSite(runner, listener).start()
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    await asyncio.Event().wait()


async def mqtt(port: str) -> None:
    def answer(_: Client, __: object, message: MQTTMessage) -> None:
        client.publish("echo/reply", message.payload)

    client = Client(CallbackAPIVersion.VERSION2)
    client.on_subscribe = lambda *_: print("subscribed", flush=True)
    client.on_message = answer
    client.connect("127.0.0.1", int(port))
    client.subscribe("echo/request")
    client.loop_forever()


if __name__ == "__main__":
    echo: Any = globals()[sys.argv[1]]
    uvloop.run(echo(*sys.argv[2:]))
