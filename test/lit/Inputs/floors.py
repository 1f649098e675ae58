"""Lists the includes that run up a floor: floors.py ROOT."""

import re
import sys
from pathlib import Path

FLOORS = [
    ["harness/support", "harness/case", "harness/verdict"],
    ["harness/readers", "harness/toolchain"],
    ["harness/machines"],
    ["harness/artifacts"],
    ["harness/oracles"],
    ["harness/judge"],
    ["generators"],
    ["reducers"],
    ["triage"],
    ["fuzzers"],
    ["cli"],
]


def floor_of(path):
    for number, folders in enumerate(FLOORS):
        if any(path.startswith(folder + "/") for folder in folders):
            return number
    sys.exit(f"{path} is on no floor")


root = Path(sys.argv[1])
tops = {folder.split("/")[0] for floor in FLOORS for folder in floor}
includes = [
    (str(file.relative_to(root)), header)
    for top in tops
    for file in (root / top).rglob("*")
    if file.suffix in (".c", ".cpp", ".h")
    for header in re.findall(r'^#include "(.*)"', file.read_text(), re.M)
    if header.split("/")[0] in tops
]
assert len(includes) > 100
wrong = [f"{a} includes {b}" for a, b in includes if floor_of(a) < floor_of(b)]
sys.exit("\n".join(wrong) or None)
