#include "harness/toolchain/InlineHeaders.h"
#include "harness/case/FlagGroups.h"

namespace bpfhunt {

Expected<Case> withHeadersInlined(Compiler &Compile, const Case &C) {
  if (C.Lang != Language::C || !C.Relocate.empty() ||
      !(StringRef(C.Source).contains("include") || C.hasFlag("-include")))
    return C;
  Case Preprocess = C;
  Preprocess.Pipeline.resize(1);
  llvm::append_values(Preprocess.Pipeline[0].Flags, "-E", "-P");
  Expected<Compilation> Text = Compile.compile(Preprocess);
  if (!Text)
    return Text.takeError();
  if (!Text->succeeded())
    return C;
  Case Whole = C;
  Whole.Source = std::move(Text->Product);
  eraseFlags(Whole.Pipeline[0], [](FlagGroup G) { return G[0] == "-include"; });
  return Whole;
}

} // namespace bpfhunt
