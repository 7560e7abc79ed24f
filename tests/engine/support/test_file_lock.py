"""A lock file has one holder, and is free again however that holder ends."""

import subprocess
import sys

import pytest

from turnwire.engine.support.file_lock import try_lock
from turnwire.protocol.errors import TurnwireError

HOLDER = """
import pathlib, subprocess, sys
from turnwire.engine.support.file_lock import try_lock

with try_lock(lock := pathlib.Path(sys.argv[1]), lock):
    subprocess.run([sys.executable, "-uc", "print('held'); input()"], close_fds=False)
"""


def is_free(lock):
    with try_lock(lock, lock) as is_ours:
        return is_ours


def test_a_lock_has_one_holder(tmp_path):
    with try_lock(lock := tmp_path / "lock", lock) as is_ours:
        assert is_ours and not is_free(lock)
    assert is_free(lock)


def test_a_killed_holder_frees_its_lock_although_its_child_lives(tmp_path):
    command = [sys.executable, "-c", HOLDER, lock := tmp_path / "lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"held"
        assert not is_free(lock)
        holder.kill()
        holder.wait()
        assert is_free(lock)
        holder.stdin.write(b"\n")


def test_a_missing_folder_is_an_error_that_names_the_guarded_path(tmp_path):
    guarded = tmp_path / "missing/event.db"
    with (
        pytest.raises(TurnwireError, match=r"cannot write .*event\.db: No such file"),
        try_lock(tmp_path / "missing/lock", guarded),
    ):
        pass
    assert not guarded.parent.exists()
