; RUN: llc -mtriple=bpfel -filetype=obj -mcpu=v3 %s
; CALL: both(3, 4) == 0x700000007
; NOTE: The move that starts a zero extension is erased with the two shifts
; NOTE: after it, though it has another user. It should stay.
; WHERE: BPFMIPeephole::eliminateZExtSeq
define i64 @both(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  %z = zext i32 %s to i64
  %f = freeze i64 %z
  %up = shl i64 %f, 32
  %down = lshr i64 %up, 32
  %r = add i64 %up, %down
  ret i64 %r
}
