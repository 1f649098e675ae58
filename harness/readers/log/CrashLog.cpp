#include "harness/readers/log/CrashLog.h"

#include "harness/readers/log/Backtrace.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

/// Source lines that a diagnostic quotes can be as long as the file.
static constexpr size_t MaxLineLength = 2000;

static StringRef fileOf(StringRef Location) {
  return llvm::sys::path::filename(Location.split(':').first.trim());
}

/// Line numbers are left out: they move with every commit.
static std::string readCheck(StringRef Line, StringRef Previous) {
  if (Line.contains(": Assertion `") && Line.contains("' failed"))
    return ("assertion '" + between(Line, "Assertion `", "' failed") + "'")
        .str();
  // The checks of libstdc++ and of libc++.
  if (Line.contains("Assertion '") && Line.ends_with("' failed."))
    return ("assertion '" + between(Line, "Assertion '", "' failed.") + "'")
        .str();
  if (StringRef Rest = Line.contains("libc++ Hardening assertion ")
                           ? Line.split("Hardening assertion ").second
                           : Line.split(": assertion ").second;
      Rest.contains(" failed: "))
    return ("assertion '" + Rest.split(" failed: ").first + "'").str();
  if (Line.starts_with("Assertion failed: "))
    return ("assertion '" + between(Line, "Assertion failed: ", ", f") + "'")
        .str();
  if (Line.consume_front("UNREACHABLE executed")) {
    std::string Where =
        Line.consume_front(" at ") ? (" in " + fileOf(Line)).str() : "";
    return "unreachable" + Where +
           (Previous.empty() ? "" : " '" + Previous.str() + "'");
  }
  if (StringRef Report = Line.split("==ERROR: ").second;
      Report.contains("Sanitizer: ")) {
    auto [Sanitizer, What] = Report.split(": ");
    return (Sanitizer + " " + What.split(" on ").first.split(" (").first).str();
  }
  if (Line.contains("==WARNING: MemorySanitizer: "))
    return Line.split("WARNING: ").second.str();
  if (auto [Where, What] = Line.split(": runtime error: ");
      !What.empty() && !Where.contains(' '))
    return ("undefined behaviour in " + fileOf(Where) + ": " +
            What.take_until([](char C) {
                  return llvm::isDigit(C) || C == '\'' || C == ':';
                })
                .trim())
        .str();
  return "";
}

static void readPass(StringRef Line, CrashLog &Log) {
  StringRef Rest = Line.split("Running pass ").second;
  if (Rest.empty())
    return;
  // The old pass manager quotes with ', the new one with ".
  StringRef Name =
      Rest.drop_front().split((Rest.take_front() + " on ").str()).first;
  if (!Name.ends_with("Pass Manager") && !Name.ends_with(")") &&
      !Name.split('<').first.contains('('))
    Log.Pass = Name.split('<').first;
}

static void readError(StringRef Line, CrashLog &Log) {
  static const llvm::Regex Diagnostic(
      "^([^ ].*: )?(fatal error|error|Error): (.*)");
  static const llvm::Regex Location(":[1-9][0-9]*:([0-9]+:)? ");
  SmallVector<StringRef, 4> Parts;
  if (!Log.Error.empty() || !Line.contains("rror: ") ||
      !Diagnostic.match(Line, &Parts))
    return;
  // llc and old clangs put the place and the function's type first.
  static const llvm::Regex InFunction("^[^ ]+ in function [^ ]+ .*\\): ");
  Log.Error = InFunction.sub("", Parts[3]);
  Log.ErrorLine = Line;
  Log.ErrorHasLocation = Location.match(Line);
}

static std::string opcodeOf(StringRef Instruction) {
  // Opcodes are capitals; definitions, slot numbers and flags come first.
  SmallVector<StringRef> Words;
  llvm::SplitString(Instruction, Words);
  for (StringRef Word : Words)
    if (llvm::isUpper(Word.front()))
      return Word.rtrim(',').str();
  return "";
}

CrashLog readCrashLog(StringRef Text) {
  CrashLog Log;
  StringRef Previous, After, Sentence;
  for (StringRef Line : splitLines(Text)) {
    Line = Line.take_front(MaxLineLength);
    StringRef Rest = Line;
    if (Line.contains("Program arguments: ")) {
      // They may hold any text.
    } else if (Rest.consume_front("# After ")) {
      After = Rest;
    } else if (Rest.consume_front("*** Bad machine code: ")) {
      Log.Verifier.push_back(
          {.Problem = Rest.rtrim("* ").str(), .After = After.str()});
    } else if (Rest.consume_front("- instruction: ") && !Log.Verifier.empty()) {
      Log.Verifier.back().Instruction = Rest;
      Log.Verifier.back().Opcode = opcodeOf(Rest);
    } else if (Rest.consume_front("LLVM ERROR: ") ||
               Rest.consume_front("fatal error: error in backend: ")) {
      // The IR verifier prints its complaint, and then the IR at fault.
      bool IsVerifiers = Rest.starts_with("Broken ") && !Sentence.empty();
      if (Log.Fatal.empty())
        Log.Fatal = IsVerifiers
                        ? (Rest.split(',').first + ": " + Sentence).str()
                        : Rest.str();
    } else if (Line.starts_with("Stack dump") ||
               Line.starts_with("PLEASE submit a bug report") ||
               containsAny(Line, {"command failed due to signal",
                                  "error: unable to execute command: "})) {
      Log.Crashed = true;
    } else if (std::string Check = readCheck(Line, Previous); !Check.empty()) {
      if (Log.Check.empty())
        Log.Check = Check;
    } else if (Log.Crashed) {
      readPass(Line, Log);
    } else if (Log.Fatal.empty()) {
      readError(Line, Log);
    }
    Previous = Line;
    if (!Line.empty() && llvm::isAlpha(Line[0]) && Line.contains(' ') &&
        Line.find_first_of("%@") == StringRef::npos &&
        !Line.starts_with("in function "))
      Sentence = Line;
  }
  Log.Frames = readBacktrace(Text);
  return Log;
}

} // namespace bpfhunt
