"""print_btf.py FILE: lists the types of a raw .BTF section, as bpftool does.

It stands in for the script of that name beside LLVM's tests of BTF.
"""

import struct
import sys
from pathlib import Path

KINDS = """UNKN INT PTR ARRAY STRUCT UNION ENUM FWD TYPEDEF VOLATILE CONST RESTRICT FUNC
FUNC_PROTO VAR DATASEC FLOAT DECL_TAG TYPE_TAG ENUM64""".split()
ENCODINGS = {0: "(none)", 1: "SIGNED", 2: "CHAR", 4: "BOOL"}
LINKAGES = ["static", "global", "extern"]

data = Path(sys.argv[1]).read_bytes()
order = "<" if data[0] == 0x9F else ">"
header, start, length, strings = struct.unpack_from(order + "4I", data, 4)
words = [
    word
    for (word,) in struct.iter_unpack(order + "I", data[header:][start:][:length])
][::-1]


def name() -> str:
    offset = words.pop()
    text = data[header:][strings:][offset:].partition(b"\0")[0]
    return f"'{text.decode(errors='replace') or '(anon)'}'"


def signed(value: int, bits: int) -> int:
    return value - (value >> (bits - 1) << bits)


def entry(kind: str, flag: int) -> str:
    if kind == "DATASEC":
        return f"type_id={words.pop()} offset={words.pop()} size={words.pop()}"
    text, value = name(), words.pop()
    if kind == "ENUM":
        return f"{text} val={signed(value, 32) if flag else value}"
    if kind == "ENUM64":
        value |= words.pop() << 32
        return f"{text} val={signed(value, 64) if flag else value}LL"
    text += f" type_id={value}"
    if kind == "FUNC_PROTO":
        return text
    place = words.pop()
    if not flag:
        return f"{text} bits_offset={place}"
    return f"{text} bits_offset={place & 0xFFFFFF} bitfield_size={place >> 24}"


def fields(kind: str, flag: int, count: int, third: int) -> str:
    match kind:
        case "INT":
            word = words.pop()
            return (
                f"size={third} bits_offset={word >> 16 & 255} nr_bits={word & 255} "
                f"encoding={ENCODINGS.get(word >> 24)}"
            )
        case "ARRAY":
            element, index, elements = words.pop(), words.pop(), words.pop()
            return f"type_id={element} index_type_id={index} nr_elems={elements}"
        case "FWD":
            return f"fwd_kind={'union' if flag else 'struct'}"
        case "FUNC":
            return f"type_id={third} linkage={LINKAGES[count]}"
        case "VAR":
            return f"type_id={third}, linkage={LINKAGES[words.pop()]}"
        case "DECL_TAG":
            return f"type_id={third} component_idx={signed(words.pop(), 32)}"
        case "FLOAT":
            return f"size={third}"
        case "FUNC_PROTO":
            head = f"ret_type_id={third}"
        case "ENUM" | "ENUM64":
            head = f"encoding={'SIGNED' if flag else 'UNSIGNED'} size={third}"
        case "STRUCT" | "UNION" | "DATASEC":
            head = f"size={third}"
        case _:
            return f"type_id={third}"
    entries = [entry(kind, flag) for _ in range(count)]
    return "\n\t".join([f"{head} vlen={count}", *entries])


number = 0
while words:
    number += 1
    title, info, third = name(), words.pop(), words.pop()
    kind = KINDS[info >> 24 & 31]
    print(f"[{number}] {kind} {title} {fields(kind, info >> 31, info & 65535, third)}")
