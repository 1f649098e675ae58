"""Adds what a defect does not need to corpus cases: bystanders.py CORPUS RELEASE COUNT.

Each case must keep its findings and their causes. The choices are seeded.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

WORDS = (
    "naked asm( nodebug _Atomic optnone bpf_fastcall may_goto goto +3 .byte __bpf__ "
    "section btf_decl_tag preserve_access_index target-cpu target triple const "
    "blockaddress frame_address btf_ama .bss !llvm.dbg.cu FullDebug #include"
).split()

C = [
    "// {words}",
    "/* {words} */",
    'char by{n}[] = "{words}";',
    "float by{n} = 0.{n}1f;",
    "double by{n} = __builtin_inf();",
    "struct by{n} {{ _Atomic int a; long b[3]; }};",
    "typedef enum {{ By{n} }} by{n};",
    "const int by{n}[2] = {{1, {n}}};",
    "long by{n}(long a) {{ return a * 3 + {n}; }}",
    'void by{n}(void) {{ __asm__ volatile("goto +0"); }}',
    'void by{n}(void) {{ __asm__ volatile("" : : : "memory"); }}',
    '__attribute__((naked)) void by{n}(void) {{ __asm__("exit"); }}',
    'int by{n}(void) {{ asm goto("goto %l0" : : : : a); return 1; a: return 2; }}',
    'int by{n}(void) {{ asm goto("may_goto %l0" : : : : a); return 1; a: return 2; }}',
    "__attribute__((optnone, noinline)) int by{n}(int a) {{ return a + 1; }}",
    "long by{n}(long *p) {{ return __sync_lock_test_and_set(p, 1); }}",
]
IR = [
    "; {words}",
    "@by{n} = global float 0.5",
    "@by{n} = constant [2 x i32] [i32 1, i32 {n}]",
    "%by{n} = type {{ i32, [3 x i64] }}",
    "define i64 @by{n}(i64 %a) {{\n  %b = mul i64 %a, {n}\n  ret i64 %b\n}}",
    'define void @by{n}() {{\n  call void asm sideeffect "goto +0", ""()\n'
    "  ret void\n}}",
]
ASSEMBLY = [
    "# {words}",
    "/* {words} */",
    '.section by{n},"a"\n.ascii "{words}"',
    '.section by{n},"ax"\nr0 = {n}\nexit',
    ".set by{n}, {n}",
]


def findings_of(files):
    command = ["bpfhunt", "check", "--json", "--blame", "--toolchain", release]
    output = subprocess.run([*command, *files], stdout=subprocess.PIPE).stdout
    verdicts = [json.loads(line)["findings"] for line in output.splitlines()]
    assert len(verdicts) == len(files)
    return [{(f["kind"], f["cause"]) for f in each} for each in verdicts]


def with_bystanders(case):
    forms = {".c": C, ".s": ASSEMBLY}.get(case.suffix, IR)
    added = [
        form.format(n=n, words=" ".join(dice.sample(WORDS, 8)))
        for n, form in enumerate(dice.sample(forms, 5))
    ]
    if case.suffix == ".c":
        # A case that is linked from two parts must not define them twice.
        added = ["#if !defined(PART) || PART == 1", *added, "#endif"]
    copy = Path(f"{case.parent.name}-{case.name}")
    copy.write_text(case.read_text() + "\n".join(added) + "\n")
    return copy


corpus, release, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
dice = random.Random(" ".join(sys.argv[2:]))
cases = [
    index.parent / entry["file"]
    for index in sorted(corpus.glob("*/index.jsonl"))
    for entry in map(json.loads, index.read_text().splitlines())
    # A hang takes ten seconds, a load needs a kernel, and a stray read ends anywhere
    # from run to run.
    if int(release) in entry["bad"]
    and entry["kind"] not in ("hang", "load")
    and not entry.get("unsteady")
]
cases = dice.sample(cases, min(count, len(cases)))
assert len(cases) >= 20
changed = [with_bystanders(case) for case in cases]
wrong = [
    f"{case.name}: {before} became {after}"
    for case, before, after in zip(cases, findings_of(cases), findings_of(changed))
    if not before or not before <= after
]
sys.exit("\n".join(wrong) or None)
