#include "harness/readers/ir/Dialect.h"

#include "harness/readers/ir/Outline.h"
#include "harness/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::ir {

/// How often a text is parsed at most, and how many bytes that may take.
static constexpr size_t MaxParses = 400, MaxParsedBytes = 256 << 20;

using Tokens = ArrayRef<StringRef>;

namespace {
/// What takes the place of the token at the error.
enum class Repair {
  Nothing,        ///< For an attribute or a flag, with its arguments.
  PoisonLiteral,  ///< For a number, with its arguments.
  PoisonConstant, ///< For an expression, up to the end of its operands.
  NoField,        ///< For a field of metadata, or a part of its value.
};
} // namespace

/// Equal for tokens that a dialect has or lacks together.
static StringRef classOf(StringRef Token) {
  bool IsFloat = Token.starts_with("f0x") ||
                 (Token.contains('.') && llvm::isDigit(Token.ltrim('-')[0]));
  return IsFloat ? "0.0" : Token;
}

/// The index after the bracket that closes the one at \p At.
static size_t afterGroup(Tokens Line, size_t At) {
  int Depth = 0;
  do
    Depth += depthChange(Line[At]);
  while (++At < Line.size() && Depth > 0);
  return At;
}

/// The tokens that \p How replaces for an error at \p At.
static std::pair<size_t, size_t> extentOf(Repair How, Tokens Line, size_t At) {
  auto Is = [&](size_t I, StringRef Text) {
    return I < Line.size() && Line[I] == Text;
  };
  size_t Begin = At, End = At + 1;
  if (How == Repair::NoField) {
    while (Begin && !Is(Begin + 1, ":"))
      --Begin;
    while (End < Line.size() && !Is(End, ",") && !Is(End, ")"))
      End = afterGroup(Line, End);
    return Is(End, ",") ? std::pair(Begin, End + 1)
                        : std::pair(Begin - Is(Begin - 1, ","), End);
  }
  // The tokenizer splits a literal at a plus sign.
  if (Is(At, "+") || (Line[At].ends_with("e") && Is(End, "+")))
    End += 1 + !Is(At, "+");
  while (How == Repair::PoisonConstant && End < Line.size() &&
         llvm::isAlpha(Line[End][0]))
    ++End;
  return {Begin,
          std::min(Is(End, "(") ? afterGroup(Line, End) : End, Line.size())};
}

/// Repairs every token of the class \p Culprit, since each parse finds one.
static std::string repaired(StringRef Text, Repair How, StringRef Culprit) {
  std::string Out;
  for (StringRef Line : splitLines(Text)) {
    std::vector<StringRef> All = tokensOf(Line);
    const char *From = Line.begin();
    bool IsNode = !All.empty() && All[0].starts_with("!");
    for (size_t At = 0; At < All.size(); ++At) {
      if (classOf(All[At]) != Culprit || (How == Repair::NoField && !IsNode))
        continue;
      auto [Begin, End] = extentOf(How, All, At);
      Out.append(From, std::max(From, All[Begin].begin()));
      if (How == Repair::PoisonLiteral || How == Repair::PoisonConstant)
        Out += "poison";
      From = All[End - 1].end();
      At = End - 1;
    }
    (Out.append(From, Line.end())) += '\n';
  }
  return Out;
}

/// \p Lines without the body or the definition that holds line \p At. Every
/// line keeps its number.
static std::string withoutItem(SmallVector<StringRef, 0> Lines, size_t At,
                               DialectLosses &Lost) {
  auto Starts = [&](size_t I, StringRef Word) {
    return Lines[I].ltrim().starts_with(Word);
  };
  size_t Head = At, Tail = At;
  while (Head && !Starts(Head, "define ") && Lines[Head - 1].trim() != "}")
    --Head;
  if (!Starts(Head, "define "))
    Head = At;
  while (Starts(Head, "define ") && Tail + 1 < Lines.size() &&
         Lines[Tail].trim() != "}")
    ++Tail;
  for (StringRef Token : tokensOf(Lines[Head]))
    if (Head < Tail && Token.consume_front("@"))
      Lost.Bodies.emplace(Token.trim('"'));
  std::fill(&Lines[Head + (Head < At)], &Lines[Tail] + 1, "");
  if (Head < At)
    Lines[Tail] = "unreachable }";
  Lost.Declarations |= Head == At;
  return llvm::join(Lines, "\n");
}

/// Newer dialects name file-scope assembly once, above all of its lines.
static std::string withAsmOnEachLine(StringRef Text) {
  std::string Out;
  bool IsInAsm = false;
  for (StringRef Line : splitLines(Text)) {
    if (IsInAsm && Line.ltrim().starts_with("\""))
      Out += "module asm ";
    else
      IsInAsm = Line.starts_with("module asm") && !Line.ends_with("\"");
    (Out += IsInAsm && Line.starts_with("module") ? "" : Line) += '\n';
  }
  return Out;
}

std::optional<DialectLosses>
adaptDialect(StringRef Original,
             function_ref<ErrorPlace(const std::string &)> Parse) {
  std::string Text = Original.contains("\nmodule asm")
                         ? withAsmOnEachLine(Original)
                         : Original.str();
  size_t Budget = std::min(MaxParses, MaxParsedBytes / (Text.size() + 1));
  DialectLosses Lost;
  for (ErrorPlace Error = Parse(Text); Error;) {
    SmallVector<StringRef, 0> Lines = splitLines(Text);
    auto [Row, Column] = *Error;
    if (Row >= Lines.size() || Budget < 5)
      return std::nullopt;
    std::vector<StringRef> Line = tokensOf(Lines[Row]);
    size_t At = llvm::count_if(Line, [&](StringRef Token) {
      return Token.end() <= Lines[Row].begin() + Column;
    });
    StringRef Culprit = At < Line.size() ? classOf(Line[At]) : "";
    // Names, numbers and brackets are in every dialect.
    bool IsWord =
        Culprit == "0.0" || Culprit == "+" ||
        (!Culprit.ltrim('-').empty() && llvm::isAlpha(Culprit.ltrim('-')[0]));
    // A repair helps if what follows the next error is less than before.
    auto Remainder = [](StringRef Form, ErrorPlace Place) {
      StringRef Rest = splitLines(Form)[Place->first].substr(Place->second);
      return std::pair(-int64_t(Place->first), Rest.starts_with("poison")
                                                   ? SIZE_MAX
                                                   : tokensOf(Rest).size());
    };
    auto Before = Remainder(Text, Error);

    std::optional<std::string> Next;
    using enum Repair;
    for (Repair How : {NoField, PoisonLiteral, PoisonConstant, Nothing}) {
      if (Next || !IsWord || (How == NoField) != Line[0].starts_with("!"))
        continue;
      std::string Form = repaired(Text, How, Culprit);
      ErrorPlace After = Parse(Form);
      --Budget;
      if (After && (After->first >= Lines.size() ||
                    Remainder(Form, After) >=
                        std::pair(Before.first, Before.second - 1)))
        continue;
      Lost.Declarations |=
          How == NoField && (At + 1 == Line.size() || Line[At + 1] != ":");
      Lost.Flags |= How == Nothing &&
                    (Lines[Row].starts_with(" ") || Line[0] == "define");
      Next = std::move(Form);
      Error = After;
    }
    if (!Next) {
      Error = Parse(Next.emplace(withoutItem(Lines, Row, Lost)));
      --Budget;
    }
    Text = std::move(*Next);
  }
  return Lost;
}

} // namespace bpfhunt::ir
