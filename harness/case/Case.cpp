#include "harness/case/Case.h"

#include "harness/case/FlagPolicy.h"

#include "harness/case/LitSyntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

StringRef extensionOf(Language Lang) {
  static constexpr StringRef Extensions[] = {".c", ".ll", ".mir", ".s"};
  return Extensions[static_cast<size_t>(Lang)];
}

StringRef extensionOfPath(StringRef Path) {
  while (Path.consume_back(".txt") || Path.consume_back(".gz")) {
  }
  return llvm::sys::path::extension(Path);
}

bool isCxx(StringRef Path) {
  return llvm::is_contained(
      {".cpp", ".cc", ".cxx", ".c++", ".C", ".ii", ".hpp"},
      extensionOfPath(Path));
}

void addLanguageFlag(Command &Clang, StringRef Path) {
  StringRef Name = isCxx(Path)                     ? "c++"
                   : extensionOfPath(Path) == ".S" ? "assembler-with-cpp"
                                                   : "";
  if (!Name.empty() && Clang.Program == Tool::Clang &&
      llvm::none_of(Clang.Flags,
                    [](StringRef F) { return F.starts_with("-x"); }))
    llvm::append_values(Clang.Flags, "-x", Name.str());
}

std::optional<Language> languageOf(StringRef Path) {
  if (isCxx(Path))
    return Language::C;
  return llvm::StringSwitch<std::optional<Language>>(extensionOfPath(Path))
      .Cases({".c", ".i", ".h"}, Language::C)
      .Cases({".ll", ".bc"}, Language::IR)
      .Case(".mir", Language::MIR)
      .Cases({".s", ".S"}, Language::Assembly)
      .Default(std::nullopt);
}

StringRef commentOf(Language Lang) {
  static constexpr StringRef Markers[] = {"//", ";", "#", "#"};
  return Markers[static_cast<size_t>(Lang)];
}

bool Case::asksFor(StringRef Oracle) const {
  return llvm::is_contained(Oracles, Oracle) ||
         llvm::is_contained(Oracles, "all");
}

void Case::askFor(ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (!Name.empty() && !asksFor(Name))
      Oracles.push_back(Name);
}

std::string Case::body() const {
  std::string Body;
  const char *From = Source.data();
  for (const Directive &D : findDirectives(Source, Lang))
    for (StringRef Part : D.Extent) {
      Body.append(From, Part.begin());
      From = Part.end();
    }
  Body.append(From, Source.data() + Source.size());
  return Body.empty() || Body.ends_with('\n') ? Body : Body + '\n';
}

std::string Case::text() const {
  std::string Comment = commentOf(Lang).str();
  std::string Text = Comment + " RUN: " + printPipeline(Pipeline) + "\n";
  if (!Relocate.empty())
    Text += Comment + " RELOCATE: " + joinWords(Relocate) + "\n";
  if (!Oracles.empty())
    Text += Comment + " ORACLES: " + llvm::join(Oracles, ",") + "\n";
  if (MustLoad)
    Text += Comment + " LOAD: accepted\n";
  for (const std::string &Input : Inputs)
    Text += Comment + " INPUT: " + Input + "\n";
  for (const Call &C : Calls)
    Text += Comment + " CALL: " + printCall(C) + "\n";
  return Text + body();
}

Case Case::replaying(StringRef Input) const {
  Case C = *this;
  if (!Input.empty()) {
    C.Inputs = {Input.str()};
    C.Calls.clear();
  }
  return C;
}

bool hasRunLine(StringRef Text, Language Lang) {
  return !runLinesOf(findDirectives(Text, Lang)).empty();
}

/// A remark may follow a call, as a comment of C or of IR. So may a semicolon.
static Expected<Call> parseCallWithRemark(StringRef Value) {
  StringRef Head = Value.split("//").first.split("/*").first.split(';').first;
  StringRef Remark = Value.drop_front(Head.size()).ltrim(";/* ");
  if (Remark.starts_with("="))
    return parseCallWithRemark((Head + Remark).str());
  Remark.consume_front_insensitive("CALL:");
  if (auto Second =
          llvm::expectedToOptional(parseCall(Remark.split(';').first));
      Second && Second->Result)
    return makeError("each call needs a CALL line of its own");
  return parseCall(Head);
}

static Error apply(const Directive &D, Case &C) {
  if (D.Value.ends_with("\\"))
    return makeError(nameOf(D.What) +
                     " ends in a backslash, and nothing continues it");
  if (D.What == Directive::Kind::Call)
    return parseCallWithRemark(D.Value).moveInto(C.Calls.emplace_back());
  if (D.What == Directive::Kind::Input) {
    C.Inputs.push_back(D.Value);
    return Error::success();
  }
  if (D.What == Directive::Kind::Oracles) {
    SmallVector<StringRef> Names;
    llvm::SplitString(D.Value, Names, ", \t");
    for (StringRef Name : Names)
      C.Oracles.push_back(Name.lower());
    return Names.empty() ? makeError("ORACLES needs names, such as 'assembly'")
                         : Error::success();
  }
  if (D.What == Directive::Kind::Load) {
    C.MustLoad = StringRef(D.Value)
                     .take_while(llvm::isAlpha)
                     .equals_insensitive("accepted");
    return C.MustLoad ? Error::success()
                      : makeError("LOAD takes only the word 'accepted'");
  }
  if (!C.Relocate.empty())
    return makeError("a case has one RELOCATE line");
  C.Relocate = splitWords(D.Value);
  if (C.Relocate.empty())
    return makeError("RELOCATE needs flags, such as -DTARGET");
  return checkFlags(C.Relocate);
}

static Command defaultCommand(Language Lang) {
  if (Lang == Language::MIR)
    return {Tool::Llc, {"-mtriple=bpfel", "-filetype=obj"}};
  if (Lang == Language::Assembly)
    return {Tool::Clang, {"--target=bpfel", "-c"}};
  return {Tool::Clang, {"--target=bpfel", "-O2", "-g", "-c"}};
}

/// Gives \p C the directives of ours for which \p Applies holds.
static Error applyAll(ArrayRef<Directive> All, ArrayRef<RunLine> Lines, Case &C,
                      function_ref<bool(unsigned Line)> Applies) {
  // In a lit test, CALL may be a prefix of FileCheck's.
  auto IsCheckPrefix = [&](StringRef Name) {
    return llvm::any_of(Lines, [&](const RunLine &Line) {
      return StringRef(Line.Text).split("-check-prefix").second.contains(Name);
    });
  };
  for (const Directive &D : All)
    if (!D.isOfLit() && Applies(D.Line) && !IsCheckPrefix(nameOf(D.What)))
      if (Error E = apply(D, C))
        return makeError("line " + Twine(D.Line) + ": " +
                         toString(std::move(E)));
  return Error::success();
}

/// Makes \p C the part of \p Parts that \p From reads, with the others beside
/// it.
static const FilePart *takePart(ArrayRef<FilePart> Parts, const Chain &From,
                                Case &C) {
  const FilePart *Own = llvm::find_if(
      Parts, [&](const FilePart &P) { return P.Name == From.Part; });
  if (Own == Parts.end())
    return nullptr;
  C.Lang = languageOf(From.Part).value_or(C.Lang);
  C.Source = Own->Text;
  for (const FilePart &Other : Parts)
    if (&Other != Own && C.Lang == Language::C &&
        !StringRef(Other.Name).contains(".."))
      C.Companions[From.PartsFolder + "/" + Other.Name] = Other.Text;
  if (!C.Companions.empty())
    llvm::append_values(
        C.Pipeline[0].Flags, "-iquote",
        llvm::sys::path::parent_path(From.PartsFolder + "/" + From.Part).str());
  return Own;
}

Expected<ParsedCases> parseCases(StringRef Text, Language Lang,
                                 ArrayRef<Command> Instead) {
  std::vector<Directive> All = findDirectives(Text, Lang);
  std::vector<RunLine> Lines = runLinesOf(All);
  FollowedLines Followed{
      {{Instead.empty() ? std::vector{defaultCommand(Lang)} : Instead.vec()}}};
  if (Instead.empty() && !Lines.empty())
    if (Error E = readRunLines(Lines).moveInto(Followed))
      return E;

  ParsedCases Result{.Unfollowed = std::move(Followed.Unfollowed)};
  for (const Chain &From : Followed.Chains) {
    Case C{Lang, Text.str(), From.Pipeline};
    std::vector<FilePart> Parts =
        From.Part.empty() ? std::vector<FilePart>() : splitIntoParts(Text);
    const FilePart *Own = takePart(Parts, From, C);
    if (!Own && !From.Part.empty()) {
      Result.Unfollowed.push_back("a RUN line compiles '" + From.Part +
                                  "', and the file has no such part");
      continue;
    }
    if (Error E = applyAll(All, Lines, C, [&](unsigned Line) {
          return !Own || Line < Parts[0].FirstLine ||
                 (Line >= Own->FirstLine && Line <= Own->LastLine);
        }))
      return E;
    Result.Cases.push_back(std::move(C));
  }
  if (Result.Cases.empty())
    return makeError(Result.Unfollowed.back());
  return Result;
}

Expected<Case> parseCase(StringRef Text, Language Lang) {
  Expected<ParsedCases> Parsed = parseCases(Text, Lang);
  if (!Parsed)
    return Parsed.takeError();
  return std::move(Parsed->Cases.front());
}

} // namespace bpfhunt
