#include "triage/baseline/SameOutput.h"

#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

std::string anonymized(StringRef Text, const Compilation &Of,
                       const Toolchain &By) {
  std::string Plain = Text.str();
  for (const std::string &Word : {Of.Folder, By.Version})
    for (size_t At = 0;
         !Word.empty() && (At = Plain.find(Word, At)) != std::string::npos;
         At += Word.size())
      Plain.replace(At, Word.size(), Word.size(), '#');
  return Plain;
}

static std::string anonymized(StringRef Text, Artifacts &Made) {
  return anonymized(Text, Made.compilation(), Made.toolchain());
}

bool isSameProduct(Artifacts &A, Artifacts &B) {
  return A.compilation().succeeded() && B.compilation().succeeded() &&
         anonymized(A.compilation().Product, A) ==
             anonymized(B.compilation().Product, B);
}

static bool isLoaded(const Section &S, bool WithBtf) {
  return S.Flags & llvm::ELF::SHF_ALLOC ||
         (WithBtf && S.Name.starts_with(".BTF")) || S.Name == ".jumptables";
}

/// The sections and symbols, in a form that their order has no part in.
static std::multiset<std::string> loadedPartsOf(Artifacts &Made, bool WithBtf) {
  const BpfObject &Object = *Made.object();
  auto Describe = [&](const Symbol &S) {
    return formatv("{0} {1} {2} {3} {4} {5}", S.Name, S.Type, S.Binding,
                   Object.sections()[S.SectionIndex].Name, S.Value, S.Size)
        .str();
  };
  std::multiset<std::string> Parts;
  for (const Section &S : Object.sections()) {
    if (!isLoaded(S, WithBtf))
      continue;
    std::string Part =
        formatv("{0} {1} {2} {3} ", S.Name, S.Type, S.Flags, S.Size);
    for (const Relocation &R : S.Relocations)
      Part += formatv("{0} {1} {2} ", R.Offset, R.Type,
                      Describe(Object.symbols()[R.Symbol]));
    Parts.insert(Part + anonymized(S.Data, Made));
  }
  // Releases differ in which labels they keep.
  for (const Symbol &S : Object.symbols())
    if (S.Binding != llvm::ELF::STB_LOCAL || S.Size)
      Parts.insert(Describe(S));
  return Parts;
}

bool isSameProgram(Artifacts &A, Artifacts &B, bool WithBtf) {
  return A.object() && B.object()
             ? loadedPartsOf(A, WithBtf) == loadedPartsOf(B, WithBtf)
             : isSameProduct(A, B);
}

} // namespace bpfhunt
