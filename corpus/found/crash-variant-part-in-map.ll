; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: Each element of a map's definition is taken for a member, so a Rust
; NOTE: enum's variant part crashes the compiler.
; WHERE: BTFDebug::visitMapDefType
@v0 = external global [0 x i8], section ".maps", !dbg !3
define void @f0() !dbg !4 {
v0:
  ret void, !dbg !7
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !5, emissionKind: FullDebug)
!1 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 0, elements: !{!8})
!2 = distinct !DIGlobalVariable(name: "v0", type: !1, isLocal: false, isDefinition: false)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = distinct !DISubprogram(name: "f0", file: !5, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIFile(filename: "case.src", directory: "/src")
!6 = !DISubroutineType(types: !{null})
!7 = !DILocation(scope: !4)
!8 = !DICompositeType(tag: DW_TAG_variant_part, size: 0)
!9 = !{i32 2, !"Debug Info Version", i32 3}
