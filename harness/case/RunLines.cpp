#include "harness/case/RunLines.h"

#include "harness/case/Case.h"
#include "harness/case/FlagGroups.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

/// No test needs more, and temporary files could make chains without end.
static constexpr size_t MaxCommands = 1000, MaxStages = 16;

/// These copy their input, or change only its encoding.
static constexpr StringRef Conduits[] = {"cat", "tee", "llvm-dis", "llvm-as"};

static StringRef programOf(StringRef Word) {
  StringRef Name = llvm::sys::path::filename(Word);
  Name.consume_back(".exe");
  return Name.rtrim("0123456789.-");
}

std::optional<Tool> toolNamed(StringRef Word) {
  return llvm::StringSwitch<std::optional<Tool>>(programOf(Word))
      .Cases({"clang", "clang++", "%clang", "%clangxx", "%clang_cc"},
             Tool::Clang)
      .Case("llc", Tool::Llc)
      .Case("opt", Tool::Opt)
      .Default(std::nullopt);
}

Expected<Command> readCommand(ArrayRef<std::string> Words) {
  std::vector<std::string> Flags;
  if (Words.front() == "%clang_cc1")
    Flags = {"-cc1"};
  else if (Words.front() == "%clangxx" || programOf(Words.front()) == "clang++")
    Flags = {"-x", "c++"};
  for (auto [Previous, Word] : llvm::zip(Words, Words.drop_front()))
    if (Word.starts_with("-") || !languageOf(Word) || takesFile(Previous))
      Flags.push_back(Word);
  return makeCommand(*toolNamed(Words.front()), Flags);
}

namespace {

struct ShellCommand {
  std::vector<std::string> Words;
  /// Whether a pipe leads to it.
  bool Piped = false;
};

/// Where a command's words say that it reads and writes.
struct Streams {
  std::vector<std::string> Words;
  std::string Input, Output;
};

class Follower {
public:
  Error follow(const RunLine &Line);
  Expected<std::vector<Chain>> finish();

private:
  Streams findStreams(ArrayRef<std::string> Words) const;
  std::optional<Chain> contentOf(StringRef Name) const;
  /// What the command writes, if that is the file or was compiled from it.
  Expected<std::optional<Chain>> apply(Streams S, std::optional<Chain> Flow);
  std::nullopt_t skip(const Twine &Why);

  /// By name. Nothing for a file that some other program wrote.
  llvm::StringMap<std::optional<Chain>> Files;
  std::string SplitInto;
  std::vector<Chain> Chains;
  size_t Commands = 0;
  std::string Where, FirstSkip;
};

} // namespace

/// Cuts \p Line at each '|', ';', "&&" and "||" outside quotes.
static std::vector<ShellCommand> splitCommands(StringRef Line) {
  std::vector<ShellCommand> Commands(1);
  std::string Text;
  char Quote = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    char C = Line[I];
    bool Doubled = Line.substr(I + 1).starts_with(C);
    if (C == '\\') {
      Text += Line.substr(I++, 2);
    } else if (Quote || C == '\'' || C == '"') {
      Quote = !Quote ? C : C == Quote ? 0 : Quote;
      Text += C;
    } else if (C == '|' || C == ';' || (C == '&' && Doubled)) {
      Commands.back().Words = splitWords(std::exchange(Text, ""));
      Commands.push_back({.Piped = C == '|' && !Doubled});
      I += Doubled;
    } else {
      Text += C;
    }
  }
  Commands.back().Words = splitWords(Text);
  return Commands;
}

/// Without `not`, `env X=Y` and the like, which only start the real command.
static ArrayRef<std::string> unwrapped(ArrayRef<std::string> Words) {
  return Words.drop_while([](StringRef Word) {
    return Word.empty() || Word == "not" || Word == "env" || Word == "time" ||
           Word == "!" || Word.starts_with("-") || Word.contains('=');
  });
}

Streams Follower::findStreams(ArrayRef<std::string> Words) const {
  Streams S{{Words.front()}};
  for (size_t I = 1; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    auto Target = [&]() -> std::string {
      return Word.empty() && I + 1 < Words.size() ? Words[++I] : Word.str();
    };
    if (Word.consume_front("2>") || Word.consume_front("&>") ||
        Word.consume_front(">&")) {
      Word.consume_front(">");
      Target();
    } else if (Word.consume_front("<")) {
      S.Input = Target();
    } else if (Word.consume_front(">") || Word.consume_front("1>") ||
               Word.consume_front("-o=") ||
               ((Word == "-o" || Word == "-o-" || Word.starts_with("-o%")) &&
                Word.consume_front("-o"))) {
      if (std::string Name = Target(); Name != "-")
        S.Output = Name;
    } else if (!takesFile(Words[I - 1]) &&
               (Files.contains(Word) || Word == "%s" ||
                (Word.starts_with("%") &&
                 (languageOf(Word) || Word.starts_with("%t"))))) {
      S.Input = Word;
    } else {
      S.Words.push_back(Word.str());
    }
  }
  return S;
}

std::optional<Chain> Follower::contentOf(StringRef Name) const {
  if (auto Found = Files.find(Name); Found != Files.end())
    return Found->second;
  if (!SplitInto.empty() && Name.consume_front(SplitInto + "/"))
    return Chain{.Part = Name.str()};
  // A command that was pasted from a terminal has the file's own name.
  if (Name == "%s" || !Name.starts_with("%"))
    return Chain();
  return std::nullopt;
}

std::nullopt_t Follower::skip(const Twine &Why) {
  if (FirstSkip.empty())
    FirstSkip = (Where + Why).str();
  return std::nullopt;
}

/// Replaces lit's names for the test's folder and for scratch files. Returns
/// whether nothing else of lit's is left.
static bool substitute(std::string &Word) {
  size_t At = Word.find('%');
  // Elsewhere, as in -DA=1%b, it is only text.
  if (At == std::string::npos ||
      (At && Word[At - 1] != '=' && StringRef(Word).take_front(At) != "-I"))
    return true;
  StringRef Name = StringRef(Word).substr(At, 2);
  if (Name != "%S" && Name != "%p" && Name != "%t")
    return false;
  Word.replace(At, 2, Name == "%t" ? "temporary" : ".");
  return true;
}

Expected<std::optional<Chain>> Follower::apply(Streams S,
                                               std::optional<Chain> Flow) {
  StringRef Program = S.Words.front();
  if (llvm::is_contained(Conduits, programOf(Program)))
    return Flow;
  if (Program == "split-file" && !Files.contains(S.Input))
    SplitInto = S.Input;
  if (!toolNamed(Program))
    return skip("a RUN line names clang, llc or opt, not '" + Program + "'");

  std::string Unknown;
  for (std::string &Word : llvm::drop_begin(S.Words))
    if (Files.contains(Word) || !substitute(Word))
      Unknown = Word;
  Expected<Command> Step = readCommand(S.Words);
  if (!Step)
    return makeError(Where + toString(Step.takeError()));
  if (!Unknown.empty())
    return skip("only lit knows what '" + Unknown + "' stands for");
  if (!Flow)
    return skip("the input of " + Program + " is not this file");
  if (Flow->Pipeline.size() == MaxStages)
    return makeError(Where + "more than " + Twine(MaxStages) + " stages");

  // A longer chain does all that its start does.
  llvm::erase(Chains, *Flow);
  Flow->Pipeline.push_back(std::move(*Step));
  if (!llvm::is_contained(Chains, *Flow))
    Chains.push_back(*Flow);
  return Flow;
}

Error Follower::follow(const RunLine &Line) {
  Where = Line.Number ? formatv("line {0}: ", Line.Number).str() : "";
  std::optional<Chain> Flow;
  for (const ShellCommand &Shell : splitCommands(Line.Text)) {
    if (++Commands > MaxCommands)
      return makeError(Where + "more than " + Twine(MaxCommands) + " commands");
    ArrayRef<std::string> Words = unwrapped(Shell.Words);
    if (Words.empty())
      continue;
    Streams S = findStreams(Words);
    if (Words.front() == "tee")
      std::swap(S.Input, S.Output);
    if (!Shell.Piped || !S.Input.empty())
      Flow = contentOf(S.Input);
    if (Error E = apply(S, std::move(Flow)).moveInto(Flow))
      return E;
    if (!S.Output.empty() && S.Output != "/dev/null")
      Files[S.Output] = Flow;
  }
  return Error::success();
}

Expected<std::vector<Chain>> Follower::finish() {
  if (!Chains.empty())
    return std::move(Chains);
  skip("a RUN line names clang, llc or opt");
  return makeError(FirstSkip);
}

Expected<std::vector<Chain>> readRunLines(ArrayRef<RunLine> Lines) {
  Follower Data;
  for (const RunLine &Line : Lines)
    if (Error E = Data.follow(Line))
      return E;
  return Data.finish();
}

} // namespace bpfhunt
