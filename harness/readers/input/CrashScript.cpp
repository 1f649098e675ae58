#include "harness/readers/input/CrashScript.h"

#include "harness/case/FlagGroups.h"
#include "harness/case/RunLines.h"
#include "harness/readers/input/Load.h"
#include "harness/support/Text.h"

#include "llvm/Support/Path.h"

namespace bpfhunt {

bool isCrashScript(StringRef Text) {
  return Text.take_front(200).contains("# Crash reproducer for ");
}

/// The source has its headers pasted in, and the reporter's folders are gone.
static bool isAboutHeaders(FlagGroup Group) {
  StringRef Flag = Group.front();
  return Flag.starts_with("-I") || Flag.starts_with("-i") ||
         Flag.starts_with("--sysroot") || Flag.starts_with("--gcc-") ||
         Flag.starts_with("-resource-dir");
}

/// It says where the script itself went.
static bool isAboutCrashFiles(FlagGroup Group) {
  return StringRef(Group.back())
      .ltrim("-f")
      .starts_with("crash-diagnostics-dir");
}

static Expected<Command> driverCommand(StringRef Arguments,
                                       const Command &Cc1) {
  // The driver's defaults were those of the reporter's machine and file name.
  Command Driver{Tool::Clang, {"clang"}};
  for (FlagGroup Group : groupFlags(Cc1.Flags))
    if (Flag F(Group); F.Sets == Setting::Target &&
                       !containsAny(Arguments, {"\"-target\"", "\"--target="}))
      Driver.Flags.push_back(("--target=" + F.Value).str());
  llvm::append_range(Driver.Flags, splitWords(Arguments));
  eraseFlags(Driver, isAboutHeaders);
  eraseFlags(Driver, isAboutCrashFiles);
  return readCommand(Driver.Flags);
}

Expected<CrashScript> readCrashScript(StringRef Text) {
  StringRef DriverArguments;
  std::vector<std::string> Words;
  std::string Pending;
  for (StringRef Line : splitLines(Text)) {
    if (Line.consume_front("# Driver args:")) {
      DriverArguments = Line;
    } else if (Line.consume_back("\\")) {
      Pending += Line;
    } else if (std::vector<std::string> These =
                   splitWords(std::exchange(Pending, "") + Line.str());
               !These.empty() && !These[0].starts_with("#") &&
               (llvm::is_contained(These, "-cc1") ||
                llvm::is_contained(These, "-cc1as"))) {
      Words = std::move(These);
    }
  }
  if (Words.empty())
    return makeError("this is not the script of a crashing clang: it has no "
                     "-cc1 or -cc1as command");

  CrashScript Script;
  if (languageOf(Words.back()))
    Script.Source = llvm::sys::path::filename(Words.back());
  if (llvm::is_contained(Words, "-cc1as"))
    Words = assembleWithDriver(Words);
  Words.front() = "clang";
  Command Whole{Tool::Clang, std::move(Words)};
  eraseFlags(Whole, isAboutCrashFiles);
  Expected<Command> Cc1 = readCommand(Whole.Flags);
  if (!Cc1)
    return Cc1.takeError();
  // A flag that is refused here and did not reach -cc1 was not needed.
  if (!DriverArguments.empty())
    if (auto Driver =
            llvm::expectedToOptional(driverCommand(DriverArguments, *Cc1)))
      Script.Commands.push_back(std::move(*Driver));
  Script.Commands.push_back(std::move(*Cc1));
  return Script;
}

} // namespace bpfhunt
