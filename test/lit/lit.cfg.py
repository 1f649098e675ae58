"""Runs the command line on real compilers; start it through build/bin/run-lit."""

import os
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]
params = globals()["lit_config"].params

config.name = "bpfhunt"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".test", ".c", ".ll", ".mir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(params["build"], "test", "lit")
root = os.path.dirname(os.path.dirname(config.test_source_root))

data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(params["build"], "bin"), params["tools"], os.environ["PATH"]]
    + [os.path.join(data, "bpfhunt", "actionlint", "bin")]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
for name in ("HOME", "XDG_DATA_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# "%{exits} 3 command" passes only on that exit code.
exits = os.path.join(config.test_source_root, "Inputs", "exits")
config.substitutions += [
    ("%{exits}", exits),
    ("%{python}", sys.executable),
    ("%{lit}", sys.argv[0]),
    ("%{root}", root),
    ("%{build}", params["build"]),
    ("%{shared}", params["shared"]),
]
if params["shared"]:
    config.available_features.add("shared")
config.available_features.add(os.uname().machine)

for release in range(7, 40):
    installed = os.path.join(data, "bpfhunt", "toolchains", str(release))
    if shutil.which(f"clang-{release}") or os.path.isdir(installed):
        config.available_features.add(f"llvm-{release}")

if os.path.exists(os.path.join(params["build"], "lib", "bpfhunt", "worker")):
    config.available_features.add("builtin")

if shutil.which("actionlint", path=config.environment["PATH"]):
    config.available_features.add("actionlint")

unshare = ["unshare", "--map-root-user", "--mount", "true"]
if subprocess.run(unshare, capture_output=True).returncode == 0:
    config.available_features.add("mount-namespaces")
