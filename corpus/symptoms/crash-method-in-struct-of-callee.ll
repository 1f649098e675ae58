; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: A method is read as if it were a data member. The defect is that of
; NOTE: found/btf-static-member-as-data.ll.
declare !dbg !0 void @f0(ptr %a0)
define void @f1() !dbg !4 {
v0:
  call void (ptr) @f0(ptr zeroinitializer), !dbg !7
  ret void, !dbg !8
}
define void @f2() !dbg !12 {
v0:
  ret void, !dbg !14
}
!llvm.dbg.cu = !{!6}
!llvm.module.flags = !{!18}
!0 = !DISubprogram(name: "f0", file: !2, type: !3, spFlags: 0)
!1 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!2 = !DIFile(filename: "case.src", directory: "/src")
!3 = !DISubroutineType(types: !{null, !1})
!4 = distinct !DISubprogram(name: "f1", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !6)
!5 = !DISubroutineType(types: !{null})
!6 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, globals: !{!11})
!7 = !DILocation(scope: !4)
!8 = !DILocation(scope: !4)
!9 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 0, elements: !{!16})
!10 = distinct !DIGlobalVariable(name: "v0", type: !9, isLocal: false, isDefinition: false)
!11 = !DIGlobalVariableExpression(var: !10, expr: !DIExpression())
!12 = distinct !DISubprogram(name: "f2", file: !2, type: !13, spFlags: DISPFlagDefinition, unit: !6)
!13 = !DISubroutineType(types: !{null})
!14 = !DILocation(scope: !12)
!15 = !DISubroutineType(types: !{!17})
!16 = !DISubprogram(name: "m0", scope: !9, type: !15, spFlags: 0)
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !{i32 2, !"Debug Info Version", i32 3}
