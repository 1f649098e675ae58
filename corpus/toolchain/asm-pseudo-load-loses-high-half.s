# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# The second slot of ld_pseudo is taken from the wrong operand, so the high half is lost.
ld_pseudo r0, 2, 0x100000000
