#include "harness/readers/btf/Access.h"
#include "harness/readers/listing/Listing.h"
#include "harness/readers/object/Code.h"

#include "llvm-c/Disassembler.h"
#include "llvm/ADT/StringExtras.h"

#include <mutex>

extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
void LLVMInitializeBPFTargetInfo();
void LLVMInitializeBPFTargetMC();
void LLVMInitializeBPFDisassembler();
// NOLINTEND(readability-identifier-naming)
}

namespace bpfhunt {

namespace {
class Disassembler {
public:
  explicit Disassembler(bool LittleEndian) {
    static std::once_flag Registered;
    std::call_once(Registered, [] {
      LLVMInitializeBPFTargetInfo();
      LLVMInitializeBPFTargetMC();
      LLVMInitializeBPFDisassembler();
    });
    Context = LLVMCreateDisasmCPU(LittleEndian ? "bpfel" : "bpfeb", "v4",
                                  nullptr, 0, nullptr, nullptr);
  }
  Disassembler(const Disassembler &) = delete;
  ~Disassembler() { LLVMDisasmDispose(Context); }

  /// The instruction that \p Bytes start with.
  std::string print(StringRef Bytes) const {
    std::vector<uint8_t> Copy =
        llvm::arrayRefFromStringRef(Bytes.take_front(2 * SlotBytes));
    char Text[128];
    if (!LLVMDisasmInstruction(Context, Copy.data(), Copy.size(), 0, Text,
                               sizeof Text))
      return "<unknown> " + llvm::toHex(Bytes.take_front(SlotBytes), true);
    return StringRef(Text).trim().str();
  }

private:
  LLVMDisasmContextRef Context;
};
} // namespace

static CodeRemarks remarksOn(const BpfObject &Object) {
  CodeRemarks All;
  for (auto [Index, S] : llvm::enumerate(Object.sections()))
    for (const Relocation &R : S.Relocations) {
      const Symbol &Target = Object.symbols()[R.Symbol];
      StringRef Name = Target.Name.empty()
                           ? Object.sections()[Target.SectionIndex].Name
                           : Target.Name;
      if (S.isCode())
        All[{Index, R.Offset}] += formatv("  # {0}", Name);
    }
  if (auto Info = llvm::expectedToOptional(btf::Btf::read(Object)))
    for (const btf::CoreRecord &R : Info->Relocations)
      All[R.At.key()] += formatv("  # CO-RE {0} of {1} ({2})", nameOf(R.Kind),
                                 Info->describe(R.Root), R.Access);
  return All;
}

std::string printInstruction(StringRef Bytes, bool LittleEndian) {
  return Disassembler(LittleEndian).print(Bytes);
}

std::string listCode(const BpfObject &Object, const CodeRemarks &Marks) {
  std::string Listing;
  llvm::raw_string_ostream Out(Listing);
  Disassembler Syntax(Object.isLittleEndian());
  CodeRemarks Notes = remarksOn(Object);
  for (const auto &[Place, Mark] : Marks)
    Notes[Place] += "  " + FaultMark.str() + Mark;
  Code Text(Object);
  for (const CodeFunction &F : Text.Functions) {
    const Section &Home = Object.sections()[F.SectionIndex];
    Out << F.Name << ":  # in " << Home.Name << "\n";
    Text.forEachInstruction(F, [&](const Instruction &I, size_t Slot) {
      uint64_t Offset = Slot * SlotBytes;
      Out << formatv("{0,7:x}  {1}", Offset,
                     Syntax.print(Home.Data.substr(Offset)));
      if (std::optional<int64_t> Distance = I.branchDistance())
        Out << formatv("  # to {0:x}", Offset + (*Distance + 1) * SlotBytes);
      Out << Notes[{F.SectionIndex, Offset}] << "\n";
    });
  }
  for (const JumpTable &Table : Text.JumpTables) {
    Out << Table.Name->Name << ":  # jump table\n";
    for (uint64_t Entry : Table.Entries)
      Out << formatv("         {0:x}\n", Entry);
  }
  return Listing;
}

} // namespace bpfhunt
