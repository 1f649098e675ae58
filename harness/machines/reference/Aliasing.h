// Type-based aliasing. A compiler may reorder two accesses whose tags cannot
// alias, so a run that makes both on one byte proves nothing.

#ifndef BPFHUNT_HARNESS_MACHINES_REFERENCE_ALIASING_H
#define BPFHUNT_HARNESS_MACHINES_REFERENCE_ALIASING_H

#include "harness/machines/reference/Bytecode.h"

#include <map>
#include <set>

namespace bpfhunt::ref {

class Aliasing {
public:
  explicit Aliasing(ArrayRef<AliasTag> Tags) : Tags(Tags) {}

  /// Adds an access to the \p History of a byte. False if it breaks the rules.
  bool allows(uint32_t &History, uint32_t Tag, bool Writes);

private:
  /// Tags, each with whether it wrote.
  using Accesses = std::set<std::pair<uint32_t, bool>>;

  ArrayRef<AliasTag> Tags;
  std::vector<Accesses> Histories{1};
  std::map<Accesses, uint32_t> Numbers;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, std::pair<uint32_t, bool>> Next;
};

} // namespace bpfhunt::ref

#endif
