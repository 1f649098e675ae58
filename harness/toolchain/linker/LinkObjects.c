// link-objects INPUT... -o OUTPUT
//
// libbpf's static linker, as `bpftool gen object` runs it. It is a program of
// its own because it trusts the objects that it reads.

#include <bpf/libbpf.h>
#include <stdio.h>
#include <string.h>

int main(int Count, char **Words) {
  if (Count < 4 || strcmp(Words[Count - 2], "-o") != 0) {
    fputs("usage: link-objects INPUT... -o OUTPUT\n", stderr);
    return 2;
  }
  struct bpf_linker *Linker = bpf_linker__new(Words[Count - 1], NULL);
  int Failed = !Linker;
  for (int I = 1; I < Count - 2 && !Failed; ++I)
    Failed = bpf_linker__add_file(Linker, Words[I], NULL);
  Failed = Failed || bpf_linker__finalize(Linker);
  bpf_linker__free(Linker);
  return Failed;
}
