; RUN: clang --target=bpfel -mcpu=v3 -O2 -Xclang -disable-llvm-passes -c %s
; NOTE: The test for zero that is put before a count of trailing zeros splits
; NOTE: the entry block, so an alloca of a fixed size after it is refused as
; NOTE: dynamic.
; WHERE: despeculateCountZeros
define i64 @f0(i8 %a) {
entry:
  %v0 = call i8 @llvm.cttz.i8(i8 %a, i1 false)
  %t1 = alloca [32 x i8]
  ret i64 0
}
declare i8 @llvm.cttz.i8(i8, i1 immarg)
