#include "triage/bisect/Stages.h"

#include "harness/case/EarlyProducts.h"
#include "harness/case/FlagGroups.h"

namespace bpfhunt {

StringRef nameOf(Stage S) {
  static constexpr StringRef Names[] = {"front end", "optimizer",
                                        "code generator"};
  return Names[static_cast<size_t>(S)];
}

std::optional<Case> stopAfter(const Case &C, Stage Last) {
  if (isMachineLevel(C.Lang))
    return std::nullopt;
  Case Part{.Lang = C.Lang,
            .Source = C.Source,
            .Folder = C.Folder,
            .FileName = C.FileName,
            .Companions = C.Companions};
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
    if (C.options().OpaquePointers)
      Part.Pipeline[0].Flags.push_back("-opaque-pointers");
    return Part;
  }
  Command &Final = Part.Pipeline.back();
  if (Final.Program == Tool::Opt) {
    replaceFlags(Final, Setting::Product, {"-S"});
    return Part;
  }
  emitIR(Final);
  if (Last == Stage::FrontEnd)
    addCc1Option(Final, "-disable-llvm-passes");
  return Part;
}

Case withValueNames(Case C) {
  if (Command &First = C.Pipeline[0];
      First.Program == Tool::Clang && !isCc1(First))
    First.Flags.insert(First.Flags.begin(), "-fno-discard-value-names");
  return C;
}

Case startAtCodeGenerator(const Case &C, std::string Optimized) {
  Command Last = C.Pipeline.back();
  if (Last.Program == Tool::Clang) {
    replaceFlags(Last, Setting::Language, {"-w"});
    addCc1Option(Last, "-disable-llvm-passes");
  }
  return {.Lang = Language::IR,
          .Source = std::move(Optimized),
          .Pipeline = {Last},
          .Calls = C.Calls,
          .Inputs = C.Inputs,
          .Oracles = C.Oracles};
}

} // namespace bpfhunt
