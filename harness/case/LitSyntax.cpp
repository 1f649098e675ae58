#include "harness/case/LitSyntax.h"

#include "harness/support/Text.h"

namespace bpfhunt {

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

std::vector<RunLine> runLinesOf(ArrayRef<Directive> All) {
  // These differ from the plain names only in their slashes.
  const Definitions Aliases{{"%/t", "%t"},       {"%/s", "%s"},
                            {"%/S", "%S"},       {"%/p", "%S"},
                            {"%{t:real}", "%t"}, {"%{s:real}", "%s"},
                            {"%/T", "%T"},       {"%T", "%t.dir"}};
  std::vector<RunLine> Lines;
  Definitions Defined;
  for (const Directive &D : All)
    if (D.What == Directive::Kind::Run)
      Lines.push_back(
          {D.Line, expand(expand(StringRef(D.Value).rtrim('\\').str(), Defined),
                          Aliases)});
    else if (D.What == Directive::Kind::Define ||
             D.What == Directive::Kind::Redefine)
      define(D.Value, Defined);
  return Lines;
}

std::string chooseBranches(std::string Line, bool Truth) {
  // The last one holds no other.
  for (size_t At; (At = Line.rfind("%if ")) != std::string::npos;) {
    if (!StringRef(Line).substr(At).contains("%}"))
      break;
    auto [Then, Rest] =
        StringRef(Line).substr(At).split("%{").second.split("%}");
    StringRef Else;
    if (Rest.ltrim().starts_with("%else"))
      std::tie(Else, Rest) = Rest.split("%{").second.split("%}");
    Line = Line.substr(0, At) + (Truth ? Then : Else).str() + Rest.str();
  }
  return Line;
}

std::vector<FilePart> splitIntoParts(StringRef Text) {
  std::vector<FilePart> Parts;
  unsigned Number = 0;
  for (StringRef Line : splitLines(Text)) {
    ++Number;
    if (StringRef Mark =
            Line.drop_front(Line.starts_with("//") ? 2 : !Line.empty());
        Mark.consume_front("--- ")) {
      Parts.push_back({Mark.trim().str(), "", Number, Number});
    } else if (!Parts.empty()) {
      (Parts.back().Text += Line) += '\n';
      Parts.back().LastLine = Number;
    }
  }
  return Parts;
}

} // namespace bpfhunt
