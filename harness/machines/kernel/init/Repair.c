#include "harness/machines/kernel/init/Repair.h"

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

static Elf_Scn *findSection(Elf *File, const char *Name, GElf_Shdr *Header) {
  size_t Names;
  if (!Name || elf_getshdrstrndx(File, &Names))
    return NULL;
  for (Elf_Scn *Each = NULL; (Each = elf_nextscn(File, Each));) {
    const char *Own = gelf_getshdr(Each, Header)
                          ? elf_strptr(File, Names, Header->sh_name)
                          : NULL;
    if (Own && !strcmp(Own, Name))
      return Each;
  }
  return NULL;
}

static void takeSymbolValue(Elf *File, const char *Name, uint32_t *Value) {
  GElf_Shdr Header;
  Elf_Data *Table = elf_getdata(findSection(File, ".symtab", &Header), NULL);
  GElf_Sym Symbol;
  for (int I = 0; Name && gelf_getsym(Table, I, &Symbol); ++I) {
    const char *Own = elf_strptr(File, Header.sh_link, Symbol.st_name);
    if (Own && !strcmp(Own, Name))
      *Value = Symbol.st_value;
  }
}

static struct btf_type *typeAt(struct btf *Types, uint32_t Id) {
  return (struct btf_type *)btf__type_by_id(Types, Id);
}

static bool isExtern(const struct btf_type *T) {
  return T &&
         ((btf_is_var(T) && btf_var(T)->linkage == BTF_VAR_GLOBAL_EXTERN) ||
          (btf_is_func(T) && btf_vlen(T) == BTF_FUNC_EXTERN));
}

static int byOffset(const void *A, const void *B) {
  uint32_t Left = ((const struct btf_var_secinfo *)A)->offset;
  uint32_t Right = ((const struct btf_var_secinfo *)B)->offset;
  return (Left > Right) - (Left < Right);
}

/// What libbpf does to a DATASEC. A static variable has its offset already.
static void layOut(struct btf *Types, struct btf_type *Section, Elf *File) {
  GElf_Shdr Header;
  if (findSection(File, btf__name_by_offset(Types, Section->name_off), &Header))
    Section->size = Header.sh_size;
  for (int I = 0; I < btf_vlen(Section); ++I) {
    struct btf_var_secinfo *Place = btf_var_secinfos(Section) + I;
    const struct btf_type *Held = typeAt(Types, Place->type);
    if (Held && btf_is_var(Held) &&
        btf_var(Held)->linkage == BTF_VAR_GLOBAL_ALLOCATED)
      takeSymbolValue(File, btf__name_by_offset(Types, Held->name_off),
                      &Place->offset);
  }
}

/// libbpf resolves only the externs of .ksyms and .kconfig; the rest are a
/// linker's business. Here each becomes a definition, as those do.
static void resolveExterns(struct btf *Types) {
  uint32_t Count = btf__type_cnt(Types);
  bool Any = false;
  for (uint32_t Id = 1; Id < Count; ++Id)
    Any |= isExtern(typeAt(Types, Id));
  if (!Any)
    return;
  int Int = btf__add_int(Types, "int", sizeof(int), BTF_INT_SIGNED);
  int Filler = btf__add_var(Types, "linked", BTF_VAR_GLOBAL_ALLOCATED, Int);
  int Name = btf__add_str(Types, "linked");

  for (uint32_t Id = 1; Id < Count; ++Id) {
    struct btf_type *T = typeAt(Types, Id);
    for (int I = 0; btf_is_datasec(T) && I < btf_vlen(T); ++I)
      if (isExtern(typeAt(Types, btf_var_secinfos(T)[I].type))) {
        btf_var_secinfos(T)[I] =
            (struct btf_var_secinfo){Filler, T->size, sizeof(int)};
        T->size += sizeof(int);
      }
  }
  for (uint32_t Id = 1; Id < Count; ++Id) {
    struct btf_type *T = typeAt(Types, Id);
    if (!isExtern(T))
      continue;
    if (btf_is_var(T)) {
      btf_var(T)->linkage = BTF_VAR_GLOBAL_ALLOCATED;
      T->type = Int;
      continue;
    }
    T->info ^= BTF_FUNC_EXTERN ^ BTF_FUNC_GLOBAL;
    struct btf_type *Proto = typeAt(Types, T->type);
    for (int I = 0; Proto && btf_is_func_proto(Proto) && I < btf_vlen(Proto);
         ++I)
      if (btf_params(Proto)[I].type && !btf_params(Proto)[I].name_off)
        btf_params(Proto)[I].name_off = Name;
  }
}

struct Repaired repairBtf(char *Object, size_t Size) {
  elf_version(EV_CURRENT);
  Elf *File = elf_memory(Object, Size);
  GElf_Shdr Header;
  Elf_Data *Raw = elf_rawdata(findSection(File, ".BTF", &Header), NULL);
  if (!Raw)
    return (struct Repaired){0};

  // libbpf refuses much that is no fault of the BTF: the other byte order,
  // unlinked externs, maps and sections that it does not know.
  struct bpf_object *Opened = bpf_object__open_mem(Object, Size, NULL);
  struct btf *Types = Opened ? bpf_object__btf(Opened) : NULL;
  struct Repaired Result = {Raw->d_buf, Raw->d_size, Types != NULL};
  if (!Types)
    Types = btf__new(Raw->d_buf, Raw->d_size);
  if (!Types)
    return Result;

  for (uint32_t Id = 1; !Result.ByLibbpf && Id < btf__type_cnt(Types); ++Id)
    if (btf_is_datasec(typeAt(Types, Id)))
      layOut(Types, typeAt(Types, Id), File);
  btf__set_endianness(Types, BTF_LITTLE_ENDIAN);
  resolveExterns(Types);
  for (uint32_t Id = 1; Id < btf__type_cnt(Types); ++Id) {
    struct btf_type *T = typeAt(Types, Id);
    if (btf_is_datasec(T))
      qsort(btf_var_secinfos(T), btf_vlen(T), sizeof(struct btf_var_secinfo),
            byOffset);
  }
  Result.Bytes = btf__raw_data(Types, &Result.Size);
  return Result;
}
