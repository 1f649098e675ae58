"""export.py LIT CASE BAD GOOD: exports a case, and runs the test on both."""

import pathlib
import subprocess
import sys

lit, case, bad, good = sys.argv[1:]
subprocess.run(["bpfhunt", "export", "--toolchain", bad, case], check=True)
folder = pathlib.Path(pathlib.Path(case).stem + ".export")
for release, wanted in ((bad, 1), (good, 0)):
    (folder / "lit.cfg").write_text(f"""
import lit.formats
config.name = "exported"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".c", ".s"]
config.substitutions.append(("%clang", "clang"))
path = config.environment["PATH"]
config.environment["PATH"] = "/usr/lib/llvm-{release}/bin:" + path
""")
    result = subprocess.run([sys.executable, lit, "-v", folder])
    assert result.returncode == wanted, (case, release)
