#include "triage/export/Expected.h"

#include "harness/oracles/Expectation.h"
#include "harness/readers/btf/Access.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using btf::TypeKind;

static std::string describe(const WantedRecord &R) {
  std::string Text =
      R.Kind == TypeKind::Missing
          ? R.Name.empty() ? R.Size ? "a type" : "a type other than void"
                           : "a record for '" + R.Name + "'"
      : R.Kind == TypeKind::Void ? "void"
      : R.Name.empty() ? "an unnamed " + nameOf(R.Kind).str()
                       : "the " + nameOf(R.Kind).str() + " '" + R.Name + "'";
  if (R.Size && R.Kind != TypeKind::Pointer)
    Text += " of " +
            plural(*R.Size, R.Kind == TypeKind::Array ? "element" : "byte");
  return Text;
}

static std::string describeParts(const WantedRecord &R) {
  constexpr size_t MaxParts = 6;
  bool IsEnum = R.Kind == TypeKind::Enum || R.Kind == TypeKind::Enum64;
  std::string Text = !IsEnum || !R.IsSigned ? ""
                     : *R.IsSigned          ? ", signed"
                                            : ", unsigned";
  if (!R.Parts || R.Parts->size() > MaxParts)
    return Text;
  std::vector<std::string> Each;
  for (const WantedRecord::Part &P : *R.Parts)
    if (P.Name)
      Each.push_back(
          (P.Name->empty() ? "an unnamed one" : "'" + *P.Name + "'") +
          (!P.Value ? ""
           : IsEnum ? " = " + std::to_string(int64_t(*P.Value))
                    : " at bit " + std::to_string(*P.Value)));
  StringRef Noun = IsEnum                          ? "enumerators"
                   : R.Kind == TypeKind::Prototype ? "parameters"
                                                   : "members";
  if (llvm::any_of(*R.Parts, [](auto &P) { return P.Name == "" && P.Value; })) {
    Each.clear();
    for (const WantedRecord::Part &P : *R.Parts)
      Each.push_back(P.Value ? std::to_string(*P.Value) : "?");
    return Text + ", whose members are at the bits " + llvm::join(Each, ", ") +
           ", in that order";
  }
  if (R.Parts->empty())
    return Text + ", with no " + Noun.str();
  return Each.empty()
             ? Text
             : Text + ", with the " + Noun.drop_back(Each.size() == 1).str() +
                   " " + llvm::join(Each, ", ");
}

static std::string describe(const WantedTypes &Right) {
  const WantedRecord &Last = Right.Chain.back();
  if (!Right.Fits)
    return "A size, offset or value of " + describe(Last) +
           " does not fit in BTF. The compiler should report that or leave the "
           "record out, and should "
           "not truncate the number silently.";
  if (Right.Chain.size() == 3 && Right.Chain[0].Kind == TypeKind::Function &&
      !Right.Chain[1].Via)
    return "In BTF, the FUNC_PROTO of '" + Right.Chain[0].Name +
           "' should return " + describe(Last) + ".";
  if (const WantedRecord &Tag = Right.Chain[0]; Tag.Kind == TypeKind::DeclTag)
    return "BTF should have " + describe(Tag) + " on " +
           (Tag.Component >= 0
                ? "component " + std::to_string(*Tag.Component) + " of "
                : "") +
           describe(Last) + ".";
  std::string Way;
  for (const WantedRecord &R : ArrayRef(Right.Chain).drop_back())
    if (R.Via && !(*R.Parts)[*R.Via].Name->empty())
      Way += "." + *(*R.Parts)[*R.Via].Name;
    else if (Way.empty())
      Way = R.Name;
  return (Way.empty() ? "BTF should have "
                      : "In BTF, '" + StringRef(Way).ltrim('.').str() +
                            "' should lead to ") +
         describe(Last) + describeParts(Last) + ".";
}

static std::string describe(const WantedLine &Right) {
  if (Right.Line >> btf::LineRecord::LineBits)
    return "A line that does not fit in the 22 bits of a line record should "
           "not be recorded as another line.";
  return formatv("The line record should name line {0}, as DWARF does{1}.",
                 Right.Line,
                 Right.Column >> btf::LineRecord::ColumnBits
                     ? ", although its column does not fit in 10 bits"
                     : " with column " + std::to_string(Right.Column));
}

static std::string describe(const WantedRelocation &R) {
  if (R.HasNamesake)
    return "Each relocation should be rooted in the type that its own function "
           "uses, although " +
           (R.Root.empty() ? "neither of two types has a name."
                           : "two types are called '" + R.Root + "'.");
  if (R.IsUnasked)
    return formatv("The source does not ask for the {0} of '{1}' with the "
                   "access string {2}, so there should be no such relocation.",
                   nameOf(R.Kind), R.Root, R.Access);
  if (R.Value && btf::isAboutField(R.Kind) && !llvm::isInt<32>(*R.Value))
    return formatv("The {0} is {1}, which no relocation can hold, so the "
                   "compiler should report an error.",
                   nameOf(R.Kind), *R.Value);
  std::string Text =
      "There should be a relocation for the " + nameOf(R.Kind).str();
  if (!R.Member.empty())
    Text += " of '" + R.Member + "'";
  if (!R.Root.empty())
    Text += ", rooted in '" + R.Root + "'";
  Text += R.Access.empty() ? ", with an access string that a loader can follow"
                           : ", with the access string " + R.Access;
  if (R.Value)
    Text += formatv(", on an instruction that holds {0}{1}", *R.Value,
                    R.NeedsImmediate ? " as an immediate" : "");
  return Text + ".";
}

static StringRef describe(Demand What) {
  switch (What) {
  case Demand::EndsInExit:
    return "Every path through a function should end in an exit, since the "
           "kernel refuses code that can run past its end.";
  case Demand::NoSuchInstruction:
    return "Each instruction should be a legal one that stays within its "
           "function, and should call only what the source calls.";
  case Demand::NoOpsBefore:
    return "The padding between functions should consist of no-ops.";
  case Demand::RegistersAreWritten:
    return "No register should be read while it holds no value.";
  case Demand::StackIsWritten:
    return "No stack slot should be read before it is written.";
  case Demand::SymbolIsDefined:
    return "A symbol that the compiler makes up should be defined if the "
           "object refers to it.";
  case Demand::SymbolIsLocal:
    return "A symbol that the compiler makes up should be local, so that two "
           "objects can be linked.";
  case Demand::SameUnderAnyHeap:
    return "The same input should give the same object, wherever the "
           "compiler's own memory is allocated.";
  case Demand::SameWithoutDebugInfo:
    return "The instructions should be the same with and without debug info.";
  case Demand::SameAfterObjectLinker:
    return "Each unit should mean the same after `bpftool gen object`.";
  }
  llvm_unreachable("every demand is handled");
}

std::string describeInput(StringRef Line) {
  auto [Functions, Rest] = Line.split(" seed=");
  StringRef Values = Rest.split(' ').second;
  return formatv("`{0}` {1}{2}", Functions,
                 Functions.contains(',') ? "are called in turn" : "is called",
                 Values.empty() ? "" : " with `" + Values.str() + "`");
}

static std::string expectationOfCode(const Case &C, const Finding &F) {
  std::vector<std::string> Sentences;
  for (const Call &One : C.Calls)
    if (std::string Name = printCall({One.Function, One.Arguments});
        One.Result && F.Places.count(Name))
      Sentences.push_back(
          formatv("{0} should return {1:x}.", Name, *One.Result));
  if (const auto *Effect = wantedBy<WantedEffect>(F))
    Sentences.push_back("When " + describeInput(F.Input) + ", " +
                        Effect->Clause + ".");
  if (Sentences.empty())
    Sentences.push_back(
        "The code should return, call and store what the source says.");
  if (F.Mend.Fault.empty() && (demands(F, Demand::RegistersAreWritten) ||
                               demands(F, Demand::StackIsWritten)))
    Sentences.push_back(describe(*wantedBy<Demand>(F)).str());
  return llvm::join(Sentences, " ");
}

StringRef expectationOf(const Finding &F) {
  if (F.IsLoss && F.Kind != FindingKind::Fatal && F.Kind != FindingKind::Load)
    return "The object should keep what the earlier compiler emits.";
  if (F.OptionalOracle == "repeat")
    return "The same source should give the same object under any layout of "
           "the heap, and the same code with and without debug info.";
  if (F.OptionalOracle == "link")
    return "Each unit should compile to the same when it is linked with "
           "another as by itself.";
  switch (F.Kind) {
  case FindingKind::Crash:
    return "The compiler should not crash on this input.";
  case FindingKind::Hang:
  case FindingKind::Memory:
    return "The compiler should finish, in little time and memory.";
  case FindingKind::Fatal:
    return "The input is valid, and should compile.";
  case FindingKind::Verifier:
    return "The machine verifier should accept the code after every pass.";
  case FindingKind::Btf:
    return "BTF should say what the debug info says, by the kernel's rules.";
  case FindingKind::Core:
    return "Each relocation should stand for an access in the source.";
  case FindingKind::Load:
    return "The source is safe, so the code should keep what the kernel's "
           "verifier needs to see that.";
  case FindingKind::Assembly:
    if (!F.Encoding.empty())
      return "What the disassembler prints should assemble to the same bytes.";
    return F.Line
               ? "The assembler should encode each operand exactly, with a "
                 "relocation only for an address, and should report an operand "
                 "that does not fit."
               : "The assembly that is printed should assemble to the object "
                 "that is written directly.";
  case FindingKind::WrongCode:
    return "The code should return, call and store what the source says.";
  case FindingKind::Object:
    return "Every instruction should be legal, every jump should land in its "
           "function, and the object should need no symbol that the source "
           "does not ask for.";
  }
  llvm_unreachable("every kind is handled");
}

std::string describeExpectation(const Case &C, const Finding &F) {
  if (F.IsLoss && F.Kind != FindingKind::Fatal && F.Kind != FindingKind::Load)
    return "The object should still have " + llvm::join(F.Places, ", ") + ".";
  if (F.OptionalOracle == "link" && !F.Wanted)
    return expectationOf(F).str();
  if (F.Kind == FindingKind::WrongCode)
    return expectationOfCode(C, F);
  if (const auto *Types = wantedBy<WantedTypes>(F))
    return describe(*Types);
  if (const auto *Line = wantedBy<WantedLine>(F))
    return describe(*Line);
  if (const auto *Relocation = wantedBy<WantedRelocation>(F))
    return describe(*Relocation);
  if (F.Symbols.size() > 1 && demands(F, Demand::NoSuchInstruction) &&
      F.Symbols[0] != F.Symbols[1])
    return formatv("{0} should not call {1}. The source does not call it, and "
                   "a BPF program has no library that defines it.",
                   F.Symbols[0], F.Symbols[1]);
  if (const auto *What = wantedBy<Demand>(F))
    return describe(*What).str();
  return expectationOf(F).str();
}

} // namespace bpfhunt
