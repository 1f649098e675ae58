#include "harness/artifacts/SelfContained.h"

#include "harness/case/EarlyProducts.h"

namespace bpfhunt {

Expected<std::string> preprocess(Compiler &Compile, const Case &C) {
  Expected<Compilation> Text = Compile.compile(stopAfterPreprocessing(C));
  if (!Text)
    return Text.takeError();
  return Text->succeeded() ? std::move(Text->Product) : "";
}

/// The preprocessed \p C, unless that of \p Other is the same.
static Expected<std::string> preprocessIfOther(Compiler &Compile, const Case &C,
                                               const Case &Other) {
  std::string Own, Theirs;
  if (Error E = preprocess(Compile, C).moveInto(Own))
    return E;
  if (Error E = preprocess(Compile, Other).moveInto(Theirs))
    return E;
  return Own == Theirs ? "" : Own;
}

Expected<Case> selfContained(Compiler &Compile, const Case &C) {
  Case Alone = C;
  Alone.Folder.clear();
  Alone.FileName.clear();
  Alone.Companions.clear();
  if (C.Lang != Language::C && C.Lang != Language::Assembly)
    return Alone;
  Case Bare = Alone;
  eraseFlags(Bare.Pipeline[0], [](FlagGroup Group) {
    return Flag(Group).Name.starts_with("i") ||
           Flag(Group).Name.starts_with("I");
  });
  Bare.Pipeline[0].Flags.push_back(isCc1(Bare.Pipeline[0]) ? "-nobuiltininc"
                                                           : "-nostdinc");
  Expected<std::string> Whole = preprocessIfOther(Compile, C, Bare);
  if (!Whole)
    return Whole.takeError();
  if (Whole->empty())
    return Alone;
  if (!C.Relocate.empty())
    return C;
  eraseFlags(Alone.Pipeline[0],
             [](FlagGroup Group) { return Flag(Group).Name == "include"; });
  // What is harmless in a header or a macro may draw a warning in the file
  // itself.
  eraseFlags(Alone.Pipeline[0], [](FlagGroup Group) {
    return Flag(Group).Name.starts_with("Werror") ||
           Flag(Group).Name == "pedantic-errors";
  });
  return Alone.withSource(std::move(*Whole));
}

Case asHostTwin(Case C) {
  llvm::append_values(C.Pipeline[0].Flags, "-U__bpf__", "-U__BPF__");
  return C;
}

Expected<bool> hasHostTwin(Compiler &Compile, const Case &C) {
  if (C.Lang != Language::C)
    return false;
  Expected<std::string> Own = preprocessIfOther(Compile, C, asHostTwin(C));
  return Own ? Expected<bool>(!Own->empty()) : Own.takeError();
}

} // namespace bpfhunt
