#include "harness/readers/log/PastedLog.h"
#include "harness/readers/log/Backtrace.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

static std::string restore(StringRef Line) {
  static const std::pair<llvm::Regex, StringRef> Rules[] = {
      // A terminal's colours.
      {llvm::Regex("\033\\[[0-9;]*[mK]"), ""},
      // A CI service stamps each line. GitHub's tool puts the job and the step
      // first, GitLab adds the stream, and Jenkins has two forms of its own.
      {llvm::Regex("^([^\t]*\t[^\t]*\t)?(\ufeff)?[0-9]{4}-[0-9-]{5}T[0-9:.]+Z "
                   "([0-9a-f]{2}[OE][ +])?"),
       ""},
      {llvm::Regex(
           "^(\\[[0-9]{4}-[0-9-]{5}T[0-9:.]+Z]|[0-9]{2}:[0-9]{2}:[0-9]{2}) "),
       ""},
      // A message or a list indents it.
      {llvm::Regex("^[ \t]+"), ""},
      // A reply quotes it, and so does lit.
      {llvm::Regex("^(> ?|# \\| )"), ""},
      // A tracker takes a frame's number for a reference, and links it.
      {llvm::Regex("^ *\\[([^] ]*#[0-9]+)]\\([^)]*\\)"), "\\1"},
      {llvm::Regex("^ *[A-Za-z][-A-Za-z0-9_./]*(#[0-9]+ +(0x|[^ ]+::|main ))"),
       "\\1"},
      {llvm::Regex("^ *https://[^ ]*/(issues|pull)/([0-9]+ +0x)"), "#\\2"},
      // Copying from a page doubles spaces.
      {llvm::Regex("^( *#[0-9]+)  +0x"), "\\1 0x"}};
  std::string Text = Line.str();
  for (const auto &[Pattern, Replacement] : Rules)
    for (std::string Old; Old != Text;)
      Text = Pattern.sub(Replacement, Old = Text);
  return Text;
}

/// Any other service's stamp is what it puts before "Stack dump:", which LLVM
/// prints at the start of a line. Its numbers and its padding may change.
static llvm::Regex stampIn(ArrayRef<std::string> Lines) {
  std::string Pattern = "^";
  const auto *Banner = llvm::find_if(Lines, [](StringRef Line) {
    return Line.rtrim().ends_with("Stack dump:");
  });
  StringRef Stamp = Banner == Lines.end()
                        ? ""
                        : StringRef(*Banner).rsplit("Stack dump:").first;
  while (!(Stamp = Stamp.ltrim()).empty()) {
    size_t Digits = Stamp.take_while(llvm::isDigit).size();
    Pattern +=
        " *" + (Digits ? "[0-9]+" : llvm::Regex::escape(Stamp.take_front()));
    Stamp = Stamp.drop_front(std::max<size_t>(Digits, 1));
  }
  return llvm::Regex(Pattern);
}

static std::optional<Finding> findingIn(StringRef Plain) {
  CrashLog Log = readCrashLog(Plain);
  if (!Log.Verifier.empty())
    return verifierFinding(Log.Verifier.front());
  if (Log.Check.empty() && !Log.Fatal.empty())
    return fatalFinding(Log.Fatal);
  if (Log.Crashed || !Log.Check.empty() || !Log.Frames.empty())
    return crashFinding(Log, Log.Frames);
  return std::nullopt;
}

/// One crash prints its reason, a banner and its frames, in that order. The
/// next starts where that order starts over.
std::vector<Finding> findingsInLog(StringRef Text) {
  constexpr size_t MaxLineLength = 4000;
  std::vector<std::string> Crashes(1);
  bool HasReason = false, HasBanner = false, HasFrames = false;
  // Where the last line that is surely the current crash's ends.
  size_t End = 0;
  std::vector<std::string> Lines;
  for (StringRef Raw : splitLines(Text))
    Lines.push_back(restore(Raw.take_front(MaxLineLength)));
  llvm::Regex Stamp = stampIn(Lines);
  for (std::string &Line : Lines) {
    if (std::string Bare = Stamp.sub("", Line); Bare != Line)
      Line = restore(Bare);
    CrashLog Alone = readCrashLog(Line);
    bool IsReason = !Alone.Fatal.empty() || !Alone.Check.empty();
    bool IsBanner = containsAny(Line, {"PLEASE submit a bug report",
                                       "Stack dump:", "received signal SIG",
                                       "stop reason = "});
    if ((IsReason && HasReason) ||
        ((IsReason || IsBanner || !Alone.Verifier.empty()) && HasFrames &&
         (HasReason || HasBanner))) {
      std::string Rest = Crashes.back().substr(End);
      Crashes.back().resize(End);
      Crashes.push_back(std::move(Rest));
      HasReason = HasBanner = HasFrames = false;
    }
    Crashes.back() += Line + "\n";
    HasReason |= IsReason;
    HasBanner |= IsBanner;
    HasFrames |= isFrame(Line);
    // A driver reports its child's crash afterwards.
    if (IsReason || IsBanner || Alone.Crashed || isFrame(Line) ||
        StringRef(Line).contains("Running pass "))
      End = Crashes.back().size();
  }
  std::vector<Finding> Findings;
  for (StringRef Crash : Crashes)
    if (std::optional<Finding> F = findingIn(Crash))
      Findings.push_back(std::move(*F));
  return Findings;
}

} // namespace bpfhunt
