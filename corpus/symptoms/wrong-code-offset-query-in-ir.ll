; RUN: clang --target=bpfeb -mcpu=v3 -O2 -c %s
; NOTE: An offset query reads the wrong half of a shared placeholder. The
; NOTE: defect is that of found/wrong-code-offset-query-on-big-endian.c.
; CALL: f0(bytes:81a6cbf0153a5f84) == 0x153a5f88
define i32 @f0(ptr %a) {
entry:
  %t0 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ i32, i32 }) %a, i32 1, i32 1), !llvm.preserve.access.index !2
  %t1 = load i32, ptr %t0, align 4
  %t2 = sext i32 %t1 to i64
  %t3 = add i64 0, %t2
  %t4 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ i32, i32 }) %a, i32 1, i32 1), !llvm.preserve.access.index !2
  %t5 = call i32 @llvm.bpf.preserve.field.info.p0(ptr %t4, i64 0)
  %t6 = zext i32 %t5 to i64
  %t7 = mul i64 %t6, 3
  %t8 = xor i64 %t3, %t7
  %t9 = trunc i64 %t8 to i32
  ret i32 %t9
}
declare ptr @llvm.preserve.struct.access.index.p0.p0(ptr, i32, i32)
declare i32 @llvm.bpf.preserve.field.info.p0(ptr, i64)
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!6}
!0 = !DIFile(filename: "case.src", directory: "/src")
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !0, emissionKind: FullDebug)
!2 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{!4, !5})
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DIDerivedType(tag: DW_TAG_member, baseType: !3, size: 32)
!5 = !DIDerivedType(tag: DW_TAG_member, baseType: !3, size: 32, offset: 32)
!6 = !{i32 2, !"Debug Info Version", i32 3}
