; RUN: llc -mtriple=bpfel -mcpu=v3 -O2 -filetype=obj %s
; NOTE: A variant has a discriminant value, and its variant part no
; NOTE: discriminator. The verifier accepts that, and DWARF emission crashes.
; WHERE: DwarfUnit::constructTypeDIE
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!11}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug, globals: !2)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !{!3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "v2", type: !5, isLocal: false, isDefinition: true)
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 704, elements: !6)
!6 = !{!7}
!7 = !DICompositeType(tag: DW_TAG_variant_part, size: 704, elements: !8)
!8 = !{!9}
!9 = !DIDerivedType(tag: DW_TAG_member, baseType: !10, size: 128, extraData: i64 3)
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 128)
!11 = !{i32 2, !"Debug Info Version", i32 3}
