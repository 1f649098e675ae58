"""as_clang.py CLANG TOOL ARGUMENTS: does the work of llc, opt or llvm-mc with clang.

It serves the commands of exported tests, on a release that comes with clang alone.
"""

import os
import sys

clang, tool, *arguments = sys.argv[1:]
flags = {
    "llc": "-x ir -O2 -S -Xclang -disable-llvm-passes -fPIC",
    "opt": "-x ir -emit-llvm -c",
    "llvm-mc": "-x assembler -c",
}[tool].split()
source, output = "-", "-"
while arguments:
    word = arguments.pop(0)
    name, _, value = word.lstrip("-").partition("=")
    if not word.startswith("-"):
        source = word
    elif name == "o":
        output = arguments.pop(0)
    elif name in ("mtriple", "triple"):
        flags.append(f"--target={value}")
    elif name == "mcpu" or name.startswith("O"):
        flags.append(word)
    elif name == "mattr":
        flags += ["-Xclang", "-target-feature", "-Xclang", value]
    elif name == "filetype":
        flags = [flag for flag in flags if flag != "-S"] + ["-c"]
    elif name == "relocation-model":
        flags.append("-fno-pic")
    elif name == "fatal-warnings":
        flags.append("-Wa,--fatal-warnings")
    else:
        flags += ["-mllvm", word]
quiet = ["-Wno-override-module", "-Qunused-arguments", "-fno-crash-diagnostics"]
os.execv(clang, [clang, *quiet, *flags, source, "-o", output])
