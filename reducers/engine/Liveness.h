// Which of several things can go together, given what each one needs.

#ifndef BPFHUNT_REDUCERS_ENGINE_LIVENESS_H
#define BPFHUNT_REDUCERS_ENGINE_LIVENESS_H

#include <cstddef>
#include <vector>

namespace bpfhunt {

class Liveness {
public:
  /// Nodes are numbered from 0 to \p Count, and the last stands for all that
  /// stays in any case.
  explicit Liveness(size_t Count) : Needs(Count + 1) {}

  size_t root() const { return Needs.size() - 1; }
  void need(size_t User, size_t Used) { Needs[User].push_back(Used); }

  /// For each node, whether the root needs it, however indirectly.
  std::vector<bool> solve() const {
    std::vector<bool> Live(Needs.size());
    for (std::vector<size_t> Work{root()}; !Work.empty();) {
      size_t Node = Work.back();
      Work.pop_back();
      if (!Live[Node])
        Work.insert(Work.end(), Needs[Node].begin(), Needs[Node].end());
      Live[Node] = true;
    }
    return Live;
  }

private:
  std::vector<std::vector<size_t>> Needs;
};

} // namespace bpfhunt

#endif
