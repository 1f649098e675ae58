; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: Without a basic type to go by, a 64-bit enum gets 32-bit enumerators.
; NOTE: The defect is that of found/btf-enum-on-typedef.c.
@v0 = global [8 x i8] zeroinitializer, !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4, emissionKind: FullDebug, globals: !{!3})
!1 = !DICompositeType(tag: DW_TAG_enumeration_type, size: 64, elements: !{!DIEnumerator(name: "E0", value: -1)})
!2 = distinct !DIGlobalVariable(name: "v0", type: !1, isLocal: false, isDefinition: true)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = !DIFile(filename: "case.src", directory: "/src")
!5 = !{i32 2, !"Debug Info Version", i32 3}
