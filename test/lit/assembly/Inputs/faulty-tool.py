"""faulty-tool.py FOLDER TOOL PATTERN REPLACEMENT

Makes FOLDER a toolchain of scripts around LLVM 22, in which TOOL has a fault: it
replaces PATTERN in what it writes. For clang, TOOL is the flag or the extension
of the commands to spoil.
"""

import sys
from pathlib import Path

SCRIPT = """#!{python}
import os, re, subprocess, sys
words = sys.argv[1:]
command = ["/usr/lib/llvm-22/bin/{name}", *words]
if {name!r} != {tool!r} and not any(word.endswith({tool!r}) for word in words):
    os.execv(command[0], command)
done = subprocess.run(command, stdout=subprocess.PIPE)
def spoil(data): return re.sub({pattern!r}.encode(), {replacement!r}.encode(), data)
sys.stdout.buffer.write(spoil(done.stdout))
if "-o" in words and not done.returncode:
    with open(words[words.index("-o") + 1], "r+b") as file:
        data = spoil(file.read())
        file.seek(0), file.truncate(), file.write(data)
sys.exit(done.returncode)
"""

folder, tool, pattern, replacement = sys.argv[1:]
Path(folder).mkdir()
for name in ("clang", "llc", "llvm-objdump", "llvm-link"):
    script = Path(folder, name)
    script.write_text(SCRIPT.format(python=sys.executable, **vars()))
    script.chmod(0o755)
