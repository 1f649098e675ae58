#include "harness/case/Case.h"

#include "harness/case/FlagPolicy.h"
#include "harness/support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

StringRef extensionOf(Language Lang) {
  static constexpr StringRef Extensions[] = {".c", ".ll", ".mir"};
  return Extensions[static_cast<size_t>(Lang)];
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
  for (StringRef Name : {"RUN:", "CALL:", "RELOCATE:"})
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

std::optional<StringRef> Case::flagValue(StringRef Prefix) const {
  std::optional<StringRef> Value;
  for (const Command &Stage : Pipeline)
    for (StringRef Flag : Stage.Flags)
      // llc and opt take two dashes as well as one.
      if (Flag.consume_front(Prefix) ||
          (Flag.consume_front("-") && Flag.consume_front(Prefix)))
        Value = Flag;
  return Value;
}

bool Case::hasFlag(StringRef Flag) const {
  return llvm::any_of(Pipeline, [&](const Command &Stage) {
    return llvm::is_contained(Stage.Flags, Flag);
  });
}

static Error apply(const Directive &D, Case &C) {
  if (D.Name == "CALL")
    return parseCall(D.Value).moveInto(C.Calls.emplace_back());
  if (D.Name == "RUN" ? !C.Pipeline.empty() : !C.Relocate.empty())
    return makeError("a case has one " + D.Name + " line");
  if (D.Name == "RUN")
    return parsePipeline(D.Value).moveInto(C.Pipeline);
  C.Relocate = splitWords(D.Value);
  if (C.Relocate.empty())
    return makeError("RELOCATE needs flags, such as -DTARGET");
  return checkFlags(C.Relocate);
}

Expected<Case> parseCase(StringRef Text, Language Lang) {
  Case C{Lang, Text.str()};
  unsigned Number = 0;
  for (StringRef Line : splitLines(Text)) {
    ++Number;
    if (std::optional<Directive> D = readDirective(Line, Lang))
      if (Error E = apply(*D, C))
        return makeError("line " + Twine(Number) + ": " +
                         toString(std::move(E)));
  }
  if (!C.Pipeline.empty())
    return C;
  if (Lang == Language::MIR)
    C.Pipeline = {{Tool::Llc, {"-mtriple=bpfel", "-filetype=obj"}}};
  else
    C.Pipeline = {{Tool::Clang, {"--target=bpfel", "-O2", "-g", "-c"}}};
  return C;
}

} // namespace bpfhunt
