#include "harness/case/FlagGroups.h"

#include "harness/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

static constexpr StringRef HeaderFlags[] = {
    "-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"};

static constexpr StringRef SideFiles[] = {"-MF",
                                          "-MT",
                                          "-MQ",
                                          "-MJ",
                                          "-dependency-file",
                                          "-dumpdir",
                                          "-coverage-notes-file",
                                          "-coverage-data-file",
                                          "-serialize-diagnostics",
                                          "--serialize-diagnostics",
                                          "-serialize-diagnostic-file"};

std::vector<FlagGroup> groupFlags(ArrayRef<std::string> Flags) {
  std::vector<FlagGroup> Groups;
  while (!Flags.empty()) {
    auto IsValue = [&](size_t I) {
      return I < Flags.size() && !Flags[I].starts_with("-");
    };
    StringRef Head = Flags.front();
    bool Forwards = Head == "-Xclang" || Head == "-mllvm";
    size_t Length = 1;
    if (Flags.size() > 1 && (Forwards || Head == "-target-feature"))
      Length = 2;
    while (IsValue(Length))
      ++Length;
    if (Forwards && Length + 1 < Flags.size() && Flags[Length] == Head &&
        (IsValue(Length + 1) || Flags[1] == "-target-feature"))
      Length += 2;
    Groups.push_back(Flags.take_front(Length));
    Flags = Flags.drop_front(Length);
  }
  return Groups;
}

void eraseFlags(Command &C, function_ref<bool(FlagGroup)> Unwanted) {
  std::vector<std::string> Kept;
  for (FlagGroup Group : groupFlags(C.Flags))
    if (!Unwanted(Group))
      llvm::append_range(Kept, Group);
  C.Flags = std::move(Kept);
}

bool takesFile(StringRef Flag) {
  return llvm::is_contained(HeaderFlags, Flag) ||
         llvm::is_contained(SideFiles, Flag) ||
         llvm::is_contained({"-o", "-include-pch", "-main-file-name", "-D"},
                            Flag);
}

bool isBuildSystemFlag(FlagGroup Group) {
  StringRef Flag = Group.front(), Name = Flag.split('=').first;
  return llvm::is_contained(SideFiles, Name) || Flag.starts_with("-Wp,-M") ||
         Flag.starts_with("-MF") ||
         llvm::is_contained({"-MD", "-MMD", "-MP", "-sys-header-deps",
                             "-fcrash-diagnostics-dir", "-frandom-seed",
                             "-fcolor-diagnostics", "-fdiagnostics-color"},
                            Name);
}

void anchorPaths(Command &C, StringRef Folder) {
  if (C.Program != Tool::Clang)
    return;
  StringRef Previous;
  for (std::string &Word : C.Flags) {
    StringRef Path = Word;
    bool Joined = Path.consume_front("-I");
    // A header that is not here may be on the search path.
    if ((Joined || llvm::is_contained(HeaderFlags, Previous)) &&
        !Path.empty() && llvm::sys::path::is_relative(Path) &&
        llvm::sys::fs::exists(joinPath(Folder, Path)))
      Word = (Joined ? "-I" : "") + absolutePath(joinPath(Folder, Path));
    Previous = Word;
  }
}

bool isCc1(const Command &C) { return llvm::is_contained(C.Flags, "-cc1"); }

} // namespace bpfhunt
