# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# A load's offset of 65544 is cut to 8 without a message.
	.text
	.globl	far_field
	.type	far_field,@function
far_field:
	r0 = *(u64 *)(r1 + 65544)
	exit
	.size	far_field, 16
