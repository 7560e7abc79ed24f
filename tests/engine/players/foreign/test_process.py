import asyncio
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import posix_only
from turnwire.engine.players.foreign.pipes import MAX_UNREAD
from turnwire.engine.players.foreign.process import STDERR_TAIL, Launch, Process
from turnwire.engine.players.foreign.traffic import Transcript
from turnwire.engine.support import system
from turnwire.protocol.errors import TurnwireError


async def shell(script, **callbacks):
    process = Process(f"sh -c {shlex.quote(script)}", **callbacks)
    await process.start()
    return process


def dies(pid):
    for _ in range(1000):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


@posix_only
async def test_lines_are_the_same_however_they_are_cut():
    process = await shell(
        r"printf 'one\r'; sleep .05; printf '\n\ntw'; sleep .05; printf 'o\377\n'"
    )
    assert [await process.expect(str, 20, "a line") for _ in range(3)] == ["one", "", "two\ufffd"]
    await process.close()


async def test_output_may_come_as_a_bytearray_as_it_does_on_windows():
    process = Process("never started", Launch(transcript=Transcript()))
    process.pipe_data_received(1, bytearray(b"one\n"))
    assert await process.expect(str, 20, "a line") == "one"


@posix_only
async def test_bytes_and_the_exit_reach_callbacks():
    data, errors = [], []
    process = await shell("cat; exit 3", on_data=data.append, on_exit=errors.append)
    process.write(b"\x00\x94\r")
    await process.close(20)
    assert b"".join(data) == b"\x00\x94\r"
    assert [error.code for error in errors] == ["engine-crash"]
    assert process.status == 3


@posix_only
async def test_a_crash_is_told_with_the_end_of_stderr():
    process = await shell("yes | head -c 1000000 >&2; echo no weights >&2; exit 2")
    with pytest.raises(TurnwireError, match=r"exited with status 2.*no weights$"):
        await process.expect(str, 20, "a line")
    assert len(process.stderr) == STDERR_TAIL
    process.send("writing to the dead is harmless")


@posix_only
async def test_an_endless_line_is_bounded():
    process = await shell("head -c 5000000 /dev/zero; echo; echo after")
    assert len(await process.expect(str, 20, "a line")) <= MAX_UNREAD
    assert await process.expect(str, 20, "a line") == "after"
    await process.close()


@posix_only
async def test_a_wait_has_a_deadline_and_close_kills_the_group():
    before = psutil.Process().children()
    process = await shell("sleep 100 & echo $!; wait")
    grandchild = int(await process.expect(str, 20, "a line"))
    with pytest.raises(TurnwireError, match="did not send uciok within") as caught:
        await process.expect(str, 0.05, "uciok")
    assert caught.value.code == "engine-timeout"
    await process.close(0.05)
    assert dies(grandchild)
    assert psutil.Process().children() == before


@posix_only
def test_a_script_s_engine_dies_when_we_are_killed():
    owner = """
import asyncio
from turnwire.engine.players.foreign.process import Process
async def main():
    process = Process("sh -c 'sleep 100 & echo $!; wait'")
    await process.start()
    print(await process.expect(str, 20, "a line"), flush=True)
    await asyncio.sleep(100)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", owner], stdout=subprocess.PIPE) as parent:
        grandchild = int(parent.stdout.readline())
        parent.kill()
    assert dies(grandchild)


@posix_only
async def test_our_secrets_are_not_passed_on(monkeypatch):
    monkeypatch.setenv("TURNWIRE_TOKEN", "secret")
    process = await shell('echo "[$TURNWIRE_TOKEN]"')
    assert await process.expect(str, 20, "a line") == "[]"
    await process.close()


@posix_only
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-engine --fast", "no-such-engine: it is not on the PATH"),
        ("./no/such", "no such file"),
        ("./notes", "not executable"),
        ("./garbage", "cannot start"),
        ("notes", "write ./notes"),
        ("engine 'open", "no closing quotation"),
        ("a\0b", "names no program"),
    ],
)
async def test_a_program_that_cannot_start_is_explained(command, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").touch()
    (tmp_path / "garbage").write_text("#!/no/such/interpreter\n")
    (tmp_path / "garbage").chmod(0o755)
    process = Process(command)
    with pytest.raises(TurnwireError, match=cause):
        await process.start()
    await process.close()


@posix_only
async def test_a_signal_calls_back():
    heard = asyncio.Event()
    with system.on_signals(heard.set, "SIGHUP"):
        system.signal.raise_signal(system.signal.SIGHUP)
        await asyncio.wait_for(heard.wait(), 20)
