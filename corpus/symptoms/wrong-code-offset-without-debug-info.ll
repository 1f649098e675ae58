; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; INPUT: f0 seed=0
; NOTE: An offset is cut to 16 bits, in a function whose relocations cannot be
; NOTE: read. The defect is that of found/core-offset-over-16-bits.c.
define i32 @f0(ptr %a) {
entry:
  %t0 = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype({ { [16385 x i8], i32 }, i32, i32 }) %a, i32 0, i32 1), !llvm.preserve.access.index !0
  %t1 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ { [16385 x i8], i32 }, i32, i32 }) %t0, i32 2, i32 2), !llvm.preserve.access.index !3
  %t2 = load i32, ptr %t1
  ret i32 %t2
}
declare ptr @llvm.preserve.array.access.index.p0.p0(ptr, i32, i32)
declare ptr @llvm.preserve.struct.access.index.p0.p0(ptr, i32, i32)
!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!13}
!0 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!3 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 131200, elements: !{!5, !7, !8})
!4 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 131136, elements: !{!10, !11})
!5 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, size: 131136)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_member, baseType: !6, size: 32, offset: 131136)
!8 = !DIDerivedType(tag: DW_TAG_member, baseType: !6, size: 32, offset: 131168)
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 131080, elements: !{!DISubrange(count: 16385)})
!10 = !DIDerivedType(tag: DW_TAG_member, baseType: !9, size: 131080)
!11 = !DIDerivedType(tag: DW_TAG_member, baseType: !6, size: 32, offset: 131104)
!12 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned)
!13 = !{i32 2, !"Debug Info Version", i32 3}
