"""A machine that has only Python can reach a host by following the host's page."""

import asyncio
import shlex
import subprocess
import sys
from urllib.request import urlopen

import pytest

from tests.server.hosting.rig import RANDOM_BOT, WEB, daemon

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_page_s_line_works_as_it_stands(visit, tmp_path):
    (tmp_path / "token.txt").write_text("sesame\r\n", encoding="utf-16")
    text = f'token-file = "token.txt"\n[bots.ours]\n{RANDOM_BOT}{WEB}[tcp]\nport = 0\n'
    with daemon(tmp_path / "bots.toml", text) as host:
        address = host.process.stdout.readline().strip()
        page = (await visit(at=address)).page
        await page.get_by_label("Token").last.fill("sesame")
        await page.get_by_role("button", name="Connect", exact=True).click()
        await page.get_by_role("button", name="Connect a GUI").click()
        _, *words = shlex.split(await page.get_by_label("The bot dice").input_value())
        link = await page.get_by_role("link", name="connect.py").evaluate("link => link.href")
        (tmp_path / "connect.py").write_bytes(urlopen(link).read())
        await page.goto("about:blank")
        command = [sys.executable, "-I", "-S", *words]  # These flags hide every installed package.
        how = {"input": "uci\ngo depth 1\n", "text": True, "cwd": tmp_path}
        assert "bestmove" in await asyncio.to_thread(subprocess.check_output, command, **how)
