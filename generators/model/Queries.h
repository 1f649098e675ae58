// What the builtins of CO-RE answer about a field, a type or an enumerator.

#ifndef BPFHUNT_GENERATORS_MODEL_QUERIES_H
#define BPFHUNT_GENERATORS_MODEL_QUERIES_H

#include "generators/model/Program.h"

namespace bpfhunt {

/// The second arguments of the builtins, as libbpf names them.
enum FieldQuery : unsigned {
  FieldByteOffset,
  FieldByteSize,
  FieldExists,
  FieldSigned,
  FieldLeftShift,
  FieldRightShift
};
enum TypeQuery : unsigned { TypeExists, TypeSize, TypeMatches };
enum TypeIdQuery : unsigned { TypeIdLocal, TypeIdTarget };
enum EnumQuery : unsigned { EnumeratorExists, EnumeratorValue };

/// The type that \p Place has on \p Target.
const Type *typeOn(const TargetLayout &Target, const Expr *Place);

/// The pointer or variable at which the last chain of members and elements in
/// \p Place starts. A relocation counts its offset from there.
Expr *startOfChain(Expr *Place);

/// None if the answer is left to the compiler.
std::optional<uint64_t> answerTo(const Expr &Query,
                                 const TargetLayout &Target = {});

} // namespace bpfhunt

#endif
