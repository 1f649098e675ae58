; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A C++ static member is listed as a data member.
; WHERE: BTFDebug::visitStructType
@v0 = global [0 x i8] zeroinitializer, !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!7}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !6, emissionKind: FullDebug, globals: !{!3})
!1 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 0, elements: !{!5})
!2 = distinct !DIGlobalVariable(name: "v0", type: !1, isLocal: false, isDefinition: true)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, flags: DIFlagStaticMember)
!6 = !DIFile(filename: "case.src", directory: "/src")
!7 = !{i32 2, !"Debug Info Version", i32 3}
