; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A subprogram without a type crashes the compiler.
; WHERE: BTFDebug::visitSubroutineType
define void @f0() !dbg !1 {
v0:
  ret void, !dbg !3
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!1 = distinct !DISubprogram(name: "f0", file: !2, spFlags: DISPFlagDefinition, unit: !0)
!2 = !DIFile(filename: "case.src", directory: "/src")
!3 = !DILocation(scope: !1)
!4 = !{i32 2, !"Debug Info Version", i32 3}
