; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A subprogram without a file crashes the compiler.
; WHERE: BTFDebug::populateFileContent
; LINK: https://github.com/llvm/llvm-project/issues/165202
define void @f0() !dbg !0 {
v0:
  ret void, !dbg !3
}
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!5}
!0 = distinct !DISubprogram(name: "f0", type: !1, spFlags: DISPFlagDefinition, unit: !2)
!1 = !DISubroutineType(types: !{null})
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4, emissionKind: FullDebug)
!3 = !DILocation(scope: !0)
!4 = !DIFile(filename: "case.src", directory: "/src")
!5 = !{i32 2, !"Debug Info Version", i32 3}
