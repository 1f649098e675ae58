"""Fails unless two runs judged the same cases and hold the same causes."""

import glob
import json
import os
import sys


def content(folder):
    with open(os.path.join(folder, "summary.json")) as file:
        summary = json.load(file)
    causes = set()
    for path in glob.glob(os.path.join(folder, "findings", "*", "finding.json")):
        with open(path) as file:
            causes.add(json.load(file)["cause"])
    assert causes, folder
    return causes, [summary[key] for key in ("cases", "verdicts", "features")]


first, second = content(sys.argv[1]), content(sys.argv[2])
assert first == second, (first, second)
