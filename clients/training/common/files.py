"""Writing files so that a kill cannot damage them, and packing arrays in NumPy's `.npz` format."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from turnwire.engine.support.system import flush_to_disk, replace_file
from turnwire.protocol.errors import Code, TurnwireError

Array = NDArray[Any]

_DECODING_ERRORS = (
    *(ValueError, TypeError, LookupError, AttributeError, EOFError, RecursionError),
    *(zipfile.BadZipFile, zlib.error, msgspec.ValidationError),
)


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that it is never found half written."""
    draft = path.with_name(".draft")
    try:
        path.parent.mkdir(exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            flush_to_disk(file)
        replace_file(draft, path)
    except OSError as error:
        cause = f"{error.strerror}. What is stored is safe, and the same command goes on"
        raise TurnwireError(Code.BAD_FILE, f"cannot write {path}: {cause}") from None


@contextmanager
def decoding(path: Path, advice: str = "") -> Iterator[None]:
    """Turns a failure to decode the file within the block into an error that names the file."""
    try:
        yield
    except _DECODING_ERRORS as error:
        raise TurnwireError(Code.BAD_FILE, f"{path}: it is damaged ({error}){advice}") from None


def pack_arrays(arrays: Mapping[str, Any], *, compress: bool = False) -> bytes:
    file = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(file, **arrays)
    return file.getvalue()


def unpack_arrays(data: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(data)) as arrays:
        return dict(arrays)
