"""Checks the kernels in wheels for any platform, without running them: `wheels.py WHEEL...`."""

import re
import sys
import zipfile
from pathlib import Path

import lief
from archives import check_wheel

lief.logging.disable()


def check_linux(binary, tag):
    assert tag.endswith(binary.header.machine_type.name.lower())
    assert set(binary.libraries) <= {"libc.so.6", "libm.so.6", "libpthread.so.0"} | {
        f"ld-linux-{name}" for name in ("x86-64.so.2", "aarch64.so.1")
    }
    assert not binary.has(lief.ELF.DynamicEntry.TAG.RUNPATH)


def check_windows(binary, tag):
    assert binary.header.machine.name == "AMD64"
    for library in binary.libraries:  # Every Windows has these, and Python brings the first.
        assert re.fullmatch(r"python3\.dll|kernel32\.dll|api-ms-win-crt-.*", library.lower()), (
            library
        )


def check_macos(binary, tag):
    assert tag.endswith(binary.header.cpu_type.name.lower())
    assert list(binary.build_version.minos) == [11, 0, 0]
    used = [library for library in binary.libraries if library.command.name == "LOAD_DYLIB"]
    assert [library.name for library in used] == ["/usr/lib/libSystem.B.dylib"]
    assert binary.has_code_signature or tag.endswith("x86_64")  # Apple's processors demand one.
    for binding in binary.bindings:  # Only Python's own symbols are left for the process to supply.
        name = binding.symbol.name
        assert binding.library_ordinal > 0 or re.match("_+Py", name), name


def check(path):
    check_wheel(path)
    tag = path.stem.rpartition("-")[2]
    check_binary = {"man": check_linux, "win": check_windows, "mac": check_macos}[tag[:3]]
    with zipfile.ZipFile(path) as wheel:
        kernels = [name for name in wheel.namelist() if name.endswith((".so", ".pyd"))]
        for name in kernels:
            binary = lief.parse(wheel.read(name))
            exported = {function.name.lstrip("_") for function in binary.exported_functions}
            assert f"PyInit_{Path(name).name.partition('.')[0]}" in exported, name
            check_binary(binary, tag)
    print(f"{path.name}: {len(kernels)} kernels have the right architecture and symbols.")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        check(Path(argument))
