"""Plants one-byte faults in a copy of Debian's LLVM 22, as stand-ins for regressions.

The shared library has no symbols for the BPF backend. The static archives do, and hold
the same machine code but for the bytes that the linker fills in.
"""

import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LLVM = Path("/usr/lib/llvm-22")
LIBRARY = "lib/libLLVM.so.22.1"
ARCHIVES = [LLVM / "lib/libLLVMBPFCodeGen.a", LLVM / "lib/libLLVMBPFDesc.a"]

# No default pipeline runs GlobalISel, and a template's code may serve any target.
UNUSED = re.compile(r"CallLowering|InstructionSelector|LegalizerInfo|RegisterBank")
OWN_FUNCTION = re.compile(r"_ZN?K?(4llvm|12_GLOBAL__N_1)?\d+(BPF|BTF)|_ZL")
# A shorter function may match another one too.
MIN_BYTES = 48

# The low four bits of an x86 conditional jump.
BELOW, NOT_BELOW, NOT_ABOVE, ABOVE = 0x2, 0x3, 0x6, 0x7
LESS, NOT_LESS, NOT_GREATER, GREATER = 0xC, 0xD, 0xE, 0xF
SWAPS = {
    "signedness": [
        (BELOW, LESS),
        (NOT_BELOW, NOT_LESS),
        (NOT_ABOVE, NOT_GREATER),
        (ABOVE, GREATER),
    ],
    "off by one": [
        (BELOW, NOT_ABOVE),
        (NOT_BELOW, ABOVE),
        (LESS, NOT_GREATER),
        (NOT_LESS, GREATER),
    ],
    "negation": [(code, code + 1) for code in range(0, 16, 2)],
}


class Instruction(NamedTuple):
    offset: int
    code: bytes
    text: str
    is_relocated: bool


class Fault(NamedTuple):
    unit: str
    function: str
    kind: str
    offset: int
    byte: int


def disassemble(archive: Path) -> Iterator[tuple[str, str, list[Instruction]]]:
    """The unit, name and instructions of each function."""
    command = ["llvm-objdump-22", "-dr", str(archive)]
    listing = subprocess.check_output(command, text=True)
    for member in re.split(r"\n(?=\S+\.o\):)", listing)[1:]:
        unit = member.split("(")[1].split(".")[0]
        for section in member.split("Disassembly of section .text.")[1:]:
            lines = re.findall(
                r"^ *(\w+): ([0-9a-f ]+)\t(.*)\n(\s+\w+: +R_)?", section, re.M
            )
            yield unit, section.split(":")[0], [
                Instruction(int(at, 16), bytes.fromhex(code), text, bool(relocation))
                for at, code, text, relocation in lines
            ]


def changes_of(instruction: Instruction) -> Iterator[tuple[str, int, int]]:
    """The kind, the index of the byte, and its new value."""
    code, text = instruction.code, instruction.text
    if re.match(r"j(?!mp)", text):
        index = len(code) > 2
        for kind, pairs in SWAPS.items():
            for one, other in pairs:
                if code[index] & 15 in (one, other):
                    yield kind, index, code[index] ^ one ^ other
    elif constant := re.match(r"(?:mov|cmp)[lw]\s+\$0x(\w{1,4}),", text):
        operand = int(constant[1], 16).to_bytes(4, "little")
        for width in (4, 2, 1):
            if code[-width:] == operand[:width] and not any(operand[width:]):
                yield "constant", len(code) - width, operand[0] ^ 1
                return
    elif text.startswith("movslq"):
        # Without REX.W the move does not extend the sign.
        yield "extension", 0, code[0] & ~8


def all_faults() -> list[Fault]:
    library = (LLVM / LIBRARY).read_bytes()
    # The backend is in one stretch, around the first long function that is found.
    stretch = (0, len(library))
    functions = [each for archive in ARCHIVES for each in disassemble(archive)]
    faults = set()
    for unit, name, body in sorted(functions, key=lambda each: -len(each[2])):
        size = sum(len(each.code) for each in body)
        if UNUSED.search(unit) or not OWN_FUNCTION.match(name) or size < MIN_BYTES:
            continue
        pattern = b"".join(
            b".{%d}" % len(each.code) if each.is_relocated else re.escape(each.code)
            for each in body
        )
        matches = re.compile(pattern, re.S).finditer(library, *stretch)
        found = [match.start() for match in matches]
        if len(found) != 1:
            continue
        if not stretch[0]:
            stretch = (found[0] - (1 << 20), found[0] + (1 << 20))
        for each in body:
            for kind, index, byte in [] if each.is_relocated else changes_of(each):
                offset = found[0] + each.offset + index
                faults.add(Fault(unit, name, kind, offset, byte))
    return sorted(faults)


def draw(seed: int, count: int) -> list[Fault]:
    faults = all_faults()
    random.Random(seed).shuffle(faults)
    return faults[:count]


def plant(fault: Fault, folder: Path) -> None:
    """Makes `folder` a toolchain that has this fault and no other."""
    for name in ("bin/clang", "bin/llc", "bin/opt", LIBRARY):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(LLVM / name, folder / name)
    if not (folder / "lib/clang").exists():
        (folder / "lib/clang").symlink_to(LLVM / "lib/clang")
    with open(folder / LIBRARY, "r+b") as library:
        library.seek(fault.offset)
        library.write(bytes([fault.byte]))
