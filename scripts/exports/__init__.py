"""Runs an exported test under lit, as LLVM's own suite would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
NEWEST = Path("/usr/lib/llvm-22")
# A test of a hang never ends by itself.
SECONDS = 10

CONFIG = """
import lit.formats
config.name = "exported"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".s", ".mir"]
config.available_features = {{"bpf-registered-target"}}
config.substitutions.append(("%clang_cc1", "clang -cc1"))
config.substitutions.append(("%clang", "clang"))
config.substitutions.append(("%python", {python!r}))
config.environment["PATH"] = {path!r}
"""


def tools_of(toolchain: str) -> Path:
    """The folder of the programs of a release, or of a build."""
    if not toolchain.isdigit():
        return Path(toolchain).resolve() / "bin"
    own = DATA / "bpfhunt" / "toolchains" / toolchain / "bin"
    return own if own.is_dir() else Path(f"/usr/lib/llvm-{toolchain}/bin")


def lay_out_tools(folder: Path, toolchain: str, reads_objects: bool) -> None:
    """The toolchain's compilers, and clang in the place of those that it lacks."""
    tools = tools_of(toolchain)
    names = ["clang", "llc", "opt", "llvm-mc", "llvm-link"]
    for name in names + ["llvm-objdump"] * reads_objects:
        command = f'"{tools / name}"'
        if not (tools / name).exists():
            command = f'"{sys.executable}" "{HERE}/as_clang.py" "{tools}/clang" {name}'
        script = f'#!/bin/sh\nexec timeout {SECONDS} {command} "$@"\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)


def passes(test: Path, toolchain: str) -> bool:
    """Whether lit passes the test. Its log is left beside the test."""
    suite = test.resolve().parent / f"on-{Path(toolchain).name}"
    shutil.rmtree(suite, ignore_errors=True)
    (suite / "bin").mkdir(parents=True)
    # Only a test of the assembler or disassembler is about the tools that read
    # objects. For the others, those have to be new enough to print CO-RE.
    own_objdump = (tools_of(toolchain) / "llvm-objdump").exists()
    lay_out_tools(suite / "bin", toolchain, test.suffix == ".s" and own_objdump)
    shutil.copy(test, suite)
    shutil.copy(HERE / "print_btf.py", suite)
    path = os.pathsep.join([str(suite / "bin"), str(NEWEST / "bin"), os.defpath])
    (suite / "lit.cfg").write_text(CONFIG.format(python=sys.executable, path=path))
    lit = [sys.executable, str(NEWEST / "bin/lit"), "-v", str(suite)]
    result = subprocess.run(lit, capture_output=True, text=True, errors="replace")
    (suite / "lit.log").write_text(result.stdout + result.stderr)
    if "PASS: " not in result.stdout and "FAIL: " not in result.stdout:
        raise RuntimeError(f"lit cannot run {test}; see {suite / 'lit.log'}")
    return result.returncode == 0


def test_in(folder: Path) -> Path:
    (test,) = (path for path in folder.glob("test.*") if path.stem == "test")
    return test
