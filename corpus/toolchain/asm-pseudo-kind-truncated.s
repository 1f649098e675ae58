# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# A kind of 16 is cut to the four bits of its field, with no message.
ld_pseudo r0, 16, 0
