; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A pointer type that points to itself is followed without end.
; WHERE: BTFDebug::visitTypeEntry
@v0 = global [8 x i8] zeroinitializer, !dbg !2
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4, emissionKind: FullDebug)
!1 = distinct !DIGlobalVariable(name: "v0", type: !3, isLocal: false, isDefinition: true)
!2 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!3 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!4 = !DIFile(filename: "case.src", directory: "/src")
!5 = !{i32 2, !"Debug Info Version", i32 3}
