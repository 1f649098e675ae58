#include "triage/export/Patterns.h"

#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

namespace bpfhunt {

std::string literalPattern(StringRef Text) {
  // A name may hold anything, and a directive is one line.
  auto IsSpecial = [](char C) { return C == '\n' || C == '\r'; };
  if (!containsAny(Text, {"{{", "[[", "RUN:", "CHECK"}) &&
      llvm::none_of(Text, IsSpecial))
    return Text.str();
  std::string Pattern;
  for (char C : Text)
    Pattern += IsSpecial(C)                    ? "[[:space:]]"
               : StringRef("{}:K").contains(C) ? std::string{'[', C, ']'}
                                               : llvm::Regex::escape({&C, 1});
  return "{{" + Pattern + "}}";
}

static bool isWordCharacter(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '.';
}

std::string instructionPattern(StringRef Text, bool KeepsRegisters) {
  if (std::string Quoted = literalPattern(Text); Quoted != Text)
    return Quoted;
  std::string Pattern;
  while (!Text.empty()) {
    StringRef Word = Text.take_while(isWordCharacter);
    if (Word.empty())
      Word = Text.take_front();
    Text = Text.drop_front(Word.size());
    if (Word == "goto" || Word == "gotol" || Word == "may_goto")
      return Pattern + Word.str();
    bool IsRegister = Word.size() == 2 && (Word[0] == 'r' || Word[0] == 'w') &&
                      llvm::isDigit(Word[1]);
    Pattern += IsRegister && !KeepsRegisters
                   ? Word.take_front().str() + "{{[0-9]}}"
                   : Word.str();
  }
  return Pattern;
}

bool satisfies(ArrayRef<std::string> Checks, StringRef Output) {
  llvm::FileCheck Checker({});
  llvm::SourceMgr Sources;
  Sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  auto Add = [&](StringRef Text, llvm::SmallVectorImpl<char> &Storage) {
    StringRef Canonical = Checker.CanonicalizeFile(
        *llvm::MemoryBuffer::getMemBufferCopy(Text), Storage);
    Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Canonical), {});
    return Canonical;
  };
  SmallVector<char, 0> OfChecks, OfOutput;
  return !Checks.empty() && !Output.empty() &&
         !Checker.readCheckFile(
             Sources, Add(llvm::join(Checks, "\n") + "\n", OfChecks)) &&
         Checker.checkInput(Sources, Add(Output, OfOutput));
}

} // namespace bpfhunt
