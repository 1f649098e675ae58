"""Limits, full disks and signals end in exit code 2, and leave no process behind."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

root = sys.argv[1]
Path("good.c").write_text("long table[40000] = {1};\n")
Path("large.c").write_text("char table[250000000] = {1};\n")


def expect_trouble(cause, command, limit=None, output=subprocess.PIPE):
    done = subprocess.run(
        ["bpfhunt", *command, "--toolchain", "22"],
        preexec_fn=limit and (lambda: resource.setrlimit(limit[0], (limit[1],) * 2)),
        stdout=output,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert done.returncode == 2 and cause in done.stderr, done


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    stat = Path(f"/proc/{pid}/stat")
    return not stat.exists() or ") Z " in stat.read_text()


expect_trouble("ulimit -v", ["check", "large.c"], (resource.RLIMIT_AS, 400 << 20))
expect_trouble("ulimit -f", ["check", "good.c"], (resource.RLIMIT_FSIZE, 100 << 10))
for files in (5, 7, 9):
    expect_trouble("ulimit -n", ["check", "good.c"], (resource.RLIMIT_NOFILE, files))
with open("/dev/full", "w") as full:
    expect_trouble("No space", ["check", "good.c"], output=full)

# Its child leaves the script's process group and session.
script = Path("test.sh")
script.write_text(f"#!/bin/sh\nsetsid sleep 100 &\necho $! >{os.getcwd()}/pid\nwait\n")
script.chmod(0o755)
reduce = subprocess.Popen(["bpfhunt", "reduce", "--test", "test.sh", "good.c"])
wait_until(lambda: Path("pid").exists() and Path("pid").read_text().strip())
reduce.kill()
wait_until(lambda: has_ended(int(Path("pid").read_text())))

os.mkfifo("log")
triage = subprocess.Popen(["bpfhunt", "triage", "log"])
with open("log", "w"):
    triage.send_signal(signal.SIGTERM)
    assert triage.wait(60) == -signal.SIGTERM

# A night that is stopped during the replay does not become the latest.
environment = os.environ | {"XDG_CACHE_HOME": os.getcwd() + "/cache"}
night = subprocess.Popen(
    [f"{root}/scripts/nightly", "--name", "one", "nights", "--known", f"{root}/corpus"],
    env=environment,
)
wait_until(lambda: any(Path("nights").glob("one.shards/0/findings/*")))
children = Path(f"/proc/{night.pid}/task/{night.pid}/children").read_text().split()
night.terminate()
assert night.wait(60) == 2 and not Path("nights/latest").exists()
assert children and all(has_ended(child) for child in children)
merge = ["bpfhunt", "merge", "--exit-code", "nights/one.shards/0", "-o", "merged"]
assert subprocess.run(merge).returncode == 2
