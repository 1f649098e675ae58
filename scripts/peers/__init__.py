"""Csmith and llvm-stress, tuned for BPF, as sources of cases for the benchmarks."""

import json
import os
import re
import resource
import subprocess
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BPFHUNT = os.environ.get("BPFHUNT", str(ROOT / "build/bin/bpfhunt"))
NAMES = ("csmith", "llvm-stress")

CSMITH_OPTIONS = """--no-argc --no-arg-structs --no-return-structs --no-arg-unions
    --no-return-unions --max-funcs 4 --max-array-dim 2 --max-array-len-per-dim 4
    --max-struct-fields 6 --concise""".split()

# BPF has no floating point, so llvm-stress's is rewritten as integer code.
TO_INTEGERS = [
    (r"\bfloat\b", "i32"),
    (r"\bdouble\b", "i64"),
    (r"\b0x[0-9A-F]+\b|-?\d\.\d+e[-+]\d+", "3"),
    (r"= f(add|sub|mul)\b", r"= \1"),
    (r"= f(div|rem)\b", r"= u\1"),
    (r"= fcmp \w+", "= icmp ult"),
]
CAST = re.compile(r"= (?:fp\w+|[su]itofp) ((?:<\d+ x )?i(\d+).* to .*i(\d+))")


class Peer(NamedTuple):
    name: str
    release: str
    capabilities: list[str]

    def flags(self) -> list[str]:
        """The compile command, up to the file."""
        cpu = "-mcpu=v4" if "v4" in self.capabilities else "-mcpu=v3"
        stack = ["-bpf-stack-size=65536"] * ("stack-size" in self.capabilities)
        if self.name == "llvm-stress":
            checks = ["-verify-machineinstrs", "-filetype=obj"]
            return ["llc", "-mtriple=bpfel", cpu, *stack, *checks]
        include = ["-ffreestanding", "-Dstatic=", f"-I{Path(__file__).parent}"]
        stack = [word for flag in stack for word in ("-mllvm", flag)]
        usual = ["-O2", "-g", "-w", "-c"]
        return ["clang", "--target=bpfel", cpu, *stack, *include, *usual]

    def generate(self, seed: int, folder: Path) -> str:
        """Empty if the generator fails, as Csmith does on some seeds."""
        command = [f"llvm-stress-{self.release}", f"-seed={seed}"]
        if self.name == "csmith":
            command = ["csmith", "--seed", str(seed), *CSMITH_OPTIONS]
        # Signed division needs v4.
        divides = "v4" in self.capabilities
        command += ["--no-divs"] * (self.name == "csmith" and not divides)
        made = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if made.returncode:
            return ""
        run_line = f"RUN: {' '.join(self.flags())} %s\n"
        if self.name == "csmith":
            return f"// {run_line}// CALL: run()\n{made.stdout}"
        return f"; {run_line}{fit_for_bpf(made.stdout, divides)}"

    def cases(self, seed: int, folder: Path) -> Iterator[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(seed * 1_000_000):
            if text := self.generate(number, folder):
                path = folder / f"{number}.{'c' if self.name == 'csmith' else 'll'}"
                path.write_text(text)
                yield path


def find(name: str, release: str) -> Peer:
    command = [BPFHUNT, "toolchains", "--json", "--toolchain", release]
    tools = json.loads(subprocess.check_output(command))
    return Peer(name, release, tools["capabilities"])


def integer_cast(cast: re.Match[str]) -> str:
    grows = int(cast[3]) - int(cast[2])
    return f"= {'zext' if grows > 0 else 'trunc' if grows else 'bitcast'} {cast[1]}"


def fit_for_bpf(module: str, divides: bool) -> str:
    for pattern, replacement in TO_INTEGERS:
        module = re.sub(pattern, replacement, module)
    if not divides:
        module = re.sub(r"= s(div|rem)\b", r"= u\1", module)
    # BPF passes five arguments, so the sixth is made from the fifth.
    sixth = r", i8 %5\) {\nBB:\n"
    module = re.sub(sixth, ") {\nBB:\n  %5 = trunc i64 %4 to i8\n", module)
    return CAST.sub(integer_cast, module)


def cpu_seconds() -> float:
    """Of all child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
