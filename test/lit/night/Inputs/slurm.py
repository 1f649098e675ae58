"""slurm.py COMMAND...: runs it beside a one-node Slurm of its own, on loopback."""

import getpass
import os
import pathlib
import socket
import subprocess
import sys
import tempfile
import time


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    sys.exit("Slurm did not start")


with tempfile.TemporaryDirectory() as name:
    home = pathlib.Path(name)
    home.chmod(0o755)
    (home / "key").touch(0o600)
    (home / "key").write_bytes(os.urandom(128))
    host, user = socket.gethostname().split(".")[0], getpass.getuser()
    (home / "slurm.conf").write_text(f"""
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={free_port()}
SlurmdPort={free_port()}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={home}/munge
StateSaveLocation={home}
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/controller.pid
SlurmdPidFile={home}/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes={host} Default=YES State=UP
""")
    os.environ["SLURM_CONF"] = str(home / "slurm.conf")
    munge = [f"--{each}-file={home}/{each}" for each in ("key", "pid", "log", "seed")]
    daemons = []
    try:
        munged = ["/usr/sbin/munged", "-F", "-f", f"--socket={home}/munge", *munge]
        daemons.append(subprocess.Popen(munged))
        wait_for((home / "munge").exists)
        for daemon in ("slurmctld", "slurmd"):
            daemons.append(subprocess.Popen(["/usr/sbin/" + daemon, "-D"]))
        state = ["sinfo", "-h", "-o", "%t"]
        wait_for(lambda: subprocess.run(state, capture_output=True).stdout == b"idle\n")
        status = subprocess.run(sys.argv[1:], timeout=300).returncode
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()
sys.exit(status)
