// `asm`: every form of instruction and data, with operands on and past the
// limits of their fields. The reference assembler says what each case gives.

#include "generators/assembly/AsmFamily.h"

#include "generators/FamilySupport.h"
#include "generators/assembly/Operands.h"
#include "harness/machines/assembler/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using assembly::Form;

constexpr Feature AsmFeatures[] = {
    // Statements.
    {"arithmetic", 60},
    {"jumps", 60},
    {"memory", 50},
    {"atomics", 40},
    {"wide-loads", 40},
    {"data", 35},
    {"strings", 30},
    {"alignment", 8},
    {"far-labels", 3},
    {"one-line", 10},
    {"raw-slots", 15},
    {"frame-directives", 2},
    {"slips", 6},
    // Operands.
    {"limits", 60},
    {"past-limits", 15},
    {"split-registers", 8},
    {"other-bases", 20},
    {"expressions", 30},
    {"early-constants", 25},
    {"late-constants", 15},
    {"labels", 70},
    {"numbered-labels", 25},
    {"label-differences", 15},
    {"addresses", 40},
    {"addends", 40},
    // Flags.
    {"big-endian", 40},
};

constexpr unsigned AverageStatements = 12, MaxStatements = 40;
constexpr unsigned AverageData = 4, MaxData = 10;

namespace {
class AsmWriter {
public:
  AsmWriter(Choices &Source, const Capabilities &Supported)
      : Source(Source), Supported(Supported),
        Features(Source, AsmFeatures, Supported), Operands(Source, Features) {}

  Generated write();

private:
  const Form &chooseForm();
  std::string writeInstruction(const Form &Shape);
  std::string writeRawSlot();
  std::string writeSlip();
  std::string writeFarJump();
  std::string writeStatement();
  std::string writeDatum();
  Command chooseCommand();

  Choices &Source;
  const Capabilities &Supported;
  Swarm Features;
  bool IsBigEndian = false;
  OperandWriter Operands;
};
} // namespace

static StringRef featureOf(const Form &Shape) {
  const Instruction &I = Shape.Fixed;
  return I.isAlu()                 ? "arithmetic"
         : I.isControl()           ? "jumps"
         : I.isWide()              ? "wide-loads"
         : I.mode() == bpf::Atomic ? "atomics"
                                   : "memory";
}

/// Each group is as likely as the next, however many forms it has.
const Form &AsmWriter::chooseForm() {
  constexpr unsigned GroupWeight = 400;
  static const std::map<StringRef, unsigned> Sizes = [] {
    std::map<StringRef, unsigned> Counts;
    for (const Form &Shape : assembly::allForms())
      ++Counts[Shape.Group];
    return Counts;
  }();
  SmallVector<Swarm::Option, 0> Options{{"", 1}};
  for (const Form &Shape : assembly::allForms().drop_front())
    Options.push_back(
        {featureOf(Shape), Shape.Needs && !Supported.has(*Shape.Needs)
                               ? 0
                               : GroupWeight / Sizes.at(Shape.Group)});
  return assembly::allForms()[Features.choose(Options)];
}

std::string AsmWriter::writeInstruction(const Form &Shape) {
  std::map<char, uint64_t> Registers;
  return Shape.print([&](StringRef Placeholder) -> std::string {
    if (const assembly::Field *Into = assembly::fieldNamed(Placeholder))
      return Operands.write(*Into);
    auto [Chosen, IsFirst] = Registers.try_emplace(Placeholder[2]);
    if (IsFirst || Features.chance("split-registers", 50))
      Chosen->second = Source.below(bpf::FramePointer + 1);
    return Placeholder[1] + std::to_string(Chosen->second);
  });
}

/// For the disassembler: an instruction's bytes, with any value in one field.
std::string AsmWriter::writeRawSlot() {
  Instruction I = chooseForm().Fixed;
  enum { Opcode, Dst, Src, Offset, Imm };
  size_t Changed = Source.below(Imm + 1);
  uint64_t Any = Source.magnitude(0, Changed == Opcode  ? UINT8_MAX
                                     : Changed < Offset ? 15
                                                        : UINT16_MAX);
  if (Changed == Offset)
    I.Offset = int16_t(Any);
  else if (Changed == Imm)
    I.Imm = int32_t(Any);
  else
    (Changed == Opcode ? I.Opcode : Changed == Dst ? I.Dst : I.Src) = Any;
  std::string Bytes(SlotBytes, 0);
  encodeInstruction(I, Bytes.data(), !IsBigEndian);
  return ".byte " +
         llvm::join(llvm::map_range(
                        Bytes, [](uint8_t Byte) { return llvm::utostr(Byte); }),
                    ", ") +
         "\n";
}

/// An instruction with a word lost, or replaced by another instruction's. Most
/// are invalid, and then the assembler only must not crash.
std::string AsmWriter::writeSlip() {
  std::string Text = writeInstruction(chooseForm()),
              Other = writeInstruction(chooseForm());
  StringRef Word = Source.pick(assembly::splitStatements(Text).front().Words),
            Instead =
                Source.pick(assembly::splitStatements(Other).front().Words);
  enum { Lost, Replaced, Cut };
  size_t Slip = Source.below(Cut + 1);
  return Text.replace(Word.data() - Text.data(),
                      Slip == Cut ? Text.size() : Word.size(),
                      Slip == Replaced ? " " + Instead.str() + " " : "") +
         "\n";
}

/// A jump over about as many slots as 16 bits can count.
std::string AsmWriter::writeFarJump() {
  bool IsLong = Source.chance(Supported.has(Capability::CpuV4) ? 30 : 0);
  StringRef Jump =
      IsLong ? "gotol" : Source.pick({"goto", "if r1 > 0 goto", "call"});
  uint64_t Slots = Source.pick({INT16_MAX, UINT16_MAX}) - 1 + Source.below(4);
  return formatv(Source.chance(50) ? "2:\n.zero {1} * 8\n{0} 2b\n"
                                   : "{0} 2f\n.zero {1} * 8\n2:\n",
                 Jump, Slots);
}

std::string AsmWriter::writeStatement() {
  enum { AnInstruction, Label, RawSlot, Slip, Frame, Alignment };
  switch (Features.choose({{"", 20},
                           {"labels", 3},
                           {"raw-slots", 20},
                           {"slips", 10},
                           {"frame-directives", 2},
                           {"alignment", 2}})) {
  case RawSlot:
    return writeRawSlot();
  case Slip:
    return writeSlip();
  case Frame:
    return formatv(".cfi_startproc\n.cfi_offset {0}, -8\n.cfi_endproc\n",
                   Source.pick({"6", "r6", "w6", "r10"}));
  case AnInstruction: {
    std::string Text = writeInstruction(chooseForm());
    return Text + (Features.chance("one-line", 50) ? "; " : "\n");
  }
  case Label:
    return Operands.placeLabel();
  default:
    return formatv(".p2align {0}\n", Source.between(3, 6));
  }
}

std::string AsmWriter::writeDatum() {
  enum { Number, String, Fill, Alignment };
  switch (
      Features.choose({{"", 10}, {"strings", 3}, {"", 1}, {"alignment", 2}})) {
  case Number: {
    StringRef Directive = Source.pick({".quad", ".long", ".short", ".byte"});
    return formatv("{0} {1}\n", Directive,
                   Operands.write(*assembly::fieldNamed(Directive)));
  }
  case String: {
    StringRef Directive = Source.pick({".ascii", ".asciz"});
    return formatv(
        "{0} \"{1}\"\n", Directive,
        Source.pick({"a", "", "a\\n\\\\", "\\377\\0\\\"", "# ; //"}));
  }
  case Fill:
    return formatv(".zero {0}\n", Source.magnitude(0, 300));
  default:
    return formatv(".balign {0}\n", 1 << Source.below(5));
  }
}

/// LLVM's assembler takes every instruction on every CPU.
Command AsmWriter::chooseCommand() {
  IsBigEndian = Features.chance("big-endian", 100);
  unsigned Cpu = Source.weighted({Supported.has(Capability::CpuV3),
                                  Supported.has(Capability::CpuV4), 1, 1});
  constexpr const char *Cpus[] = {"-mcpu=v3", "-mcpu=v4", "-mcpu=v2",
                                  "-mcpu=v1"};
  return {Tool::Clang,
          {IsBigEndian ? "--target=bpfeb" : "--target=bpfel", Cpus[Cpu], "-c"}};
}

Generated AsmWriter::write() {
  Command Clang = chooseCommand();
  std::string Code, Data;
  Source.repeat("statement", 1, AverageStatements, MaxStatements,
                [&] { Code += writeStatement(); });
  if (Features.chance("far-labels", 100))
    Code += writeFarJump();
  Source.repeat("datum", 0, Features.weight("data", AverageData),
                Features.weight("data", MaxData), [&] {
                  Features.use("data");
                  Data += writeDatum();
                });
  std::string Text =
      Operands.head() + Code + Operands.tail() +
      (Data.empty() ? "" : ".section .rodata, \"a\", @progbits\n" + Data);
  return {{.Lang = Language::Assembly,
           .Source = Text,
           .Pipeline = {Clang},
           .Oracles = {"assembly"}},
          Features.used()};
}

const Family AsmFamily = {
    "asm", /*Weight=*/110, lacksNothing,
    [](const Capabilities &Supported) {
      return featureNames(AsmFeatures, Supported);
    },
    [](Choices &Source, const Capabilities &Supported) -> Expected<Generated> {
      return AsmWriter(Source, Supported).write();
    }};

} // namespace bpfhunt
