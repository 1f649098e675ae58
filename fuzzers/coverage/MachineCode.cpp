#include "fuzzers/coverage/MachineCode.h"

#include "harness/toolchain/process/Symbols.h"

#include "llvm-c/Target.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"

namespace bpfhunt {

using namespace llvm;
using namespace llvm::object;

static const Target &x86Target(const Triple &Name) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86Disassembler();
  std::string Why;
  return *TargetRegistry::lookupTarget(Name, Why);
}

struct MachineCode::Parts {
  OwningBinary<ObjectFile> File;
  const Triple Name{"x86_64-linux-gnu"};
  const Target &X86 = x86Target(Name);
  std::unique_ptr<MCRegisterInfo> Registers{X86.createMCRegInfo(Name)};
  std::unique_ptr<MCAsmInfo> Syntax{
      X86.createMCAsmInfo(*Registers, Name, MCTargetOptions())};
  std::unique_ptr<MCSubtargetInfo> Subtarget{
      X86.createMCSubtargetInfo(Name, "", "")};
  std::unique_ptr<MCInstrInfo> Instructions{X86.createMCInstrInfo()};
  std::unique_ptr<MCInstrAnalysis> Analysis{
      X86.createMCInstrAnalysis(Instructions.get())};
  MCContext Context{Name, Syntax.get(), Registers.get(), Subtarget.get()};
  std::unique_ptr<MCDisassembler> Decoder{
      X86.createMCDisassembler(*Subtarget, Context)};
};

MachineCode::MachineCode() : Own(std::make_unique<Parts>()) {}
MachineCode::~MachineCode() = default;

std::unique_ptr<MachineCode> MachineCode::read(StringRef Path) {
  auto File = expectedToOptional(ObjectFile::createObjectFile(Path));
  if (!File || !File->getBinary()->isELF() ||
      File->getBinary()->getArch() != Triple::x86_64)
    return nullptr;
  std::unique_ptr<MachineCode> Code(new MachineCode);
  for (const SectionRef &Section : File->getBinary()->sections()) {
    auto Name = expectedToOptional(Section.getName());
    StringRef Bytes = expectedToOptional(Section.getContents()).value_or("");
    if (Name == ".eh_frame_hdr")
      Code->Starts = readUnwindTable(Section.getAddress(), Bytes);
    if (Name == ".text") {
      Code->Text = Bytes;
      Code->TextAddress = Section.getAddress();
    }
    Code->HasCounters |= Name == "__sancov_cntrs" || Name == "__sancov_bools";
  }
  Code->Own->File = std::move(*File);
  return Code;
}

std::vector<MachineCode::Symbol> MachineCode::symbols() const {
  const auto *Elf = cast<ELFObjectFileBase>(Own->File.getBinary());
  std::vector<Symbol> All;
  for (const ELFSymbolRef &S : Elf->symbols().empty()
                                   ? Elf->getDynamicSymbolIterators()
                                   : Elf->symbols()) {
    if (S.getELFType() != ELF::STT_FUNC)
      continue;
    auto Address = expectedToOptional(S.getAddress());
    auto Name = expectedToOptional(S.getName());
    if (Address && Name && *Address)
      All.push_back({*Address, *Name, S.getBinding() == ELF::STB_GLOBAL});
  }
  std::ranges::sort(All, {}, &Symbol::Address);
  return All;
}

/// A block starts at a jump's target, and after a jump or a return. The second
/// rule finds the targets of jump tables too. Compilers for x86-64 keep no data
/// among the code, so it is decoded from start to end.
void MachineCode::addBlocks(uint64_t Begin, uint64_t End,
                            std::vector<uint32_t> &Blocks) const {
  if (Begin < TextAddress || End > TextAddress + Text.size() ||
      End > UINT32_MAX)
    return;
  ArrayRef<uint8_t> Bytes =
      arrayRefFromStringRef(Text).slice(Begin - TextAddress, End - Begin);
  std::vector<bool> IsInstruction(Bytes.size()), StartsBlock(Bytes.size());
  bool HasEnded = true;
  for (uint64_t At = 0, Size = 0; At < Bytes.size(); At += Size) {
    MCInst I;
    if (!Own->Decoder->getInstruction(I, Size, Bytes.slice(At), At, nulls()))
      break;
    StringRef Opcode = Own->Instructions->getName(I.getOpcode());
    if (Opcode.starts_with("NOOP") || Opcode == "INT3" ||
        Opcode == "XCHG16ar" || Opcode.ends_with("_PREFIX"))
      continue;
    IsInstruction[At] = true;
    StartsBlock[At] = StartsBlock[At] || HasEnded;
    HasEnded = Own->Analysis->isBranch(I) || Own->Analysis->isReturn(I) ||
               Opcode == "TRAP";
    if (uint64_t To = 0; HasEnded &&
                         Own->Analysis->evaluateBranch(I, At, Size, To) &&
                         To < Bytes.size())
      StartsBlock[To] = true;
  }
  for (uint64_t At = 0; At < Bytes.size(); ++At)
    if (IsInstruction[At] && StartsBlock[At])
      Blocks.push_back(Begin + At);
}

} // namespace bpfhunt
