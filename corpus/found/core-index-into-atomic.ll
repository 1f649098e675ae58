; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: A chain is cut where it enters an _Atomic type, and the index before
; NOTE: the cut is lost.
; WHERE: SkipDIDerivedTag in BPFAbstractMemberAccess.cpp
define i64 @f0(ptr %a) !dbg !3 {
entry:
  %t9 = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype({ [2097151 x i8], ptr, i32 }) zeroinitializer, i32 0, i32 54871), !dbg !18, !llvm.preserve.access.index !6
  %t10 = call ptr @llvm.preserve.struct.access.index.p0.p0(ptr elementtype({ [2097151 x i8], ptr, i32 }) %t9, i32 0, i32 0), !dbg !18, !llvm.preserve.access.index !8
  %t11 = call ptr @llvm.preserve.array.access.index.p0.p0(ptr elementtype([2097151 x i8]) %t10, i32 1, i32 4), !dbg !18, !llvm.preserve.access.index !11
  %t12 = load i8, ptr %t11, !dbg !18
  %t13 = zext i8 %t12 to i64, !dbg !18
  ret i64 %t13, !dbg !19
}
declare ptr @llvm.preserve.struct.access.index.p0.p0(ptr, i32 immarg, i32 immarg)
declare ptr @llvm.preserve.array.access.index.p0.p0(ptr, i32 immarg, i32 immarg)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "case.src", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f0", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64)
!7 = !DIDerivedType(tag: DW_TAG_atomic_type, baseType: !8)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 16777344, elements: !9)
!9 = !{!10, !15, !16}
!10 = !DIDerivedType(tag: DW_TAG_member, baseType: !11, size: 16777208)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !12, size: 16777208, elements: !13)
!12 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned)
!13 = !{!14}
!14 = !DISubrange(count: 2097151)
!15 = !DIDerivedType(tag: DW_TAG_member, baseType: !6, size: 64, offset: 16777216)
!16 = !DIDerivedType(tag: DW_TAG_member, baseType: !17, size: 32, offset: 16777280)
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DILocation(scope: !3)
!19 = !DILocation(scope: !3)
