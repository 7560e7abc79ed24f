"""Lock files, which keep two processes from writing to the same file or folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor

from turnwire.engine.support.system import IS_WINDOWS
from turnwire.protocol.errors import Code, TurnwireError


@contextmanager
def try_lock(lock: Path, guarded: Path, *, remove: bool = False) -> Iterator[bool]:
    """Holds the file `lock` during the block. Yields False at once if another has locked it.

    The lock ends with this process, even if it is killed, and no child inherits it. If the lock
    file cannot be opened, the error names `guarded`, which is the path that the user gave.
    With `remove`, its holder deletes it afterwards.
    """
    try:
        file = lock.open("ab")  # `FileLock` would create the folders of a mistyped path
    except OSError as error:
        raise TurnwireError(Code.BAD_FILE, f"cannot write {guarded}: {error.strerror}") from None
    with file:
        is_ours = lock_descriptor(file.fileno(), blocking=False)
        # A holder that was just leaving may have removed the file that we opened.
        is_ours = is_ours and os.fstat(file.fileno()).st_nlink > 0
        try:
            yield is_ours
        finally:
            if is_ours and remove:
                if IS_WINDOWS:  # It removes only a file that nobody has open, which is safe too.
                    file.close()
                with suppress(OSError):
                    lock.unlink()
