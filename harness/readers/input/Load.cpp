#include "harness/readers/input/Load.h"

#include "harness/case/FlagGroups.h"
#include "harness/case/RunLines.h"
#include "harness/readers/input/CrashScript.h"
#include "harness/readers/object/BpfObject.h"
#include "harness/support/Files.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Which tool \p Flags are meant for, where the file does not say.
static Tool toolFor(ArrayRef<std::string> Flags, Language Lang) {
  auto Has = [&](ArrayRef<StringRef> Names) {
    return llvm::any_of(groupFlags(Flags), [&](FlagGroup Group) {
      return llvm::is_contained(
          Names, StringRef(Group.front()).ltrim('-').split('=').first);
    });
  };
  if (Lang != Language::IR)
    return Lang == Language::MIR ? Tool::Llc : Tool::Clang;
  if (Has({"passes"}))
    return Tool::Opt;
  return Has({"mtriple", "march", "mattr", "filetype", "verify-machineinstrs",
              "bpf-stack-size", "global-isel"})
             ? Tool::Llc
             : Tool::Clang;
}

/// The pipeline that \p Flags make of the file's own.
static Expected<std::vector<Command>>
pipelineWith(StringRef Text, Language Lang, ArrayRef<std::string> Flags) {
  std::vector<Command> Pipeline{{toolFor(Flags, Lang)}};
  std::vector<std::string> Words = Flags;
  // A whole line may come in one pair of quotes.
  if (Flags.size() == 1 && !Flags[0].starts_with("-") &&
      toolNamed(llvm::getToken(Flags[0]).first))
    Words = splitWords(Flags[0]);
  if (llvm::is_contained(Words, "|")) {
    std::string Line = toolNamed(Words[0]) ? "" : "clang";
    for (const std::string &Word : Words)
      Line += " " + (Word == "|" ? Word : joinWords(Word));
    if (Error E = parsePipeline(Line).moveInto(Pipeline))
      return E;
    anchorPaths(Pipeline.front(), ".");
    return Pipeline;
  }
  if (Words.front().starts_with("-") || !toolNamed(Words.front())) {
    // RUN lines that cannot be used do not matter once they are replaced.
    if (hasRunLine(Text, Lang))
      if (auto Own = llvm::expectedToOptional(parseCase(Text, Lang)))
        Pipeline = std::move(Own->Pipeline);
    Words.insert(Words.begin(), nameOf(Pipeline.back().Program).str());
  }
  if (Error E = readCommand(Words).moveInto(Pipeline.back()))
    return E;
  anchorPaths(Pipeline.back(), ".");
  return Pipeline;
}

/// \p C with an object for its product, if it would give assembly. Most of
/// LLVM's tests stop there, and the oracles read objects.
static std::optional<Case> objectTwin(Case C) {
  if (C.options().Makes != Product::Assembly)
    return std::nullopt;
  Command &Last = C.Pipeline.back();
  replaceFlags(Last, Setting::Product,
               {Last.Program == Tool::Llc ? "-filetype=obj"
                : isCc1(Last)             ? "-emit-obj"
                                          : "-c"});
  return C;
}

/// Ties \p Cases to the place and the name of the file that they came from.
static void settle(std::vector<Case> Cases, StringRef Path, Loaded &Result) {
  for (Case &C : Cases) {
    C.Folder = path::parent_path(absolutePath(Path));
    C.FileName = Path;
    for (Command &Step : C.Pipeline)
      anchorPaths(Step, C.Folder);
    addLanguageFlag(C.Pipeline.front(), Path);

    auto Add = [&](const Case &New) {
      if (llvm::none_of(Result.Cases, [&](const Case &Old) {
            return Old.Pipeline == New.Pipeline && Old.Source == New.Source;
          }))
        Result.Cases.push_back(New);
    };
    std::optional<Case> Twin = objectTwin(C);
    if (Twin)
      Add(*Twin);
    // Assembly would pass for a case whose calls could not be judged.
    if (!Twin || C.Calls.empty())
      Add(C);
  }
}

/// \p Given, if any, are those of a crash script or a build system.
static Expected<Loaded> loadSource(StringRef Path,
                                   ArrayRef<std::vector<Command>> Given,
                                   ArrayRef<std::string> Flags,
                                   const Toolchain *Reader) {
  auto Refuse = [&](const Twine &Why) { return makeError(Path + ": " + Why); };
  Expected<std::string> Text = readText(Path, Reader);
  if (!Text)
    return Text.takeError();
  std::optional<Language> Lang = languageOf(Path);
  if (!Lang)
    return Refuse("the name of a case ends in .c, .i, .cpp, .ll, .bc, .mir, "
                  ".s, .S or .o, or in .sh for a crashing clang's script; "
                  "'bpfhunt triage' reads a log");

  std::vector<std::vector<Command>> Pipelines;
  if (Flags.empty()) {
    Pipelines = Given;
  } else if (Error E = pipelineWith(*Text, *Lang, Flags)
                           .moveInto(Pipelines.emplace_back())) {
    return Refuse(toString(std::move(E)));
  }
  Loaded Result{.HasDefaultFlags =
                    Pipelines.empty() && !hasRunLine(*Text, *Lang)};
  if (Pipelines.empty())
    Pipelines.emplace_back();
  for (ArrayRef<Command> Instead : Pipelines) {
    Expected<ParsedCases> Parsed = parseCases(*Text, *Lang, Instead);
    if (!Parsed)
      return Refuse(toString(Parsed.takeError()));
    Result.Unfollowed = std::move(Parsed->Unfollowed);
    settle(std::move(Parsed->Cases), Path, Result);
  }
  return Result;
}

/// \p Path with its extension replaced, if there is such a file.
static std::optional<std::string> sibling(StringRef Path, StringRef Extension) {
  StringRef Added = Path.consume_back(".txt") ? ".txt" : "";
  Path.consume_back(".gz");
  std::string Name =
      (Path.drop_back(path::extension(Path).size()) + Extension).str();
  for (std::string Candidate : {Name, (Name + Added).str(), Name + ".gz"})
    if (fs::is_regular_file(Candidate))
      return Candidate;
  return std::nullopt;
}

/// \p Source is empty if the script is what the user named.
static Expected<Loaded> loadPair(StringRef ScriptPath, StringRef Text,
                                 std::string Source,
                                 ArrayRef<std::string> Flags,
                                 const Toolchain *Reader) {
  Expected<CrashScript> Script = readCrashScript(Text);
  if (!Script)
    return makeError(ScriptPath + ": " + toString(Script.takeError()));
  if (Source.empty()) {
    Source = joinPath(path::parent_path(ScriptPath), Script->Source);
    if (!fs::is_regular_file(Source))
      Source = sibling(ScriptPath, path::extension(Source)).value_or("");
  }
  if (Source.empty())
    return makeError(ScriptPath + ": the source that it compiles, '" +
                     Script->Source + "', is not beside it");
  std::vector<std::vector<Command>> Pipelines;
  for (const Command &One : Script->Commands)
    Pipelines.push_back({One});
  return loadSource(Source, Pipelines, Flags, Reader);
}

static Expected<Loaded> loadFolder(StringRef Folder,
                                   ArrayRef<std::string> Flags) {
  auto Record = llvm::expectedToOptional(llvm::json::parse(decodeText(
      llvm::expectedToOptional(readFile(joinPath(Folder, "finding.json")))
          .value_or(""))));
  const llvm::json::Object *Keys = Record ? Record->getAsObject() : nullptr;
  Language Lang = languageOfFinding(Folder);
  for (StringRef Name : {"reduced", "original"}) {
    std::string Path = joinPath(Folder, Name + extensionOf(Lang));
    if (uint64_t Size; fs::file_size(Path, Size) || !Size)
      continue;
    Expected<Loaded> Result = loadSource(Path, {}, Flags, nullptr);
    if (Result && Keys)
      Result->Signature = Keys->getString("signature").value_or("");
    return Result;
  }
  return makeError(Folder + ": a folder with no reduced or original case");
}

Language languageOfFinding(StringRef Folder) {
  for (StringRef Name : {"original", "reduced"})
    for (Language Lang : AllLanguages)
      if (fs::exists(joinPath(Folder, Name + extensionOf(Lang))))
        return Lang;
  return Language::C;
}

Expected<std::shared_ptr<const std::string>> loadObject(StringRef Path) {
  Expected<std::string> Bytes = readBytes(Path);
  if (!Bytes)
    return Bytes.takeError();
  if (!BpfObject::identify(*Bytes))
    return makeError(Path + ": not a BPF object");
  // A file that was cut short on its way here is no defect of a compiler.
  if (Error E = BpfObject::parse(*Bytes).takeError())
    return makeError(Path + ": a damaged object: " + toString(std::move(E)));
  return std::make_shared<const std::string>(std::move(*Bytes));
}

static Expected<Loaded> loadBuilt(const InputFile &File,
                                  ArrayRef<std::string> Flags,
                                  const Toolchain *Reader) {
  Expected<Command> Added = makeCommand(Tool::Llc, Flags);
  if (!Added)
    return makeError(File.Path + ": " + toString(Added.takeError()));
  Added->Program = Tool::Clang;
  anchorPaths(*Added, ".");
  std::vector<std::vector<Command>> Pipelines = File.Pipelines;
  for (std::vector<Command> &One : Pipelines)
    llvm::append_range(One.front().Flags, Added->Flags);
  return loadSource(File.Path, Pipelines, {}, Reader);
}

std::string remarkOnRelease(const Case &C, ArrayRef<std::string> Flags,
                            unsigned Release) {
  static const llvm::Regex Versioned(
      "RUN: *[^ ]*((clang|clang\\+\\+|llc|opt)-([0-9]+)) ");
  std::string Text = Flags.empty() ? C.Source : "RUN: " + Flags.front() + " ";
  SmallVector<StringRef> Parts;
  if (llvm::none_of(splitLines(StringRef(Text).take_front(4096)),
                    [&](StringRef Line) {
                      return Line.contains("RUN:") &&
                             Versioned.match(Line, &Parts);
                    }) ||
      Parts[3] == std::to_string(Release))
    return "";
  return (Parts[1] + " is named, but the toolchain is " + Twine(Release) +
          "; give --toolchain " + Parts[3] + " to use that release")
      .str();
}

Expected<Loaded> loadCases(const InputFile &File, ArrayRef<std::string> Flags,
                           const Toolchain *Reader) {
  StringRef Path = File.Path;
  if (!File.Trouble.empty())
    return makeError(Path + ": " + File.Trouble);
  if (!File.Pipelines.empty())
    return loadBuilt(File, Flags, Reader);
  if (extensionOfPath(Path) == ".o") {
    Case Bare = llvm::cantFail(parseCase("", Language::C));
    if (Error E = loadObject(Path).moveInto(Bare.Object))
      return E;
    return Loaded{{Bare}};
  }
  if (fs::is_directory(Path))
    return loadFolder(Path, Flags);
  if (extensionOfPath(Path) == ".sh") {
    Expected<std::string> Text = readText(Path, Reader);
    return Text ? loadPair(Path, *Text, "", Flags, Reader) : Text.takeError();
  }
  if (std::optional<std::string> Script = sibling(Path, ".sh"))
    if (auto Text = llvm::expectedToOptional(readText(*Script, Reader));
        Text && isCrashScript(*Text) && Flags.empty())
      return loadPair(*Script, *Text, Path.str(), Flags, Reader);
  return loadSource(Path, {}, Flags, Reader);
}

Expected<Case> loadCase(StringRef Path, ArrayRef<std::string> Flags) {
  Expected<Loaded> All = loadCases({Path.str()}, Flags);
  if (!All)
    return All.takeError();
  return std::move(All->Cases.front());
}

} // namespace bpfhunt
