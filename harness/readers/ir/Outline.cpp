#include "harness/readers/ir/Outline.h"
#include "harness/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bpfhunt {

using namespace ir;

static bool isInWord(char C) {
  return llvm::isAlnum(C) || StringRef("_.$-\\").contains(C);
}

std::vector<StringRef> ir::tokensOf(StringRef Text) {
  std::vector<StringRef> Tokens;
  while (!(Text = Text.ltrim()).empty() && Text.front() != ';') {
    size_t End = StringRef("%@!#").contains(Text.front());
    if (Text.substr(End).starts_with("\""))
      End = std::min(Text.find('"', End + 1), Text.size() - 1) + 1;
    else
      End += Text.substr(End).take_while(isInWord).size();
    Tokens.push_back(Text.take_front(std::max<size_t>(End, 1)));
    Text = Text.drop_front(Tokens.back().size());
  }
  return Tokens;
}

std::string ir::replaceTokens(StringRef Text,
                              function_ref<std::string(StringRef)> Replace) {
  std::string Out;
  const char *From = Text.begin();
  for (StringRef Token : tokensOf(Text))
    if (std::string New = Replace(Token); !New.empty()) {
      Out.append(From, Token.begin()).append(New);
      From = Token.end();
    }
  return Out.append(From, Text.end());
}

void ir::replaceTokens(Item &I, function_ref<std::string(StringRef)> Replace) {
  forEachLine(I,
              [&](std::string &Line) { Line = replaceTokens(Line, Replace); });
}

int ir::depthChange(StringRef Token) {
  return Token.size() > 1 ? 0
                          : StringRef("([{<").contains(Token[0]) -
                                StringRef(")]}>").contains(Token[0]);
}

StringRef ir::fieldOf(StringRef Node, StringRef Name) {
  std::vector<StringRef> All = tokensOf(Node);
  for (size_t At = 0; At + 2 < All.size(); ++At)
    if (All[At] == Name && All[At + 1] == ":")
      return All[At + 2];
  return "";
}

std::vector<StringRef> ir::splitAtCommas(StringRef Text) {
  std::vector<StringRef> Parts;
  const char *From = Text.begin();
  int Depth = 0;
  for (StringRef Token : tokensOf(Text))
    if (Depth += depthChange(Token); !Depth && Token == ",") {
      Parts.push_back(StringRef(From, Token.begin() - From).trim());
      From = Token.end();
    }
  if (StringRef Last = StringRef(From, Text.end() - From).trim(); !Last.empty())
    Parts.push_back(Last);
  return Parts;
}

StringRef ir::resultOf(StringRef Instruction) {
  return Instruction.starts_with("%") ? Instruction.split(" =").first : "";
}

std::vector<StringRef> ir::targetsOf(StringRef Instruction) {
  std::vector<StringRef> Targets;
  StringRef Previous;
  for (StringRef Token : tokensOf(Instruction))
    if (std::exchange(Previous, Token) == "label")
      Targets.push_back(Token);
  return Targets;
}

static std::string nameDefinedBy(ArrayRef<StringRef> Tokens) {
  if (Tokens[0] == "define" || Tokens[0] == "declare")
    for (StringRef Token : Tokens)
      if (Token.starts_with("@"))
        return Token.str();
  if (Tokens[0] == "attributes" && Tokens.size() > 1)
    return Tokens[1].str();
  bool IsNode = Tokens[0].size() > 1 && llvm::isDigit(Tokens[0][1]);
  return StringRef(IsNode ? "@%!" : "@%").contains(Tokens[0][0])
             ? Tokens[0].str()
             : "";
}

Outline::Outline(StringRef Source) {
  bool InFunction = false;
  int Depth = 0;
  std::string *Open = nullptr;
  for (StringRef Line : splitLines(Source)) {
    std::vector<StringRef> Tokens = tokensOf(Line);
    if (Tokens.empty()) {
      if (!InFunction && Depth <= 0 && !Line.trim().empty())
        Open = &Items.emplace_back("", Line.str()).Text;
      continue;
    }
    Line =
        StringRef(Tokens[0].begin(), Tokens.back().end() - Tokens[0].begin());
    if (Open && (Depth > 0 ||
                 (llvm::is_contained({"to", "cleanup", "catch"}, Tokens[0]) &&
                  Tokens.back() != ":"))) {
      *Open += " " + Line.str();
    } else if (!InFunction) {
      if (Line != "{" || Items.empty())
        Open = &Items.emplace_back(nameDefinedBy(Tokens), Line.str()).Text;
      else
        Items.back().Text += " {";
    } else if (Line == "}") {
      InFunction = false;
      continue;
    } else if (Tokens.size() == 2 && Tokens[1] == ":") {
      Items.back().Blocks.push_back({"%" + Tokens[0].str()});
      Open = nullptr;
    } else {
      std::vector<Block> &Blocks = Items.back().Blocks;
      if (Blocks.empty())
        Blocks.emplace_back();
      Open = &Blocks.back().Instructions.emplace_back(Line);
    }
    for (StringRef Token : Tokens)
      Depth += depthChange(Token);
    if (!InFunction && Tokens.back() == "{" &&
        StringRef(Items.back().Text).starts_with("define")) {
      InFunction = true;
      Depth = 0;
    }
    Depth = std::max(Depth, 0);
  }
}

std::vector<size_t> Outline::reachable() const {
  llvm::StringMap<size_t> Unseen;
  std::vector<size_t> Order;
  for (auto [Index, I] : llvm::enumerate(Items))
    if (I.isNode())
      Unseen[I.Name] = Index;
    else
      Order.push_back(Index);
  for (size_t Next = 0; Next < Order.size(); ++Next)
    forEachLine(Items[Order[Next]], [&](StringRef Line) {
      for (StringRef Token : tokensOf(Line))
        if (auto Found = Unseen.find(Token); Found != Unseen.end()) {
          Order.push_back(Found->second);
          Unseen.erase(Found);
        }
    });
  return Order;
}

std::string Outline::print() const {
  std::vector<size_t> Order = reachable();
  llvm::sort(Order);
  std::string Out;
  for (size_t Index : Order) {
    const Item &I = Items[Index];
    if (I.Text.empty())
      continue;
    Out += I.Text + "\n";
    for (const Block &B : I.Blocks) {
      if (!B.Label.empty())
        Out += B.Label.substr(1) + ":\n";
      for (const std::string &Instruction : B.Instructions)
        if (!Instruction.empty())
          Out += "  " + Instruction + "\n";
    }
    if (!I.Blocks.empty())
      Out += "}\n";
  }
  return Out;
}

} // namespace bpfhunt
