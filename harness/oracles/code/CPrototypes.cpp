// Spares the common case, a call that returns what it should, a second compile.

#include "harness/oracles/code/Prototypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bpfhunt {

using Form = ValueType::Form;
using Tokens = ArrayRef<StringRef>;

static bool isWordLetter(char C) { return llvm::isAlnum(C) || C == '_'; }

/// Takes a word or one other character off \p Text. Empty at its end.
static StringRef takeToken(StringRef &Text) {
  for (Text = Text.ltrim(); !Text.empty(); Text = Text.ltrim()) {
    if (Text.starts_with("//") || Text.starts_with("#"))
      Text = Text.split('\n').second;
    else if (Text.starts_with("/*"))
      Text = Text.split("*/").second;
    else if (Text[0] == '"' || Text[0] == '\'')
      Text = Text.drop_front().split(Text[0]).second;
    else
      break;
  }
  StringRef Token = Text.take_while(isWordLetter);
  if (Token.empty())
    Token = Text.take_front();
  Text = Text.drop_front(Token.size());
  return Token;
}

/// Skips to the \p Close that matches an \p Open just taken.
static void skipGroup(StringRef &Text, StringRef Open, StringRef Close) {
  for (size_t Depth = 1; Depth && !Text.empty();) {
    StringRef Token = takeToken(Text);
    Depth += (Token == Open) - (Token == Close);
  }
}

/// Takes one declaration off \p Text, without attributes and braced parts.
static SmallVector<StringRef> takeDeclaration(StringRef &Text) {
  SmallVector<StringRef> Declaration;
  for (StringRef Token; !(Token = takeToken(Text)).empty() && Token != ";";) {
    if (Token == "__attribute__") {
      takeToken(Text);
      skipGroup(Text, "(", ")");
    } else if (Token == "{") {
      skipGroup(Text, "{", "}");
      if (!Declaration.empty() && Declaration.back() == ")")
        break;
    } else if (!llvm::is_contained({"const", "volatile", "restrict", "static",
                                    "extern", "inline", "register"},
                                   Token)) {
      Declaration.push_back(Token);
    }
  }
  return Declaration;
}

namespace {
class CReader {
public:
  Prototypes read(StringRef Source);

private:
  ValueType readType(Tokens Words) const;
  void readFunction(std::string Name, Tokens Result, Tokens Parameters);
  void readDeclaration(Tokens Words);

  llvm::StringMap<ValueType> Typedefs;
  Prototypes Found;
};
} // namespace

/// \p Words are specifiers, and perhaps a declarator.
ValueType CReader::readType(Tokens Words) const {
  auto Has = [&](StringRef Word) { return llvm::is_contained(Words, Word); };
  if (Has("*") || Has("["))
    return {Form::Pointer};
  if (Words.empty() || Has("__int128") || Has("double") || Has("("))
    return {Form::Other};
  if (auto Named = Typedefs.find(Words.front()); Named != Typedefs.end())
    return Named->second;
  if (Has("void"))
    return {Form::Void};
  if (Has("_Bool"))
    return {Form::Integer, 1, ValueType::Extension::Zero};
  if (Has("char") || Has("short"))
    return {Form::Integer, uint8_t(Has("char") ? 8 : 16),
            Has("unsigned") ? ValueType::Extension::Zero
                            : ValueType::Extension::Sign};
  if (Has("long"))
    return {Form::Integer, 64};
  if (Has("int") || Has("unsigned") || Has("signed"))
    return {Form::Integer, 32};
  return {Form::Other};
}

/// \p Parameters start after the opening parenthesis.
void CReader::readFunction(std::string Name, Tokens Result, Tokens Parameters) {
  Prototype P{readType(Result)};
  // Recent releases leave the extension of a result to the caller.
  P.Result.Extend = ValueType::Extension::None;
  Parameters = Parameters.take_until([](StringRef W) { return W == ")"; });
  while (!Parameters.empty() && Parameters.front() != ".") {
    Tokens One = Parameters.take_until([](StringRef W) { return W == ","; });
    if (llvm::is_contained(One, "("))
      return;
    if (ValueType Type = readType(One); Type.Is != Form::Void)
      P.Parameters.push_back(Type);
    Parameters =
        Parameters.drop_front(std::min(One.size() + 1, Parameters.size()));
  }
  if (P.fitsRegisters())
    Found[Name] = P;
}

void CReader::readDeclaration(Tokens Words) {
  size_t Open = llvm::find(Words, "(") - Words.begin();
  uint64_t Number;
  if (Words.size() > 2 && Words.front() == "typedef") {
    if (Open == Words.size())
      Typedefs[Words.back()] = readType(Words.drop_front().drop_back());
  } else if (Open == 0 || Open + 1 >= Words.size()) {
    return;
  } else if (Words[Open + 1] != "*") {
    readFunction(Words[Open - 1].str(), Words.take_front(Open - 1),
                 Words.drop_front(Open + 1));
  } else if (Open + 5 < Words.size() && Words[Open + 4] == "(" &&
             !Words.back().getAsInteger(0, Number)) {
    // RESULT (*name)(PARAMETERS) = (void *)NUMBER
    readFunction(helperName(Number), Words.take_front(Open),
                 Words.drop_front(Open + 5));
  }
}

Prototypes CReader::read(StringRef Source) {
  while (!Source.empty())
    readDeclaration(takeDeclaration(Source));
  return std::move(Found);
}

Prototypes guessCPrototypes(StringRef Source) { return CReader().read(Source); }

} // namespace bpfhunt
