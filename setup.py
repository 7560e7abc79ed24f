"""Builds the kernels: every module under engine/ that imports cython."""

import compileall
import os
import platform
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, PlatformError

FOLDERS = ["protocol", "engine", "server", "clients", "cli"]
ASSETS = ["*.bin", "*.css", "*.html", "*.js", "*.json", "*.md", "*.svg", "*.txt", "py.typed"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
NO_COMPILER = """Turnwire's kernels could not be compiled: {error}
They need a C compiler and Python's headers. Install:
  Debian, Ubuntu  apt install build-essential python3-dev
  Fedora          dnf install gcc python3-devel
  macOS           xcode-select --install
  Windows         Microsoft C++ Build Tools"""


def link_view() -> None:
    """Cython and mypy ignore package_dir, so give them a tree with the import names."""
    view = Path("build/view/turnwire")
    shutil.rmtree(view, ignore_errors=True)
    view.mkdir(parents=True)
    for folder in FOLDERS:
        try:
            (view / folder).symlink_to(f"../../../{folder}", target_is_directory=True)
        except OSError:  # Windows without symlink rights
            shutil.copytree(folder, view / folder)


def kernels() -> list[Extension]:
    headers = [path.as_posix() for path in Path("engine").rglob("*.h")]
    return [
        Extension(
            ".".join(["turnwire", *path.with_suffix("").parts]),
            [path.as_posix()],
            include_dirs=["engine"],
            depends=headers,
        )
        for path in sorted(Path("engine").rglob("*.py"))
        if "import cython" in path.read_text(encoding="utf-8").splitlines()
    ]


class BuildKernels(build_ext):
    def run(self) -> None:
        if self.editable_mode:  # the default, a temporary folder, recompiles every kernel
            self.build_lib = "build/editable"
            for folder in FOLDERS:  # for a quick start where Python may not cache bytecode itself
                compileall.compile_dir(folder, quiet=1)
        self.parallel = os.cpu_count()
        try:
            super().run()
        except (CCompilerError, PlatformError) as error:
            raise SystemExit(NO_COMPILER.format(error=error)) from error

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type != "msvc":
            ext.extra_compile_args = ["-O3", "-g0"]
            if platform.machine().lower() in ("x86_64", "amd64"):
                ext.extra_compile_args.append("-mpopcnt")
            if os.environ.get("TURNWIRE_SANITIZE"):
                ext.extra_compile_args += ["-O1", "-g1", *SANITIZERS]
                ext.extra_link_args = SANITIZERS
        super().build_extension(ext)


link_view()
packages = find_packages(include=[f"{folder}*" for folder in FOLDERS])
setup(
    cmdclass={"build_ext": BuildKernels},
    package_dir={f"turnwire.{folder}": folder for folder in FOLDERS},
    packages=[f"turnwire.{package}" for package in packages],
    package_data={"": ["*.pyi", *(f"**/{pattern}" for pattern in ASSETS)]},
    include_package_data=False,
    ext_modules=cythonize(
        kernels(),
        build_dir="build/c",
        include_path=["build/view"],
        compiler_directives={
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
        },
    ),
)
