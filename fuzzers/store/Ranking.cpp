#include "fuzzers/store/Ranking.h"

#include "harness/support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

/// Silent faults do the most harm; a verifier's complaint may do none.
static constexpr Kind ByHarm[] = {
    Kind::WrongCode, Kind::Core, Kind::Object, Kind::Btf,     Kind::Crash,
    Kind::Fatal,     Kind::Hang, Kind::Memory, Kind::Verifier};

/// How far the case is from what BPF programs are made of.
static unsigned remoteness(const StoredFinding &F) {
  enum { PlainC, RareFlags, Cxx, IR, Deep };
  StringRef RunLine = StringRef(F.Reduced).split('\n').first;
  if (F.Depth)
    return Deep;
  if (F.Lang != Language::C)
    return IR;
  if (RunLine.contains("c++"))
    return Cxx;
  return containsAny(RunLine, {"-Xclang", "-mllvm", "-O0"}) ||
                 !RunLine.contains(" -O")
             ? RareFlags
             : PlainC;
}

void rankFindings(std::vector<StoredFinding> &Findings) {
  auto Key = [](const StoredFinding &F) {
    return std::tuple(F.State, remoteness(F), llvm::find(ByHarm, F.What.Is),
                      StringRef(F.What.Cause));
  };
  llvm::sort(Findings, [&](const StoredFinding &A, const StoredFinding &B) {
    return Key(A) < Key(B);
  });
}

} // namespace bpfhunt
