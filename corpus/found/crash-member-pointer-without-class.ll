; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: A pointer to a member has no class. The verifier accepts that, and
; NOTE: DWARF emission crashes.
; WHERE: DwarfUnit::constructTypeDIE
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!10}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "v0", type: !6, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, emissionKind: FullDebug, globals: !4)
!3 = !DIFile(filename: "case.src", directory: "/src")
!4 = !{!0}
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 128, elements: !7)
!7 = !{!8}
!8 = !DIDerivedType(tag: DW_TAG_member, baseType: !9, size: 64)
!9 = !DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: !5, size: 64)
!10 = !{i32 2, !"Debug Info Version", i32 3}
