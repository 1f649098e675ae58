#include "reducers/bisect/Stages.h"

namespace bpfhunt {

StringRef nameOf(Stage S) {
  static constexpr StringRef Names[] = {"front end", "optimizer",
                                        "code generator"};
  return Names[static_cast<size_t>(S)];
}

static void emitIR(Command &Clang) {
  bool IsDriver = !llvm::is_contained(Clang.Flags, "-cc1");
  std::erase_if(Clang.Flags, [](StringRef Flag) {
    return Flag == "-c" || Flag == "-S" || Flag.starts_with("-emit-");
  });
  if (IsDriver)
    Clang.Flags.push_back("-S");
  Clang.Flags.push_back("-emit-llvm");
}

std::optional<Case> stopAfter(const Case &C, Stage Last) {
  if (C.Lang == Language::MIR)
    return std::nullopt;
  Case Part{.Lang = C.Lang, .Source = C.Source, .Folder = C.Folder};
  for (const Command &Step : C.Pipeline) {
    if (Step.Program == Tool::Llc ||
        (Last == Stage::FrontEnd &&
         (!Part.Pipeline.empty() || Step.Program == Tool::Opt)))
      break;
    Part.Pipeline.push_back(Step);
  }

  if (Part.Pipeline.empty()) {
    // All that comes before llc is the reading of the IR.
    Part.Pipeline = {{Tool::Opt, {"-S"}}};
    if (C.hasFlag("-opaque-pointers"))
      Part.Pipeline[0].Flags.push_back("-opaque-pointers");
    return Part;
  }
  Command &Final = Part.Pipeline.back();
  if (Final.Program == Tool::Opt) {
    llvm::erase(Final.Flags, "-disable-output");
    if (!llvm::is_contained(Final.Flags, "-S"))
      Final.Flags.push_back("-S");
    return Part;
  }
  emitIR(Final);
  if (Last == Stage::FrontEnd) {
    if (!llvm::is_contained(Final.Flags, "-cc1"))
      Final.Flags.push_back("-Xclang");
    Final.Flags.push_back("-disable-llvm-passes");
  }
  return Part;
}

} // namespace bpfhunt
