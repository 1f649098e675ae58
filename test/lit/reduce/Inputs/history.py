"""Makes a repository here with one commit for each release that is named."""

import os
import subprocess
import sys

git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
subprocess.run([*git, "init", "-q"], check=True)
for release in sys.argv[1:]:
    if os.path.lexists("clang"):
        os.remove("clang")
    os.symlink(f"/usr/bin/clang-{release}", "clang")
    subprocess.run([*git, "add", "clang"], check=True)
    commit = ["commit", "-q", "--allow-empty", "-m", f"Use {release}"]
    subprocess.run([*git, *commit], check=True)
