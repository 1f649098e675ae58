; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A local variable in a unit with line tables only is collected but gets
; NOTE: no DIE, which crashes the compiler, on other targets too. The IR should
; NOTE: be refused, or the variable dropped.
; WHERE: DwarfDebug::endFunctionImpl
define void @f0(i32 %a0) !dbg !0 {
v0:
  ret void, !dbg !6
}
!llvm.dbg.cu = !{!5}
!llvm.module.flags = !{!7}
!0 = distinct !DISubprogram(name: "f0", file: !3, type: !4, spFlags: DISPFlagDefinition, unit: !5, retainedNodes: !{!2})
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = !DILocalVariable(name: "a0", arg: 1, scope: !0, type: !1)
!3 = !DIFile(filename: "case.src", directory: "/src")
!4 = !DISubroutineType(types: !{null, !1})
!5 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: LineTablesOnly)
!6 = !DILocation(scope: !0)
!7 = !{i32 2, !"Debug Info Version", i32 3}
