#include "harness/case/ShellWords.h"

#include "harness/case/Command.h"

namespace bpfhunt {

static void addCommand(StringRef Text, bool IsPiped,
                       std::vector<ShellCommand> &Commands) {
  std::vector<std::string> All = splitWords(Text);
  ArrayRef<std::string> Words = ArrayRef(All).drop_while([](StringRef Word) {
    return Word.empty() || Word.starts_with("-") || Word.contains('=') ||
           llvm::is_contained({"not", "env", "time", "!", "ccache"}, Word);
  });
  ShellCommand C{.IsPiped = IsPiped};
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    auto Target = [&]() -> std::string {
      return Word.empty() && I + 1 < Words.size() ? Words[++I] : Word.str();
    };
    if (Word.consume_front("2>") || Word.consume_front("&>") ||
        Word.consume_front(">&")) {
      Word.consume_front(">");
      Target();
    } else if (Word.consume_front("<")) {
      C.Input = Target();
    } else if (Word.consume_front(">") || Word.consume_front("1>")) {
      C.Appends = Word.consume_front(">");
      C.Output = Target();
    } else {
      C.Words.push_back(Word.str());
    }
  }
  if (!C.Words.empty())
    Commands.push_back(std::move(C));
}

std::vector<ShellCommand> splitCommands(StringRef Line) {
  std::vector<ShellCommand> Commands;
  std::string Text;
  char Quote = 0;
  bool IsPiped = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    char C = Line[I];
    bool Doubled = Line.substr(I + 1).starts_with(C);
    if (C == '\\') {
      Text += Line.substr(I++, 2);
    } else if (Quote || C == '\'' || C == '"') {
      Quote = !Quote ? C : C == Quote ? 0 : Quote;
      Text += C;
    } else if (C == '|' || C == ';' || (C == '&' && Doubled)) {
      addCommand(std::exchange(Text, ""), IsPiped, Commands);
      IsPiped = C == '|' && !Doubled;
      I += Doubled;
    } else {
      Text += C;
    }
  }
  addCommand(Text, IsPiped, Commands);
  return Commands;
}

} // namespace bpfhunt
