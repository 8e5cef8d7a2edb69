"""Finds the packages, builds the viewer's page, and compiles the core and its faces."""

import multiprocessing
import os
import runpy
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

sys.path.insert(0, "core")
from translator.output import CORE, translate

PACKAGES = {path.name: path for path in [Path("vbattle"), *sorted(Path().glob("*/vbattle_*/"))]}
PACKAGES = {name: path for name, path in PACKAGES.items() if (path / "py.typed").exists()}
HEADER = PACKAGES["vbattle_core"] / "native.h"
SUPPORT = "vbattle_core._cython"
# "checked" is for the sanitizers. "none" leaves the compiling to a later `build_ext`.
BUILD = os.environ.get("VBATTLE_BUILD")


def sanitizing_flags() -> list[str]:
    """Make a bad access or an overflow end the process. Unsigned integers may wrap."""
    checks = "address,undefined,float-cast-overflow"
    if "clang" in os.environ.get("CC", ""):
        checks += ",implicit-signed-integer-truncation"
    # An empty array is a null pointer, to which nothing is added and of which nothing is copied.
    allowed = "-fno-sanitize=pointer-overflow,nonnull-attribute"
    return [f"-fsanitize={checks}", allowed, "-fno-sanitize-recover=all"]


def extension(name: str, source: Path | str) -> Extension:
    # Fused multiply-adds would make learners differ from one processor to the next, and Python's
    # own -fwrapv keeps loops from being vectorised.
    flags = ["-w", "-ffp-contract=off", "-fno-wrapv", "-fno-math-errno", "-fno-trapping-math"]
    flags += ["-fno-tree-slp-vectorize"]  # It reads at once what was just written in parts.
    if sysconfig.get_platform().endswith("x86_64"):
        flags += ["-msse4.2", "-mpopcnt"]  # As NumPy needs.
    linking = sanitizing_flags() if BUILD == "checked" else []
    if sys.platform == "win32":
        flags = ["/fp:precise", "/std:c11"]
    elif BUILD == "checked":
        flags += ["-O1", "-g1", "-DVBATTLE_CHECKED", *linking]
    else:
        flags += ["-g0", "-O3" if name == CORE else "-O1"]  # A face's time is spent in Python.
        flags += ["-DCYTHON_INLINE=inline __attribute__((always_inline))"] * (name == CORE)
    return Extension(
        name,
        [str(source)],
        include_dirs=[str(HEADER.parent)],
        depends=[str(HEADER)],
        extra_compile_args=flags,
        extra_link_args=linking,
    )


def extensions() -> list[Extension]:
    if BUILD == "none":
        return []
    folder = Path("build/cython")
    sources = translate(PACKAGES.values(), folder)
    # Cython's own support code is compiled once, instead of into every module.
    support = extension(SUPPORT, folder / "_cython.c")
    return cythonize(
        [*(extension(name, source) for name, source in sources.items()), support],
        include_path=[str(folder)],
        shared_utility_qualified_name=SUPPORT,
        # A worker that is not forked would run this file again.
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        quiet=True,
        compiler_directives={
            "language_level": 3,
            "annotation_typing": False,
            "infer_types": True,
            "auto_pickle": False,
            "show_performance_hints": False,
            "nonecheck": True,
        },
    )


class BuildWithoutLeftovers(build_ext):
    def run(self) -> None:
        """An extension that an earlier version left in place would win the import."""
        wanted = {Path(self.get_ext_fullpath(each.name)).resolve() for each in self.extensions}
        for folder in PACKAGES.values() if self.inplace and wanted else ():
            for built in folder.rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
                if built.resolve() not in wanted:
                    built.unlink()
        super().run()


class BuildWithPage(build_py):
    def run(self) -> None:
        runpy.run_path("gui_client/build_page.py")["build_page"]()
        super().run()


setup(
    package_dir={name: path.as_posix() for name, path in PACKAGES.items()},
    packages=[
        package
        for name, path in PACKAGES.items()
        for package in find_packages(str(path.parent), include=[name, f"{name}.*"])
    ],
    package_data={"vbattle_gui": ["static/**"]},  # Built too late for MANIFEST.in to list.
    include_package_data=True,
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildWithoutLeftovers, "build_py": BuildWithPage},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
