#include "harness/readers/object/BpfObject.h"

#include "llvm/Object/ELFObjectFile.h"

using namespace llvm::ELF;

namespace bpfhunt {

bool Section::isCode() const { return Flags & SHF_EXECINSTR; }

template <typename ELFT>
static Error readSymbols(const llvm::object::ELFFile<ELFT> &Elf,
                         const typename ELFT::Shdr &Table, size_t SectionCount,
                         std::vector<Symbol> &Symbols) {
  auto Entries = Elf.symbols(&Table);
  if (!Entries)
    return Entries.takeError();
  Expected<StringRef> Names = Elf.getStringTableForSymtab(Table);
  if (!Names)
    return Names.takeError();
  for (const auto &Entry : *Entries) {
    Expected<StringRef> Name = Entry.getName(*Names);
    if (!Name)
      return Name.takeError();
    uint32_t Index = Entry.isReserved() ? 0 : uint32_t(Entry.st_shndx);
    if (Index >= SectionCount)
      return makeError("symbol '" + *Name + "' is in no section");
    Symbols.push_back({*Name, Entry.getType(), Entry.getBinding(), Index,
                       Entry.isUndefined(), Entry.st_value, Entry.st_size});
  }
  return Error::success();
}

template <typename ELFT>
static Error readTables(const llvm::object::ELFFile<ELFT> &Elf,
                        std::vector<Section> &Sections,
                        std::vector<Symbol> &Symbols) {
  auto Headers = Elf.sections();
  if (!Headers)
    return Headers.takeError();
  for (const auto &Header : *Headers) {
    Section S{{},
              Header.sh_type,
              Header.sh_flags,
              Header.sh_size,
              Header.sh_addralign};
    if (Error E = Elf.getSectionName(Header).moveInto(S.Name))
      return E;
    if (S.Type != SHT_NOBITS && S.Type != SHT_NULL) {
      auto Data = Elf.getSectionContents(Header);
      if (!Data)
        return Data.takeError();
      S.Data = llvm::toStringRef(*Data);
    }
    if (S.Type == SHT_SYMTAB && Symbols.empty())
      if (Error E = readSymbols(Elf, Header, Headers->size(), Symbols))
        return E;
    Sections.push_back(std::move(S));
  }
  for (const auto &Header : *Headers) {
    if (Header.sh_type != SHT_REL)
      continue;
    auto Entries = Elf.rels(Header);
    if (!Entries)
      return Entries.takeError();
    for (const auto &Entry : *Entries) {
      uint32_t Index = Entry.getSymbol(/*isMips64EL=*/false);
      if (Header.sh_info >= Sections.size() || Index >= Symbols.size())
        return makeError("a relocation names no section or no symbol");
      Sections[Header.sh_info].Relocations.push_back(
          {Entry.r_offset, Entry.getType(/*isMips64EL=*/false), Index});
    }
  }
  return Error::success();
}

bool BpfObject::identify(StringRef Bytes) {
  if (Bytes.size() < sizeof(Elf64_Ehdr) || !Bytes.starts_with(ElfMagic) ||
      Bytes[EI_CLASS] != ELFCLASS64)
    return false;
  return llvm::support::endian::read16(
             Bytes.data() + offsetof(Elf64_Ehdr, e_machine),
             byteOrderOf(Bytes[EI_DATA] == ELFDATA2LSB)) == EM_BPF;
}

Expected<std::unique_ptr<BpfObject>> BpfObject::parse(std::string Bytes) {
  using namespace llvm::object;
  if (!identify(Bytes))
    return makeError("not a BPF object");
  std::unique_ptr<BpfObject> O(new BpfObject(std::move(Bytes)));
  std::unique_ptr<ObjectFile> File;
  if (Error E =
          ObjectFile::createELFObjectFile({O->Bytes, "object"}).moveInto(File))
    return E;
  O->LittleEndian = File->isLittleEndian();
  if (Error E =
          O->LittleEndian
              ? readTables(llvm::cast<ELF64LEObjectFile>(*File).getELFFile(),
                           O->Sections, O->Symbols)
              : readTables(llvm::cast<ELF64BEObjectFile>(*File).getELFFile(),
                           O->Sections, O->Symbols))
    return E;
  return O;
}

template <typename T> static const T *findByName(ArrayRef<T> All, StringRef N) {
  const T *Found = llvm::find_if(All, [&](const T &X) { return X.Name == N; });
  return Found == All.end() ? nullptr : Found;
}

const Section *BpfObject::findSection(StringRef Name) const {
  return findByName(sections(), Name);
}

const Symbol *BpfObject::findSymbol(StringRef Name) const {
  return findByName(symbols(), Name);
}

} // namespace bpfhunt
