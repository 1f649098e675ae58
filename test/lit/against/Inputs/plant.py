"""Plants a harmful fault in a function of LLVM 22: plant.py ROOT FUNCTION CASE FOLDER.

It takes the first fault there with which CASE gives a finding, judged alone.
"""

import importlib
import subprocess
import sys
from pathlib import Path

root, function, case, folder = sys.argv[1:]
sys.path.append(f"{root}/scripts")
faults = importlib.import_module("faults")

for fault in faults.all_faults():
    if function in fault.function:
        faults.plant(fault, Path(folder))
        command = ["bpfhunt", "check", "--toolchain", folder, case]
        if b"wrong-code" in subprocess.run(command, capture_output=True).stdout:
            sys.exit()
sys.exit(f"no fault in {function} harms {case}")
