; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: Two ELF sections are both named .rodata, and one DATASEC mixes their
; NOTE: offsets.
; WHERE: BTFDebug::processGlobals
; LINK: https://github.com/iovisor/bcc/pull/4053
@f0.text0 = private constant [2 x i8] c"t\00"
@v0 = global [4 x i8] zeroinitializer, section ".rodata", !dbg !4
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!5}
!0 = !DIFile(filename: "case.src", directory: "/src")
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !0, emissionKind: FullDebug)
!2 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!3 = distinct !DIGlobalVariable(name: "v0", type: !2, isLocal: false, isDefinition: true)
!4 = !DIGlobalVariableExpression(var: !3, expr: !DIExpression())
!5 = !{i32 2, !"Debug Info Version", i32 3}
