// A translation unit: types, variables, functions, statements and expressions.
// A map is a variable, and a CO-RE access is a place like any other.
//
// As in clang's AST, every conversion is a node, so an evaluator or printer
// needs to know none of C's rules; Builder applies them. Trees are shallow and
// may be walked by recursion: depth is a Repeat node with a count. A node has
// one parent.

#ifndef BPFHUNT_GENERATORS_MODEL_PROGRAM_H
#define BPFHUNT_GENERATORS_MODEL_PROGRAM_H

#include "generators/model/TargetLayout.h"

namespace bpfhunt {

/// A scalar's value, extended to 128 bits by the sign of its type.
using Word = unsigned __int128;

struct Expr;
struct Function;
struct Stmt;

using Block = std::vector<Stmt *>;

enum class Linkage {
  Global,
  Static,
  Weak,
  Common,
  /// Only declared. A call of such a function gets the interpreter's stand-in.
  Extern,
  WeakExtern,
  // Only IR has the rest.
  Private,
  LinkOnce,
  WeakOdr,
};

/// What variables and functions have in common.
struct Declaration {
  std::string Name;
  Linkage Link = Linkage::Global;
  StringRef Section = "";
  /// What else goes in `__attribute__((...))`, such as `noinline` or `used`.
  std::vector<std::string> Attributes = {};
  /// btf_decl_tag attributes.
  std::vector<std::string> Tags = {};
  /// Its name in the object, if that is not Name.
  std::string Label = "";
  /// An earlier symbol, of which this is only another name.
  const Declaration *AliasOf = nullptr;

  bool isStatic() const { return Link == Linkage::Static; }
  bool isExtern() const {
    return Link == Linkage::Extern || Link == Linkage::WeakExtern;
  }
  bool isDefinition() const { return !isExtern() && !AliasOf; }
  bool has(StringRef Attribute) const;
  const std::string &linkName() const { return Label.empty() ? Name : Label; }
};

constexpr StringRef MapsSection = ".maps";

struct Variable : Declaration {
  /// A function's static variable is a Global that the function declares.
  enum class Storage { Global, Parameter, Local };

  Variable(std::string Name, const Type *Ty, Storage Kind = Storage::Global,
           Expr *Initial = nullptr)
      : Declaration{std::move(Name)}, Ty(Ty), Kind(Kind), Initial(Initial) {}

  const Type *Ty;
  Storage Kind;
  /// Without one, a Local's value is unknown and any other's is zero.
  Expr *Initial;
  /// For a pointer: how many elements it always has in reach. With 0, only
  /// running the program tells how much of its memory is needed.
  unsigned Extent = 1;
  /// It is declared with `__auto_type`, because its type may have no name.
  bool IsDeduced = false;

  bool isAutomatic() const { return Kind != Storage::Global; }
};

enum class Op {
  None,
  // Unary. The operand of LogicalNot is any scalar.
  Negate,
  Complement,
  LogicalNot,
  // Unary builtins of an unsigned operand; Abs of a signed one.
  ByteSwap,
  BitReverse,
  LeadingZeros,
  TrailingZeros,
  PopCount,
  Parity,
  FirstSet,
  Abs,
  // Binary, with operands of one type, except for a shift's amount.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  RotateLeft,
  RotateRight,
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  // Binary, evaluated from the left, with operands of any scalar types.
  LogicalAnd,
  LogicalOr,
  Comma,
  // Atomic, besides Add, Sub, And, Or and Xor.
  Load,
  Store,
  Exchange,
  CompareExchange, ///< Operands: pointer, expected, new.
  Nand,
  Min,
  Max,
};

inline bool isComparison(Op Operator) {
  return Operator >= Op::Eq && Operator <= Op::Ge;
}

enum class ExprKind {
  Constant, ///< Value.
  String,   ///< The address of Text.
  // Places. Where a value is wanted, a place is loaded and an array decays.
  Variable, ///< Var.
  Member,   ///< Member number Value of a record's place.
  Index,    ///< An array's place or a pointer, and an index. See Expr::Value.
  Deref,
  // Values.
  AddressOf,
  LabelAddress,    ///< Of label number Value.
  FunctionAddress, ///< Of Callee.
  Cast,
  /// A pointer, which the compiler gets only as another one plus Value bytes.
  Biased,
  Unary,
  Binary, ///< Also `p + n` and `p - q`.
  Conditional,
  /// A place and a value. With an operator, the place's value is converted to
  /// Computed first. Records are copied.
  Assign,
  /// Of Callee; without one, the last operand points to the function.
  Call,
  /// A pointer, then values. It gives the old value. See Expr::Text.
  Atomic,
  /// A builtin such as __builtin_add_overflow: two values and a pointer, all of
  /// one integer type.
  Overflow,
  Copy, ///< Two pointers, and Value bytes. Text is `memmove` or `memcpy`.
  Fill, ///< memset: a pointer, a byte, and Value bytes.
  List, ///< An aggregate's initializer. What it leaves out is zero.
  // The queries of CO-RE. Value says what is asked.
  FieldInfo, ///< About a place.
  TypeInfo,  ///< About what Computed points to, as are the next two.
  TypeId,
  EnumInfo, ///< The operand is the enumerator's position.
  /// The value of an integer's place, loaded from a pointer and shifted as the
  /// queries about the place say.
  FieldRead,
  /// Text, with `$N` for operand N. It has the value of operand 0.
  Wrapper,
  /// Operand 0, wrapped Value times in operand 1, which holds one Hole. The
  /// Hole is evaluated first, or nothing has side effects, or it is the right
  /// side of a comma. If the wrapper is a place, so is the whole.
  Repeat,
  Hole,
};

/// The Text of a Wrapper that is nothing in C, and `freeze` in IR.
constexpr StringRef Frozen = "$0";

struct Expr {
  ExprKind Kind = ExprKind::Constant;
  /// Only places keep their qualifiers and typedefs.
  const Type *Ty = nullptr;
  std::vector<Expr *> Operands = {};
  Op Operator = Op::None;
  /// For an Index: the number of elements in reach, or 0 if unknown. For an
  /// Atomic: 1 if it gives the new value or, for CompareExchange, success.
  Word Value = 0;
  Variable *Var = nullptr;
  Function *Callee = nullptr;
  const Type *Computed = nullptr;
  /// A Cast that C makes by itself.
  bool Implicit = false;
  /// A Member or an Index that is a step of a CO-RE access.
  bool IsAccess = false;
  /// The spelling of an Atomic, Overflow or Wrapper, with `$N` for operand N.
  std::string Text = {};

  bool isPlace() const;
  bool isQuery() const {
    return Kind >= ExprKind::FieldInfo && Kind <= ExprKind::EnumInfo;
  }
  /// The width, if it is the place of a bitfield.
  std::optional<unsigned> bits() const;
  /// The member that a Member expression names.
  const Member &member() const;
};

enum class StmtKind {
  Do,      ///< Value, for its effects.
  Keep,    ///< Value, which the compiler has to put in a register.
  Declare, ///< Counter, for the rest of the block.
  Scope,   ///< Body, in braces.
  If,      ///< Value, Body and Else.
  For,     ///< Declares Counter; then Value, Advance and Body.
  While,   ///< Value and Body.
  DoWhile,
  Switch, ///< Value and Body, which directly holds its cases.
  Case,   ///< From Low to High.
  Default,
  Break,
  Continue,
  Label, ///< Number, followed by Body.
  Goto,  ///< To label Number.
  ComputedGoto,
  Return,      ///< Value, unless the function is void.
  Unreachable, ///< Value, if any, is a call that does not return.
  Trap,
  /// Inline assembly. Body does the same in portable terms.
  Asm,
  Sequence, ///< Body, Number times in a row.
  Nest,     ///< Else, wrapped Number times in Body, which holds one Hole.
  Hole,
};

struct AsmOperand {
  std::string Constraint;
  Expr *Value;
};

struct InlineAsm {
  /// Empty text means the same on every target.
  std::string Text;
  std::vector<AsmOperand> Outputs = {};
  std::vector<AsmOperand> Inputs = {};
  std::vector<std::string> Clobbers = {};
  /// Where an `asm goto` may go.
  std::vector<unsigned> Labels = {};
};

/// Where a statement claims to be. 0 and empty mean wherever it falls.
struct Position {
  unsigned Line = 0;
  unsigned Column = 0;
  StringRef File = "";
};

struct Stmt {
  StmtKind Kind = StmtKind::Do;
  Expr *Value = nullptr;
  Block Body = {};
  Block Else = {};
  uint64_t Number = 0;
  Variable *Counter = nullptr;
  Expr *Advance = nullptr;
  /// The loop asks not to be unrolled, or to be.
  bool Rolled = false, Unrolled = false;
  Word Low = 0;
  Word High = 0;
  InlineAsm Asm = {};
  Position At = {};
  /// Types that a Scope defines for itself.
  const TypeTable *Types = nullptr;
};

struct Function : Declaration {
  Function(std::string Name, const Type *Result, Linkage Link = Linkage::Global)
      : Declaration{std::move(Name), Link}, Result(Result) {}

  const Type *Result;
  std::vector<Variable *> Parameters;
  bool Variadic = false;
  /// If set, an extern is declared by this name for its type.
  const Type *Typedef = nullptr;
  /// Types that it defines for itself. Their names hide those outside.
  const TypeTable *Types = nullptr;
  /// Declared at the top, and initialized in this order.
  std::vector<Variable *> Locals;
  Block Body;
  /// For an extern that is a BPF helper, its number; otherwise 0.
  unsigned Helper = 0;
  /// What a `#line` before it says; 0 for none.
  uint64_t Line = 0;
};

/// Owns its nodes.
struct Program {
  TypeTable Types;
  /// Each comes after what it refers to, except that a global may point to any
  /// function.
  std::vector<Variable *> Globals;
  std::vector<Function *> Functions;
  /// The types of another system, for which its accesses are relocated.
  TargetLayout Moved;
  /// A pragma gives its records preserve_access_index.
  bool UsesAccessPragma = false;

  /// For the types of a function, of a block or of the other system.
  TypeTable &addTypes() { return OtherTypes.emplace_back(); }
  Expr *add(Expr E) { return &AllExprs.emplace_back(std::move(E)); }
  Stmt *add(Stmt S) { return &AllStmts.emplace_back(std::move(S)); }
  /// The caller puts it among the globals, parameters or locals.
  Variable *add(Variable V) { return &AllVariables.emplace_back(std::move(V)); }
  /// Appends it to Functions.
  Function *add(Function F);
  /// The type of \p F, with the names and tags of its parameters.
  const Type *typeOf(const Function &F);
  /// There must be one of that name.
  Function *function(StringRef Name) const;

private:
  std::deque<TypeTable> OtherTypes;
  std::deque<Expr> AllExprs;
  std::deque<Stmt> AllStmts;
  std::deque<Variable> AllVariables;
  std::deque<Function> AllFunctions;
};

/// What C and IR both call label \p Number.
std::string labelName(uint64_t Number);

/// Whether \p Qualifier is among the sugar on top of \p T. Unlike Type::has(),
/// it does not look at the elements of an array.
bool hasQualifier(const Type *T, TypeKind Qualifier);

/// Visits \p Root and all below it, parents first.
void forEachExpr(Expr *Root, function_ref<void(Expr &)> Visit);
void forEachStmt(const Block &Body, function_ref<void(Stmt &)> Visit);
/// Visits every expression of every statement.
void forEachExpr(const Block &Body, function_ref<void(Expr &)> Visit);
/// Visits every expression of \p F, those that initialize its locals too.
void forEachExpr(const Function &F, function_ref<void(Expr &)> Visit);

} // namespace bpfhunt

#endif
