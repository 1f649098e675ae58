"""export.py CASE BAD GOOD [OPTION...]: exports a case, and runs the test on both.

GOOD is "none" if no release gets the case right.
"""

import pathlib
import subprocess
import sys

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[4] / "scripts"))
from exports import passes, test_in  # noqa: E402

case, bad, good, *options = sys.argv[1:]
subprocess.run(["bpfhunt", "export", "--toolchain", bad, *options, case], check=True)
test = test_in(pathlib.Path(pathlib.Path(case).stem + ".export"))
assert not passes(test, bad), (case, bad)
assert good == "none" or passes(test, good), (case, good)
