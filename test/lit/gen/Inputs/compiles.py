"""compiles.py RELEASE COUNT [gen's options]"""

import collections
import glob
import json
import subprocess
import sys
import tempfile

release, count, *options = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    tools = ["--toolchain", release]
    gen = ["bpfhunt", "gen", *tools, "--count", count, "-o", folder, *options]
    subprocess.run(gen, check=True)
    # The family "asm" writes what has to be refused, too.
    files = [name for name in glob.glob(folder + "/*") if not name.endswith(".s")]
    check = ["bpfhunt", "check", *tools, "--json", *files]
    lines = subprocess.run(check, stdout=subprocess.PIPE).stdout.splitlines()
verdicts = collections.Counter(json.loads(line)["verdict"] for line in lines)
assert verdicts["ok"] + verdicts["finding"] >= 0.95 * len(files) > 0, verdicts
assert not verdicts["invalid"], [line for line in lines if b'"invalid"' in line]
