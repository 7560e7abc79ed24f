"""`--log`, and a program's folder and environment."""

import re
import subprocess

from hypothesis import given
from hypothesis import strategies as st

from tests.scripted_engines import scripted
from tests.support import TURNWIRE, posix_only
from turnwire.engine.players.foreign.process import Launch, Process
from turnwire.engine.players.foreign.traffic import RECEIVED, REMARK, SENT, TrafficLog, Transcript

STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z"


def said(text):
    return [re.fullmatch(rf"{STAMP} \[.*?\] (.*)", line)[1] for line in text.split("\n")[:-1]]


def test_the_engine_command_logs_its_program(tmp_path):
    log = tmp_path / "log"
    command = [TURNWIRE, "engine", "--engine", scripted("gtp", "--crlf", "--crash=2"), "--log", log]
    subprocess.run(command, input=b"genmove b\ngenmove w\n", capture_output=True, check=True)
    lines = said(log.read_text())
    assert lines[0].startswith("# started ") and "! out of cheese" in lines
    asked = next(n for n, line in enumerate(lines) if re.match(r"> (\d+ )?genmove", line))
    assert re.fullmatch(r"< =\d* [A-T]\d+", lines[asked + 1])
    assert "# exited with status 1" in lines


@given(st.lists(st.text("ab \n\r\x1bé", max_size=6).map(str.encode)), st.booleans())
def test_lines_are_whole_however_they_arrive(chunks, is_eager):
    log, text = TrafficLog(), b""
    transcript = Transcript("x", log)
    for chunk in chunks:
        transcript.note(RECEIVED, chunk)
        text += log.take() if is_eager else b""
    transcript.note(REMARK, b"")
    lines = b"".join(chunks).decode().split("\n")
    lines = [
        line.replace("\r", "").replace("\x1b", "?") for line in lines[: None if lines[-1] else -1]
    ]
    assert said((text + log.take()).decode()) == [f"< {line}" for line in lines]


def test_a_secret_is_hidden_where_it_is_set_and_where_it_is_echoed():
    log = TrafficLog()
    transcript = Transcript("x", log)
    transcript.note(SENT, b"setoption name Api Key value open sesame\noption Password=swordfish\n")
    transcript.note(SENT, b"7 set-option lichess-token abc\n")
    transcript.note(RECEIVED, b"info string open sesame, swordfish\n")
    assert said(log.take().decode()) == [
        "> setoption name Api Key value ***",
        "> option Password=***",
        "> 7 set-option lichess-token ***",
        "< info string ***, ***",
    ]


@posix_only
async def test_a_program_is_found_and_run_in_its_folder(tmp_path):
    (tmp_path / "mine").write_text('#!/bin/sh\necho "$(pwd -P) $COLOUR $MY_TOKEN"\n')
    (tmp_path / "mine").chmod(0o755)
    transcript = Transcript()
    launch = Launch(str(tmp_path), {"COLOUR": "red", "MY_TOKEN": "hush-hush"}, transcript)
    process = Process("./mine", launch)
    await process.start()
    assert await process.expect(str, 60, "a line") == f"{tmp_path.resolve()} red hush-hush"
    await process.close()
    assert " red ***\n" in transcript.last_lines()
