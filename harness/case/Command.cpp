#include "harness/case/Command.h"

#include "harness/case/FlagGroups.h"
#include "harness/case/FlagPolicy.h"
#include "harness/case/RunLines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace bpfhunt {

StringRef nameOf(Tool Program) {
  static constexpr StringRef Names[] = {
      "clang", "llc", "opt", "llvm-objdump", "llvm-link", "link-objects"};
  return Names[static_cast<size_t>(Program)];
}

std::vector<std::string> splitWords(StringRef Line) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

static std::string quote(StringRef Word) {
  if (!Word.empty() && llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || StringRef("+,-./:=@_%").contains(C);
      }))
    return Word.str();
  // LLVM's tokenizer, unlike a shell, takes a backslash as an escape within
  // single quotes too, so it is written outside them.
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' || C == '\\' ? std::string("'\\") + C + "'"
                                     : std::string(1, C);
  return Quoted + "'";
}

std::string joinWords(ArrayRef<std::string> Words) {
  return llvm::join(llvm::map_range(Words, quote), " ");
}

static bool hasFlag(const Command &C, ArrayRef<StringRef> Names) {
  return llvm::any_of(C.Flags, [&](StringRef Flag) {
    return Flag.starts_with("-") &&
           llvm::is_contained(Names, Flag.ltrim('-').split('=').first);
  });
}

Expected<Command> makeCommand(Tool Program, ArrayRef<std::string> Words) {
  Command C{Program};
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (Word == "-o" || Word == "--o" || Word == "--output" || Word == ">")
      ++I;
    else if (Word != "%s" && Word != "<" && Word != "-" &&
             !Word.starts_with("-o=") && !Word.starts_with("--output="))
      C.Flags.push_back(Word.str());
  }
  eraseFlags(C, isBuildSystemFlag);
  if (Error E = checkFlags(C.Flags))
    return E;
  if (Program == Tool::Clang && !hasFlag(C, {"cc1"})) {
    if (!hasFlag(C, {"target"}))
      C.Flags.insert(C.Flags.begin(), "--target=bpfel");
    if (!hasFlag(C, {"c", "S", "E", "fsyntax-only"}))
      C.Flags.push_back("-c");
  }
  return C;
}

Expected<std::vector<Command>> parsePipeline(StringRef Line) {
  Expected<FollowedLines> Followed = readRunLines(RunLine{0, Line.str()});
  if (!Followed)
    return Followed.takeError();
  if (!Followed->Unfollowed.empty())
    return makeError(Followed->Unfollowed.front());
  return std::move(Followed->Chains.front().Pipeline);
}

std::string printPipeline(ArrayRef<Command> Pipeline) {
  std::string Line;
  for (const Command &Stage : Pipeline) {
    std::vector<std::string> Words{nameOf(Stage.Program).str()};
    llvm::append_range(Words, Stage.Flags);
    Line += Line.empty() ? joinWords(Words) + " %s" : " | " + joinWords(Words);
  }
  return Line;
}

} // namespace bpfhunt
