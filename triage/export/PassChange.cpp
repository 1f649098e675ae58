#include "triage/export/PassChange.h"

#include "harness/support/Diff.h"
#include "harness/support/Text.h"
#include "triage/blame/Passes.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

static constexpr size_t MaxDumpLines = 1000, MaxDiffLines = 60, Context = 6;
static constexpr StringRef Heading = "*** IR Dump ";
static constexpr StringRef Asides[] = {
    "#", "!", "DBG_", "attributes ", "declare ", "source_filename", "target "};

/// The code of the dump that \p Text starts with, without debug info, comments
/// and the properties of a machine function.
static std::vector<std::string> codeIn(StringRef Text) {
  std::vector<std::string> Code;
  for (StringRef Line : llvm::drop_begin(llvm::split(Text, '\n'))) {
    if (Line.contains(Heading) || Line.starts_with("BISECT: ") ||
        Line.starts_with("# End machine code"))
      break;
    for (StringRef Tail : {", debug-location ", " debug-location ", ", !dbg ",
                           " !dbg ", ", !tbaa ", ";"})
      Line = Line.split(Tail).first.rtrim();
    if (!Line.empty() && llvm::none_of(Asides, [&](StringRef Start) {
          return Line.ltrim().starts_with(Start);
        }))
      Code.push_back(Line.str());
  }
  return Code;
}

/// What the pass whose second dump begins at \p After has changed.
static std::vector<std::string> diffAt(StringRef Log, size_t After) {
  size_t Before = Log.take_front(After).rfind((Heading + "Before ").str());
  if (After == StringRef::npos || Before == StringRef::npos)
    return {};
  std::vector Old = codeIn(Log.substr(Before)), New = codeIn(Log.substr(After));
  return std::max(Old.size(), New.size()) > MaxDumpLines
             ? std::vector<std::string>()
             : diffOf(Old, New, Context);
}

Expected<std::string> changeByPass(Compiler &Compile,
                                   const Whereabouts &Where) {
  constexpr uint64_t MaxBytes = 64 << 20;
  if (!Where.Bisected)
    return "";
  Case C = withOption(withOption(*Where.Bisected, "-print-before-all"),
                      "-print-after-all");
  if (Where.PassNumber)
    C = withPassLimit(C, Where.PassNumber);
  Expected<Compilation> Done =
      Compile.compile(C, {.OutputBytes = MaxBytes, .KeptErrorBytes = MaxBytes});
  if (!Done)
    return Done.takeError();
  StringRef Log = Done->Process.Stderr;
  std::string After = (Heading + "After ").str();
  std::vector<std::string> Diff;
  if (Where.PassNumber) {
    std::string Mark = formatv("BISECT: running pass ({0})", Where.PassNumber);
    Diff = diffAt(Log, Log.find(After, Log.find(Mark)));
  } else {
    // One that cannot be skipped has no number, and runs on each function.
    for (size_t At = 0; Diff.empty() && At != StringRef::npos;)
      Diff = diffAt(Log, At = Log.find(After + Where.Pass, At + 1));
  }
  return Diff.size() > MaxDiffLines ? "" : llvm::join(Diff, "\n");
}

} // namespace bpfhunt
