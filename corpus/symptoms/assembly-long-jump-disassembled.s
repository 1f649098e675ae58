# RUN: clang --target=bpfel -mcpu=v3 -c %s
# NOTE: What the disassembler prints for a long jump is refused. The defect is
# NOTE: that of toolchain/asm-long-jump-literal-refused.s.
# ORACLES: assembly
gotol 2f
.zero 32768 * 8
2:
