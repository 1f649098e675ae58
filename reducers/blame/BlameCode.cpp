// The cause of wrong code or of a malformed object. Two reductions of one
// defect differ in most of their instructions, and in which pass happens to
// expose it, so a cause names only what an experiment shows to be needed.

#include "reducers/blame/Blame.h"

#include "harness/object/Code.h"
#include "harness/support/Text.h"
#include "reducers/blame/Passes.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace bpfhunt {

Expected<std::string> blameCode(Judge &J, const Case &C, const Finding &F) {
  GuiltyPass Pass;
  if (Error E = bisectPasses(J, C, F).moveInto(Pass))
    return E;
  Expected<Compilation> Built = J.compiler().compile(C);
  if (!Built)
    return Built.takeError();
  std::set<std::string> Names;
  if (auto Object =
          llvm::expectedToOptional(BpfObject::parse(Built->Product))) {
    Code Text(**Object);
    for (const CodeFunction &Function : Text.Functions)
      Text.forEachInstruction(Function, [&](const Instruction &I, size_t) {
        if (I.isGotox() ||
            (!I.isAlu() && !I.isControl() && I.mode() == bpf::Atomic))
          Names.insert(I.mnemonic());
      });
  }
  return F.Signature + ": " + (Pass.InCodeGenerator ? Pass.Name : "lowering") +
         ": " + llvm::join(Names, ", ");
}

} // namespace bpfhunt
