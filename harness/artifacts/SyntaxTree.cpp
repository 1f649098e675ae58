// Asks clang's syntax tree for what even its IR leaves out.

#include "harness/artifacts/Artifacts.h"
#include "harness/case/EarlyProducts.h"
#include "harness/support/Text.h"

namespace bpfhunt {

/// What \p Dump shows of the first declaration of \p Name.
static StringRef declarationIn(StringRef Dump, StringRef Name) {
  return between(Dump, "Dumping " + Name.str() + ":\n", "\nDumping ");
}

/// The tags of each parameter in the first declaration of \p Function that
/// \p Dump shows. A dump reads:
///
///   Dumping remote:
///   FunctionDecl ...
///   |-ParmVarDecl ...
///   | `-BTFDeclTagAttr 0x2eec9f48 <col:40, col:60> "text"
static std::vector<debug::TagList> parameterTagsIn(StringRef Dump,
                                                   StringRef Function) {
  std::vector<debug::TagList> Tags;
  bool InParameter = false;
  for (StringRef Line : splitLines(declarationIn(Dump, Function))) {
    if (Line.starts_with("|-") || Line.starts_with("`-")) {
      InParameter = Line.substr(2).starts_with("ParmVarDecl ");
      if (InParameter)
        Tags.emplace_back();
    } else if (InParameter && Line.substr(4).starts_with("BTFDeclTagAttr ")) {
      Tags.back().push_back(Line.split(" \"").second.drop_back());
    }
  }
  return Tags;
}

/// Before LLVM 16, clang drops the tags of an extern's parameters before it
/// writes IR.
void Artifacts::restoreParameterTags(ir::Program &Result) {
  for (uint32_t Index : Result.WithoutParameters) {
    const debug::Declaration &D = Result.Info.Functions[Index];
    StringRef Dump = Result.Dumps.emplace_back(
        run(Compile, stopAtSyntaxTree(Input, D.Name)).Process.Stdout);
    for (auto [Parameter, Tags] : llvm::zip(Result.Info.Types[D.Type].Parts,
                                            parameterTagsIn(Dump, D.Name)))
      Parameter.DeclTags = Tags;
  }
}

std::optional<bool> Artifacts::declaresVisibly(StringRef Name) {
  // A builtin that becomes a call of a library has another name, and a library
  // function that clang declares by itself is implicit.
  ProcessResult Tree = run(Compile, stopAtSyntaxTree(Input, Name)).Process;
  if (!Tree.succeeded())
    return std::nullopt;
  bool IsUsed = false;
  for (StringRef Rest = Tree.Stdout; !declarationIn(Rest, Name).empty();) {
    StringRef Declaration = declarationIn(Rest, Name);
    if (Declaration.contains("-NoDebugAttr "))
      return false;
    StringRef Head = Declaration.split('\n').first;
    IsUsed |= Head.contains(" used ") && !Head.contains(" implicit ");
    Rest = Rest.drop_front(Declaration.end() - Rest.begin());
  }
  return IsUsed;
}

} // namespace bpfhunt
