// The rules of the BTF oracle, and what they and the CO-RE oracle share.

#ifndef BPFHUNT_HARNESS_ORACLES_BTF_TYPERULES_H
#define BPFHUNT_HARNESS_ORACLES_BTF_TYPERULES_H

#include "harness/oracles/Oracle.h"
#include "harness/oracles/btf/TypeComparer.h"
#include "harness/readers/ir/Program.h"

#include <map>

namespace bpfhunt {

/// Finds an object's variables and functions by name and by place.
class SymbolIndex {
public:
  explicit SymbolIndex(const BpfObject &Object);

  const Symbol *named(StringRef Name) const { return ByName.lookup(Name); }
  /// The symbol of \p D, if it can be told.
  const Symbol *of(const debug::Declaration &D) const;
  /// The function that holds \p At.
  const Symbol *functionAt(debug::Place At) const;

private:
  llvm::DenseMap<StringRef, const Symbol *> ByName;
  std::multimap<debug::Place, const Symbol *> ByPlace;
};

/// The case's IR, with a comparer for its debug info.
struct SourceView {
  const ir::Program &Program;
  TypeComparer Types;
};

struct TypeSubject {
  Artifacts &Made;
  const BpfObject &Object;
  const btf::Btf &Emitted;
  const debug::DebugInfo &Dwarf;
  const SymbolIndex Symbols;
  TypeFindings &Log;
  std::optional<SourceView> &View;

  /// For C, the first call compiles the case. If the IR is not to be had, it is
  /// null, and the oracle for \p Kind is skipped in part.
  SourceView *source(FindingKind Kind) const;
  /// What a fault in .BTF.ext is put down to, if the source tells.
  StringRef causeInCodeRecords() const;
};

// Each rule compares BTF with the debug info that \p Reference holds.

/// VARs and their places in DATASECs. A map's key and value are complete.
void checkVariables(const TypeSubject &S, TypeComparer &Reference);
/// The FUNCs of defined functions.
void checkFunctions(const TypeSubject &S, TypeComparer &Reference);
/// Every undefined symbol that the program declares has a FUNC or a VAR.
void checkExterns(const TypeSubject &S, TypeComparer &Reference);
/// libbpf finds the FUNC of a global function by the name of its symbol.
void checkFunctionNames(const TypeSubject &S);
/// Whether the FUNC of the function \p Symbol has to have that very name.
bool needsOwnName(const TypeSubject &S, StringRef Symbol);
/// Line records agree with DWARF's line table.
void checkLines(const TypeSubject &S);

/// Compares the FUNC \p Id with \p D.
void compareFunction(const TypeSubject &S, TypeComparer &Reference,
                     const debug::Declaration &D, btf::TypeId Id,
                     bool KnowsParameterTags);

} // namespace bpfhunt

#endif
