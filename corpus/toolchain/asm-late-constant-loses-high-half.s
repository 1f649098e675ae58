# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# A 64-bit load of a constant that is set further down keeps only the low 32 bits, without a message.
	.text
	.globl	magic
	.type	magic,@function
magic:
	r0 = MAGIC ll
	exit
	.size	magic, 24
	.set	MAGIC, 0x1122334455667788
