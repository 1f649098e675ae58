; RUN: llc -mtriple=bpfel -mcpu=v4 -O2 -filetype=obj %s
; NOTE: After the error about a result in two registers, the stand-in for that
; NOTE: result is copied with the wrong type.
; WHERE: BPFTargetLowering::LowerCallResult
define i64 @f0() {
  %v0 = call { i16, i64 } @callee()
  indirectbr ptr null, [label %l1]
l1:
  ret i64 0
}
declare { i16, i64 } @callee()
