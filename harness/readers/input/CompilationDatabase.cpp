#include "harness/readers/input/CompilationDatabase.h"

#include "harness/case/FlagGroups.h"
#include "harness/case/RunLines.h"
#include "harness/case/ShellWords.h"
#include "harness/support/Files.h"
#include "harness/support/Json.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace json = llvm::json;
namespace path = llvm::sys::path;

namespace {
struct Entry {
  std::string Folder, File, Line;
  std::vector<std::string> Words;
};

bool fromJSON(const json::Value &Value, Entry &E, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("directory", E.Folder) && Keys.map("file", E.File) &&
         Keys.mapOptional("command", E.Line) &&
         Keys.mapOptional("arguments", E.Words);
}
} // namespace

static std::string below(StringRef Folder, StringRef Path) {
  llvm::SmallString<128> Whole(
      path::is_absolute(Path) ? Path.str() : joinPath(Folder, Path));
  llvm::SmallString<128> Plain = Whole;
  path::remove_dots(Plain, /*remove_dot_dot=*/true);
  // Behind a link, ".." leads elsewhere.
  return (llvm::sys::fs::equivalent(Plain, Whole) ? Plain : Whole).str().str();
}

/// The entry's words from the compiler on, with files of flags pasted in.
static std::vector<std::string> wordsOf(const Entry &E) {
  std::vector<ShellCommand> Commands = splitCommands(E.Line);
  auto Compile = llvm::find_if(
      Commands, [](const ShellCommand &C) { return C.Words[0] != "cd"; });
  ArrayRef<std::string> Words =
      !E.Words.empty() || Compile == Commands.end() ? E.Words : Compile->Words;
  // A launcher such as sccache may come first.
  while (Words.size() > 1 && !Words[1].starts_with("-") && toolNamed(Words[1]))
    Words = Words.drop_front();
  llvm::SmallVector<const char *> Pointers;
  for (const std::string &Word : Words)
    Pointers.push_back(Word.c_str());
  llvm::BumpPtrAllocator Memory;
  // One that cannot be read stays, and is refused by name.
  consumeError(
      llvm::cl::ExpansionContext(Memory, llvm::cl::TokenizeGNUCommandLine)
          .setCurrentDir(E.Folder)
          .expandResponseFiles(Pointers));
  return {Pointers.begin(), Pointers.end()};
}

/// The entry's line, if it pipes into a tool that compiles for BPF.
static std::optional<std::vector<Command>> pipeOf(const Entry &E) {
  std::optional<std::vector<Command>> Pipeline =
      llvm::expectedToOptional(parsePipeline(E.Line));
  if (!Pipeline || Pipeline->size() < 2 ||
      !CompileOptions(Pipeline->back()).TargetsBpf.value_or(false))
    return std::nullopt;
  anchorPaths(Pipeline->front(), E.Folder);
  return Pipeline;
}

static Expected<Command> commandOf(const Entry &E,
                                   std::vector<std::string> Words) {
  Words.front() = "clang";
  // Only an object is wanted, whatever the build goes on to do with IR or
  // assembly.
  Command Raw{Tool::Clang, Words};
  llvm::erase_if(Raw.Flags, [&](const std::string &Word) {
    bool IsOutput = Word.starts_with("-o") &&
                    Word.find_first_of("./") != std::string::npos &&
                    Word.find('=') == std::string::npos;
    return Word == "--" || Word == E.File || IsOutput ||
           (Word.starts_with("-") && Flag(Word).Sets == Setting::Product);
  });
  Expected<Command> C = readCommand(Raw.Flags);
  if (!C)
    return C;
  if (isCc1(*C))
    C->Flags.push_back("-emit-obj");
  anchorPaths(*C, E.Folder);
  return C;
}

Expected<std::vector<InputFile>> readCompilationDatabase(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  Expected<std::vector<Entry>> Entries = json::parse<std::vector<Entry>>(*Text);
  if (!Entries)
    return makeError(Path + ": not a compilation database: " +
                     toString(Entries.takeError()));

  llvm::MapVector<std::string, InputFile, std::map<std::string, unsigned>>
      Files;
  for (Entry &E : *Entries) {
    E.Folder = below(path::parent_path(absolutePath(Path)), E.Folder);
    std::vector<std::string> Words = wordsOf(E);
    std::optional<Language> Lang = languageOf(E.File);
    // The value of a target is told from the file that may follow it.
    std::vector<std::string> Flags = Words;
    llvm::erase_if(Flags, [](StringRef Word) {
      return !Word.starts_with("-") && languageOf(Word);
    });
    std::optional<std::vector<Command>> Pipe = pipeOf(E);
    bool IsForBpf =
        !Words.empty() &&
        toolNamed(Words[0]).value_or(Tool::Clang) == Tool::Clang &&
        CompileOptions(Command{Tool::Clang, Flags}).TargetsBpf.value_or(false);
    if (!Lang || !(Pipe || IsForBpf))
      continue;
    InputFile &File = Files[below(E.Folder, E.File)];
    File.Path = below(E.Folder, E.File);
    if (std::string Here = absolutePath(".") + "/"; File.Path.starts_with(Here))
      File.Path.erase(0, Here.size());
    if (Pipe)
      File.Pipelines.push_back(std::move(*Pipe));
    else if (Expected<Command> C = commandOf(E, Words))
      File.Pipelines.push_back({std::move(*C)});
    else if (std::string Why = toString(C.takeError());
             !llvm::is_contained(Words, "-cc1"))
      File.Trouble = Why;
  }

  std::vector<InputFile> Inputs;
  for (auto &[Name, File] : Files) {
    // Bear also records what the driver runs.
    auto IsCc1 = [](ArrayRef<Command> Pipeline) {
      return isCc1(Pipeline.front());
    };
    if (!llvm::all_of(File.Pipelines, IsCc1))
      llvm::erase_if(File.Pipelines, IsCc1);
    if (File.Pipelines.empty() && File.Trouble.empty())
      File.Trouble = "its command has a flag that is refused";
    Inputs.push_back(std::move(File));
  }
  if (Inputs.empty())
    return makeError(formatv("{0}: none of its {1} entries compiles for BPF",
                             Path, Entries->size()));
  return Inputs;
}

} // namespace bpfhunt
