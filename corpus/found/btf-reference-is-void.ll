; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A C++ reference becomes void. It should be a PTR.
; WHERE: BTFDebug::visitDerivedType
define i32 @f0(ptr %a0) !dbg !0 {
v0:
  ret i32 zeroinitializer, !dbg !4
}
!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!9}
!0 = distinct !DISubprogram(name: "f0", file: !1, type: !2, spFlags: DISPFlagDefinition, unit: !3)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !DISubroutineType(types: !{!5, !6})
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!4 = !DILocation(scope: !0)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{!8})
!7 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !5)
!8 = !DIDerivedType(tag: DW_TAG_member, baseType: !7, size: 64)
!9 = !{i32 2, !"Debug Info Version", i32 3}
