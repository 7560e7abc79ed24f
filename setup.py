"""Builds the kernels: every module under engine/ that imports cython."""

import compileall
import os
import re
import shutil
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler import Errors, Symtab
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, PlatformError

FOLDERS = ["protocol", "engine", "server", "clients", "cli"]
ASSETS = ["*.bin", "*.css", "*.html", "*.js", "*.json", "*.onnx", "*.svg", "*.toml", "*.txt"]
HEADERS = Path("build/include")
TRANSLATED = Path("build/c")
CIMPORT = re.compile(r"^from turnwire\.(\S+) cimport (\([^)]*\)|.*)", re.MULTILINE)
DIRECTIVES = {
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "infer_types": True,
    # Neither introspection nor pickling is wanted, and their code doubles the time to compile.
    "binding": False,
    "auto_pickle": False,
}
SANITIZE = os.environ.get("TURNWIRE_SANITIZE", "")
SANITIZERS = {
    "1": ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"],
    "threads": ["-fsanitize=thread", "-fno-inline"],
}.get(SANITIZE, [])
NO_COMPILER = """{error}

Turnwire's kernels need a C compiler and Python's headers. Install:
  Debian, Ubuntu  apt install build-essential python3-dev
  Fedora          dnf install gcc python3-devel
  macOS           xcode-select --install
  Windows         Microsoft C++ Build Tools"""


def warn_unless_inline(position: object, message: str, level: int = 0) -> None:
    """Drops Cython's warning about `inline` in a .pxd, which harms only a cimported function."""
    if message != "Declarations should not be declared inline.":
        Errors.warning(position, message, level)


def copy_headers() -> None:
    """Copies the .pxd files into a tree with the import names, since Cython ignores package_dir."""
    shutil.rmtree(HEADERS, ignore_errors=True)
    for header in [*Path("engine").rglob("*.pxd"), *Path("engine").rglob("__init__.py")]:
        copy = HEADERS / "turnwire" / header
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(header, copy)  # It keeps its date, so unchanged kernels are not rebuilt.


def headers_of(header: Path, found: set[Path]) -> set[Path]:
    """Adds a .pxd file, if it exists, and all that it cimports to `found`, and returns that."""
    if header.exists() and header not in found:
        found.add(header)
        for module, names in CIMPORT.findall(header.read_text(encoding="utf-8")):
            place = Path(*module.split("."))
            for other in place, *(place / name for name in re.findall(r"\w+", names)):
                headers_of(other.with_suffix(".pxd"), found)
    return found


def remove_stale_c(source: Path) -> None:
    """Removes a kernel's C if a header is newer. Cython overlooks those cimported with `as`."""
    translated = TRANSLATED / source.with_suffix(".c")
    changes = map(os.path.getmtime, headers_of(source.with_suffix(".pxd"), set()))
    if translated.exists() and max(changes, default=0) > os.path.getmtime(translated):
        translated.unlink()


def kernels() -> list[Extension]:
    """The longest first, so that the cores finish together."""
    return [
        Extension(".".join(["turnwire", *path.with_suffix("").parts]), [path.as_posix()])
        for path in sorted(Path("engine").rglob("*.py"), key=os.path.getsize, reverse=True)
        if "import cython" in path.read_text(encoding="utf-8").splitlines()
    ]


def gcc_flags() -> list[str]:
    flags = ["-ffp-contract=off"]  # or Arm would round otherwise, and search otherwise
    if SANITIZERS:  # Python's own flags make signed numbers wrap, which would hide an overflow
        return [*flags, "-O1", "-g1", "-fno-wrapv", "-fstrict-overflow", *SANITIZERS]
    return [*flags, "-O3", "-g0"]


class BuildKernels(build_ext):
    """Translates here rather than in `setup()`, so that an sdist or metadata costs nothing."""

    def run(self) -> None:
        if self.editable_mode:  # the default, a temporary folder, recompiles every kernel
            self.build_lib = "build/editable"
            for folder in FOLDERS:  # for a quick start where Python may not cache bytecode itself
                compileall.compile_dir(folder, quiet=1)
        self.parallel = os.cpu_count()
        copy_headers()
        super().run()

    def build_extensions(self) -> None:
        self.require_compiler()
        Symtab.warning = warn_unless_inline
        for kernel in self.extensions:
            remove_stale_c(Path(kernel.sources[0]))
        translated = cythonize(
            self.extensions,
            build_dir=str(TRANSLATED),
            include_path=[str(HEADERS)],
            compiler_directives=DIRECTIVES,
            nthreads=self.parallel,
        )
        self.extensions = [self.from_c(kernel.name, kernel.sources) for kernel in translated]
        super().build_extensions()

    def require_compiler(self) -> None:
        probe = TRANSLATED / "probe.c"
        probe.parent.mkdir(exist_ok=True)
        probe.write_text("#include <Python.h>\n")
        try:
            self.compiler.compile([str(probe)], self.build_temp)
        except (CCompilerError, PlatformError) as error:
            raise SystemExit(NO_COMPILER.format(error=error)) from error

    def from_c(self, name: str, sources: list[str]) -> Extension:
        kernel: Extension = self.ext_map[name]
        kernel.sources, kernel.depends = sources, ["setup.py"]
        if self.compiler.compiler_type != "msvc":
            kernel.extra_compile_args = gcc_flags()
            kernel.extra_link_args = SANITIZERS
        return kernel


if __name__ == "__main__":
    packages = find_packages(include=[f"{folder}*" for folder in FOLDERS])
    setup(
        cmdclass={"build_ext": BuildKernels},
        package_dir={f"turnwire.{folder}": folder for folder in FOLDERS},
        packages=[f"turnwire.{package}" for package in packages],
        package_data={"": [f"**/{pattern}" for pattern in ASSETS]},  # types come by themselves
        include_package_data=False,
        ext_modules=kernels(),
        # Objects are reused by their dates, so the kinds of build must not share a folder.
        options={"build": {"build_base": f"build/sanitized-{SANITIZE}" if SANITIZERS else "build"}},
    )
