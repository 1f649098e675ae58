; RUN: clang --target=bpfel -mcpu=v3 -O0 -c %s
; NOTE: The result type of a comparison is a scalar even for vectors. A
; NOTE: comparison that stands for a remainder of two lanes then cannot be
; NOTE: split.
; WHERE: BPFTargetLowering::getSetCCResultType
define i64 @f0(i64 %a, i32 %b, i64 %c) {
entry:
  %t12 = load <2 x i32>, ptr null
  %B1 = srem <2 x i32> %t12, splat (i32 -1)
  br label %s10
s10:
  %t44 = bitcast <2 x i32> %B1 to i64
  ret i64 0
}
