// The rules for a relocation by itself: its root, its access string, and the
// instruction that it sits on.

#include "harness/oracles/core/CoreRules.h"
#include "harness/readers/btf/WellFormed.h"
#include "harness/readers/object/Instruction.h"

namespace bpfhunt {

using btf::CoreKind;
using btf::TypeKind;

/// From this release on, accesses become relocations before anything is
/// inlined, so the front end's chains are the ones that the backend sees.
constexpr unsigned FirstEarlyLowering = 12;

namespace {
/// What a loader patches in an instruction.
struct Operand {
  int64_t Value;
  /// 16 for the offset of a load or store.
  unsigned Bits;
};

/// The values that the compiler chose for one bitfield.
struct BitfieldUnit {
  std::optional<int64_t> Offset, Size;
};
} // namespace

/// Notes that \p F makes the function at \p At compute something wrong.
static void breaksCode(Finding &F, const TypeSubject &S,
                       const btf::CodePlace &At) {
  if (const Symbol *Holder = S.Symbols.functionAt(At.key()))
    F.Symbols.push_back(Holder->Name.str());
}

static void wantAt(Finding &F, const btf::CodePlace &At,
                   WantedRelocation Right) {
  if (!F.Wanted)
    F.At = {At.Section, At.Offset};
  want(F, std::move(Right));
}

Finding &CoreSite::report(const TypeSubject &S, const Twine &Signature,
                          const Twine &Fault, const Twine &Cause) {
  Faulty = true;
  Finding &F = S.Log.report(FindingKind::Core, Signature,
                            Record.At.print() + ": " + nameOf(Record.Kind) +
                                " of " + Path.print(S.Emitted) + " (" +
                                Record.Access + "): " + Fault,
                            Cause);
  wantAt(F, Record.At, Right);
  return F;
}

void CoreSite::reportValue(const TypeSubject &S, const Twine &Signature,
                           const Twine &Fault, const Twine &Cause) {
  std::string Blamed = Suspect.empty() ? Cause.str() : Suspect.str();
  breaksCode(report(S, Signature, Fault, Blamed), S, Record.At);
}

static std::optional<Operand> operandAt(const BpfObject &Object,
                                        const btf::CodePlace &At) {
  StringRef Code = Object.sections()[At.Section].Data.substr(At.Offset);
  Instruction I = decodeInstruction(Code.data(), Object.isLittleEndian());
  if (I.isAlu() && !I.usesSrc() && I.operation() != bpf::Neg &&
      I.operation() != bpf::End)
    return Operand{I.Imm, 32};
  if (I.kind() == bpf::Ldx || I.kind() == bpf::St || I.kind() == bpf::Stx)
    return Operand{I.Offset, 16};
  if (!I.isWide() || I.Src || Code.size() < 2 * SlotBytes)
    return std::nullopt;
  uint64_t High =
      decodeInstruction(Code.data() + SlotBytes, Object.isLittleEndian()).Imm;
  return Operand{int64_t(High << 32 | uint32_t(I.Imm)), 64};
}

/// Clang's unit for a bitfield need not be libbpf's. It must hold the field,
/// and the left shift must bring the field to the top.
static bool fitsBitfield(const CoreSite &Site, int64_t Value, BitfieldUnit Unit,
                         bool LittleEndian) {
  if (Site.Record.Kind == CoreKind::FieldOffset)
    Unit.Offset = Value;
  if (Site.Record.Kind == CoreKind::FieldSize) {
    if (!llvm::is_contained({1, 2, 4, 8}, Value))
      return false;
    Unit.Size = Value;
  }
  if (!Unit.Offset)
    return true;
  int64_t InUnit = Site.Path.BitOffset - uint64_t(*Unit.Offset) * 8;
  int64_t Width = Site.Path.bitfieldWidth();
  if (Site.Record.Kind != CoreKind::FieldLeftShift)
    return InUnit >= 0 && InUnit <= Unit.Size.value_or(8) * 8 - Width;
  if (LittleEndian)
    return Value == 64 - InUnit - Width;
  return !Unit.Size || Value == (8 - *Unit.Size) * 8 + InUnit;
}

/// Whether \p Found is \p Wanted, as far as the instruction can say it.
static bool agrees(const TypeSubject &S, const CoreSite &Site, Operand Found,
                   uint64_t Wanted) {
  const btf::Type &Root = S.Emitted.stripped(Site.Record.Root);
  // LLVM extends an unsigned enumerator with zeros, and libbpf with its sign.
  bool Only32 =
      Found.Bits == 32 || (Site.Record.Kind == CoreKind::EnumeratorValue &&
                           Root.Kind == TypeKind::Enum && !Root.isSigned());
  if (!Only32)
    return uint64_t(Found.Value) == Wanted;
  return uint32_t(Found.Value) == uint32_t(Wanted) &&
         (llvm::isUInt<32>(Wanted) || llvm::isInt<32>(Wanted));
}

/// What is asked for, no finer than the compiler's code is divided: one piece
/// of it works out every size and offset of an element, for example.
static std::string subjectOf(const TypeSubject &S, const CoreSite &Site) {
  const btf::Access &Path = Site.Path;
  CoreKind Kind = Site.Record.Kind;
  if (Path.Steps.empty())
    return nameOf(Kind).str();
  if (Path.Steps.size() == 1)
    return Kind == CoreKind::FieldOffset ? "offset of an indexed pointer"
                                         : "answer about an indexed pointer";
  if (Kind == CoreKind::FieldSigned || Kind == CoreKind::FieldExists)
    return nameOf(Kind).str() +
           (S.Emitted.stripped(Path.Type).isEnum() ? " of an enum" : "");
  if (Path.bitfieldWidth())
    return S.Emitted[Path.Steps.back().Record].Kind == TypeKind::Union
               ? "unit of a bitfield in a union"
               : "unit of a bitfield";
  bool ThroughArray =
      Kind == CoreKind::FieldOffset
          ? llvm::any_of(llvm::drop_begin(Path.Steps),
                         [](btf::Access::Step Step) { return !Step.Record; })
          : !Path.Last;
  return ThroughArray ? "size or offset of an array's element"
                      : nameOf(Kind).str();
}

static void checkValue(const TypeSubject &S, CoreSite &Site, Operand Found,
                       BitfieldUnit Unit) {
  CoreKind Kind = Site.Record.Kind;
  bool LittleEndian = S.Object.isLittleEndian();
  const btf::Access &Path = Site.Path;
  if (Kind == CoreKind::FieldSigned && !S.Log.EnumsHaveSign &&
      S.Emitted.stripped(Path.Type).isEnum())
    return;
  std::optional<uint64_t> Wanted =
      Site.DirectOffset ? Site.DirectOffset
                        : valueOf(S.Emitted, Path, Kind, LittleEndian);
  bool IsInUnit =
      !Site.DirectOffset && btf::isAboutField(Kind) && Path.bitfieldWidth() &&
      (Kind == CoreKind::FieldOffset || Kind == CoreKind::FieldSize ||
       Kind == CoreKind::FieldLeftShift);
  // Without a value, the source asks about an incomplete type, or about a
  // bitfield that no loader can read.
  if (!Wanted || (IsInUnit ? fitsBitfield(Site, Found.Value, Unit, LittleEndian)
                           : agrees(S, Site, Found, *Wanted)))
    return;

  // Whatever the root is, the answer about it is worked out in one place.
  if (Path.Steps.size() == 1 && Kind != CoreKind::FieldOffset)
    Site.Suspect = {};
  Site.Right.Value = *Wanted;
  Site.Right.NeedsImmediate = !llvm::isInt<16>(*Wanted);
  std::string Fault = formatv("{0} by BTF, {1} in the instruction",
                              int64_t(*Wanted), Found.Value);
  if (Found.Bits == 16 && !llvm::isInt<16>(*Wanted))
    Site.reportValue(
        S, "a value is cut to the 16-bit offset of a load or store", Fault);
  else if (Site.DirectOffset)
    Site.reportValue(
        S, "a direct access to a bitfield is moved off its storage unit",
        formatv("the unit is at offset {0}, the instruction has {1}", *Wanted,
                Found.Value));
  else if (Kind != CoreKind::EnumeratorValue &&
           (!llvm::isInt<32>(*Wanted * 8) || !llvm::isInt<32>(Path.BitOffset)))
    Site.reportValue(S, Overflow, Fault);
  else
    Site.reportValue(
        S, "an instruction holds the wrong " + subjectOf(S, Site), Fault,
        Site.IsAtomic ? "a relocation has the wrong size for an _Atomic type"
                      : "");
}

static void checkInstructions(const TypeSubject &S,
                              std::vector<CoreSite> &Sites) {
  std::map<std::pair<btf::TypeId, StringRef>, BitfieldUnit> Units;
  std::vector<std::pair<CoreSite *, Operand>> Patched;
  for (CoreSite &Site : Sites) {
    const btf::CoreRecord &R = Site.Record;
    std::optional<Operand> Found = operandAt(S.Object, R.At);
    if (!Found) {
      Site.report(S, "a relocation is on an instruction that cannot hold one",
                  "the instruction has no operand that a loader patches");
    } else if (Found->Bits == 16 &&
               (R.Kind == CoreKind::EnumeratorValue || btf::isTypeId(R.Kind))) {
      // On the target it may be any number at all.
      Site.Right.Value = Found->Value;
      Site.Right.NeedsImmediate = true;
      Site.reportValue(
          S, "an enumerator or type id is folded into a load or store",
          "it is in a 16-bit offset, not in a 64-bit immediate");
    } else if (!Site.Faulty) {
      Patched.emplace_back(&Site, *Found);
    }
  }
  // A value that is wrong by itself must not make its neighbours look wrong.
  for (auto [Site, Found] : Patched) {
    const btf::CoreRecord &R = Site->Record;
    if (R.Kind == CoreKind::FieldOffset)
      checkValue(S, *Site, Found, {});
    if (Site->Faulty || !Site->Path.bitfieldWidth())
      continue;
    if (R.Kind == CoreKind::FieldOffset)
      Units[{R.Root, R.Access}].Offset = Found.Value;
    else if (R.Kind == CoreKind::FieldSize && Found.Value > 0 &&
             Found.Value <= 8)
      Units[{R.Root, R.Access}].Size = Found.Value;
  }
  for (auto [Site, Found] : Patched)
    if (Site->Record.Kind != CoreKind::FieldOffset)
      checkValue(S, *Site, Found,
                 Units[{Site->Record.Root, Site->Record.Access}]);
}

bool CoreSite::crossesBlamedType(const TypeSubject &S) const {
  return S.Log.isBlamed(S.Emitted.innermost(Path.Type)) ||
         S.Log.isBlamed(S.Emitted.strip(Path.Type)) ||
         S.Log.isBlamed(S.Emitted.strip(Path.Root)) ||
         !S.Emitted.innermost(Path.Type) ||
         llvm::any_of(Path.Steps, [&](const btf::Access::Step &Step) {
           return S.Log.isBlamed(Step.Record);
         });
}

/// A right string strays too, if BTF has another record in place of its own.
static std::string causeOfStray(SourceView &Ir) {
  bool HasNamesakes = llvm::any_of(Ir.Program.Info.Types, [&](const auto &T) {
    return T.isRecord() && Ir.Types.hasNamesake(T);
  });
  return HasNamesakes ? TypeComparer::Replaced.str()
                      : causeOfStrayString(Ir.Program);
}

static std::optional<CoreSite> follow(const TypeSubject &S,
                                      const btf::CoreRecord &R) {
  WantedRelocation Right{.Kind = R.Kind, .Root = S.Emitted[R.Root].Name.str()};
  if (const Symbol *Holder = S.Symbols.functionAt(R.At.key()))
    Right.Function = Holder->Name;
  auto Report = [&](const std::string &Fault, const std::string &Cause = {}) {
    Finding &F = S.Log.report(FindingKind::Core, "a relocation " + Fault,
                              R.At.print() + ": " + nameOf(R.Kind) + " of " +
                                  S.Emitted.describe(R.Root) + " (" + R.Access +
                                  ") " + Fault,
                              Cause);
    breaksCode(F, S, R.At);
    wantAt(F, R.At, Right);
    return std::nullopt;
  };
  // The rules for .BTF.ext speak for a record that names no section.
  if (R.At.SectionName.empty())
    return std::nullopt;
  if (!btf::isInstruction(R.At, S.Object))
    return Report("is on no instruction", S.causeInCodeRecords().str());
  Expected<btf::Access> Path = followAccess(S.Emitted, R);
  if (!Path) {
    bool Strays = Path.errorIsA<btf::StrayAccess>();
    SourceView *Ir = Strays ? S.source(FindingKind::Core) : nullptr;
    return Report(toString(Path.takeError()), Ir ? causeOfStray(*Ir) : "");
  }
  CoreSite Site{.Record = R, .Path = std::move(*Path), .Right = Right};
  Site.Right.Access = R.Access;
  if (Site.Path.Last)
    Site.Right.Member = Site.Path.Last->Name;
  // A loader finds the root by its kind and name, which a qualifier hides.
  TypeKind Root = S.Emitted[R.Root].Kind;
  if (Root == TypeKind::Const || Root == TypeKind::Volatile) {
    Site.Right.Root = S.Emitted[S.Emitted[R.Root].Target].Name;
    Site.report(S,
                "the root of a " +
                    Twine(btf::isTypeId(R.Kind) ? "type id" : "relocation") +
                    " is a qualifier",
                "expected " + S.Emitted.describe(S.Emitted[R.Root].Target));
  }
  return Site;
}

CoreSummary checkRelocations(const TypeSubject &S) {
  CoreSummary Summary;
  llvm::DenseSet<debug::Place> Taken;
  for (const btf::CoreRecord &R : S.Emitted.Relocations) {
    std::optional<CoreSite> Site = follow(S, R);
    if (!Site)
      continue;
    if (!Taken.insert(R.At.key()).second)
      Site->report(S, "two relocations are on one instruction",
                   "another relocation is here too");
    Summary.Sites.push_back(std::move(*Site));
  }
  OracleResult &Result = S.Log.resultFor(FindingKind::Core);
  if (!Summary.Sites.empty() && S.Made.release() < FirstEarlyLowering)
    Result.skip({"this release makes relocations that the IR does not show"});
  else if (SourceView *Ir =
               Summary.Sites.empty() ? nullptr : S.source(FindingKind::Core);
           Ir && !Ir->Program.HasLoweredAccesses)
    matchSource(S, *Ir, Summary);
  for (CoreSite &Site : Summary.Sites)
    Site.Faulty |= Site.crossesBlamedType(S);
  checkInstructions(S, Summary.Sites);
  return Summary;
}

} // namespace bpfhunt
