; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: The width of an integer over 255 bits spills out of its field.
; WHERE: BTFTypeInt::BTFTypeInt
@v0 = external global [32 x i8], !dbg !3
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4, emissionKind: FullDebug, globals: !{!3})
!1 = !DIBasicType(name: "u256", size: 256, encoding: DW_ATE_unsigned)
!2 = distinct !DIGlobalVariable(name: "v0", type: !1, isLocal: false, isDefinition: false)
!3 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!4 = !DIFile(filename: "case.src", directory: "/src")
!5 = !{i32 2, !"Debug Info Version", i32 3}
