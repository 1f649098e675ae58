; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: An array with no subrange is described as its element. It should be an
; NOTE: ARRAY.
; WHERE: BTFDebug::visitArrayType
@map0 = global [8 x i8] zeroinitializer, !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!6}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !5, emissionKind: FullDebug, globals: !{!3})
!1 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 64, elements: !{})
!2 = distinct !DIGlobalVariable(name: "map0", type: !1, isLocal: false, isDefinition: true)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 64)
!5 = !DIFile(filename: "case.src", directory: "/src")
!6 = !{i32 2, !"Debug Info Version", i32 3}
