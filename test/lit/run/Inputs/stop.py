"""stop.py SIGNAL DIR COMMAND...: signals a campaign once DIR has a finding.

Fails if a finding is lost, or if a process outlives the campaign.
"""

import glob
import os
import signal
import subprocess
import sys
import time

name, folder, command = sys.argv[1], sys.argv[2], sys.argv[3:]
mark = f"BPFHUNT_TEST_{os.getpid()}"


def stored():
    return len(glob.glob(os.path.join(folder, "findings", "*")))


def survivors():
    found = []
    for path in glob.glob("/proc/[0-9]*/environ"):
        try:
            with open(path, "rb") as file:
                found += [path] * (mark.encode() in file.read())
        except OSError:
            pass
    return found


child = subprocess.Popen(command, env={**os.environ, mark: "1"})
while not stored():
    assert child.poll() is None, "it ended without a finding"
    time.sleep(0.05)
child.send_signal(signal.Signals[name])
print("exit", child.wait(), flush=True)
assert stored()
deadline = time.time() + 30
while survivors():
    assert time.time() < deadline, survivors()
    time.sleep(0.05)
