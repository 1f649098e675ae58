; RUN: llc -mtriple=bpfel -mcpu=v3 -filetype=obj %s
; NOTE: A method is read as if it were a data member. The defect is that of
; NOTE: found/btf-static-member-as-data.ll.
declare !dbg !0 void @f0(ptr %a0)
define void @f1() {
v0:
  call void (ptr) @f0(ptr zeroinitializer)
  ret void
}
!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!9}
!0 = !DISubprogram(name: "f0", file: !2, type: !3, spFlags: 0)
!1 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!2 = !DIFile(filename: "case.src", directory: "/src")
!3 = !DISubroutineType(types: !{null, !1})
!4 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 0, elements: !{!7})
!6 = !DISubroutineType(types: !{!8})
!7 = !DISubprogram(name: "m0", type: !6, spFlags: 0)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{i32 2, !"Debug Info Version", i32 3}
