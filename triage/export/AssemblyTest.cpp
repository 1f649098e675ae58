#include "triage/export/AssemblyTest.h"

#include "harness/machines/assembler/Layout.h"
#include "harness/support/Text.h"
#include "triage/export/Patterns.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using namespace assembly;

/// `llvm-objdump -s` prints rows of this many bytes, in groups of four.
static constexpr uint64_t RowBytes = 16, GroupBytes = 4, MaxRows = 4;
static constexpr StringRef Folder = "llvm/test/MC/BPF";

std::string assemblerFor(const Case &C) {
  CompileOptions Options = C.options();
  return formatv("llvm-mc -triple={0}{1}",
                 Options.IsBigEndian ? "bpfeb" : "bpfel",
                 Options.Cpu ? " -mcpu=v" + std::to_string(Options.Cpu) : "");
}

static std::string hexOf(StringRef Bytes, StringRef Prefix,
                         StringRef Separator) {
  std::vector<std::string> Each;
  for (const char &Byte : Bytes)
    Each.push_back(Prefix.str() +
                   llvm::toHex(StringRef(&Byte, 1), /*LowerCase=*/true));
  return llvm::join(Each, Separator);
}

/// What the disassembler prints has to assemble to the same bytes.
static TestParts testOfDisassembler(const Case &C, StringRef Encoding) {
  std::string Assembler = assemblerFor(C), Bytes = hexOf(Encoding, "0x", ",");
  return {{Assembler + " -filetype=obj %s -o %t.o",
           "llvm-objdump -d --no-show-raw-insn %t.o | sed -n 's/ <[^ =].*//; "
           "s/^ *0://p' > %t.s",
           Assembler + " -show-encoding %t.s | FileCheck %s"},
          {Language::Assembly, ".byte " + Bytes + "\n", {{Tool::Clang}}},
          {"CHECK: encoding: [" + Bytes + "]"},
          Folder};
}

std::vector<std::string> checksOnRows(ArrayRef<std::string> Bytes,
                                      uint64_t Begin) {
  std::vector<std::string> Rows;
  for (auto [Index, Byte] : llvm::enumerate(Bytes)) {
    if (Index % RowBytes == 0)
      Rows.push_back(
          formatv("CHECK{0}: {1:x-4}", Index ? "-NEXT" : "", Begin + Index));
    Rows.back() += (Index % GroupBytes ? "" : " ") + Byte;
  }
  return Rows;
}

std::vector<std::string> checksOnPadding(uint64_t Begin, uint64_t End) {
  // `goto +0`, `if r0 == 0 goto +0` or `r0 = r0`.
  return {formatv("CHECK-COUNT-{0}: {1} 00 00 00 00 00 00 00",
                  std::max<uint64_t>((End - Begin) / SlotBytes, 1),
                  ": {{05|15|bf}}")};
}

/// What \p S has to be relocated against, if anything. A label may be stood for
/// by its section, so the object's own choice is kept where it is a right one.
static std::optional<Value> symbolFor(const Statement &S, Artifacts &Made) {
  const Operand *O = llvm::find_if(
      S.Operands, [](const Operand &Each) { return Each.Is.isAddress(); });
  if (O == S.Operands.end())
    return std::nullopt;
  const Section *Home =
      Made.object() ? Made.object()->findSection(S.Place.Name) : nullptr;
  for (const Relocation &R :
       Home ? ArrayRef(Home->Relocations) : ArrayRef<Relocation>())
    if (const Symbol &To = Made.object()->symbols()[R.Symbol];
        R.Offset == uint64_t(S.Place.Number) && !To.Undefined &&
        Made.object()->sections()[To.SectionIndex].Name == O->Is.Name)
      return Value{O->Is.From, O->Is.Name, int64_t(To.Value)};
  if (O->Into->isRelative() && O->Is.isBeside(S.Place))
    return std::nullopt;
  return Value{O->Is.From, O->Is.Name};
}

static std::string checkOnRelocation(const Statement &S, bool InCode,
                                     Artifacts &Made) {
  std::optional<Value> Symbol = symbolFor(S, Made);
  if (!Symbol)
    return formatv("CHECK-NOT: {0:x-16}{1} R_BPF", S.Place.Number,
                   InCode ? ":" : "");
  return formatv("CHECK: {0:x-16}{1} R_BPF_{2}", S.Place.Number,
                 InCode ? ":" : "",
                 Symbol->From == Value::Base::Extern
                     ? "{{.*}} " + literalPattern(Symbol->Name)
                     : "");
}

/// The rows of the section's dump from \p Begin to \p End. What the assembler
/// may choose is left open.
static std::vector<std::string> checksOnData(const Value &Begin, uint64_t End,
                                             const Layout &All,
                                             Artifacts &Made) {
  uint64_t First = llvm::alignDown(Begin.Number, RowBytes);
  End = std::min({llvm::alignTo(End, RowBytes), First + MaxRows * RowBytes,
                  All.SectionSizes.at(Begin.Name)});
  std::vector<std::string> Bytes(End - First, "{{..}}");
  for (const Statement &S : All.Statements) {
    if (!S.Place.isBeside(Begin) || S.IsPadding || S.needsDiagnostic())
      continue;
    for (auto [Index, Byte] : llvm::enumerate(
             encode(S, symbolFor(S, Made), !Made.Options.IsBigEndian)
                 .value_or("")))
      if (uint64_t At = S.Place.Number + Index - First; At < Bytes.size())
        Bytes[At] = hexOf(StringRef(&Byte, 1), "", "");
  }
  return checksOnRows(Bytes, First);
}

/// The check stands above its line, unless the error comes after layout, when
/// the line is no longer known.
static TestParts testOfDiagnostic(Case C, const Statement &S) {
  std::string Command = "not " + assemblerFor(C) +
                        " -filetype=obj --fatal-warnings %s -o /dev/null 2>&1 "
                        "| FileCheck %s";
  if (S.misfit() && S.misfit()->Kind >= Operand::Sort::LateConstant)
    return {{Command}, C, {"CHECK: error:"}, Folder};
  SmallVector<StringRef, 0> Lines = splitLines(C.Source);
  Lines.insert(Lines.begin() + S.Line - 1,
               "# CHECK: :[[#@LINE+1]]:[[#]]: error:");
  return {{Command}, C.withSource(llvm::join(Lines, "\n") + "\n"), {}, Folder};
}

static std::string expectationOf(const Statement &S, Artifacts &Made) {
  std::string Line = "`" + oneLine(S.Text) + "`";
  if (llvm::any_of(S.Operands, [](const Operand &O) {
        return O.Kind == Operand::Sort::LateConstant;
      }))
    Line += ", whose operand is a constant that is known only after layout,";
  if (const Operand *Misfit = S.misfit())
    return Line + " should be an error, since the operand does not fit in " +
           Misfit->Into->Name.str() + ".";
  if (S.needsDiagnostic())
    return Line + " should be an error, since the instruction has room for "
                  "only one of the registers.";
  if (S.IsPadding)
    return Line + " should pad code with no-ops.";
  std::optional<Value> Symbol = symbolFor(S, Made);
  std::string Bytes = encode(S, Symbol, !Made.Options.IsBigEndian).value_or("");
  return Line + " should assemble to " +
         hexOf(StringRef(Bytes).take_front(RowBytes), "", " ") +
         (Symbol ? ", with a relocation." : ", with no relocation.");
}

static TestParts testOfStatements(Artifacts &Made, const Layout &All,
                                  ArrayRef<const Statement *> OnLine) {
  const Case &C = Made.Input;

  auto Dumping = [&](const std::string &Flags,
                     std::vector<std::string> Checks) {
    return TestParts{{assemblerFor(C) + " -filetype=obj %s | llvm-objdump " +
                      Flags + " - | FileCheck %s"},
                     C,
                     std::move(Checks),
                     Folder};
  };

  if (OnLine.empty()) {
    std::vector<std::string> Checks{"CHECK: Sections:"};
    for (auto [Name, Size] : All.SectionSizes)
      Checks.push_back(
          formatv("CHECK-DAG: {0} {1:x-8}", literalPattern(Name), Size));
    for (auto [Name, Place] : All.Labels)
      if (Made.object() && Made.object()->findSymbol(Name) && Place.isAddress())
        Checks.push_back(formatv("CHECK-DAG: {0:x-16} {1} {2}", Place.Number,
                                 "{{.*}}", literalPattern(Name) + "{{$}}"));
    return Dumping("-h -t", Checks);
  }
  for (const Statement *S : OnLine)
    if (S->needsDiagnostic())
      return testOfDiagnostic(C, *S);
  const Statement &First = *OnLine.front();
  uint64_t End = OnLine.back()->Place.Number + OnLine.back()->Size;
  if (First.IsPadding)
    return Dumping("-dz", checksOnPadding(First.Place.Number, End));
  std::vector<std::string> Checks;
  bool IsCode = llvm::all_of(OnLine, [&](const Statement *S) {
    return S->Shape && S->Place.Name == ".text" &&
           S->Place.Number % SlotBytes == 0;
  });
  for (const Statement *S : OnLine) {
    if (std::optional<std::string> Right =
            encode(*S, symbolFor(*S, Made), !Made.Options.IsBigEndian);
        IsCode && Right)
      Checks.push_back(formatv("CHECK: {0}: {1}", S->Place.Number / SlotBytes,
                               hexOf(*Right, "", " ")));
    Checks.push_back(checkOnRelocation(*S, IsCode, Made));
  }
  if (IsCode)
    return Dumping("-drz", Checks);
  llvm::append_range(Checks, checksOnData(First.Place, End, All, Made));
  return Dumping("-r -s -j " + joinWords(First.Place.Name.str()), Checks);
}

TestParts testOfAssembly(Artifacts &Made, const Finding &F) {
  if (!F.Encoding.empty())
    return testOfDisassembler(Made.Input, F.Encoding);
  Layout All =
      llvm::expectedToOptional(layOut(Made.Input.Source)).value_or(Layout());
  std::vector<const Statement *> OnLine;
  for (const Statement &S : All.Statements)
    if (S.Line == F.Line)
      OnLine.push_back(&S);
  TestParts Parts = testOfStatements(Made, All, OnLine);
  if (OnLine.size() == 1)
    Parts.Expectation = expectationOf(*OnLine.front(), Made);
  return Parts;
}

} // namespace bpfhunt
