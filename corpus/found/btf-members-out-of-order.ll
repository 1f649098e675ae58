; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: Members are emitted in the order of the debug info, which for Rust is
; NOTE: not that of their offsets. The kernel refuses it.
; WHERE: BTFDebug::visitStructType
@v0 = global [8 x i8] zeroinitializer, !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!8}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !7, emissionKind: FullDebug)
!1 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{!6, !5})
!2 = distinct !DIGlobalVariable(name: "v0", type: !1, isLocal: false, isDefinition: true)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, size: 32)
!6 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, size: 32, offset: 32)
!7 = !DIFile(filename: "case.src", directory: "/src")
!8 = !{i32 2, !"Debug Info Version", i32 3}
