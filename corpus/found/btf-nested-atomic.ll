; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: Only one _Atomic is looked through, so a type with two becomes void.
; WHERE: tryRemoveAtomicType
define i64 @f0(ptr %p) !dbg !3 {
entry:
  ret i64 0, !dbg !10
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f0", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{!6}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64)
!7 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !8)
!8 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !9)
!9 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 384)
!10 = !DILocation(scope: !3)
