"""Usage: functions.py LLVM-BIN LLVM-LIB WORKER OUTPUT

Lists the functions of the backend in the linked worker, for `bpfhunt coverage`.
OUTPUT has a line for each, in the order of their addresses: its address, size,
symbol, library and source file, between tabs.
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


class Function(NamedTuple):
    address: int
    size: int
    symbol: str
    library: str
    source: str


def lines_of(*command: object) -> list[str]:
    words = [str(word) for word in command]
    return subprocess.check_output(words, text=True).splitlines()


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


def main() -> None:
    tools, libraries, worker, output = map(Path, sys.argv[1:])
    with output.open("w") as table:
        for function in linked_functions(tools / "llvm-nm", libraries, worker):
            print(*function, sep="\t", file=table)


if __name__ == "__main__":
    main()
