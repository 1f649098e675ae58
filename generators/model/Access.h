// Functions made of CO-RE accesses and queries. Each has the form
//
//   unsigned long f(Root *p, unsigned long n)
//
// and returns the sum of what its statements add.

#ifndef BPFHUNT_GENERATORS_MODEL_ACCESS_H
#define BPFHUNT_GENERATORS_MODEL_ACCESS_H

#include "generators/model/Type.h"
#include "harness/case/Call.h"

namespace bpfhunt {

/// A way from the pointer `p` to an object.
struct AccessPath {
  struct Step {
    enum class Form {
      Dereference, ///< Of a pointer.
      Subscript,   ///< Of a pointer or an array.
      Member,
      Cast, ///< The object's address, as a pointer to another type.
      Keep, ///< The object's address, by way of a variable.
    };
    Form Kind;
    const Type *From;
    const Type *To;
    uint64_t Index = 0;
    /// The subscript is `n & Index`.
    bool Variable = false;

    const Member &member() const { return From->members()[Index]; }
  };

  std::vector<Step> Steps;
  /// Within __builtin_preserve_access_index.
  bool InBuiltin = false;

  const Type *type() const { return Steps.back().To; }
  /// The width, if it ends at a bitfield.
  std::optional<unsigned> bits() const {
    return Steps.back().Kind == Step::Form::Member ? Steps.back().member().Bits
                                                   : std::nullopt;
  }
};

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

/// An `unsigned long`.
struct AccessValue {
  enum class Form {
    Input,     ///< n
    Constant,  ///< Number
    Load,      ///< Of Path.
    Offset,    ///< Of Path from p, by subtraction.
    Address,   ///< Of Path.
    FieldInfo, ///< Query about Path.
    FieldRead, ///< Path, loaded and shifted as its queries say.
    TypeInfo,  ///< Query about Ty.
    TypeId,
    EnumInfo, ///< Query about enumerator Number of Ty.
    Peek,     ///< Number bytes at p + Parts[0].
    // The rest have two Parts.
    Select, ///< By bit 0 of n.
    Add,
    Multiply,
    Less,
    ShiftLeft,
    ShiftRight,
    ShiftSigned,
  };
  Form Kind = Form::Input;
  AccessPath Path = {};
  const Type *Ty = nullptr;
  unsigned Query = 0;
  uint64_t Number = 0;
  std::vector<AccessValue> Parts = {};
};

/// How many branches and loops may lie around a statement.
constexpr unsigned MaxAccessNesting = 2;

struct AccessStatement {
  enum class Form {
    Add,       ///< Value, to the result.
    Drop,      ///< Value.
    Store,     ///< Value, to Path.
    Update,    ///< Path ^= Value.
    AtomicAdd, ///< Value, to Path.
    Pass,      ///< The address of Path, to an extern function.
    Copy,      ///< Path, to a variable whose address is passed.
    If,        ///< Body if bit 0 of n is set, else Otherwise.
    Loop,      ///< Body, n & 3 times.
  };
  Form Kind = Form::Add;
  AccessPath Path = {};
  AccessValue Value = {};
  std::vector<AccessStatement> Body = {};
  std::vector<AccessStatement> Otherwise = {};
};

struct AccessFunction {
  std::string Name;
  const Type *Root = nullptr;
  /// p is the address of a global variable, not the parameter.
  bool OnGlobal = false;
  /// If set, the function defines these types itself and takes a `void *`.
  const TypeTable *LocalTypes = nullptr;
  std::vector<AccessStatement> Body = {};
  StringRef Section = "";
  /// If set, the body is in a static function that has this attribute.
  StringRef Helper = "";
  /// The function that calls the helper has no debug info.
  bool NoDebug = false;
};

/// What a function mentions.
struct AccessUses {
  /// Root, and the types of casts and queries.
  std::vector<const Type *> Types;
  std::vector<const AccessPath *> Paths;
  /// The paths that are read, written or pointed to, not just asked about.
  std::vector<const AccessPath *> Touched;
  bool Input = false;
  bool FieldReads = false;
  bool Stores = false;
  bool Passes = false;
};

AccessUses usesOf(const AccessFunction &F);

/// A call of \p F with \p Input for n and at least \p LeastBytes behind p, and
/// its result. None if that depends on an address, on the compiler's taste or
/// on too much memory.
std::optional<Call> evaluateAccesses(const AccessFunction &F, uint64_t Input,
                                     bool BigEndian, uint64_t LeastBytes = 0);

} // namespace bpfhunt

#endif
