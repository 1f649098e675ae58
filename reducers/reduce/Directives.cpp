#include "reducers/reduce/Directives.h"
#include "harness/artifacts/HostCompiler.h"
#include "harness/case/FlagGroups.h"

namespace bpfhunt {

/// What may stand in the place of \p Flag: nothing if it has to stay.
static std::optional<StringRef> plainerThan(StringRef Flag, Tool Program) {
  if (llvm::is_contained({"-c", "-S", "-cc1", "-x", "-triple", "-target",
                          "-target-cpu", "-filetype", "-mtriple", "-O2",
                          "-mcpu=v3"},
                         Flag) ||
      Flag.starts_with("-emit-") || Flag.starts_with("-filetype="))
    return std::nullopt;
  static constexpr std::pair<StringRef, StringRef> Usual[] = {
      {"--target=", "--target=bpfel"},
      {"-mtriple=", "-mtriple=bpfel"},
      {"-march=", "-march=bpfel"},
      {"-mcpu=", "-mcpu=v3"},
      {"-O", "-O2"}};
  for (auto [Prefix, Plain] : Usual)
    if (Flag.starts_with(Prefix))
      return Flag == Plain ? std::nullopt : std::optional(Plain);
  return Program == Tool::Clang &&
                 (Flag == "-g3" || Flag.starts_with("-gdwarf"))
             ? "-g"
             : "";
}

std::vector<FlagChange> plainerFlags(const Case &C) {
  std::vector<FlagChange> Changes;
  for (auto [Index, Stage] : llvm::enumerate(C.Pipeline))
    for (FlagGroup Group : groupFlags(Stage.Flags)) {
      std::optional<StringRef> Instead = plainerThan(Group[0], Stage.Program);
      if (!Instead)
        continue;
      Case Changed = C;
      std::vector<std::string> &Flags = Changed.Pipeline[Index].Flags;
      auto At = Flags.begin() + (Group.begin() - Stage.Flags.data());
      At = Flags.erase(At, At + Group.size());
      if (!Instead->empty())
        Flags.insert(At, Instead->str());
      Changes.push_back({joinWords(Group), std::move(Changed)});
    }
  return Changes;
}

Proposal simplifyFlags(const Case &C) {
  std::vector<FlagChange> Changes = plainerFlags(C);
  // A stated value may rest on the dialect, the macros or the byte order.
  if (!C.Calls.empty())
    std::erase_if(Changes, [&](const FlagChange &One) {
      return languageFlags(One.Changed) != languageFlags(C) ||
             One.Changed.options().IsBigEndian != C.options().IsBigEndian;
    });
  size_t Units = Changes.size();
  return {Units, [Changes = std::move(Changes)](size_t, size_t End) {
            return Changes[End - 1].Changed;
          }};
}

Proposal dropCalls(const Case &C) {
  return {C.Calls.size(), [&C](size_t Begin, size_t End) {
            Case Fewer = C;
            Fewer.Calls.erase(Fewer.Calls.begin() + Begin,
                              Fewer.Calls.begin() + End);
            return Fewer;
          }};
}

} // namespace bpfhunt
