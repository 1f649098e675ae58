; RUN: clang --target=bpfel -mcpu=v3 -O2 -Xclang -disable-llvm-passes -c %s
; NOTE: The id of an array's element is left uninitialised, so -S and -c
; NOTE: differ. The defect is that of found/btf-complex-is-void.c.
; ORACLES: assembly
@v0 = external global [8 x i8], !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!8, !9}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4, emissionKind: FullDebug, globals: !{!3})
!1 = !DIDerivedType(tag: DW_TAG_typedef, name: "t0", baseType: !5)
!2 = distinct !DIGlobalVariable(name: "v0", type: !1, isLocal: false, isDefinition: false)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = !DIFile(filename: "case.src", directory: "/src")
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 64, elements: !{!DISubrange(count: 1)})
!6 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, size: 64, elements: !{!DISubrange(count: 1)})
!7 = !DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)
!8 = !{i32 2, !"Debug Info Version", i32 3}
!9 = !{i32 7, !"Dwarf Version", i32 5}
