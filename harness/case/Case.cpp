#include "harness/case/Case.h"

#include "harness/case/FlagPolicy.h"

#include "harness/case/RunLines.h"
#include "harness/support/Text.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

StringRef extensionOf(Language Lang) {
  static constexpr StringRef Extensions[] = {".c", ".ll", ".mir"};
  return Extensions[static_cast<size_t>(Lang)];
}

StringRef extensionOfPath(StringRef Path) {
  Path.consume_back(".txt");
  return llvm::sys::path::extension(Path);
}

bool isCxx(StringRef Path) {
  return llvm::is_contained(
      {".cpp", ".cc", ".cxx", ".c++", ".C", ".ii", ".hpp"},
      extensionOfPath(Path));
}

std::optional<Language> languageOf(StringRef Path) {
  if (isCxx(Path))
    return Language::C;
  return llvm::StringSwitch<std::optional<Language>>(extensionOfPath(Path))
      .Cases({".c", ".i", ".h"}, Language::C)
      .Cases({".ll", ".bc"}, Language::IR)
      .Case(".mir", Language::MIR)
      .Default(std::nullopt);
}

StringRef commentOf(Language Lang) {
  static constexpr StringRef Markers[] = {"//", ";", "#"};
  return Markers[static_cast<size_t>(Lang)];
}

namespace {
struct Directive {
  StringRef Name;
  StringRef Value;
};
} // namespace

static std::optional<Directive> readDirective(StringRef Line, Language Lang) {
  Line = Line.trim();
  bool Block =
      Lang == Language::C && Line.starts_with("/*") && Line.consume_back("*/");
  if (!Line.consume_front(Block ? "/*" : commentOf(Lang)))
    return std::nullopt;
  Line = Line.ltrim(commentOf(Lang)).ltrim();
  for (StringRef Name : {"RUN:", "CALL:", "RELOCATE:", "DEFINE:", "REDEFINE:"})
    if (Line.consume_front(Name))
      return Directive{Name.drop_back(), Line.trim()};
  return std::nullopt;
}

std::string Case::body() const {
  std::string Body;
  for (StringRef Line : splitLines(Source))
    if (!readDirective(Line, Lang))
      (Body += Line) += '\n';
  return Body;
}

std::string Case::text() const {
  std::string Comment = commentOf(Lang).str();
  std::string Text = Comment + " RUN: " + printPipeline(Pipeline) + "\n";
  if (!Relocate.empty())
    Text += Comment + " RELOCATE: " + joinWords(Relocate) + "\n";
  for (const Call &C : Calls)
    Text += Comment + " CALL: " + printCall(C) + "\n";
  return Text + body();
}

bool hasRunLine(StringRef Text, Language Lang) {
  return llvm::any_of(splitLines(Text), [&](StringRef Line) {
    std::optional<Directive> D = readDirective(Line, Lang);
    return D && D->Name == "RUN";
  });
}

/// lit's DEFINE lines, as pairs of a name and its value.
using Definitions = std::vector<std::pair<std::string, std::string>>;

static void define(StringRef Text, Definitions &Defined) {
  auto [Name, Value] = Text.split('=');
  Name = Name.trim();
  if (!Name.starts_with("%{"))
    return;
  auto Old = llvm::find_if(Defined, [&](auto &D) { return D.first == Name; });
  if (Old != Defined.end())
    Old->second = Value.trim();
  else
    Defined.emplace(Defined.begin(), Name, Value.trim());
}

static std::string expand(std::string Text, const Definitions &Defined) {
  // Definitions that double each other would grow without bound.
  constexpr size_t MaxLength = 1 << 16;
  for (const auto &[Name, Value] : Defined)
    for (size_t At = 0;
         (At = Text.find(Name, At)) != Text.npos && Text.size() < MaxLength;
         At += Value.size())
      Text.replace(At, Name.size(), Value);
  return Text;
}

static std::vector<RunLine> collectRunLines(StringRef Text, Language Lang) {
  std::vector<RunLine> Lines;
  Definitions Defined;
  RunLine Open;
  for (auto [Index, Line] : llvm::enumerate(splitLines(Text))) {
    std::optional<Directive> D = readDirective(Line, Lang);
    if (!D || D->Name == "CALL" || D->Name == "RELOCATE")
      continue;
    if (!Open.Number)
      Open.Number = Index + 1;
    bool Continues = D->Value.consume_back("\\");
    Open.Text += D->Value;
    if (Continues) {
      Open.Text += ' ';
      continue;
    }
    if (D->Name == "RUN")
      Lines.push_back({Open.Number, expand(Open.Text, Defined)});
    else
      define(Open.Text, Defined);
    Open = {};
  }
  if (Open.Number)
    Lines.push_back(Open);
  return Lines;
}

static Error apply(const Directive &D, Case &C) {
  if (D.Name == "CALL")
    return parseCall(D.Value.split("//").first.split(';').first.rtrim())
        .moveInto(C.Calls.emplace_back());
  if (D.Name != "RELOCATE")
    return Error::success();
  if (!C.Relocate.empty())
    return makeError("a case has one RELOCATE line");
  C.Relocate = splitWords(D.Value);
  if (C.Relocate.empty())
    return makeError("RELOCATE needs flags, such as -DTARGET");
  return checkFlags(C.Relocate);
}

/// The lines from "//--- Name" to the next such line.
static std::string partOf(StringRef Text, StringRef Name) {
  std::string Part;
  bool Inside = false;
  for (StringRef Line : splitLines(Text))
    if (StringRef Mark =
            Line.drop_front(Line.starts_with("//") ? 2 : !Line.empty());
        Mark.consume_front("--- "))
      Inside = Mark.trim() == Name;
    else if (Inside)
      (Part += Line) += '\n';
  return Part;
}

static Command defaultCommand(Language Lang) {
  if (Lang == Language::MIR)
    return {Tool::Llc, {"-mtriple=bpfel", "-filetype=obj"}};
  return {Tool::Clang, {"--target=bpfel", "-O2", "-g", "-c"}};
}

Expected<std::vector<Case>> parseCases(StringRef Text, Language Lang,
                                       ArrayRef<Command> Instead) {
  std::vector<RunLine> Lines = collectRunLines(Text, Lang);
  // In a lit test, CALL may be a prefix of FileCheck's.
  auto IsCheckPrefix = [&](StringRef Name) {
    return llvm::any_of(Lines, [&](const RunLine &Line) {
      return StringRef(Line.Text).split("-check-prefix").second.contains(Name);
    });
  };
  Case C{Lang, Text.str(), Instead};
  for (auto [Index, Line] : llvm::enumerate(splitLines(Text)))
    if (std::optional<Directive> D = readDirective(Line, Lang);
        D && D->Name != "RUN" && !IsCheckPrefix(D->Name))
      if (Error E = apply(*D, C))
        return makeError("line " + Twine(Index + 1) + ": " +
                         toString(std::move(E)));
  if (Instead.empty() && Lines.empty())
    C.Pipeline = {defaultCommand(Lang)};
  if (!C.Pipeline.empty())
    return std::vector{std::move(C)};

  Expected<std::vector<Chain>> Chains = readRunLines(Lines);
  if (!Chains)
    return Chains.takeError();
  std::vector<Case> Cases(Chains->size(), C);
  for (auto [One, From] : llvm::zip(Cases, *Chains)) {
    One.Pipeline = std::move(From.Pipeline);
    if (From.Part.empty())
      continue;
    One.Lang = languageOf(From.Part).value_or(Lang);
    One.Source = partOf(Text, From.Part);
  }
  return Cases;
}

Expected<Case> parseCase(StringRef Text, Language Lang) {
  Expected<std::vector<Case>> Cases = parseCases(Text, Lang);
  if (!Cases)
    return Cases.takeError();
  return std::move(Cases->front());
}

} // namespace bpfhunt
