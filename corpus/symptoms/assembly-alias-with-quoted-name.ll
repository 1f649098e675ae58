; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: The assignment that -S prints for an alias is refused in other words
; NOTE: if its name is quoted. The defect is that of
; NOTE: toolchain/asm-alias-not-parsed.c.
; ORACLES: assembly
define void @f0() {
entry:
  ret void
}
@"alias0é" = alias void (), ptr @f0
