"""Checks a folder of the corpus on one release: known.py FOLDER RELEASE [OPTION..]."""

import json
import os
import subprocess
import sys

corpus, release = sys.argv[1], int(sys.argv[2])
with open(os.path.join(corpus, "index.jsonl")) as index:
    entries = [json.loads(line) for line in index]
# A hang takes ten seconds to confirm, which planted-loop.test spends already.
entries = [e for e in entries if release in e["bad"] + e["good"]]
entries = [e for e in entries if e["kind"] != "hang" or release != 19]
files = [os.path.join(corpus, e["file"]) for e in entries]
command = ["bpfhunt", "check", "--json", "--toolchain", str(release), *files]
command += sys.argv[3:]
lines = subprocess.run(command, stdout=subprocess.PIPE).stdout.splitlines()
assert len(lines) == len(entries) > 20

wrong = []
for entry, line in zip(entries, lines):
    findings = json.loads(line)["findings"]
    # On some releases a defect is of another kind: garbage in place of a crash.
    kind = entry.get("kind_on", {}).get(str(release), entry["kind"])
    is_bad = release in entry["bad"]
    # A stray read ends in another way from run to run.
    if is_bad and entry.get("unsteady") and findings:
        continue
    if any(finding["kind"] == kind for finding in findings) != is_bad:
        wrong.append(line.decode())
sys.exit("\n".join(wrong) or None)
