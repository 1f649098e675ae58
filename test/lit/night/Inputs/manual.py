"""Follows the manual: manual.py ROOT PAGE...

It runs each page's blocks of `sh` in the current folder, and each search judges only
the folder `searched`. In all pages, it checks the links and each command's options.
"""

import functools
import pathlib
import re
import subprocess
import sys

root = pathlib.Path(sys.argv[1])
SHORT = "--corpus searched --seed 1 -j 1 --no-history"


def run_page(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
    assert blocks, page
    for command in "".join(blocks).replace("\\\n", "").splitlines():
        short = re.sub(r"(?<= )--time \w+( --seed \d+)?", SHORT, command)
        done = subprocess.run(short, shell=True, capture_output=True, text=True)
        assert done.returncode in (0, 1), (short, done.stdout, done.stderr)
        print(f"{page.name}: exit {done.returncode}: {command}")


@functools.cache
def options_of(subcommand):
    text = subprocess.check_output(["bpfhunt", subcommand, "--help"], text=True)
    return set(re.findall(r"--[a-z-]+", text))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def faults_of(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors_of(target):
            yield f"{page.name}: no {path}#{anchor}"
    command = r"(?:^ *(?:\$ |exec )?|`)(?:build/bin/)?bpfhunt (\w+) ([^`#|\n]*)"
    for subcommand, words in re.findall(command, text, re.M):
        options = set(re.findall(r"(?<!\S)--[a-z-]+", words.split(" -- ")[0]))
        if options and (unknown := options - options_of(subcommand)):
            yield f"{page.name}: {subcommand} has no {unknown}"


for name in sys.argv[2:]:
    run_page(root / name)
pages = [root / "README.md", *sorted(root.glob("docs/*.md"))]
print("faults:", [fault for page in pages for fault in faults_of(page)])
