#include "reducers/c/Tokens.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bpfhunt::c {

static Token::Role roleOfWord(StringRef Word) {
  static const llvm::StringMap<Token::Role> Keywords = [] {
    const std::pair<Token::Role, StringRef> Groups[] = {
        {Token::TypeWord,
         "void char short int long signed unsigned float double _Bool bool "
         "__int128 _Complex __signed__ __auto_type _Float16"},
        {Token::TypeCall, "typeof __typeof __typeof__ _BitInt decltype"},
        {Token::Qualifier,
         "const volatile restrict __restrict __restrict__ __volatile__ _Atomic "
         "static extern typedef register auto inline __inline __inline__ "
         "_Noreturn _Thread_local __thread __extension__ constexpr"},
        {Token::RecordWord, "struct union enum class"},
        {Token::Attribute, "__attribute__ __attribute _Alignas alignas"},
        {Token::OtherKeyword,
         "if else for while do switch case default return goto break continue "
         "sizeof _Alignof __alignof__ asm __asm __asm__ _Static_assert"}};
    llvm::StringMap<Token::Role> Map;
    for (auto [Role, Words] : Groups)
      for (StringRef Keyword : llvm::split(Words, ' '))
        Map[Keyword] = Role;
    return Map;
  }();
  auto Found = Keywords.find(Word);
  return Found == Keywords.end() ? Token::Name : Found->second;
}

Tokens::Tokens(const std::string &Text) : Source(Text) {
  clang::LangOptions Dialect;
  Dialect.C99 = Dialect.LineComment = Dialect.DollarIdents = true;
  clang::Lexer Lexer(clang::SourceLocation(), Dialect, Source.begin(),
                     Source.begin(), Source.end());
  Lexer.SetCommentRetentionState(true);

  bool InDirective = false;
  clang::Token Raw;
  for (Lexer.LexFromRawLexer(Raw); Raw.isNot(clang::tok::eof);
       Lexer.LexFromRawLexer(Raw)) {
    StringRef Spelling(Lexer.getBufferLocation() - Raw.getLength(),
                       Raw.getLength());
    InDirective &= !Raw.isAtStartOfLine();
    if (Raw.is(clang::tok::comment)) {
      Comments.push_back(Spelling);
    } else if (InDirective) {
      const char *Start = List.back().Text.begin();
      List.back().Text = StringRef(Start, Spelling.end() - Start);
    } else if (Raw.is(clang::tok::hash)) {
      InDirective = true;
      List.push_back({Token::Directive, Spelling});
    } else if (Raw.is(clang::tok::raw_identifier)) {
      List.push_back({roleOfWord(Spelling), Spelling});
    } else {
      List.push_back(
          {Raw.isLiteral() ? Token::Literal : Token::Punctuator, Spelling});
    }
  }
  pairBrackets();
}

void Tokens::pairBrackets() {
  constexpr StringRef Openers = "([{", Closers = ")]}";
  std::vector<unsigned> Open;
  for (unsigned I = 0; I < size(); ++I) {
    if (List[I].Kind != Token::Punctuator)
      continue;
    char First = List[I].Text.front();
    if (Openers.contains(First)) {
      Open.push_back(I);
      Depth = std::max<unsigned>(Depth, Open.size());
    } else if (!Open.empty() &&
               Closers.find(First) == Openers.find(List[Open.back()].Text)) {
      List[Open.back()].Closer = I;
      Open.pop_back();
    }
  }
}

bool Tokens::isAny(unsigned Index, ArrayRef<StringRef> Texts) const {
  return llvm::is_contained(Texts, (*this)[Index].Text);
}

unsigned Tokens::after(unsigned Index) const {
  unsigned Closer = (*this)[Index].Closer;
  return (Closer == NoToken ? Index : Closer) + 1;
}

Range Tokens::inside(unsigned Opener) const {
  return {Opener + 1, std::max(Opener + 1, after(Opener) - 1)};
}

unsigned Tokens::find(Range Within, ArrayRef<StringRef> Texts) const {
  for (unsigned I = Within.Begin; I < Within.End; I = after(I))
    if (isAny(I, Texts))
      return I;
  return Within.End;
}

std::vector<Range> Tokens::split(Range Within, StringRef Separator) const {
  std::vector<Range> Parts;
  for (unsigned I = Within.Begin; I < Within.End;) {
    unsigned End = find({I, Within.End}, Separator);
    if (End > I)
      Parts.push_back({I, End});
    I = End + 1;
  }
  return Parts;
}

StringRef Tokens::text(Range R) const {
  if (R.Begin >= R.End)
    return "";
  const char *Start = List[R.Begin].Text.begin();
  return StringRef(Start, List[R.End - 1].Text.end() - Start);
}

StringRef directiveName(StringRef Directive) {
  return Directive.drop_front().ltrim().take_while(llvm::isAlpha);
}

bool isInWord(char C) { return llvm::isAlnum(C) || C == '_'; }

std::vector<StringRef> wordsOf(StringRef Text) {
  std::vector<StringRef> Words;
  while (!(Text = Text.drop_until(isInWord)).empty()) {
    Words.push_back(Text.take_while(isInWord));
    Text = Text.drop_front(Words.back().size());
  }
  return Words;
}

} // namespace bpfhunt::c
