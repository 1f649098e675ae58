#include "triage/export/AssemblyTest.h"

#include "harness/machines/assembler/Layout.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using namespace assembly;

/// `llvm-objdump -s` prints rows of this many bytes, in groups of four.
static constexpr uint64_t RowBytes = 16, GroupBytes = 4;

std::string assemblerFor(const Case &C) {
  CompileOptions Options = C.options();
  return formatv("llvm-mc -triple={0}{1}",
                 Options.IsBigEndian ? "bpfeb" : "bpfel",
                 Options.Cpu ? " -mcpu=v" + std::to_string(Options.Cpu) : "");
}

static TestParts testOfDisassembler(const Case &C, StringRef Encoding) {
  std::string Assembler = assemblerFor(C),
              Bytes = llvm::join(
                  llvm::map_range(
                      Encoding,
                      [](uint8_t Byte) {
                        return formatv("{0:x2}", unsigned(Byte)).str();
                      }),
                  ",");
  return {{"RUN: " + Assembler + " -filetype=obj %s -o %t",
           "RUN: llvm-objdump -d --no-show-raw-insn %t | sed -n 's/ <[^ "
           "=].*//; s/^ *0://p' | " +
               Assembler + " -show-encoding | FileCheck %s"},
          {Language::Assembly, ".byte " + Bytes + "\n"},
          {"CHECK: encoding: [" + Bytes + "]"}};
}

/// The rows of the section's dump that \p Faulty lies in. What a relocation or
/// the assembler may choose is left open.
static std::vector<std::string>
rowsAround(const Statement &Faulty, const Layout &All, bool LittleEndian) {
  uint64_t Begin = llvm::alignDown(Faulty.Place.Number, RowBytes),
           End = std::min(
               llvm::alignTo(Faulty.Place.Number + Faulty.Size, RowBytes),
               All.SectionSizes.at(Faulty.Place.Name));
  std::vector<std::string> Bytes(End - Begin, "{{..}}"), Rows;
  for (const Statement &S : All.Statements) {
    if (!S.Place.isBeside(Faulty.Place) || S.IsPadding || S.needsDiagnostic())
      continue;
    for (auto [Index, Byte] :
         llvm::enumerate(encode(S, std::nullopt, LittleEndian).value_or("")))
      if (uint64_t At = S.Place.Number + Index - Begin; At < Bytes.size())
        Bytes[At] = llvm::toHex(StringRef(&Byte, 1), /*LowerCase=*/true);
  }
  for (auto [Index, Byte] : llvm::enumerate(Bytes)) {
    if (Index % RowBytes == 0)
      Rows.push_back(formatv("CHECK: {0:x-4}", Begin + Index));
    Rows.back() += (Index % GroupBytes ? "" : " ") + Byte;
  }
  return Rows;
}

TestParts testOfAssembly(const Case &C, const Finding &F) {
  if (!F.Encoding.empty())
    return testOfDisassembler(C, F.Encoding);
  std::string Assemble = assemblerFor(C) + " -filetype=obj %s -o %t";
  std::optional<Layout> All = llvm::expectedToOptional(layOut(C.Source));
  std::vector<const Statement *> OnLine;
  for (const Statement &S :
       All ? ArrayRef(All->Statements) : ArrayRef<Statement>())
    if (S.Line == F.Line)
      OnLine.push_back(&S);
  if (OnLine.empty())
    return {{"RUN: " + Assemble}, C};
  if (llvm::any_of(OnLine, std::mem_fn(&Statement::needsDiagnostic)))
    return {{"RUN: not " + Assemble + " --fatal-warnings 2>&1 | FileCheck %s"},
            C,
            {"CHECK: error:"}};
  if (OnLine.front()->IsPadding)
    return {{"RUN: " + Assemble, "RUN: llvm-objdump -d -z %t | FileCheck %s"},
            C,
            {"CHECK-NOT: <unknown>"}};
  Statement Whole = *OnLine.front();
  Whole.Size = std::min(OnLine.back()->Place.Number + OnLine.back()->Size -
                            Whole.Place.Number,
                        4 * RowBytes);
  return {{"RUN: " + Assemble, "RUN: llvm-objdump -s -j " +
                                   joinWords(Whole.Place.Name.str()) +
                                   " %t | FileCheck %s"},
          C,
          rowsAround(Whole, *All, !C.options().IsBigEndian)};
}

} // namespace bpfhunt
