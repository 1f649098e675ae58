; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: An arena pointer that refers to itself in dead code is followed
; NOTE: without end.
; WHERE: aspaceWrapValue, in BPFCheckAndAdjustIR.cpp
define i32 @f0(ptr addrspace(1) %a) {
entry:
  %t0 = load i32, ptr addrspace(1) %a, align 4
  ret i32 %t0
dead:
  %dead.a = getelementptr i8, ptr addrspace(1) %dead.a, i64 1
  %t1 = load volatile i8, ptr addrspace(1) %dead.a, align 1
  br label %dead
}
