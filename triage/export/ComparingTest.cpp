#include "triage/export/ComparingTest.h"

#include "harness/case/EarlyProducts.h"
#include "harness/case/FlagGroups.h"
#include "triage/export/AssemblyTest.h"
#include "triage/export/View.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

TestParts testOfPrinter(Artifacts &Made) {
  const Case &C = Made.Input;
  std::string Sections;
  for (const Section &S :
       Made.object() ? Made.object()->sections() : ArrayRef<Section>())
    if (S.Size &&
        (S.Flags & llvm::ELF::SHF_ALLOC || S.Name.starts_with(".BTF")))
      Sections += " -j " + joinWords(S.Name.str());
  TestParts Parts{{litCommandOf(C, "%t.direct.o"),
                   litCommandOf(stopAtAssembly(C)) + " | " + assemblerFor(C) +
                       " -filetype=obj -o %t.printed.o"},
                  C};
  for (StringRef Way : {"%t.direct", "%t.printed"})
    llvm::append_values(
        Parts.Commands,
        formatv("llvm-objdump -s -r{0} - < {1}.o > {1}.txt", Sections, Way),
        formatv("llvm-nm -g -S {0}.o >> {0}.txt", Way));
  Parts.Commands.push_back("diff %t.direct.txt %t.printed.txt");
  return Parts;
}

TestParts testOfRepeat(const Case &C) {
  // The heap of the last stage is the one that the object depends on.
  Case Before = C, Last = C;
  Before.Pipeline.pop_back();
  Last.Pipeline = {C.Pipeline.back()};
  std::string Again = "env " + OtherHeap.str() + " ";
  return {{litCommandOf(C, "%t.first.o"),
           Before.Pipeline.empty()
               ? Again + litCommandOf(C, "%t.second.o")
               : Again + litCommandOf(Before) + " | " + Again +
                     litCommandOf(Last, "%t.second.o", ""),
           "cmp %t.first.o %t.second.o"},
          C};
}

Case withDebugInfo(Case C) {
  if (C.Lang == Language::C && !C.options().HasDebugInfo)
    replaceFlags(C.Pipeline[0], Setting::DebugInfo,
                 {isCc1(C.Pipeline[0]) ? "-debug-info-kind=limited" : "-g"});
  return C;
}

Case withoutDebugInfo(Case C) {
  if (C.Lang == Language::C)
    replaceFlags(C.Pipeline[0], Setting::DebugInfo);
  else
    C.Pipeline.insert(C.Pipeline.begin(), {Tool::Opt, {"-strip-debug"}});
  return C;
}

TestParts testOfDebugInfo(const Case &C) {
  return {
      {litCommandOf(C) + " | llvm-objdump -d - > %t.with",
       litCommandOf(withoutDebugInfo(C)) + " | llvm-objdump -d - > %t.without",
       "diff %t.with %t.without"},
      C};
}

} // namespace bpfhunt
