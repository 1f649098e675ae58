#include "harness/readers/input/Load.h"

#include "harness/case/FlagGroups.h"
#include "harness/case/RunLines.h"
#include "harness/readers/input/CrashScript.h"
#include "harness/support/Files.h"
#include "harness/support/Json.h"
#include "harness/support/Text.h"
#include "harness/toolchain/Toolchain.h"
#include "harness/toolchain/process/Process.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string decodeText(StringRef Bytes) {
  std::string Narrow, Text;
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (llvm::hasUTF16ByteOrderMark(Raw) &&
      llvm::convertUTF16ToUTF8String(Raw, Narrow))
    Bytes = Narrow;
  Bytes.consume_front("\xef\xbb\xbf");
  Text.reserve(Bytes.size());
  for (size_t I = 0; I < Bytes.size(); ++I)
    if (Bytes[I] != '\r')
      Text += Bytes[I];
    else if (!Bytes.substr(I + 1).starts_with("\n"))
      Text += '\n';
  return Text;
}

/// The toolchain under test does it, so that the text is in its dialect.
static Expected<std::string> disassemble(StringRef Path,
                                         const Toolchain *Reader) {
  Expected<Toolchain> T = Reader ? *Reader : findToolchain("");
  if (!T)
    return T.takeError();
  std::vector<std::string> Words{T->program("llvm-dis")};
  if (Words[0].empty())
    Words = {T->Clang, "-cc1",       "-triple",
             "bpfel",  "-emit-llvm", "-disable-llvm-passes",
             "-x",     "ir"};
  llvm::append_values(Words, absolutePath(Path), "-o", "-");
  Expected<ProcessResult> Result = runProcess({Words});
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded())
    return makeError(
        formatv("LLVM {0} cannot read this bitcode ({1}); name the release "
                "that wrote it with --toolchain",
                T->Release, oneLine(between(Result->Stderr, "error: ", "\n"))));
  StringRef Text = Result->Stdout;
  return (Text.starts_with("; ModuleID") ? Text.split('\n').second : Text)
      .str();
}

static Expected<std::string> readText(StringRef Path, const Toolchain *Reader) {
  auto Refuse = [&](const Twine &Why) { return makeError(Path + ": " + Why); };
  if (fs::exists(Path) && !fs::is_regular_file(Path))
    return Refuse("not a regular file");
  if (uint64_t Size; !fs::file_size(Path, Size) && Size > MaxCaseBytes)
    return Refuse("larger than the limit of " + Twine(MaxCaseBytes >> 20) +
                  " MiB");
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  if (llvm::identify_magic(*Bytes) == llvm::file_magic::bitcode) {
    if (languageOf(Path) != Language::IR)
      return Refuse("this is bitcode; its name should end in .bc");
    Expected<std::string> Text = disassemble(Path, Reader);
    return Text ? std::move(Text) : Refuse(toString(Text.takeError()));
  }
  std::string Text = decodeText(*Bytes);
  if (Text.find('\0') != std::string::npos)
    return Refuse("a binary file, or UTF-16 with no byte-order mark; a case "
                  "is text or bitcode");
  return Text;
}

/// Which tool \p Flags are meant for, where the file does not say.
static Tool toolFor(ArrayRef<std::string> Flags, Language Lang) {
  auto Has = [&](ArrayRef<StringRef> Names) {
    return llvm::any_of(groupFlags(Flags), [&](FlagGroup Group) {
      return llvm::is_contained(
          Names, StringRef(Group.front()).ltrim('-').split('=').first);
    });
  };
  if (Lang != Language::IR)
    return Lang == Language::C ? Tool::Clang : Tool::Llc;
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
  if (Flags.front().starts_with("-") || !toolNamed(Flags.front())) {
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
    std::vector<std::string> &First = C.Pipeline.front().Flags;
    if (isCxx(Path) && C.Pipeline.front().Program == Tool::Clang &&
        llvm::none_of(First, [](StringRef F) { return F.starts_with("-x"); }))
      llvm::append_values(First, "-x", "c++");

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

/// \p Commands, if any, are those of a crash script.
static Expected<Loaded> loadSource(StringRef Path, ArrayRef<Command> Commands,
                                   ArrayRef<std::string> Flags,
                                   const Toolchain *Reader) {
  auto Refuse = [&](const Twine &Why) { return makeError(Path + ": " + Why); };
  Expected<std::string> Text = readText(Path, Reader);
  if (!Text)
    return Text.takeError();
  std::optional<Language> Lang = languageOf(Path);
  if (!Lang)
    return Refuse("the name of a case ends in .c, .i, .cpp, .ll, .bc or .mir");

  std::vector<std::vector<Command>> Pipelines;
  if (Flags.empty()) {
    for (const Command &One : Commands)
      Pipelines.push_back({One});
  } else if (Error E = pipelineWith(*Text, *Lang, Flags)
                           .moveInto(Pipelines.emplace_back())) {
    return Refuse(toString(std::move(E)));
  }
  Loaded Result{.HasDefaultFlags =
                    Pipelines.empty() && !hasRunLine(*Text, *Lang)};
  if (Pipelines.empty())
    Pipelines.emplace_back();
  for (ArrayRef<Command> Instead : Pipelines) {
    Expected<std::vector<Case>> Cases = parseCases(*Text, *Lang, Instead);
    if (!Cases)
      return Refuse(toString(Cases.takeError()));
    settle(std::move(*Cases), Path, Result);
  }
  return Result;
}

/// \p Path with its extension replaced, if there is such a file.
static std::optional<std::string> sibling(StringRef Path, StringRef Extension) {
  StringRef Added = Path.consume_back(".txt") ? ".txt" : "";
  std::string Name =
      (Path.drop_back(path::extension(Path).size()) + Extension).str();
  for (std::string Candidate : {Name, (Name + Added).str()})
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
  return loadSource(Source, Script->Commands, Flags, Reader);
}

static Expected<Loaded> loadFolder(StringRef Folder,
                                   ArrayRef<std::string> Flags) {
  for (StringRef Name : {"reduced", "original"})
    for (Language Lang : {Language::C, Language::IR, Language::MIR}) {
      std::string Path = joinPath(Folder, Name + extensionOf(Lang));
      if (!fs::exists(Path))
        continue;
      Expected<Loaded> Result = loadSource(Path, {}, Flags, nullptr);
      auto Record = llvm::expectedToOptional(llvm::json::parse(
          llvm::expectedToOptional(readFile(joinPath(Folder, "finding.json")))
              .value_or("")));
      if (Result && Record && Record->getAsObject())
        Result->Signature =
            Record->getAsObject()->getString("signature").value_or("");
      return Result;
    }
  std::string Findings = joinPath(Folder, "findings");
  return makeError(
      Folder + (fs::exists(Findings)
                    ? ": this is a whole run; name the folders in " + Findings
                    : ": a folder, but not that of a finding"));
}

std::string remarkOnRelease(const Case &C, ArrayRef<std::string> Flags,
                            unsigned Release) {
  static const llvm::Regex Versioned(
      "RUN: *[^ ]*((clang|clang\\+\\+|llc|opt)-([0-9]+)) ");
  std::string Text = Flags.empty() ? C.Source : "RUN: " + Flags.front() + " ";
  SmallVector<StringRef> Parts;
  if (!Versioned.match(StringRef(Text).take_front(4096), &Parts) ||
      Parts[3] == std::to_string(Release))
    return "";
  return (Parts[1] + " is named, but the toolchain is " + Twine(Release) +
          "; give --toolchain " + Parts[3] + " to use that release")
      .str();
}

Expected<Loaded> loadCases(StringRef Path, ArrayRef<std::string> Flags,
                           const Toolchain *Reader) {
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
  Expected<Loaded> All = loadCases(Path, Flags);
  if (!All)
    return All.takeError();
  return std::move(All->Cases.front());
}

} // namespace bpfhunt
