# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# The disassembler prints ld_pseudo without its second slot.
.byte 0x18, 0x20, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0
