; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: The one user of a saved stack pointer is erased with it, although that
; NOTE: user has uses of its own. A later pass then reads freed memory.
; WHERE: BPFIRPeepholeImpl
@G.1 = global i64 0
define i8 @f0(i32 %a, i8 %b, i64 %c, i64 %d) {
entry:
  %t2 = call ptr @llvm.stacksave.p0()
  %L = load i64, ptr %t2
  store i64 %L, ptr @G.1
  ret i8 0
}
declare ptr @llvm.stacksave.p0()
