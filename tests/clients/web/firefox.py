"""Drives Firefox over WebDriver BiDi, which needs no separate driver."""

import asyncio
import json
import re
import subprocess
from contextlib import asynccontextmanager

import aiohttp

from tests.clients.web.visitor import PATIENCE_MS
from tests.support import program

OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


@asynccontextmanager
async def firefox(profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in OFFLINE.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program("firefox-esr"), "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"ws:\S+", line)))
            async with aiohttp.ClientSession() as client:
                tab = Tab(await client.ws_connect(f"{url}/session", max_msg_size=0))
                await tab.send("session.new", capabilities={})
                await tab.send("session.subscribe", events=["log.entryAdded"])
                tab.context = (await tab.send("browsingContext.getTree"))["contexts"][0]["context"]
                yield tab
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.context = None
        self.errors = []

    async def send(self, method, **params):
        await self.socket.send_json({"id": 1, "method": method, "params": params})
        while (message := await self.socket.receive_json())["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def open(self, url):
        await self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    async def resize(self, width, height):
        size = {"width": width, "height": height}
        await self.send("browsingContext.setViewport", context=self.context, viewport=size)

    async def until(self, expression):
        """Waits until a JavaScript expression is true, and returns its value."""
        how = {"target": {"context": self.context}, "awaitPromise": False}
        async with asyncio.timeout(PATIENCE_MS / 1000):
            while True:
                found = await self.send("script.evaluate", expression=expression, **how)
                if value := found.get("result", {}).get("value"):
                    return value
                await asyncio.sleep(0.1)

    async def reads(self, selector, text):
        await self.until(f"document.querySelector({selector!r}).textContent.includes({text!r})")

    async def stroke(self, pointer, *selectors):
        """Presses on the first element, and lets go on the last."""
        moves = []
        for selector in selectors:
            box = f"document.querySelector({selector!r}).getBoundingClientRect()"
            box = json.loads(await self.until(f"JSON.stringify({box})"))
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            moves.append({"type": "pointerMove", "x": round(x), "y": round(y)})
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        source["actions"] = [moves[0], down, *moves[1:], up]
        await self.send("input.performActions", context=self.context, actions=[source])
