; RUN: llc -mtriple=bpfel -mcpu=v3 -O2 -filetype=obj %s
; NOTE: A division by the least integer becomes a comparison of two lanes. The
; NOTE: defect is that of found/crash-vector-remainder-by-minus-one.ll.
@g2 = global i64 -2147483648
@G = global <2 x i32> splat (i32 1)
define i64 @f0() {
entry:
  %t0 = load <2 x i32>, ptr @g2
  %B = sdiv <2 x i32> %t0, splat (i32 -2147483648)
  store <2 x i32> %B, ptr @G
  ret i64 0
}
