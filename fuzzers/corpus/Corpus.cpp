#include "fuzzers/corpus/Corpus.h"

#include "harness/readers/input/Load.h"
#include "harness/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA1.h"

namespace bpfhunt {

static constexpr StringRef ChoicesHeading = "choices ";
/// libFuzzer ends the name of a file with its SHA-1.
static constexpr size_t HashDigits = 40;

std::string printChoices(const Family &From, ArrayRef<uint64_t> Values) {
  std::string Entry = (ChoicesHeading + From.Name + "\n").str();
  for (uint64_t Value : Values)
    (Entry += std::to_string(Value)) += ' ';
  Entry.back() = '\n';
  return Entry;
}

std::string printEntry(const Candidate &C) {
  return C.From ? printChoices(*C.From, C.Choices) : C.Made.Input.text();
}

Error saveEntry(StringRef Corpus, const Candidate &C) {
  bool IsPlain = !C.From && C.Made.Input.Lang != Language::IR;
  // A case from elsewhere may need the headers beside it.
  if (IsPlain && C.By == Strategy::Generate)
    return Error::success();
  std::string Entry = printEntry(C);
  std::string Folder = joinPath(Corpus, C.From    ? "choices"
                                        : IsPlain ? "cases"
                                                  : "ir");
  std::string Path = joinPath(
      Folder, llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(Entry)),
                          /*LowerCase=*/true));
  if (IsPlain)
    Path += extensionOf(C.Made.Input.Lang);
  if (llvm::sys::fs::exists(Path))
    return Error::success();
  if (Error E = makeFolder(Folder))
    return E;
  return replaceFile(Path, Entry);
}

std::optional<ChoiceEntry> parseChoices(StringRef Entry) {
  if (!Entry.consume_front(ChoicesHeading))
    return std::nullopt;
  auto [Name, Numbers] = Entry.split('\n');
  ChoiceEntry Parsed;
  for (const Family *F : allFamilies())
    if (F->Name == Name.trim())
      Parsed.From = F;
  // Any sequence makes a case, so one that was cut short does too.
  for (uint64_t Value; !(Numbers = Numbers.ltrim()).consumeInteger(10, Value);)
    Parsed.Values.push_back(Value);
  return Parsed;
}

Expected<std::optional<Candidate>>
decodeEntry(StringRef Entry, const Capabilities &Supported, Language Lang) {
  Candidate C;
  std::optional<ChoiceEntry> Parsed = parseChoices(Entry);
  if (!Parsed) {
    if (Error E = parseCase(Entry, Lang).moveInto(C.Made.Input))
      return E;
    return C;
  }
  C.From = Parsed->From;
  if (!C.From || !C.From->Lacks(Supported).empty())
    return std::nullopt;
  Choices Source = Choices::replay(std::move(Parsed->Values));
  if (Error E = C.From->Generate(Source, Supported).moveInto(C.Made))
    return E;
  C.Choices = Source.values();
  return C;
}

static bool isEntry(StringRef Path) {
  return Path.size() >= HashDigits &&
         llvm::all_of(Path.take_back(HashDigits), llvm::isHexDigit);
}

Expected<std::optional<Candidate>> loadEntry(StringRef Path,
                                             const Capabilities &Supported) {
  if (languageOf(Path)) {
    Expected<Case> Plain = loadCase(Path);
    if (!Plain)
      return Plain.takeError();
    return Candidate{{std::move(*Plain)}};
  }
  Expected<std::string> Entry = readFile(Path);
  if (!Entry)
    return Entry.takeError();
  Expected<std::optional<Candidate>> C = decodeEntry(*Entry, Supported);
  if (!C)
    return makeError(Path + ": " + toString(C.takeError()));
  return C;
}

Expected<std::vector<std::string>> listCorpus(StringRef Path, bool MayBeNew) {
  namespace fs = llvm::sys::fs;
  if (MayBeNew && !fs::exists(Path))
    return std::vector<std::string>();
  if (fs::is_regular_file(Path))
    return std::vector{Path.str()};
  std::vector<std::string> Files;
  std::error_code Code;
  for (fs::recursive_directory_iterator
           File(Path, Code, /*follow_symlinks=*/false),
       End;
       !Code && File != End; File.increment(Code)) {
    StringRef Name = File->path();
    // A header belongs to the case that includes it.
    if ((isEntry(Name) || languageOf(Name)) && !Name.ends_with(".h") &&
        fs::is_regular_file(Name))
      Files.push_back(Name.str());
  }
  if (Code)
    return makeError("cannot read '" + Path + "': " + Code.message());
  if (Files.empty() && !MayBeNew)
    return makeError(
        "'" + Path +
        "' holds no case (.c, .ll or .mir) and no corpus of 'run --guided'");
  llvm::sort(Files);
  return Files;
}

} // namespace bpfhunt
