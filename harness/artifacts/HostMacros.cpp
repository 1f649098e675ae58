// The host builds a case with its own predefined macros, by which a source can
// tell it from the toolchain under test.

#include "harness/artifacts/Artifacts.h"
#include "harness/artifacts/HostCompiler.h"
#include "harness/case/EarlyProducts.h"
#include "harness/support/Text.h"

namespace bpfhunt {

static std::map<StringRef, StringRef> macrosIn(StringRef Listing) {
  std::map<StringRef, StringRef> Macros;
  for (StringRef Line : splitLines(Listing))
    if (Line.consume_front("#define "))
      Macros.insert(Line.split(' '));
  return Macros;
}

bool Artifacts::dependsOnMacrosOfBuild() {
  Case Empty = stopAfterPreprocessing(Input.withSource(""));
  Empty.Pipeline[0].Flags.push_back("-dM");
  Compilation OnHost = orElse(
      compileOnHost(Empty, {"--target=x86_64-linux-gnu", "-mlong-double-64",
                            "-O" + Options.Level, "-E", "-dM"}));
  std::map<StringRef, StringRef> Theirs = macrosIn(OnHost.Product),
                                 Ours = macrosIn(
                                     variant(Empty).compilation().Product);
  // What these two select has a twin for the host, by design.
  Ours.erase("__BPF__");
  Ours.erase("__bpf__");

  Case LikeHost = Input;
  std::vector<std::string> &Flags = LikeHost.Pipeline[0].Flags;
  Flags.push_back("-w");
  for (auto [Name, Value] : Ours) {
    auto Found = Theirs.find(Name);
    if (Found == Theirs.end() || Found->second != Value)
      Flags.push_back(("-U" + Name.split('(').first).str());
    if (Found != Theirs.end() && Found->second != Value)
      Flags.push_back(("-D" + Name + "=" + Found->second).str());
  }
  return variant(std::move(LikeHost)).frontEnd().Product != frontEnd().Product;
}

} // namespace bpfhunt
