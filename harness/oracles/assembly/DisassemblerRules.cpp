#include "harness/machines/assembler/Forms.h"
#include "harness/machines/interpreter/Encoding.h"
#include "harness/oracles/assembly/AssemblyRules.h"
#include "harness/readers/log/Diagnostics.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

namespace {
/// One instruction of the object, and what the disassembler prints for it.
struct Listed {
  std::string Bytes;
  StringRef Group, Text;
};
} // namespace

/// The bytes that the text of the instruction at \p Slot has to give back.
/// Empty if none is there that a disassembler has to know.
static std::string bytesToExpect(const CodeSection &Code, size_t Slot,
                                 bool LittleEndian) {
  if (Slot >= Code.Slots.size() || !Code.StartsInstruction[Slot])
    return "";
  Instruction I = Code.Slots[Slot];
  size_t Slots = I.isWide() ? 2 : 1;
  if (!assembly::formOf(I) || Slot + Slots > Code.Slots.size() ||
      !(isValidEncoding(I) ||
        (needsLoader(I) && I.Dst < bpf::FramePointer &&
         I.Src <= bpf::FramePointer) ||
        movesStackArgument(I)))
    return "";
  // The syntax has one spelling for a helper's number and a function's
  // distance.
  if (I.isCall())
    I.Src = bpf::HelperCall;
  std::string Bytes(Slots * SlotBytes, 0);
  encodeInstruction(I, Bytes.data(), LittleEndian);
  if (I.isWide())
    encodeInstruction({.Imm = Code.Slots[Slot + 1].Imm},
                      Bytes.data() + SlotBytes, LittleEndian);
  return Bytes;
}

/// llvm-objdump starts afresh at each symbol, and dumps a variable as bytes.
static bool isOnlyCode(size_t SectionIndex, Artifacts &Made) {
  const CodeSection &Code = Made.code().Sections[SectionIndex];
  return llvm::none_of(Made.object()->symbols(), [&](const Symbol &S) {
    size_t Slot = S.Value / SlotBytes;
    return S.SectionIndex == SectionIndex &&
           (S.Type == llvm::ELF::STT_OBJECT || S.Value % SlotBytes ||
            (Slot < Code.Slots.size() && !Code.StartsInstruction[Slot]));
  });
}

/// Each distinct instruction of \p Made that \p Listing has a line for.
static std::vector<Listed> readListing(StringRef Listing, Artifacts &Made,
                                       OracleResult &Result) {
  const BpfObject &Object = *Made.object();
  std::vector<Listed> All;
  std::set<std::string> Seen;
  size_t Index = 0;
  bool IsJudged = false;
  for (StringRef Line : splitLines(Listing)) {
    // Sections come in their order, and may have namesakes.
    if (Line.consume_front("Disassembly of section ")) {
      do
        ++Index;
      while (Index < Object.sections().size() &&
             (Object.sections()[Index].Name != Line.drop_back() ||
              !Object.sections()[Index].Size));
      IsJudged = Index < Object.sections().size() && isOnlyCode(Index, Made);
      if (!IsJudged)
        Result.skip({.Reason = "a section holds both code and data",
                     .IsAccountedFor = true});
    }
    auto [Number, Text] = Line.split(':');
    size_t Slot = 0;
    if (!IsJudged || Number.trim().getAsInteger(10, Slot))
      continue;
    const CodeSection &Code = Made.code().Sections[Index];
    std::string Bytes = bytesToExpect(Code, Slot, Object.isLittleEndian());
    // A jump is followed by the name of its target, in angle brackets.
    if (Text = Text.trim(); Text.ends_with(">") && Text.contains("goto"))
      Text = Text.take_front(Text.find(" <", Text.find("goto")));
    if (!Bytes.empty() && Seen.insert(Bytes).second)
      All.push_back({Bytes, assembly::formOf(Code.Slots[Slot])->Group, Text});
  }
  return All;
}

static Finding findingOn(const Listed &One, const Twine &Rule,
                         const Twine &What) {
  return {.Kind = FindingKind::Assembly,
          .Rule = (Rule + One.Group).str(),
          .Detail = formatv("{0} is printed as `{1}`{2}",
                            llvm::toHex(One.Bytes, /*LowerCase=*/true),
                            oneLine(One.Text), What.str()),
          .Encoding = One.Bytes};
}

/// Assembles \p All, and drops those that are refused. Null if it fails for no
/// line of them.
static const BpfObject *assembleBack(Artifacts &Made, std::vector<Listed> &All,
                                     OracleResult &Result) {
  for (;;) {
    std::string Text;
    for (const Listed &One : All)
      Text += One.Text.str() + "\n";
    Artifacts &Again = assemble(Made, std::move(Text));
    if (Again.object())
      return &*Again.object();
    if (skipIfStopped(Again, Result))
      return nullptr;
    for (const Diagnostic &D :
         readDiagnostics(Again.compilation().Process.Stderr))
      if (D.IsError && D.Line && D.Line <= All.size()) {
        Result.add(findingOn(All[D.Line - 1],
                             "the assembler refuses the disassembly of ",
                             ": " + oneLine(D.Message)));
        All[D.Line - 1].Bytes.clear();
      }
    if (!std::erase_if(All,
                       [](const Listed &One) { return One.Bytes.empty(); })) {
      Result.add({FindingKind::Assembly, "the assembler fails on a disassembly",
                  complaintOf(Again)});
      return nullptr;
    }
  }
}

void checkDisassembler(Artifacts &Made, OracleResult &Result) {
  if (llvm::all_of(Made.code().Sections,
                   [](const CodeSection &S) { return S.Slots.empty(); }))
    return;
  Artifacts &Listing =
      Made.variant({Language::Assembly,
                    Made.object()->bytes().str(),
                    {{Tool::Objdump, {"-d", "-z", "--no-show-raw-insn"}}}});
  if (!Listing.missingTool().empty())
    return Result.skip({"the toolchain has no llvm-objdump"});
  if (skipIfStopped(Listing, Result))
    return;
  if (!Listing.compilation().succeeded())
    return Result.add({FindingKind::Assembly, "the disassembler fails",
                       complaintOf(Listing)});

  std::vector<Listed> All =
      readListing(Listing.compilation().Product, Made, Result);
  std::erase_if(All, [&](const Listed &One) {
    bool IsUnknown = One.Text == "<unknown>";
    // A source may give the bytes of an instruction that its release lacks.
    Instruction I =
        decodeInstruction(One.Bytes.data(), Made.object()->isLittleEndian());
    if (IsUnknown &&
        (!Made.ir() || Made.ir()->Uses.hasAny(ir::AsmPlacesCode)) &&
        !canAssemble(Made, *assembly::formOf(I)))
      Result.skip(
          {"this release cannot assemble an instruction", One.Group.str()});
    else if (IsUnknown)
      Result.add(findingOn(One, "the disassembler does not know ", ""));
    return IsUnknown;
  });
  const BpfObject *Again =
      All.empty() ? nullptr : assembleBack(Made, All, Result);
  const Section *Code = Again ? Again->findSection(".text") : nullptr;
  if (!Code)
    return;
  StringRef Rest = Code->Data;
  for (const Listed &One : All) {
    bool IsWide =
        Rest.size() >= SlotBytes &&
        decodeInstruction(Rest.data(), Again->isLittleEndian()).isWide();
    StringRef Found = Rest.take_front(IsWide ? 2 * SlotBytes : SlotBytes);
    Rest = Rest.drop_front(Found.size());
    if (Found != One.Bytes)
      Result.add(
          findingOn(One, "other bytes come from the disassembly of ",
                    ", which gives " + llvm::toHex(Found, /*LowerCase=*/true)));
  }
}

} // namespace bpfhunt
