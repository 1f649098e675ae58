"""Unpacks a .deb, and uses the program, its completion and its man page."""

import os
import re
import subprocess
import sys
import tempfile

COMPLETE = """
source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_bpfhunt bpfhunt "${@: -1}" "${@: -2:1}"; echo "completes ${@: -1}: ${COMPREPLY[*]}"
"""

# No other user can enter the folder that lit gives as TMPDIR.
with tempfile.TemporaryDirectory(dir="/tmp") as root:
    subprocess.run(["dpkg-deb", "-x", sys.argv[1], root], check=True)
    os.chmod(root, 0o777)
    user = {"user": 65534, "group": 65534} if os.getuid() == 0 else {}
    path = {"PATH": f"{root}/usr/bin:/usr/bin:/bin"}

    def run(*command):
        return subprocess.check_output(command, cwd=root, env=path, text=True, **user)

    job = ["--toolchain", "builtin", "--generator", "maps", "--cases", "40"]
    job += ["--seed", "1", "--known", "usr/share/bpfhunt/corpus/found/crash-class.c"]
    print(run("sh", "-c", 'bpfhunt-nightly nights "$@"; echo "exit $?"', "-", *job))
    print(run("bpfhunt", "merge", "nights/latest", "-o", "whole"))

    script = "usr/share/bash-completion/completions/bpfhunt"
    for words in (["ru"], ["run", "--gene"], ["run", "--generator", "ma"]):
        print(run("bash", "-c", COMPLETE, "-", script, "bpfhunt", *words))

    with open(f"{root}/usr/share/man/man1/bpfhunt.1") as file:
        manual = file.read().replace("\\-", "-")
    names = re.findall(r"^  ([a-z]+) ", run("bpfhunt", "--help"), re.M)
    for command in list(names):
        names += re.findall(r"--[a-z-]+", run("bpfhunt", command, "--help"))
    print("undocumented:", sorted({name for name in names if name not in manual}))
