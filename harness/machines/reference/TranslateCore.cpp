// The CO-RE intrinsics, on a system whose types are those of the source.

#include "harness/machines/reference/Translator.h"

#include "harness/readers/btf/Access.h"

namespace bpfhunt::ref {

using enum Opcode;
using btf::CoreKind;
using llvm::dyn_cast;

std::optional<LoaderAnswer> answerTo(CoreKind Kind, StringRef Name) {
  using enum world::Sort;
  auto Answer = [&](StringRef Prefix, world::Sort Expected, bool IsOptional) {
    return LoaderAnswer{Prefix.str() + world::escapeName(Name), Expected,
                        IsOptional};
  };
  switch (Kind) {
  case CoreKind::FieldExists:
  case CoreKind::TypeExists:
  case CoreKind::TypeMatches:
  case CoreKind::EnumeratorExists:
    return Answer("exists.", Flag, false);
  case CoreKind::LocalTypeId:
  case CoreKind::TargetTypeId:
    return Answer("id.", Integer, false);
  case CoreKind::EnumeratorValue:
    return Answer("value.", Integer, false);
  case CoreKind::FieldSize:
    return Answer("size.", Integer, true);
  case CoreKind::FieldSigned:
    return Answer("signed.", Flag, true);
  default:
    return std::nullopt;
  }
}

std::string absenceOf(StringRef Symbol) {
  return "missing." + world::escapeName(Symbol);
}

static std::optional<uint64_t> fixedOperand(const llvm::CallBase &Call,
                                            unsigned Index) {
  const auto *Number = dyn_cast<llvm::ConstantInt>(Call.getArgOperand(Index));
  return Number ? std::optional(Number->getZExtValue()) : std::nullopt;
}

/// Nothing if \p Call is no intrinsic of CO-RE.
std::optional<Slot> FunctionTranslator::relocatable(const llvm::CallBase &Call,
                                                    StringRef Name) {
  if (Name.starts_with("llvm.bpf.preserve.") ||
      Name.starts_with("llvm.bpf.btf.type.id"))
    return query(Call);
  if (!Name.starts_with("llvm.preserve.") || !Name.contains(".access.index"))
    return std::nullopt;
  Slot Base = slotOf(Call.getArgOperand(0));
  if (Name.contains(".union."))
    return Base;
  llvm::Type *T = Call.getParamElementType(0);
  std::optional<uint64_t> First = fixedOperand(Call, 1),
                          Last = fixedOperand(Call, 2);
  if (!T || !T->isSized() || !First || !Last)
    return refuse("it has a CO-RE access that cannot be followed");
  // The backend goes by the debug info, and the language by the IR's types.
  auto Found = Whole.Source.Parsed->Steps.find(&Call);
  const ir::Step *Described = Found == Whole.Source.Parsed->Steps.end()
                                  ? nullptr
                                  : &Whole.Source.Steps[Found->second];
  auto Move = [&](uint64_t Bytes, uint8_t Flags) {
    bool IsBitfield =
        Described && Described->IsMember &&
        Whole.Source.Info[Described->Into].Parts[Described->Index].Bits;
    if (!Described || (!IsBitfield && Described->Bytes != Bytes))
      doubt("a CO-RE access does not agree with its debug info");
    return offset(Base, Bytes, Flags);
  };
  if (Described && Described->IsEmpty)
    return offset(Base, Described->Bytes);
  if (auto *Record = dyn_cast<llvm::StructType>(T); Name.contains(".struct.")) {
    if (!Record || *First >= Record->getNumElements())
      return refuse("it has a CO-RE access that cannot be followed");
    return Move(Whole.Layout.getStructLayout(Record)->getElementOffset(*First),
                0);
  }
  // It stands for a getelementptr with this many zeros before its index.
  for (uint64_t Zeros = 0; Zeros < *First; ++Zeros) {
    if (!T->isArrayTy())
      return refuse("it has a CO-RE access that cannot be followed");
    T = T->getArrayElementType();
  }
  return Move(Whole.Layout.getTypeAllocSize(T) * int32_t(*Last), InBounds);
}

/// What the compiler is to say of a field, before a loader does.
std::optional<uint64_t>
FunctionTranslator::describeField(const llvm::CallBase &Call,
                                  const ir::Request &Asked) {
  const debug::DebugInfo &Info = Whole.Source.Info;
  const std::vector<ir::Step> &Steps = Whole.Source.Steps;
  const ir::Step &Last = Steps[Asked.LastStep];
  uint64_t Offset = 0;
  for (const ir::Step *At = &Last;; At = &Steps[*At->Parent]) {
    Offset += At->Bytes;
    // Where a chain with a cast in it starts is the compiler's choice.
    if (At->IsAtomic || (At->Parent && !At->Continues))
      return std::nullopt;
    if (!At->Parent)
      break;
  }
  if (Info[Last.Into].Kind == debug::Form::Pointer)
    return std::nullopt;
  bool IsRow = !Last.IsMember && Info[Last.Into].Parts.size() > 1;
  std::optional<uint64_t> Size =
      IsRow ? std::nullopt : Info.sizeOf(Last.Result);
  uint64_t Width = Size.value_or(0) * 8, InUnit = 0;
  const debug::Part *Member =
      Last.IsMember ? &Info[Last.Into].Parts[Last.Index] : nullptr;
  if (Member && Member->Bits) {
    // A bitfield is read through the aligned unit that is as wide as its
    // record's alignment.
    const auto *Step = dyn_cast<llvm::CallBase>(Call.getArgOperand(0));
    llvm::Type *Record = Step ? Step->getParamElementType(0) : nullptr;
    if (!Record || !Member->Value)
      return std::nullopt;
    Size = std::min<uint64_t>(Whole.Layout.getABITypeAlign(Record).value(), 8);
    Width = Member->Bits;
    InUnit = *Member->Value % (*Size * 8);
    Offset -= InUnit / 8;
    if (InUnit + Width > *Size * 8)
      return std::nullopt;
  }
  if (Asked.Kind == CoreKind::FieldOffset)
    return Offset;
  if (Asked.Kind == CoreKind::FieldSigned) {
    const debug::Type &T = Info[Last.Result];
    return (T.Kind == debug::Form::Enum && T.Base ? Info.stripped(T.Base) : T)
        .isSigned();
  }
  if (!Size || Asked.Kind == CoreKind::FieldSize)
    return Size;
  if (Asked.Kind == CoreKind::FieldRightShift)
    return 64 - Width;
  return Whole.Out.LittleEndian ? 64 - InUnit - Width : 64 - *Size * 8 + InUnit;
}

Slot FunctionTranslator::query(const llvm::CallBase &Call) {
  const ir::Program &Source = Whole.Source;
  auto Found = Source.Parsed->Queries.find(&Call);
  if (Found == Source.Parsed->Queries.end() || Source.HasLoweredAccesses ||
      Found->second.Kind > CoreKind::TypeMatches)
    return refuse("it has a CO-RE query that cannot be followed");
  const ir::Request &Asked = Found->second;
  StringRef Name = Asked.Enumerator;
  if (btf::isAboutField(Asked.Kind)) {
    // A static offset cuts the chain that leads to the field.
    if (Source.hasIntrinsic("llvm.preserve.static.offset"))
      return refuse("it has a CO-RE query that cannot be followed");
    if (const ir::Step &Last = Source.Steps[Asked.LastStep]; Last.IsMember)
      Name = Source.Info[Last.Into].Parts[Last.Index].Name;
  } else if (const debug::Type &T = Source.Info.stripped(Asked.Type);
             Name.empty() && (T.isRecord() || T.Kind == debug::Form::Enum)) {
    Name = T.Name;
  }
  unsigned Width = widthOf(&Call);
  std::optional<LoaderAnswer> Loader = answerTo(Asked.Kind, Name);
  Slot Own = -1;
  if (!Loader || Loader->IsOptional) {
    std::optional<uint64_t> Answer = Asked.Kind == CoreKind::TypeSize
                                         ? Source.Info.sizeOf(Asked.Type)
                                         : describeField(Call, Asked);
    if (!Answer)
      return refuse("it has a CO-RE query that cannot be followed");
    Own = number(*Answer & maskOf(Width));
  }
  if (!Loader)
    return Own;
  Whole.Out.AsksLoader = true;
  return resize(emit(Loader->IsOptional ? Opcode::Setting : Input,
                     Loader->width(), Own, -1, Slot(Loader->Expected),
                     Whole.text(Loader->Root)),
                Loader->IsOptional ? 64 : Loader->width(), Width);
}

/// The optimizer replaces a query or an offset by a load of a global with a
/// name like "llvm.task:0:16$0:2", whose last number before the $ is the value.
std::optional<Slot>
FunctionTranslator::loadPlaceholder(const llvm::LoadInst &Load) {
  const auto *Global = dyn_cast<llvm::GlobalVariable>(
      Load.getPointerOperand()->stripPointerCasts());
  if (!Global ||
      !(Global->hasAttribute("btf_ama") || Global->hasAttribute("btf_type_id")))
    return std::nullopt;
  int64_t Answer;
  if (!Load.getType()->isIntegerTy() ||
      Global->getName().rsplit('$').first.rsplit(':').second.getAsInteger(
          10, Answer))
    return refuse("it has a CO-RE query that cannot be followed");
  return number(Answer & maskOf(widthOf(&Load)));
}

} // namespace bpfhunt::ref
