; RUN: llc -mtriple=bpfel -mcpu=v4 -filetype=obj %s
; NOTE: The move that starts a zero extension is erased with the two shifts
; NOTE: after it, though it has another user. It should stay.
; WHERE: BPFMIPeephole::eliminateZExtSeq
@g0 = global i16 5
define i64 @f0(i64 %a) {
entry:
  %t0 = load atomic i16, ptr @g0 acquire, align 2
  %t1 = zext i16 %t0 to i64
  %t2 = icmp ne i32 0, 0
  br i1 %t2, label %s5, label %s2
s5:
  %t3 = trunc i64 %t1 to i32
  %t4 = zext i32 %t3 to i64
  br label %s2
s2:
  %t5 = trunc i64 %t1 to i32
  %t6 = freeze i32 %t5
  %t7 = zext i32 %t6 to i64
  %t9 = xor i64 %t7, %t1
  ret i64 %t9
}
