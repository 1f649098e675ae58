// Cuts edges of the metadata graph. Whatever hung on an edge goes with it, so
// edges near the roots are tried first.

#include "harness/support/Text.h"
#include "reducers/ir/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace bpfhunt {

using namespace ir;

namespace {
/// A tuple or a specialized node, as the parts between its outer brackets.
struct Node {
  explicit Node(StringRef Text) {
    size_t Opener = Text.find_first_of("({");
    if (!Text.starts_with("!") || Opener == StringRef::npos)
      return;
    Head = Text.take_front(Opener + 1);
    Tail = Text.take_back();
    Parts = splitAtCommas(Text.slice(Opener + 1, Text.size() - 1));
  }
  bool isTuple() const { return Tail == "}"; }
  StringRef field(StringRef Name) const {
    for (StringRef Part : Parts)
      if (Part.split(':').first == Name)
        return Part.split(':').second.trim();
    return "";
  }
  std::string print() const {
    return Head.str() + llvm::join(Parts, ", ") + Tail.str();
  }

  StringRef Head, Tail;
  std::vector<StringRef> Parts;
};
} // namespace

/// \p Visit adds the edits for one node.
static Proposal
editNodes(const Case &C,
          function_ref<void(size_t, const Node &, std::vector<Edit> &)> Visit) {
  Outline Module(C.Source);
  std::vector<Edit> Edits;
  for (std::vector Order = Module.reachable();
       size_t Index : llvm::reverse(Order))
    Visit(Index, Node(Module.Items[Index].Text), Edits);
  return proposeEdits(C, std::move(Module), std::move(Edits));
}

/// An empty \p With removes the part.
static Edit replacing(size_t Index, StringRef Part, std::string With = "") {
  return {Index, [With, Part = Part.str()](Item &I) {
            Node N(I.Text);
            if (auto Found = llvm::find(N.Parts, Part); Found != N.Parts.end())
              *Found = With;
            llvm::erase(N.Parts, "");
            I.Text = N.print();
          }};
}

Proposal ir::dropElements(const Case &C) {
  // A CO-RE intrinsic counts the members and dimensions of its type.
  std::set<std::string> Counted;
  if (StringRef(C.Source).contains("llvm.preserve."))
    for (const Item &I : Outline(C.Source).Items)
      if (containsAny(I.Text, {"DW_TAG_member", "!DISubrange"}))
        Counted.insert(I.Name);
  return editNodes(
      C, [&](size_t Index, const Node &N, std::vector<Edit> &Edits) {
        // The parts of a module flag or an annotation go together.
        if (N.isTuple() && llvm::none_of(N.Parts, [](StringRef Part) {
              return Part.starts_with("!\"");
            }))
          for (StringRef Part : N.Parts)
            if (Part != "null" && !Counted.count(Part.str()) &&
                (Counted.empty() || !Part.starts_with("!DISubrange")))
              Edits.push_back(replacing(Index, Part));
      });
}

/// LLVM's parser or verifier insists on the first of these. Without the rest
/// the debug info would contradict itself, and the fault would be the input's.
static bool isNeeded(const Node &N, StringRef Field, bool HasCore) {
  if (Field == "scope")
    return N.Head.contains("DILoc") || N.Head.contains("DILexical") ||
           N.Head.contains("DILabel");
  if (Field == "name")
    return N.field("tag").empty() || N.field("tag") == "DW_TAG_typedef";
  if (Field == "file")
    return N.Head.contains("DICompileUnit") ||
           N.Head.contains("DISubprogram") ||
           N.Head.contains("DIGlobalVariable");
  if (Field == "elements")
    return HasCore || N.field("tag") == "DW_TAG_array_type";
  return llvm::is_contained(
      {"tag",    "language", "filename",     "directory", "var",
       "expr",   "baseType", "types",        "unit",      "spFlags",
       "value",  "count",    "emissionKind", "type",      "size",
       "offset", "encoding", "isDefinition", "isLocal",   "isUnsigned",
       "arg",    "checksum"},
      Field);
}

Proposal ir::dropFields(const Case &C) {
  bool HasCore = StringRef(C.Source).contains("llvm.preserve.");
  return editNodes(C, [&](size_t Index, const Node &N,
                          std::vector<Edit> &Edits) {
    for (StringRef Part : N.Parts) {
      StringRef Field = Part.split(':').first;
      if (N.isTuple() || isNeeded(N, Field, HasCore))
        continue;
      Edits.push_back(replacing(Index, Part));
      if (Field == "checksumkind")
        Edits.back().Apply = [](Item &File) {
          File.Text = File.Text.substr(0, File.Text.find(", checksum")) + ")";
        };
    }
  });
}

/// A reference skips a typedef, a qualifier or a lexical block.
Proposal ir::bypassNodes(const Case &C) {
  llvm::StringMap<std::string> Beyond;
  for (const Item &I : Outline(C.Source).Items)
    if (Node N(I.Text); N.Head.contains("DILexicalBlock"))
      Beyond[I.Name] = N.field("scope");
    else if (N.Head.contains("DIDerivedType") && N.field("size").empty() &&
             N.field("tag") != "DW_TAG_member")
      Beyond[I.Name] = N.field("baseType");
  return editNodes(
      C, [&](size_t Index, const Node &N, std::vector<Edit> &Edits) {
        for (StringRef Part : N.Parts)
          if (std::string New = replaceTokens(
                  Part, [&](StringRef Token) { return Beyond.lookup(Token); });
              New != Part)
            Edits.push_back(replacing(Index, Part, New));
      });
}

/// Removes each `!kind !7` of one kind from \p Line.
static void detach(std::string &Line, StringRef Kind) {
  std::vector<StringRef> Tokens = tokensOf(Line);
  for (size_t I = 1; I + 1 < Tokens.size(); ++I)
    if (Tokens[I] == Kind && Tokens[I + 1].size() > 1) {
      const char *From =
          Tokens[I - 1] == "," ? Tokens[I - 1].begin() : Tokens[I - 1].end();
      Line.erase(From - Line.data(), Tokens[I + 1].end() - From);
      return detach(Line, Kind);
    }
}

Proposal ir::dropAttachments(const Case &C) {
  Outline Module(C.Source);
  std::vector<Edit> Edits;
  for (auto [Index, I] : llvm::enumerate(Module.Items)) {
    std::set<std::string> Kinds;
    if (StringRef(I.Name).starts_with("@"))
      forEachLine(I, [&](StringRef Line) {
        for (StringRef Token : tokensOf(Line))
          // Without its type, a CO-RE intrinsic is malformed.
          if (Token.size() > 1 && Token[0] == '!' && llvm::isLower(Token[1]) &&
              Token != "!llvm.preserve.access.index")
            Kinds.insert(Token.str());
      });
    for (const std::string &Kind : Kinds)
      Edits.push_back({Index, [Kind](Item &Changed) {
                         forEachLine(Changed, [&](std::string &Line) {
                           detach(Line, Kind);
                         });
                       }});
  }
  return proposeEdits(C, std::move(Module), std::move(Edits));
}

} // namespace bpfhunt
