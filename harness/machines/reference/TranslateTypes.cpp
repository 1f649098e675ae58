// Types: their scalars, signatures, and the tags of type-based aliasing.

#include "harness/machines/reference/Translator.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"

namespace bpfhunt::ref {

using llvm::dyn_cast;

static constexpr size_t MaxScalars = 256;

world::Sort sortOf(const llvm::Type *T) {
  using enum world::Sort;
  if (!T->isPointerTy())
    return T->isIntegerTy(1) ? Flag : Integer;
  return T->getPointerAddressSpace() == ArenaSpace ? ArenaPointer : Pointer;
}

bool ModuleTranslator::addScalars(llvm::Type *T, uint64_t Offset,
                                  Scalars &All) const {
  if (!T->isSized() || T->isScalableTy())
    return T->isVoidTy();
  if (auto *Record = dyn_cast<llvm::StructType>(T))
    return llvm::all_of(llvm::enumerate(Record->elements()), [&](auto Member) {
      return addScalars(
          Member.value(),
          Offset + Layout.getStructLayout(Record)->getElementOffsetInBits(
                       Member.index()),
          All);
    });
  if (T->isArrayTy() || T->isVectorTy()) {
    llvm::Type *Element = T->getContainedType(0);
    uint64_t Count = T->isArrayTy()
                         ? T->getArrayNumElements()
                         : cast<llvm::FixedVectorType>(T)->getNumElements();
    uint64_t Stride = T->isArrayTy() ? Layout.getTypeAllocSizeInBits(Element)
                                     : Layout.getTypeSizeInBits(Element);
    for (uint64_t I = 0; Stride && I < Count; ++I)
      if (!addScalars(Element, Offset + I * Stride, All))
        return false;
    return true;
  }
  uint64_t Width = Layout.getTypeSizeInBits(T);
  All.push_back({T, Offset, unsigned(Width)});
  return Width && Width <= MaxWidth && All.size() <= MaxScalars &&
         (!T->isPointerTy() || Width == 64);
}

std::optional<Scalars> ModuleTranslator::scalarsOf(llvm::Type *T) const {
  Scalars All;
  return addScalars(T, 0, All) ? std::optional(All) : std::nullopt;
}

std::optional<Signature> ModuleTranslator::signatureOf(
    llvm::FunctionType *Type, ArrayRef<llvm::Type *> Parameters,
    llvm::AttributeList Attributes, unsigned Convention) const {
  using llvm::Attribute;
  llvm::MemoryEffects Effects = Attributes.getMemoryEffects();
  Signature S{.Identity = world::mix(uintptr_t(Type), Convention),
              .IsPlain = Convention == llvm::CallingConv::C ||
                         Convention == llvm::CallingConv::Fast,
              .MayRead = !Effects.doesNotAccessMemory(),
              .MayWrite = !Effects.onlyReadsMemory(),
              .MayReturn = !Attributes.hasFnAttr(Attribute::NoReturn),
              .MayCallBack = !Attributes.hasFnAttr(Attribute::NoCallback),
              .SeesAll = Effects == llvm::MemoryEffects::unknown()};
  auto Add = [&](llvm::Type *T, llvm::AttributeSet Own,
                 std::vector<Passing> &To) {
    std::optional<Scalars> Parts = scalarsOf(T);
    auto Has = [&](auto... Kinds) { return (Own.hasAttribute(Kinds) || ...); };
    using enum Passing::Extension;
    for (const Scalar &Part : Parts.value_or(Scalars())) {
      To.push_back({uint8_t(Part.Width),
                    Has(Attribute::SExt)   ? Sign
                    : Has(Attribute::ZExt) ? Zero
                                           : None,
                    sortOf(Part.Type),
                    S.SeesAll && !Has(Attribute::ReadNone, Attribute::WriteOnly,
                                      Attribute::Initializes),
                    S.SeesAll && !Has(Attribute::ReadNone, Attribute::ReadOnly),
                    Has(Attribute::NoAlias) && !Has(Attribute::StructRet)});
      S.IsPlain &= Part.Width <= 64 || Part.Width == MaxWidth;
    }
    // The lanes of a vector may be widened, packed or split.
    std::function<bool(llvm::Type *)> HasVector = [&](llvm::Type *Inner) {
      return Inner->isVectorTy() || llvm::any_of(Inner->subtypes(), HasVector);
    };
    S.IsPlain &= Parts && !HasVector(T) &&
                 !Has(Attribute::ByVal, Attribute::StructRet, Attribute::Nest,
                      Attribute::InAlloca, Attribute::Preallocated);
    return Parts.has_value();
  };
  for (auto [Index, T] : llvm::enumerate(Parameters))
    if (!Add(T, Attributes.getParamAttrs(Index), S.Parameters))
      return std::nullopt;
  if (!Add(Type->getReturnType(), Attributes.getRetAttrs(), S.Results))
    return std::nullopt;
  unsigned Words = 0;
  for (Passing &Result : S.Results) {
    Words += Result.Width > 64 ? 2 : 1;
    if (Result.Expected == world::Sort::Integer)
      Result.Expected = world::Sort::Status;
  }
  S.IsPlain &= Words <= 2;
  return S;
}

uint32_t ModuleTranslator::tagOf(const llvm::MDNode *Node) {
  constexpr size_t MaxDepth = 64;
  if (!Node || Node->getNumOperands() < 3)
    return 0;
  auto [Found, IsNew] = Tags.try_emplace(Node, 0);
  if (!IsNew)
    return Found->second;
  auto NumberAt = [](const llvm::MDNode *In, unsigned Index) -> uint64_t {
    const auto *Number =
        Index < In->getNumOperands()
            ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
                  In->getOperand(Index))
            : nullptr;
    return Number ? Number->getLimitedValue() : 0;
  };
  // A type lists its members with their offsets, or its parent. In the newer
  // format its parent and size come first, and each member has a size too.
  AliasTag Path;
  uint64_t Offset = NumberAt(Node, 2);
  for (auto *Type = llvm::dyn_cast_or_null<llvm::MDNode>(Node->getOperand(0));
       Type && Path.size() < MaxDepth;) {
    Path.emplace_back(Type, Offset);
    unsigned Count = Type->getNumOperands();
    bool IsNewer =
        Count && llvm::isa_and_nonnull<llvm::MDNode>(Type->getOperand(0));
    std::optional<unsigned> Next;
    for (unsigned I = IsNewer ? 3 : 1; I < Count; I += IsNewer ? 3 : 2)
      if (NumberAt(Type, I + 1) <= Offset)
        Next = I;
    Offset -= Next ? NumberAt(Type, *Next + 1) : 0;
    Type = Next || IsNewer ? llvm::dyn_cast_or_null<llvm::MDNode>(
                                 Type->getOperand(Next.value_or(0)))
                           : nullptr;
  }
  if (Path.empty())
    return 0;
  Out.AliasTags.push_back(std::move(Path));
  return Found->second = Out.AliasTags.size() - 1;
}

} // namespace bpfhunt::ref
