#include "harness/readers/dwarf/DebugSections.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"

using namespace llvm::ELF;
namespace endian = llvm::support::endian;

namespace bpfhunt::debug {

/// Section N is given the addresses from N << SectionShift on.
constexpr unsigned SectionShift = 44;

Place placeOf(uint64_t Address) {
  return {Address >> SectionShift, Address % (uint64_t(1) << SectionShift)};
}

static void apply(const Relocation &R, const BpfObject &Object,
                  llvm::MutableArrayRef<char> Bytes) {
  bool IsWide = R.Type == R_BPF_64_ABS64 || R.Type == R_BPF_64_64;
  if (R.Type == R_BPF_NONE || R.Offset > Bytes.size() ||
      Bytes.size() - R.Offset < (IsWide ? 8 : 4))
    return;
  const Symbol &Base = Object.symbols()[R.Symbol];
  uint64_t Value = Base.Value;
  if (Object.sections()[Base.SectionIndex].Flags & SHF_ALLOC)
    Value += uint64_t(Base.SectionIndex) << SectionShift;

  char *At = &Bytes[R.Offset];
  llvm::endianness Order = Object.byteOrder();
  if (IsWide)
    endian::write64(At, endian::read64(At, Order) + Value, Order);
  else
    endian::write32(At, endian::read32(At, Order) + Value, Order);
}

SectionMap relocateDebugSections(const BpfObject &Object) {
  static constexpr StringRef Needed[] = {
      ".debug_info", ".debug_abbrev",   ".debug_str",        ".debug_addr",
      ".debug_line", ".debug_line_str", ".debug_str_offsets"};
  SectionMap Sections;
  for (const Section &S : Object.sections()) {
    if (S.Name == ".debug_types")
      return {};
    if (!llvm::is_contained(Needed, S.Name))
      continue;
    // Type units repeat .debug_info.
    if (S.Flags & SHF_COMPRESSED || Sections.contains(S.Name.drop_front()))
      return {};
    auto Copy =
        llvm::WritableMemoryBuffer::getNewUninitMemBuffer(S.Data.size());
    llvm::copy(S.Data, Copy->getBufferStart());
    for (const Relocation &R : S.Relocations)
      apply(R, Object, Copy->getBuffer());
    Sections[S.Name.drop_front()] = std::move(Copy);
  }
  return Sections;
}

bool hasUsualForms(StringRef Lines, uint64_t Offset, bool LittleEndian) {
  using namespace llvm::dwarf;
  llvm::DataExtractor Data(Lines, LittleEndian, /*AddressSize=*/8);
  llvm::DataExtractor::Cursor At(Offset);
  bool Usual = Data.getU32(At) < DW_LENGTH_lo_reserved;
  if (Data.getU16(At) < 5)
    return !llvm::errorToBool(At.takeError()) && Usual;
  // From the address size to the line range, then the lengths of the opcodes.
  Data.skip(At, 11);
  Data.skip(At, std::max<uint8_t>(Data.getU8(At), 1) - 1);
  auto ReadForms = [&] {
    SmallVector<uint64_t> Forms(Data.getU8(At));
    for (uint64_t &Form : Forms) {
      Data.getULEB128(At);
      Form = Data.getULEB128(At);
    }
    return Forms;
  };
  SmallVector<uint64_t> OfFolder = ReadForms();
  bool Inline = llvm::equal(OfFolder, std::array{DW_FORM_string});
  Usual &= Inline || llvm::equal(OfFolder, std::array{DW_FORM_line_strp});
  for (uint64_t Left = Data.getULEB128(At); Left && At; --Left)
    Inline ? void(Data.getCStr(At)) : Data.skip(At, 4);
  for (uint64_t Form : ReadForms())
    Usual &= llvm::is_contained(
        {DW_FORM_string, DW_FORM_line_strp, DW_FORM_udata, DW_FORM_data16},
        Form);
  return !llvm::errorToBool(At.takeError()) && Usual;
}

} // namespace bpfhunt::debug
