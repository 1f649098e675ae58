# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# A mask of 33 bits is cut to its low 32 without a message.
	.text
	.globl	mask
	.type	mask,@function
mask:
	r0 = r1
	r0 &= 0x1000000ff
	exit
	.size	mask, 24
