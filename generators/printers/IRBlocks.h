// The basic blocks of a function, and the variables that live in registers. It
// places the phis that those need.

#ifndef BPFHUNT_GENERATORS_PRINTERS_IRBLOCKS_H
#define BPFHUNT_GENERATORS_PRINTERS_IRBLOCKS_H

#include "generators/printers/IRModule.h"

#include <set>

namespace bpfhunt {

class IRBlocks {
public:
  /// Starts the entry block.
  explicit IRBlocks(IRBody &Body) : Body(Body) { Body.startBlock(Current); }

  /// Only in the entry block.
  unsigned addVariable(IRValue Initial);
  void set(unsigned Variable, IRValue V) { Values[Variable] = std::move(V); }
  IRValue get(unsigned Variable);

  /// Records an edge from the current block, and gives the operand for it.
  std::string edgeTo(const std::string &Label);
  void jumpTo(const std::string &Label) { Body.perform("br " + edgeTo(Label)); }
  void branch(const IRValue &If, const std::string &Then,
              const std::string &Else);
  /// Unless the block is \p Open, all edges into it have been recorded.
  void start(const std::string &Label, bool Open = false);
  const std::string &current() const { return Current; }

  /// The body's text, with the phis that are used.
  std::string finish();

private:
  struct Edge {
    std::string From;
    std::vector<IRValue> Values;
  };
  struct Phi {
    IRValue Result;
    std::string Block;
    unsigned Variable;
    /// Where it belongs in the body's text.
    size_t Position;
  };

  std::string print(const Phi &P);

  IRBody &Body;
  std::string Current = "entry";
  std::vector<IRValue> Values;
  std::map<std::string, std::vector<Edge>> Incoming;
  std::vector<Phi> Phis;
  std::set<std::string> Used;
};

} // namespace bpfhunt

#endif
