; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: An array that holds itself is followed without end. The defect is that
; NOTE: of found/hang-pointer-cycle.ll.
declare !dbg !0 ptr @f0()
define void @f1() {
v0:
  %t0 = call ptr () @f0()
  ret void
}
!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!5}
!0 = !DISubprogram(name: "f0", file: !1, type: !2, spFlags: 0)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !DISubroutineType(types: !{!4})
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!4 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 64, elements: !{!DISubrange(count: 1)})
!5 = !{i32 2, !"Debug Info Version", i32 3}
