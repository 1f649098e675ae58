; RUN: clang --target=bpfel -mcpu=v3 -O2 -c %s
; NOTE: A profile of calls is written with BFD_RELOC_NONE, a name that the
; NOTE: backend does not know.
; WHERE: BPFAsmBackend::getFixupKind
define void @f0() !prof !0 {
  call void @ext0()
  ret void
}
declare void @ext0()
!0 = !{!"function_entry_count", i64 1}
