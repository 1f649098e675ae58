; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A subrange with bounds in place of a count crashes the compiler.
; WHERE: BTFDebug::visitArrayType
declare !dbg !0 ptr @f0()
define void @f1() {
v0:
  %t0 = call ptr () @f0()
  ret void
}
!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!7}
!0 = !DISubprogram(name: "f0", file: !1, type: !2, spFlags: 0)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !DISubroutineType(types: !{!4})
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!4 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 32, elements: !{!DISubrange(lowerBound: 1, upperBound: 1)})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{i32 2, !"Debug Info Version", i32 3}
