; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: A method is read as if it were a data member. The defect is that of
; NOTE: found/btf-static-member-as-data.ll.
define void @f0(ptr %a0, ptr %a1, ptr %a2, i32 %a3) !dbg !4 {
entry:
  ret void, !dbg !20
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "f0", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 256, elements: !8)
!8 = !{!10, !18}
!9 = !{}
!10 = !DIDerivedType(tag: DW_TAG_member, baseType: !11)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 96, elements: !9)
!12 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e0", baseType: !13, size: 32, elements: !14)
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !{!15, !16, !17}
!15 = !DIEnumerator(name: "E0", value: 0)
!16 = !DIEnumerator(name: "E1", value: -2147483648)
!17 = !DIEnumerator(name: "E2", value: 2)
!18 = !DIDerivedType(tag: DW_TAG_inheritance, baseType: !19)
!19 = distinct !DICompositeType(tag: DW_TAG_structure_type)
!20 = !DILocation(scope: !4)
