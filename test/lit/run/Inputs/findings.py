"""Prints a run's findings for FileCheck, and checks that each one is whole."""

import glob
import json
import os
import subprocess
import sys

folder = os.path.abspath(sys.argv[1])
for path in sorted(glob.glob(os.path.join(folder, "findings", "*", ""))):
    with open(path + "finding.json") as file:
        finding = json.load(file)
    assert os.access(path + "repro.sh", os.X_OK), path
    assert os.path.getsize(path + "output.txt"), path
    assert glob.glob(path + "original.*"), path
    with open(glob.glob(path + "reduced.*")[0]) as file:
        lines = len(file.readlines())
    if "--reproduce" in sys.argv:
        result = subprocess.run([path + "repro.sh"], cwd="/", capture_output=True)
        assert result.returncode not in (0, 2, 3), (path, result)
    size = "small" if lines <= 12 else "large"
    print(finding["status"], finding["kind"], size, finding["cause"], finding["note"])
