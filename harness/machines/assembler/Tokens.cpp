#include "harness/machines/assembler/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::assembly {

/// LLVM has r11 for arguments on the stack.
static constexpr unsigned LastRegister = 11;

static bool isInWord(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '.' || C == '$';
}

static StringRef firstToken(StringRef Text) {
  if (isInWord(Text[0]))
    return Text.take_while(isInWord);
  if (Text.starts_with("#") || Text.starts_with("//"))
    return Text.split('\n').first;
  if (Text.starts_with("/*"))
    return Text.take_front(std::min(Text.find("*/", 2), Text.size()) + 2);
  size_t End = 1;
  if (Text[0] == '"') {
    while (End < Text.size() && Text[End] != '"' && Text[End] != '\n')
      End += Text[End] == '\\' ? 2 : 1;
    ++End;
  }
  return Text.take_front(End);
}

std::vector<TokenLine> splitStatements(StringRef Source) {
  std::vector<TokenLine> All;
  bool IsOpen = false;
  for (unsigned Line = 1; !(Source = Source.ltrim(" \t\r")).empty();) {
    StringRef Word = firstToken(Source);
    Source = Source.drop_front(Word.size());
    if (Word == "\n" || Word == ";") {
      IsOpen = false;
    } else if (!Word.starts_with("#") && !Word.starts_with("//") &&
               !Word.starts_with("/*")) {
      if (!std::exchange(IsOpen, true))
        All.push_back({Line});
      All.back().Words.push_back(Word);
    }
    Line += Word.count('\n');
  }
  return All;
}

std::optional<uint8_t> registerNumber(StringRef Word, char Letter) {
  uint8_t Number = 0;
  if (!Word.consume_front(StringRef(&Letter, 1)) ||
      Word.getAsInteger(10, Number) || Number > LastRegister ||
      (Word.size() > 1 && Word[0] == '0'))
    return std::nullopt;
  return Number;
}

bool isName(StringRef Word) {
  return isInWord(Word[0]) && !llvm::isDigit(Word[0]) && Word[0] != '$' &&
         !registerNumber(Word, 'r') && !registerNumber(Word, 'w');
}

} // namespace bpfhunt::assembly
