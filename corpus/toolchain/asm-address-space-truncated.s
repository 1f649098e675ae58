# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# An address space of 65536 is cut to 16 bits, with no message.
r0 = addr_space_cast(r0, 0, 65536)
