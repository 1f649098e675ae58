#include "harness/oracles/effects/Solver.h"

#include <z3++.h>

namespace bpfhunt::effects {

using enum ref::Opcode;
using ref::Term;
using ref::TermId;

static constexpr unsigned ResourceLimit = 200'000, MaxFormulas = 2000;
/// Z3 does not count the making of circuits against its limit, so their gates
/// are bounded here. The time is a last resort.
static constexpr unsigned MaxGates = 40'000, MaxMilliseconds = 2000;
/// In steps of the IR interpreter.
static constexpr uint64_t CostOfQuery = 40'000, CostOfFormula = 100,
                          CostOfGate = 40;

Solver::Solver() = default;
Solver::~Solver() = default;

/// Nothing for an operation that is left as it came out.
static std::optional<z3::expr> formulaOf(const Term &T, const z3::expr &A,
                                         const z3::expr &B, const z3::expr &C) {
  z3::context &Context = A.ctx();
  unsigned From = A.get_sort().bv_size();
  auto Bit = [&](const z3::expr &Holds) {
    return z3::ite(Holds, Context.bv_val(1, 1), Context.bv_val(0, 1));
  };
  switch (T.Code) {
  case Add:
    return A + B;
  case Sub:
    return A - B;
  case Mul:
    return A * B;
  case UDiv:
    return z3::udiv(A, B);
  case SDiv:
    return A / B;
  case URem:
    return z3::urem(A, B);
  case SRem:
    return z3::srem(A, B);
  case Shl:
    return z3::shl(A, B);
  case LShr:
    return z3::lshr(A, B);
  case AShr:
    return z3::ashr(A, B);
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Equal:
    return Bit(A == B);
  case NotEqual:
    return Bit(A != B);
  case Less:
    return Bit(z3::ult(A, B));
  case LessOrEqual:
    return Bit(z3::ule(A, B));
  case SignedLess:
    return Bit(A < B);
  case SignedLessOrEqual:
    return Bit(A <= B);
  case ZExt:
    return z3::zext(A, T.Width - From);
  case SExt:
    return z3::sext(A, T.Width - From);
  case Trunc:
    return A.extract(T.Width - 1, 0);
  case Select:
    return z3::ite(A == Context.bv_val(1, 1), B, C);
  case SwapBytes: {
    z3::expr_vector Bytes(Context);
    for (unsigned Low = 0; Low < From; Low += 8)
      Bytes.push_back(A.extract(Low + 7, Low));
    return z3::concat(Bytes);
  }
  default:
    return std::nullopt;
  }
}

/// Whether the operands have the widths that the operation needs. Memory may
/// hand a value on as another type.
static bool fits(const Term &T, const ref::Terms &Log) {
  unsigned A = Log[T.A].Width, B = Log[T.B].Width;
  if (T.Code == Select)
    return A == 1 && B == T.Width && Log[T.C].Width == T.Width;
  if (T.B)
    return A == B && (ref::isComparison(T.Code) || A == T.Width);
  return T.Code == Trunc       ? A > T.Width
         : T.Code == SwapBytes ? A == T.Width
                               : A < T.Width;
}

static unsigned gatesOf(const Term &T, const ref::Terms &Log) {
  unsigned Width = Log[T.A].Width;
  if (T.Code == Mul && Log[T.B].Code == Constant)
    return Width * llvm::popcount(Log[T.B].Number);
  if (T.Code >= Mul && T.Code <= SRem)
    return Width * Width * (T.Code == Mul ? 1 : 3);
  return T.Code >= Shl && T.Code <= AShr && Log[T.B].Code != Constant
             ? Width * 6
             : Width / 2;
}

std::optional<Assignments> Solver::flip(const ref::Run &Run,
                                        const ref::Comparison &Which,
                                        const llvm::DenseSet<uint64_t> &Pinned,
                                        bool LittleEndian, uint64_t &Work) {
  const ref::Terms &Log = Run.Log;
  std::vector<TermId> Inputs = Log.inputsOf(Which.Term);
  std::erase_if(Inputs,
                [&](TermId Id) { return Pinned.contains(Log[Id].Place); });
  if (Inputs.empty())
    return std::nullopt;
  if (!Context)
    Context = std::make_unique<z3::context>();
  std::map<uint64_t, z3::expr> Bytes;
  for (TermId Id : Inputs)
    for (unsigned I = 0; I < Log[Id].Width / 8; ++I)
      Bytes.try_emplace(Log[Id].Place + I,
                        Context->constant(Context->int_symbol(Bytes.size()),
                                          Context->bv_sort(8)));

  // Terms come after their operands. Those that no variable reaches are fixed.
  std::map<TermId, z3::expr> Formulas;
  uint64_t Gates = 0;
  auto Formula = [&](TermId Id) {
    auto Found = Formulas.find(Id);
    return Found != Formulas.end()
               ? Found->second
               : Context->bv_val(Log[Id].Number, Log[Id].Width);
  };
  for (TermId Id = ref::Terms::Opaque + 1;
       Id <= Which.Term && Formulas.size() < MaxFormulas; ++Id) {
    const Term &T = Log[Id];
    unsigned Count = T.Width / 8;
    if (auto First = Bytes.lower_bound(T.Place);
        T.Code == Input && First != Bytes.end() &&
        First->first < T.Place + Count) {
      z3::expr_vector Parts(*Context);
      for (unsigned Shift = T.Width; Shift; Shift -= 8) {
        unsigned Index = LittleEndian ? Shift / 8 - 1 : Count - Shift / 8;
        auto Byte = Bytes.find(T.Place + Index);
        Parts.push_back(
            Byte != Bytes.end()
                ? Byte->second
                : Context->bv_val(T.Number >> (Shift - 8) & 0xff, 8));
      }
      Formulas.emplace(Id, z3::concat(Parts));
    } else if ((Formulas.contains(T.A) || Formulas.contains(T.B) ||
                Formulas.contains(T.C)) &&
               fits(T, Log) && (Gates += gatesOf(T, Log)) <= MaxGates) {
      if (auto Own = formulaOf(T, Formula(T.A), Formula(T.B), Formula(T.C)))
        Formulas.emplace(Id, *Own);
    }
  }
  Work += Which.Term + Formulas.size() * CostOfFormula;
  if (!Formulas.contains(Which.Term))
    return std::nullopt;

  z3::solver Problem(*Context, z3::solver::simple());
  Problem.set("rlimit", ResourceLimit);
  Problem.set("timeout", MaxMilliseconds);
  Problem.set("ctrl_c", false);
  auto Require = [&](TermId Id, bool Holds) {
    if (Formulas.contains(Id) && Log[Id].Width == 1)
      Problem.add(Formula(Id) == Context->bv_val(Holds, 1));
  };
  for (TermId Id : ArrayRef(Run.Path).take_front(Which.PathLength))
    Require(Id, Log[Id].Number);
  Require(Which.Term, !Log[Which.Term].Number);
  z3::check_result Answer = Problem.check();
  Work += CostOfQuery + Gates * CostOfGate +
          (Answer == z3::unknown ? 4 * ResourceLimit : 0);
  if (Answer != z3::sat)
    return std::nullopt;
  z3::model Model = Problem.get_model();
  Assignments Found;
  for (TermId Id : Inputs)
    Found.push_back(
        Log[Id].as(Model.eval(Formula(Id), true).get_numeral_uint64()));
  return Found;
}

} // namespace bpfhunt::effects
