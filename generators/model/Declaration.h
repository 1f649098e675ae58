// Variables and functions as BTF sees them: each has a type, a linkage and a
// section, and a function's body does no more than keep other things alive.

#ifndef BPFHUNT_GENERATORS_MODEL_DECLARATION_H
#define BPFHUNT_GENERATORS_MODEL_DECLARATION_H

#include "generators/model/Type.h"

namespace bpfhunt {

struct Declaration {
  enum class Linkage {
    Global,
    Static,
    Weak,
    Common,
    Extern,
    WeakExtern,
    Automatic, ///< On a function's stack.
    // Only IR has the rest.
    Private,
    LinkOnce,
    WeakOdr,
  };

  /// One statement of a function.
  struct Action {
    enum class Form {
      TakeAddress, ///< Of Target.
      Call,        ///< Of Target, with zeros.
      Declare,     ///< Target, in a block of its own, and take its address.
      NameInAsm,   ///< Target, as a symbol in the text of inline assembly.
      Update,      ///< Adds 1 to the first byte of Target.
      UseParameter,
      UseLiteral, ///< Take the address of a string.
      Trap,
      Unreachable,
    };
    Form Kind;
    const Declaration *Target = nullptr;
    size_t Parameter = 0;
    /// Types that the block of a Declare defines.
    const TypeTable *LocalTypes = nullptr;
    /// Where the statement claims to be. 0 and empty mean wherever it falls.
    unsigned Line = 0;
    unsigned Column = 0;
    StringRef File = "";
  };

  std::string Name;
  const Type *Ty = nullptr;
  Linkage Link = Linkage::Global;
  StringRef Section = "";
  std::vector<std::string> Tags = {};
  /// An attribute without arguments, such as `noinline` or `nodebug`.
  StringRef Attribute = "";
  /// The symbol's name, if it is not Name.
  std::string Label = "";
  const Declaration *AliasOf = nullptr;
  /// It is emitted though nothing refers to it.
  bool Retained = false;

  /// A variable whose first scalar is 1.
  bool Nonzero = false;
  /// An array of pointers holds the addresses of these, each plus Displacement.
  /// The array is the variable itself, or its member named Slot.
  std::vector<const Declaration *> Addresses = {};
  unsigned Displacement = 0;
  StringRef Slot = "";

  std::vector<Action> Body = {};

  bool isFunction() const { return Ty->is(TypeKind::Function); }
  bool isExtern() const {
    return Link == Linkage::Extern || Link == Linkage::WeakExtern;
  }
};

struct TranslationUnit {
  TypeTable Types;
  /// Each refers only to earlier ones.
  std::deque<Declaration> Globals;
  /// What the actions of functions declare.
  std::deque<Declaration> Locals;
  std::deque<TypeTable> LocalTypes;
};

} // namespace bpfhunt

#endif
