"""Usage: blocks.py LLVM-BIN LLVM-LIB WORKER OUTPUT

Lists the basic blocks of the backend in the linked worker, for breakpoints.
OUTPUT has a line for each function, in the order of their addresses: its
library, source file, symbol and the addresses of its blocks, between tabs.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Of each library, the sources to measure; none means all.
SOURCES: dict[str, tuple[str, ...]] = {
    "BPFCodeGen": (),
    "BPFDesc": (),
    "BPFAsmParser": (),
    "BPFDisassembler": (),
    "CodeGen": (
        "BranchFolding.cpp",
        "MachineBlockPlacement.cpp",
        "TailDuplication.cpp",
        "TailDuplicator.cpp",
    ),
}
# These run before any breakpoint is set, or after the last is taken.
START_UP = re.compile(r"^_GLOBAL__|^__cxx_global|^LLVMInitialize|\dinitialize\w+Pass")
# Other inline functions are containers and the like, which all of LLVM shares.
OWN_INLINE = re.compile(r"_ZNK?4llvm\d+(BPF|BTF)")
PADDING = re.compile(r"nop|int3")
ENDS_BLOCK = re.compile(r"j|ret|ud2")


class Function(NamedTuple):
    address: int
    size: int
    symbol: str
    library: str
    source: str


def lines_of(*command: object, text: str = "") -> list[str]:
    words = [str(word) for word in command]
    return subprocess.check_output(words, input=text, text=True).splitlines()


def symbols_of(nm: Path, file: Path) -> Iterator[tuple[str, int, int, str, str]]:
    """The archive member, address, size, kind and name of each symbol."""
    member = ""
    for line in lines_of(nm, "--defined-only", "--quiet", "-p", "-S", file):
        if line.endswith(".o:"):
            member = line.removesuffix(".o:")
        elif line:
            address, size, kind, name = line.split(maxsplit=3)
            yield member, int(address, 16), int(size, 16), kind, name


def linked_functions(nm: Path, libraries: Path, worker: Path) -> list[Function]:
    linked: dict[tuple[str, int], list[int]] = defaultdict(list)
    for _, address, size, _, name in symbols_of(nm, worker):
        linked[name, size].append(address)

    found: dict[int, Function] = {}
    for library, sources in SOURCES.items():
        for source, _, size, kind, name in symbols_of(
            nm, libraries / f"libLLVM{library}.a"
        ):
            own = kind in "tT" or (kind == "W" and OWN_INLINE.match(name))
            if not own or START_UP.search(name) or (sources and source not in sources):
                continue
            # Several copies are those of a static function in a shared header.
            if len(copies := linked[name, size]) == 1:
                function = Function(copies[0], size, name, library, source)
                found.setdefault(function.address, function)
    return sorted(found.values())


def instructions(
    objdump: Path, worker: Path, functions: list[Function]
) -> Iterator[tuple[int, str, str]]:
    names = ",".join(function.symbol for function in functions)
    # One argument may hold only 128 KB, so they are read from a file.
    flags = f"--no-show-raw-insn --disassemble-symbols={names}"
    for line in lines_of(objdump, "@/dev/stdin", worker, text=flags):
        if match := re.match(r" *([0-9a-f]+):\s+(\S+)\s*(\S*)", line):
            yield int(match[1], 16), match[2], match[3]


def blocks_of(function: Function, code: dict[int, tuple[str, str]]) -> list[int]:
    """A block starts at a jump's target, and after a jump or a return. The
    second rule finds the targets of jump tables too."""
    inside = range(function.address, function.address + function.size)
    starts = set()
    ended = True
    for address in filter(code.__contains__, inside):
        mnemonic, operand = code[address]
        if PADDING.match(mnemonic):
            continue
        if ended:
            starts.add(address)
        ended = bool(ENDS_BLOCK.match(mnemonic))
        if ended and operand.startswith("0x"):
            starts.add(int(operand, 16))
    return sorted(start for start in starts if start in inside and start in code)


def main() -> None:
    tools, libraries, worker, output = map(Path, sys.argv[1:])
    functions = linked_functions(tools / "llvm-nm", libraries, worker)
    code = {
        address: (mnemonic, operand)
        for address, mnemonic, operand in instructions(
            tools / "llvm-objdump", worker, functions
        )
    }
    with output.open("w") as table:
        for function in functions:
            if blocks := " ".join(f"{start:x}" for start in blocks_of(function, code)):
                fields = function.library, function.source, function.symbol, blocks
                print(*fields, sep="\t", file=table)


if __name__ == "__main__":
    main()
