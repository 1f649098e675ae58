#include "harness/readers/log/PastedLog.h"
#include "harness/readers/log/Signatures.h"
#include "harness/support/Text.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

static std::string restore(StringRef Line) {
  static const std::pair<llvm::Regex, StringRef> Rules[] = {
      // A terminal's colours.
      {llvm::Regex("\033\\[[0-9;]*[mK]"), ""},
      // A CI service stamps each line.
      {llvm::Regex("^[0-9]{4}-[0-9-]{5}T[0-9:.]+Z "), ""},
      // A reply quotes it, and so does lit.
      {llvm::Regex("^(> ?|# \\| )"), ""},
      // A tracker takes a frame's number for a reference, and links it.
      {llvm::Regex("^ *\\[([^] ]*#[0-9]+)]\\([^)]*\\)"), "\\1"},
      {llvm::Regex("^ *[A-Za-z][-A-Za-z0-9_./]*(#[0-9]+ +0x)"), "\\1"},
      {llvm::Regex("^ *https://[^ ]*/(issues|pull)/([0-9]+ +0x)"), "#\\2"},
      // Copying from a page doubles spaces.
      {llvm::Regex("^( *#[0-9]+)  +0x"), "\\1 0x"}};
  std::string Text = Line.str();
  for (const auto &[Pattern, Replacement] : Rules)
    for (std::string Old; Old != Text;)
      Text = Pattern.sub(Replacement, Old = Text);
  return Text;
}

std::optional<Finding> findingInLog(StringRef Text) {
  constexpr size_t MaxLineLength = 4000;
  std::string Plain;
  for (StringRef Line : splitLines(Text))
    Plain += restore(Line.take_front(MaxLineLength)) + "\n";
  CrashLog Log = readCrashLog(Plain);
  if (!Log.Verifier.empty())
    return verifierFinding(Log.Verifier.front());
  if (Log.Check.empty() && !Log.Fatal.empty())
    return fatalFinding(Log.Fatal);
  if (Log.Crashed || !Log.Check.empty() || !Log.Frames.empty())
    return crashFinding(Log, Log.Frames);
  return std::nullopt;
}

} // namespace bpfhunt
