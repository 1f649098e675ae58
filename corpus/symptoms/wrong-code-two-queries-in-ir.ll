; RUN: clang --target=bpfeb -mcpu=v3 -O2 -c %s
; NOTE: Queries of two widths share a placeholder. The defect is that of
; NOTE: found/wrong-code-offset-query-on-big-endian.c.
; CALL: f0(bytes:81a6cbf0153a5f84) == 5
define i32 @f0(ptr %a) {
entry:
  %t0 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ i32, i32 }) %a, i32 1, i32 1), !llvm.preserve.access.index !2
  %t1 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ i32 }) %t0, i32 0, i32 0), !llvm.preserve.access.index !3
  %t2 = call i32 @llvm.bpf.preserve.field.info.p0(ptr %t1, i64 2)
  %t3 = zext i32 %t2 to i64
  %t4 = add i64 0, %t3
  %t5 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ i32, i32 }) %a, i32 1, i32 1), !llvm.preserve.access.index !2
  %t6 = call i32 @llvm.bpf.preserve.field.info.p0(ptr %t5, i64 0)
  %t7 = zext i32 %t6 to i64
  %t8 = add i64 %t4, %t7
  %t9 = trunc i64 %t8 to i32
  ret i32 %t9
}
declare ptr @llvm.preserve.struct.access.index.p0.p0(ptr, i32, i32)
declare i32 @llvm.bpf.preserve.field.info.p0(ptr, i64)
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!8}
!0 = !DIFile(filename: "case.src", directory: "/src")
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !0, emissionKind: FullDebug)
!2 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{!6, !7})
!3 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 32, elements: !{!5})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, size: 32)
!6 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, size: 32)
!7 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, size: 32, offset: 32)
!8 = !{i32 2, !"Debug Info Version", i32 3}
