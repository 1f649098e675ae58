#include "generators/printers/IRBlocks.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

unsigned IRBlocks::addVariable(IRValue Initial) {
  Values.push_back(std::move(Initial));
  return Values.size() - 1;
}

IRValue IRBlocks::get(unsigned Variable) {
  Used.insert(Values[Variable].Text);
  return Values[Variable];
}

std::string IRBlocks::edgeTo(const std::string &Label) {
  Incoming[Label].push_back({Current, Values});
  return "label %" + Label;
}

void IRBlocks::branch(const IRValue &If, const std::string &Then,
                      const std::string &Else) {
  std::string First = edgeTo(Then);
  Body.perform("br " + If.typed() + ", " + First + ", " + edgeTo(Else));
}

void IRBlocks::start(const std::string &Label, bool Open) {
  Body.startBlock(Current = Label);
  const std::vector<Edge> &Edges = Incoming[Label];
  for (unsigned Variable = 0; Variable < Values.size(); ++Variable) {
    auto Agrees = [&](const Edge &E) {
      return E.Values[Variable].Text == Edges.front().Values[Variable].Text;
    };
    if (!Open && !Edges.empty() && llvm::all_of(Edges, Agrees)) {
      Values[Variable] = Edges.front().Values[Variable];
      continue;
    }
    Values[Variable].Text = formatv("%v{0}.{1}", Variable, Label);
    Phis.push_back({Values[Variable], Label, Variable, Body.Text.size()});
  }
}

std::string IRBlocks::print(const Phi &P) {
  std::vector<std::string> Pairs;
  for (const Edge &E : Incoming[P.Block])
    Pairs.push_back("[ " + E.Values[P.Variable].Text + ", %" + E.From + " ]");
  // A phi needs an edge.
  if (Pairs.empty())
    return formatv("  {0} = bitcast {1} undef to {1}\n", P.Result.Text,
                   P.Result.Ty);
  return formatv("  {0} = phi {1} {2}\n", P.Result.Text, P.Result.Ty,
                 llvm::join(Pairs, ", "));
}

std::string IRBlocks::finish() {
  for (size_t Before = 0; Before != Used.size();) {
    Before = Used.size();
    for (const Phi &P : llvm::reverse(Phis))
      if (Used.count(P.Result.Text))
        for (const Edge &E : Incoming[P.Block])
          Used.insert(E.Values[P.Variable].Text);
  }
  std::string Text = Body.Text;
  for (const Phi &P : llvm::reverse(Phis))
    if (Used.count(P.Result.Text))
      Text.insert(P.Position, print(P));
  return Text;
}

} // namespace bpfhunt
