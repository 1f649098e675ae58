// A BPF ELF object as plain data. Every index and range in it has been checked.

#ifndef BPFHUNT_HARNESS_READERS_OBJECT_BPFOBJECT_H
#define BPFHUNT_HARNESS_READERS_OBJECT_BPFOBJECT_H

#include "harness/readers/object/ByteOrder.h"
#include "harness/support/LLVM.h"

#include <memory>
#include <string>
#include <vector>

namespace bpfhunt {

/// The addend is in the relocated bytes.
struct Relocation {
  uint64_t Offset; ///< Not checked against the section's size.
  uint32_t Type;   ///< R_BPF_*.
  uint32_t Symbol; ///< An index into BpfObject::symbols().
};

struct Section {
  StringRef Name;
  uint32_t Type = 0;  ///< SHT_*.
  uint64_t Flags = 0; ///< SHF_*.
  uint64_t Size = 0;
  uint64_t Alignment = 0;
  /// Part of BpfObject::bytes(). Empty for SHT_NOBITS.
  StringRef Data;
  std::vector<Relocation> Relocations;

  bool isCode() const;
};

struct Symbol {
  StringRef Name;
  uint8_t Type = 0;    ///< STT_*.
  uint8_t Binding = 0; ///< STB_*.
  /// An index into BpfObject::sections(); 0 if undefined, absolute or common.
  uint32_t SectionIndex = 0;
  bool Undefined = false;
  uint64_t Value = 0;
  uint64_t Size = 0;
};

class BpfObject {
public:
  /// Whether \p Bytes claim to be a BPF object, however broken.
  static bool identify(StringRef Bytes);
  static Expected<std::unique_ptr<BpfObject>> parse(std::string Bytes);
  BpfObject(const BpfObject &) = delete;

  StringRef bytes() const { return Bytes; }
  bool isLittleEndian() const { return LittleEndian; }
  llvm::endianness byteOrder() const { return byteOrderOf(LittleEndian); }
  /// Both are numbered as in the file, so the first of each is a null entry.
  ArrayRef<Section> sections() const { return Sections; }
  ArrayRef<Symbol> symbols() const { return Symbols; }
  /// The first of that name, or null.
  const Section *findSection(StringRef Name) const;
  const Symbol *findSymbol(StringRef Name) const;

private:
  explicit BpfObject(std::string Bytes) : Bytes(std::move(Bytes)) {}

  std::string Bytes;
  bool LittleEndian = true;
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
};

} // namespace bpfhunt

#endif
