# RUN: clang --target=bpfel -mcpu=v3 -c %s
# ORACLES: assembly
# A 16-bit label difference is patched as a branch offset: it stays 0, and the next field is overwritten.
	.section .rodata,"a",@progbits
	.globl	header
header:
	.short	last - first
	.short	0x7777
first:
	.zero	24
last:
	.size	header, 28
