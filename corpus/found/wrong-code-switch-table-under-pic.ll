; RUN: llc -mtriple=bpfel -mcpu=v4 -filetype=obj %s
; CALL: f0(0) == 0
; NOTE: Under llc's default relocation model, the address of a switch's table
; NOTE: is added to an entry that is already absolute. -relocation-
; NOTE: model=static is right.
; WHERE: TargetLowering::isJumpTableRelative, which BPF does not override
define i32 @f0(i32 %a) {
entry:
  %t0 = icmp ne i32 0, 0
  br i1 %t0, label %l0, label %l0
l0:
  %v0.l0 = phi i32 [ %a, %entry ], [ %a, %entry ], [ %v0.l0, %l0 ], [ %v0.l0, %l0 ], [ %v0.l0, %l0 ], [ 0, %s14 ]
  switch i32 %v0.l0, label %s2 [ i32 0, label %s35 i32 1, label %s32 i32 2, label %s29 i32 3, label %s26 i32 4, label %s24 i32 5, label %s21 i32 6, label %s19 i32 7, label %l0 i32 9, label %l0 i32 11, label %s14 i32 12, label %l0 i32 13, label %s10 i32 14, label %s7 ]
s2:
  %v0.s2 = phi i32 [ %v0.l0, %l0 ], [ 0, %s35 ], [ 0, %s32 ], [ 0, %s29 ], [ 0, %s24 ], [ 0, %s10 ], [ 0, %s7 ]
  ret i32 %v0.s2
s35:
  br label %s2
s32:
  br label %s2
s29:
  br label %s2
s26:
  ret i32 0
s24:
  br label %s2
s21:
  ret i32 0
s19:
  ret i32 0
s14:
  br label %l0
s10:
  br label %s2
s7:
  br label %s2
}
