#include "harness/case/Directives.h"

#include "harness/case/RunLines.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using Kind = Directive::Kind;

static constexpr StringRef Names[] = {"RUN",    "CALL",    "RELOCATE",
                                      "INPUT",  "ORACLES", "LOAD",
                                      "DEFINE", "REDEFINE"};
/// What word processors and input methods put in the place of plain characters.
static constexpr std::pair<StringRef, StringRef> Lookalikes[] = {
    {"\u00a0", " "},
    {"\u202f", " "},
    {"\u3000", " "},
    {"\u200b", ""},
    {"\uff1a", ":"}};

StringRef nameOf(Kind K) { return Names[static_cast<size_t>(K)]; }

namespace {
/// The part of a comment that is on one line.
struct Comment {
  unsigned Line;
  StringRef Text;
  /// The text with its markers, as far as those can go too.
  StringRef Extent;
  bool IsWholeLine = false;
};

class CommentScanner {
public:
  explicit CommentScanner(Language Lang) : Lang(Lang) {}
  /// \p Line includes its end.
  void scan(StringRef Line, unsigned Number);

  std::vector<Comment> Comments;

private:
  size_t markerAt(StringRef Rest, bool IsFirst) const;

  Language Lang;
  bool IsInBlock = false;
  /// In C, a backslash joins the next line to a comment.
  bool IsSpliced = false;
};
} // namespace

/// The length of the marker of a line comment that starts \p Rest, or 0.
size_t CommentScanner::markerAt(StringRef Rest, bool IsFirst) const {
  for (StringRef Marker : {"//", ";", "#"})
    if (Rest.starts_with(Marker) &&
        (Marker == commentOf(Lang) || (Lang != Language::C && IsFirst) ||
         (Lang == Language::Assembly && Marker == "//")))
      return Marker.size();
  return 0;
}

void CommentScanner::scan(StringRef Whole, unsigned Number) {
  StringRef Line = Whole.rtrim('\n');
  size_t First = Line.find_first_not_of(" \t\xc2\xa0");
  bool HasBlocks = Lang == Language::C || Lang == Language::Assembly;
  for (size_t At = 0; At < Line.size();) {
    StringRef Rest = Line.substr(At);
    if (IsInBlock) {
      size_t End = Rest.find("*/");
      StringRef Text = Rest.take_front(End);
      bool IsAlone = At == First + 2 && Line.substr(First).starts_with("/*") &&
                     End != StringRef::npos &&
                     Rest.substr(End + 2).trim().empty();
      Comments.push_back({Number, Text, IsAlone ? Whole : Text, IsAlone});
      IsInBlock = End == StringRef::npos;
      At += Text.size() + 2;
    } else if (size_t Marker = markerAt(Rest, At == First);
               Marker || IsSpliced) {
      bool IsAlone = At <= First;
      Comments.push_back(
          {Number, Rest.drop_front(Marker), IsAlone ? Whole : Rest, IsAlone});
      IsSpliced = Lang == Language::C && Rest.ends_with("\\");
      return;
    } else if (HasBlocks && Rest.starts_with("/*")) {
      IsInBlock = true;
      At += 2;
    } else if (Rest[0] == '"' || (Rest[0] == '\'' && Lang == Language::C)) {
      for (++At; At < Line.size() && Line[At] != Rest[0]; ++At)
        At += Line[At] == '\\' && Lang != Language::IR;
      ++At;
    } else {
      ++At;
    }
  }
  IsSpliced = false;
}

static std::string withPlainSpaces(StringRef Text) {
  std::string Plain = Text.str();
  if (!llvm::isASCII(Text))
    for (auto [Lookalike, Meant] : Lookalikes)
      Plain = llvm::join(llvm::split(Plain, Lookalike), Meant);
  return Plain;
}

/// Without what comments are decorated with.
static std::string contentOf(const Comment &C, StringRef Decoration) {
  return StringRef(withPlainSpaces(C.Text)).ltrim(Decoration).rtrim().str();
}

/// Whether \p Value is a call, by itself or with some sign of its result.
static bool startsWithCall(StringRef Value) {
  StringRef Head = Value.take_front(Value.find(')') + 1),
            Rest = Value.drop_front(Head.size()).ltrim("; ");
  return llvm::expectedToOptional(parseCall(Head)) &&
         (Rest.empty() || Rest.starts_with("=") || Rest.starts_with("->"));
}

static bool looksLike(Kind K, StringRef Value, bool IsInCapitals) {
  switch (K) {
  case Kind::Run: {
    StringRef Program = llvm::getToken(Value).first;
    return toolNamed(Program) || Value.contains("%s") || Value.contains("%t");
  }
  case Kind::Call:
    return (Value.contains('(') &&
            (IsInCapitals || Value.contains("==") || Value.ends_with("\\"))) ||
           startsWithCall(Value);
  case Kind::Relocate:
    return Value.starts_with("-");
  case Kind::Input:
    return Value.contains(" seed=");
  case Kind::Oracles:
    return Value.count(' ') <= Value.count(',');
  case Kind::Load:
    return Value.starts_with_insensitive("accept");
  default:
    return Value.starts_with("%{");
  }
}

/// With \p Expected, a directive of that kind is due, and so needs no telling
/// from prose.
static std::optional<Directive>
readDirective(const Comment &C, std::optional<Kind> Expected = std::nullopt) {
  std::string Text = contentOf(C, " \t*/!<;#@-");
  StringRef Word = StringRef(Text).take_while(llvm::isAlpha);
  const StringRef *Name = llvm::find_if(
      Names, [&](StringRef N) { return Word.equals_insensitive(N); });
  if (Name == std::end(Names))
    return std::nullopt;
  auto K = static_cast<Kind>(Name - Names);
  StringRef Rest = StringRef(Text).drop_front(Word.size()),
            Value = Rest.ltrim();
  bool HasColon = Value.consume_front(":"), IsInCapitals = Word == *Name;
  Value = Value.trim();
  // Comments in released cases may start with these words.
  bool IsCommonWord =
      K == Kind::Input || (K == Kind::Load && Value.contains(' '));
  bool IsPlain = IsInCapitals && !IsCommonWord && C.IsWholeLine &&
                 Rest.starts_with(":") && !C.Text.ltrim().starts_with("-");
  if (HasColon ? IsPlain || K == Expected || looksLike(K, Value, IsInCapitals)
               : IsInCapitals && K == Kind::Call && Rest.starts_with(" ") &&
                     Value.contains(") =="))
    return Directive{K, C.Line, Value.str(), {C.Extent}};
  return std::nullopt;
}

/// Joins to \p D what continues it, and gives the last comment that it took.
static size_t joinContinuations(Directive &D, ArrayRef<Comment> All,
                                size_t At) {
  for (size_t Next = At + 1; D.Value.ends_with("\\") && Next < All.size();
       ++Next) {
    std::optional<Directive> Again = readDirective(All[Next], D.What);
    std::string Text = Again ? Again->Value : contentOf(All[Next], " \t*/;#");
    // lit wants the name on each line, and lets other comments stand between.
    bool IsBare = !Again && All[Next].Line == All[At].Line + 1 &&
                  (D.What != Kind::Run || Text.find_first_of("-|%<>") == 0 ||
                   StringRef(D.Value).rtrim("\\ ").ends_with("|"));
    if (Again && Again->What != D.What)
      break;
    if (!Again && !IsBare)
      continue;
    D.Value.back() = ' ';
    D.Value += Text;
    D.Extent.push_back(All[At = Next].Extent);
  }
  return At;
}

std::vector<Directive> findDirectives(StringRef Text, Language Lang) {
  CommentScanner Scanner(Lang);
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
    Scanner.scan(Line, Number);
    Text = Text.drop_front(Line.size());
  }
  std::vector<Directive> Found;
  bool HasEnded = false;
  for (size_t At = 0; At < Scanner.Comments.size(); ++At) {
    // lit reads no further than this.
    HasEnded |= Scanner.Comments[At].Text.trim() == "END." && !Found.empty();
    std::optional<Directive> D = readDirective(Scanner.Comments[At]);
    if (!D || (HasEnded && D->isOfLit()))
      continue;
    // A value on the next line needs no backslash.
    if (D->What == Kind::Call && D->Value.ends_with(")") &&
        At + 1 < Scanner.Comments.size() &&
        StringRef(contentOf(Scanner.Comments[At + 1], " \t*/;#"))
            .starts_with("== "))
      D->Value += '\\';
    At = joinContinuations(*D, Scanner.Comments, At);
    Found.push_back(std::move(*D));
  }
  return Found;
}

} // namespace bpfhunt
