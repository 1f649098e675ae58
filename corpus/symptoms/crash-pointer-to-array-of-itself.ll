; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A cycle of types with no record in it is followed without end. The
; NOTE: defect is that of found/hang-pointer-cycle.ll.
@v0 = global [8 x i8] zeroinitializer, !dbg !2
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!6}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !5, emissionKind: FullDebug)
!1 = distinct !DIGlobalVariable(name: "v0", type: !3, isLocal: false, isDefinition: true)
!2 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!3 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
!4 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 0, elements: !{!DISubrange(count: 0)})
!5 = !DIFile(filename: "case.src", directory: "/src")
!6 = !{i32 2, !"Debug Info Version", i32 3}
