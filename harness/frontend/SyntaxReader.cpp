// Asks clang's syntax tree for what even its IR leaves out.

#include "harness/frontend/ModuleReader.h"
#include "harness/support/Text.h"

namespace bpfhunt::frontend {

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
  std::string Heading = "Dumping " + Function.str() + ":\nFunctionDecl ";
  for (StringRef Line : splitLines(between(Dump, Heading, "\nDumping "))) {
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

Error readParameterTags(const Case &C, Compiler &Compile, Program &Result) {
  for (uint32_t Index : Result.WithoutParameters) {
    const debug::Declaration &D = Result.Info.Functions[Index];
    Case ToTree = C;
    ToTree.Pipeline.resize(1);
    llvm::append_values(ToTree.Pipeline.front().Flags, "-fno-color-diagnostics",
                        "-Xclang", "-ast-dump", "-Xclang",
                        "-ast-dump-filter=" + D.Name.str());
    Expected<Compilation> Tree = Compile.compile(ToTree);
    if (!Tree)
      return Tree.takeError();
    StringRef Dump = Result.Dumps.emplace_back(std::move(Tree->Process.Stdout));
    for (auto [Parameter, Tags] : llvm::zip(Result.Info.Types[D.Type].Parts,
                                            parameterTagsIn(Dump, D.Name)))
      Parameter.DeclTags = Tags;
  }
  return Error::success();
}

} // namespace bpfhunt::frontend
