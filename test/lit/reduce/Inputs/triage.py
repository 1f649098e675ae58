"""Checks that each log of a folder gets the signature on its first line."""

import json
import pathlib
import subprocess
import sys

for log in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    wanted, text = log.read_text().split("\n", 1)
    command = ["bpfhunt", "triage", "--json", "/dev/stdin"]
    found = json.loads(subprocess.check_output(command, input=text, text=True))
    assert found["signature"] == wanted, (log.name, found)
