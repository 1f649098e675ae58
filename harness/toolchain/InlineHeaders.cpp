#include "harness/toolchain/InlineHeaders.h"
#include "harness/case/FlagGroups.h"
#include "harness/case/FrontEndOnly.h"

namespace bpfhunt {

Expected<Case> withHeadersInlined(Compiler &Compile, const Case &C) {
  if (C.Lang != Language::C || !C.Relocate.empty() ||
      !(StringRef(C.Source).contains("include") || C.hasFlag("-include")))
    return C;
  Expected<Compilation> Text = Compile.compile(stopAfterPreprocessing(C));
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
