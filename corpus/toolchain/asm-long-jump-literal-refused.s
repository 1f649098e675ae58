# RUN: clang --target=bpfel -mcpu=v4 -c %s
# ORACLES: assembly
# gotol has a 32-bit offset, but a literal one is held to 16 bits, so what llvm-objdump prints cannot be assembled.
	.text
	.globl	leap
	.type	leap,@function
leap:
	r0 = 0
	gotol +40000
	.rept	40000
	r0 += 1
	.endr
	exit
	.size	leap, . - leap
