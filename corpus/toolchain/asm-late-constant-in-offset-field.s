# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# An immediate whose value is set further down is handled as a branch target: a crash, or 0 with a stray offset.
	.text
	.globl	answer
	.type	answer,@function
answer:
	r0 = VALUE
	exit
	.size	answer, 16
	.set	VALUE, 40
