#include "harness/case/RunLines.h"

#include "harness/case/FlagGroups.h"
#include "harness/case/LitSyntax.h"
#include "harness/case/ShellWords.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

/// No test needs more, and temporary files could make chains without end.
static constexpr size_t MaxCommands = 1000, MaxStages = 16;

/// These copy their input, or change only its encoding.
static constexpr StringRef Conduits[] = {"cat", "tee", "llvm-dis", "llvm-as",
                                         "cp",  "mv",  "ln"};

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

std::vector<std::string> assembleWithDriver(ArrayRef<std::string> Words) {
  std::vector<std::string> Driver{"clang", "-c"};
  for (FlagGroup Group : groupFlags(Words.drop_front())) {
    Flag F(Group);
    // A word that follows the value is the input.
    StringRef Value = Group[0].find('=') != std::string::npos
                          ? StringRef(Group[0]).split('=').second
                      : Group.size() > 1 ? StringRef(Group[1])
                                         : "";
    if (F.Sets == Setting::Target || F.Name == "arch")
      Driver.push_back(("--target=" + Value).str());
    else if (F.Sets == Setting::Cpu)
      Driver.push_back(("-mcpu=" + Value).str());
    else if (Group[0] == "-mllvm")
      llvm::append_range(Driver, Group.take_front(2));
  }
  return Driver;
}

namespace {

class Follower {
public:
  Error follow(const RunLine &Line);

  FollowedLines Result;
  /// Why the first command that gave no chain did not.
  std::string FirstSkip;

private:
  std::string resolve(StringRef Name) const;
  void findFiles(ShellCommand &S) const;
  std::optional<Chain> contentOf(StringRef Name) const;
  bool substitute(std::string &Word, StringRef Previous) const;
  /// What the command writes, if that is the file or was compiled from it.
  Expected<std::optional<Chain>> apply(ShellCommand S,
                                       std::optional<Chain> Flow);
  std::nullopt_t skip(const Twine &Why, bool Compiles);

  /// By name. Nothing for a file that some other program wrote.
  llvm::StringMap<std::optional<Chain>> Files;
  /// Empty unless it is one of lit's temporary folders.
  std::string WorkingFolder;
  std::string SplitInto;
  size_t Commands = 0;
  std::string Where;
};

} // namespace

std::string Follower::resolve(StringRef Name) const {
  llvm::SmallString<64> Path;
  if (!Name.empty() && !Name.starts_with("%") && !Name.starts_with("/"))
    Path = WorkingFolder;
  llvm::sys::path::append(Path, Name);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().rtrim('/').str();
}

/// Moves what the command's words say that it reads and writes out of them.
void Follower::findFiles(ShellCommand &S) const {
  std::vector<std::string> Words = std::exchange(S.Words, {S.Words.front()});
  StringRef Program = programOf(Words.front());
  if (llvm::is_contained({"tee", "cp", "mv", "ln", "split-file"}, Program) &&
      Words.size() > 1) {
    S.Output = Words.back();
    Words.pop_back();
  }
  for (size_t I = 1; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (Word.consume_front("-o=") ||
        ((Word == "-o" || Word == "-o-" || Word.starts_with("-o%")) &&
         Word.consume_front("-o"))) {
      if (Word.empty() && I + 1 < Words.size())
        Word = Words[++I];
      if (Word != "-")
        std::tie(S.Output, S.Appends) = std::pair(Word.str(), false);
    } else if (!takesFile(Words[I - 1]) && !Word.starts_with("-") &&
               (Files.contains(resolve(Word)) || Word == "%s" ||
                languageOf(Word) || Word.starts_with("%t"))) {
      S.Input = Word;
    } else {
      S.Words.push_back(Word.str());
    }
  }
  S.Input = resolve(S.Input);
  S.Output = resolve(S.Output);
}

/// Temporary files are in the scratch folder, under this name.
static std::string inScratch(StringRef Path) {
  return (Path.consume_front("%t") ? "temporary" + Path : "temporary/" + Path)
      .str();
}

std::optional<Chain> Follower::contentOf(StringRef Name) const {
  if (auto Found = Files.find(Name); Found != Files.end())
    return Found->second;
  if (!SplitInto.empty() && Name.consume_front(SplitInto + "/"))
    return Chain{.Part = Name.str(), .PartsFolder = inScratch(SplitInto)};
  // A command that was pasted from a terminal has the file's own name.
  if (Name == "%s" || !Name.starts_with("%"))
    return Chain();
  return std::nullopt;
}

std::nullopt_t Follower::skip(const Twine &Why, bool Compiles) {
  if (FirstSkip.empty() || (Compiles && Result.Unfollowed.empty()))
    FirstSkip = (Where + Why).str();
  if (Compiles)
    Result.Unfollowed.push_back((Where + Why).str());
  return std::nullopt;
}

/// Replaces lit's names for the test's folder and for scratch files. Returns
/// whether nothing else of lit's is left.
bool Follower::substitute(std::string &Word, StringRef Previous) const {
  size_t Joined = Word.starts_with("-I") ? 2 : 0;
  if (!WorkingFolder.empty() && Word.size() > Joined &&
      (Joined || (takesFile(Previous) && Previous != "-D")))
    Word = Word.substr(0, Joined) + resolve(Word.substr(Joined));
  size_t At = Word.find('%');
  // Elsewhere, as in -DA=1%b, it is only text.
  if (At == std::string::npos || (At && Word[At - 1] != '=' && At != Joined))
    return true;
  StringRef Name = StringRef(Word).substr(At, 2);
  if (Name != "%S" && Name != "%p" && Name != "%t")
    return false;
  Word.replace(At, 2, Name == "%t" ? inScratch(Name) : ".");
  return true;
}

/// Whether \p Words start a compiler in some way that is not followed.
static bool hidesCompiler(ArrayRef<std::string> Words) {
  std::vector<std::string> All = splitWords(llvm::join(Words, " "));
  return llvm::any_of(All, toolNamed) ||
         (Words[0].starts_with("%") && Words[0] != "%python" &&
          Words[0] != "%{python}");
}

Expected<std::optional<Chain>> Follower::apply(ShellCommand S,
                                               std::optional<Chain> Flow) {
  std::string Program = S.Words.front();
  if (llvm::is_contained(Conduits, programOf(Program)))
    return Flow;
  if (programOf(Program) == "llvm-mc" &&
      !llvm::is_contained(S.Words, "-disassemble") &&
      !llvm::is_contained(S.Words, "--disassemble") && Flow &&
      Flow->Pipeline.empty())
    S.Words = assembleWithDriver(S.Words);
  if (!toolNamed(S.Words.front()))
    return skip("a RUN line names clang, llc or opt, not '" + Program + "'",
                hidesCompiler(S.Words) || programOf(Program) == "llvm-mc");

  std::string Unknown;
  for (size_t I = 1; I < S.Words.size(); ++I)
    if (Files.contains(resolve(S.Words[I])) ||
        !substitute(S.Words[I], S.Words[I - 1]))
      Unknown = S.Words[I];
  Expected<Command> Step = readCommand(S.Words);
  if (!Step)
    return makeError(Where + toString(Step.takeError()));
  if (!Unknown.empty())
    return skip("only lit knows what '" + Unknown + "' stands for",
                /*Compiles=*/true);
  if (!Flow)
    return skip("the input of " + Program + " is not this file",
                /*Compiles=*/true);
  if (Flow->Pipeline.size() == MaxStages)
    return makeError(Where + "more than " + Twine(MaxStages) + " stages");

  // A longer chain does all that its start does.
  llvm::erase(Result.Chains, *Flow);
  CompileOptions Stated(Command{Step->Program, S.Words});
  if (Flow->Pipeline.empty()) {
    addLanguageFlag(*Step, S.Input);
    Flow->HasDefaultTarget = Step->Program == Tool::Clang && !isCc1(*Step) &&
                             !Stated.TargetsBpf && !Stated.Cpu;
  } else if (Flow->HasDefaultTarget && Stated.TargetsBpf.value_or(false)) {
    // As in the kernel's samples, only what follows the front end is for BPF.
    Flow->Pipeline[0].Flags[0] = "--target=" LLVM_HOST_TRIPLE;
  }
  Flow->Pipeline.push_back(std::move(*Step));
  if (!llvm::is_contained(Result.Chains, *Flow))
    Result.Chains.push_back(*Flow);
  return Flow;
}

Error Follower::follow(const RunLine &Line) {
  Where = Line.Number ? formatv("line {0}: ", Line.Number).str() : "";
  std::optional<Chain> Flow;
  for (ShellCommand &S : splitCommands(Line.Text)) {
    if (++Commands > MaxCommands)
      return makeError(Where + "more than " + Twine(MaxCommands) + " commands");
    if (S.Words.front() == "cd") {
      std::string Folder = resolve(S.Words.back());
      WorkingFolder = Folder.starts_with("%t") ? Folder : "";
      continue;
    }
    findFiles(S);
    if (programOf(S.Words.front()) == "split-file") {
      SplitInto = S.Output;
      continue;
    }
    if (!S.IsPiped || !S.Input.empty())
      Flow = contentOf(S.Input);
    if (Error E = apply(S, std::move(Flow)).moveInto(Flow))
      return E;
    if (S.Appends && Files.contains(S.Output))
      Files[S.Output] = std::nullopt;
    else if (!S.Output.empty() && S.Output != "/dev/null")
      Files[S.Output] = Flow;
  }
  return Error::success();
}

Expected<FollowedLines> readRunLines(ArrayRef<RunLine> Lines) {
  FollowedLines All;
  std::string Why = "a RUN line names clang, llc or opt";
  for (bool Truth : {true, false}) {
    Follower Data;
    for (const RunLine &Line : Lines)
      if (Error E =
              Data.follow({Line.Number, chooseBranches(Line.Text, Truth)}))
        return E;
    auto AddNew = [](auto &Into, const auto &From) {
      for (const auto &One : From)
        if (!llvm::is_contained(Into, One))
          Into.push_back(One);
    };
    AddNew(All.Chains, Data.Result.Chains);
    AddNew(All.Unfollowed, Data.Result.Unfollowed);
    if (!Data.FirstSkip.empty())
      Why = Data.FirstSkip;
    if (llvm::none_of(Lines, [](const RunLine &Line) {
          return StringRef(Line.Text).contains("%if ");
        }))
      break;
  }
  if (All.Chains.empty())
    return makeError(Why);
  return All;
}

} // namespace bpfhunt
