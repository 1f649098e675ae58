// Reads the CO-RE intrinsics of a module, and hashes the code around them.

#include "harness/readers/ir/ModuleReader.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using bpfhunt::btf::CoreKind;
using bpfhunt::debug::Form;

namespace bpfhunt::ir {
namespace {

class AccessReader {
public:
  AccessReader(const Module &M, MetadataReader &Types, bool TrustLayout,
               Program &Result)
      : Layout(M.getDataLayout()), Types(Types), Info(Result.Info),
        TrustLayout(TrustLayout), Result(Result),
        StepOfCall(Result.Parsed->Steps) {}
  void readFunction(const llvm::Function &F, Function &Into);

private:
  debug::TypeId typeOf(const CallInst &Call) {
    return Types.read(Call.getMetadata(LLVMContext::MD_preserve_access_index));
  }
  std::optional<uint32_t> stepOf(const Value *Pointer) const;
  bool isEmpty(debug::TypeId Id) const;
  bool readMemberStep(const CallInst &Call, Step &S);
  bool readElementStep(Step &S);
  bool readStep(const CallInst &Call, Function &Into);
  bool readQuery(const CallInst &Call, Function &Into);
  void linkStep(const CallInst &Call);
  hash_code hashConstant(const Constant &C) const;
  hash_code hashStep(const Step &S) const;
  hash_code hashWidth(const Value *Pointer, llvm::Type *Accessed) const;
  hash_code hashInstruction(const llvm::Instruction &I) const;

  const DataLayout &Layout;
  MetadataReader &Types;
  const debug::DebugInfo &Info;
  bool TrustLayout;
  Program &Result;
  DenseMap<const Value *, uint32_t> &StepOfCall;
};

} // namespace

/// The name of the intrinsic that \p V calls, or nothing.
static StringRef intrinsicOf(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  const Value *Callee = Call ? Call->getCalledOperand() : nullptr;
  return Callee && isa<llvm::Function>(Callee) && Call->arg_size() >= 2
             ? Callee->getName()
             : "";
}

static bool isStep(const Value &V) {
  StringRef Name = intrinsicOf(V);
  return Name.starts_with("llvm.preserve.") && Name.contains(".access.index");
}

static bool isFieldQuery(const Value &V) {
  return intrinsicOf(V).starts_with("llvm.bpf.preserve.field.info");
}

static bool isQuery(const Value &V) {
  return intrinsicOf(V).starts_with("llvm.bpf.preserve.") ||
         intrinsicOf(V).starts_with("llvm.bpf.btf.type.id");
}

static std::optional<uint32_t> argumentOf(const CallInst &Call, unsigned N) {
  if (const auto *Value = dyn_cast<ConstantInt>(Call.getArgOperand(N)))
    return Value->getLimitedValue(UINT32_MAX);
  return std::nullopt;
}

/// The backend sees through casts and zero offsets between two steps.
std::optional<uint32_t> AccessReader::stepOf(const Value *Pointer) const {
  auto Found = StepOfCall.find(Pointer->stripPointerCastsSameRepresentation());
  if (Found == StepOfCall.end())
    return std::nullopt;
  return Found->second;
}

/// Whether it holds no data, though padding may give it a size.
bool AccessReader::isEmpty(debug::TypeId Id) const {
  SmallVector<debug::TypeId> Work = {Id};
  DenseSet<debug::TypeId> Seen;
  while (!Work.empty()) {
    Id = Info.strip(Work.pop_back_val());
    if (!Seen.insert(Id).second || Info.sizeOf(Id) == 0)
      continue;
    if (Info[Id].Kind == Form::Array)
      Work.push_back(Info[Id].Base);
    else if (!Info[Id].isRecord())
      return false;
    else
      for (const debug::Part &Member : Info[Id].Parts)
        Work.push_back(Member.Type);
  }
  return true;
}

bool AccessReader::readMemberStep(const CallInst &Call, Step &S) {
  const debug::Type &Record = Info[S.Into];
  // In C++, clang and the backend count a record's elements differently.
  if (!Record.isRecord() || Record.HasOtherMembers ||
      S.Index >= Record.Parts.size() || Record.Parts.front().IsBaseClass)
    return false;
  const debug::Part &Member = Record.Parts[S.Index];
  S.Result = Info.strip(Member.Type);
  S.IsAtomic = Info.isAtomic(Member.Type);
  S.Bytes = Member.Value.value_or(0) / 8;

  auto *Struct = dyn_cast_or_null<StructType>(Call.getParamElementType(0));
  std::optional<uint32_t> Field = argumentOf(Call, 1);
  // An empty member has no field in the IR's type, and any index.
  S.IsEmpty = isEmpty(S.Result);
  if (TrustLayout && !Member.Bits && Struct && Field &&
      *Field < Struct->getNumElements() && !S.IsEmpty)
    S.Bytes = Layout.getStructLayout(Struct)->getElementOffset(*Field);
  return true;
}

bool AccessReader::readElementStep(Step &S) {
  const debug::Type &T = Info[S.Into];
  if (T.Kind != Form::Pointer && (T.Kind != Form::Array || T.Parts.empty()))
    return false;
  S.Result = Info.strip(T.Base);
  S.IsAtomic = Info.isAtomic(T.Base);
  uint64_t Stride = Info.sizeOf(T.Base).value_or(0);
  for (size_t I = 1; I < T.Parts.size(); ++I)
    Stride *= T.Parts[I].Value.value_or(0);
  S.Bytes = Stride * int32_t(S.Index);
  return true;
}

bool AccessReader::readStep(const CallInst &Call, Function &Into) {
  std::optional<uint32_t> Index = argumentOf(Call, Call.arg_size() - 1);
  if (!Index)
    return false;
  Step S;
  S.IsMember = !intrinsicOf(Call).contains(".array.");
  S.Into = Info.strip(typeOf(Call));
  S.Index = *Index;
  if (!(S.IsMember ? readMemberStep(Call, S) : readElementStep(S)))
    return false;
  StepOfCall[&Call] = Result.Steps.size();
  Request R{CoreKind::FieldOffset, uint32_t(Result.Steps.size())};
  if (std::optional<uint64_t> Storage = Types.storageOffset(S.Into, S.Index))
    R.UnitBefore = S.Bytes - *Storage / 8;
  // What only a query uses is not an access.
  if (Call.use_empty() ||
      !all_of(Call.users(), [](const User *U) { return isFieldQuery(*U); }))
    Into.Requests.push_back(R);
  Result.Steps.push_back(S);
  return true;
}

void AccessReader::linkStep(const CallInst &Call) {
  uint32_t Self = StepOfCall.lookup(&Call);
  Step &S = Result.Steps[Self];
  std::optional<uint32_t> Parent = stepOf(Call.getArgOperand(0));
  // Only unreachable code can use its own result, and only odd IR a later one.
  if (!Parent || *Parent >= Self)
    return;
  S.Parent = Parent;
  const Step &Before = Result.Steps[*Parent];
  const debug::Type &From = Info[Before.Into], &To = Info[S.Into];
  if (From.Kind == Form::Array && From.Parts.size() > 1)
    S.Continues = To.Kind == Form::Array && To.Base == From.Base &&
                  To.Parts.size() + 1 == From.Parts.size();
  else
    S.Continues = Before.Result == S.Into && To.Kind != Form::Pointer;
}

bool AccessReader::readQuery(const CallInst &Call, Function &Into) {
  static constexpr CoreKind TypeKinds[] = {
      CoreKind::TypeExists, CoreKind::TypeSize, CoreKind::TypeMatches};
  StringRef Name = intrinsicOf(Call);
  uint32_t Flag = argumentOf(Call, Call.arg_size() - 1).value_or(UINT32_MAX);
  Request R;
  R.Type = typeOf(Call);
  if (isFieldQuery(Call)) {
    std::optional<uint32_t> Last = stepOf(Call.getArgOperand(0));
    if (!Last)
      return false;
    R = {CoreKind(Flag), *Last};
  } else if (Name.contains("type.info") && Flag < std::size(TypeKinds)) {
    R.Kind = TypeKinds[Flag];
  } else if (Name.contains("type.id")) {
    R.Kind = Flag ? CoreKind::TargetTypeId : CoreKind::LocalTypeId;
  } else {
    // The enumerator is spelled "NAME:VALUE".
    const auto *Global =
        dyn_cast<GlobalVariable>(Call.getArgOperand(1)->stripPointerCasts());
    const auto *Text = dyn_cast_or_null<ConstantDataArray>(
        Global && Global->hasInitializer() ? Global->getInitializer()
                                           : nullptr);
    if (!Text || !Text->isString())
      return false;
    R.Kind = Flag ? CoreKind::EnumeratorValue : CoreKind::EnumeratorExists;
    R.Enumerator = Types.save(Text->getAsString().split(':').first);
  }
  Into.Requests.push_back(R);
  Result.Parsed->Queries[&Call] = R;
  return true;
}

hash_code AccessReader::hashConstant(const Constant &C) const {
  if (const auto *Integer = dyn_cast<ConstantInt>(&C))
    return hash_value(Integer->getLimitedValue());
  APInt Offset(64, 0);
  const Value *Base = &C;
  if (C.getType()->isPointerTy() &&
      Layout.getIndexTypeSizeInBits(C.getType()) == 64)
    Base = C.stripAndAccumulateConstantOffsets(Layout, Offset, true);
  hash_code Hash = hash_combine(Base->getName(), Offset);
  // A variable keeps the layout that it was compiled with.
  const auto *Global = dyn_cast<GlobalVariable>(Base);
  if (!Global || !Global->hasInitializer())
    return Hash;
  const Constant &Initial = *Global->getInitializer();
  Hash =
      hash_combine(Hash, uint64_t(Layout.getTypeAllocSize(Initial.getType())));
  if (Initial.isNullValue())
    return Hash;
  std::string Text;
  raw_string_ostream(Text) << Initial;
  return hash_combine(Hash, Text);
}

hash_code AccessReader::hashStep(const Step &S) const {
  if (S.IsMember)
    return hash_value(Info[S.Into].Parts[S.Index].Name);
  // Indexing is relocated only within a record or over records.
  debug::TypeId Element = S.Result;
  while (TrustLayout && Info[Element].Kind == Form::Array)
    Element = Info.strip(Info[Element].Base);
  bool Relocated = S.Continues || Info[Element].isRecord();
  return hash_value(Relocated ? S.Index : S.Bytes);
}

/// A loader resizes an access that has the width of its field.
hash_code AccessReader::hashWidth(const Value *Pointer,
                                  llvm::Type *Accessed) const {
  uint64_t Bytes = Layout.getTypeStoreSize(Accessed).getKnownMinValue();
  std::optional<uint32_t> Last = stepOf(Pointer);
  bool IsWhole = Last && Info.sizeOf(Result.Steps[*Last].Result) == Bytes;
  return hash_value(IsWhole ? 0 : Bytes);
}

hash_code AccessReader::hashInstruction(const llvm::Instruction &I) const {
  if (auto Found = StepOfCall.find(&I); Found != StepOfCall.end())
    return hashStep(Result.Steps[Found->second]);
  if (isQuery(I))
    return hash_value(I.getOpcode());
  hash_code Hash = hash_value(I.getOpcode());
  for (const Value *Operand : I.operands())
    if (const auto *C = dyn_cast<Constant>(Operand))
      Hash = hash_combine(Hash, hashConstant(*C));

  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return hash_combine(Hash,
                        hashWidth(Load->getPointerOperand(), I.getType()));
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return hash_combine(Hash, hashWidth(Store->getPointerOperand(),
                                        Store->getValueOperand()->getType()));
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    return hash_combine(Hash, Compare->getPredicate());
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    return hash_combine(
        Hash,
        Layout.getTypeAllocSize(Local->getAllocatedType()).getKnownMinValue());
  if (const auto *Address = dyn_cast<GEPOperator>(&I)) {
    unsigned Bits =
        Layout.getIndexSizeInBits(Address->getPointerAddressSpace());
    SmallMapVector<Value *, APInt, 4> Strides;
    APInt Offset(Bits, 0);
    Address->collectOffset(Layout, Bits, Strides, Offset);
    for (const auto &[Index, Stride] : Strides)
      Hash = hash_combine(Hash, Stride);
    return hash_combine(Hash, Offset);
  }
  return hash_combine(Hash, I.getType()->getScalarSizeInBits());
}

void AccessReader::readFunction(const llvm::Function &F, Function &Into) {
  for (const llvm::Instruction &I : instructions(F))
    if (isStep(I))
      Into.Understood &= readStep(cast<CallInst>(I), Into);
  for (const llvm::Instruction &I : instructions(F)) {
    if (StepOfCall.contains(&I))
      linkStep(cast<CallInst>(I));
    else if (isQuery(I))
      Into.Understood &= readQuery(cast<CallInst>(I), Into);
    // Narrowing an unsigned member adds and removes these casts. Only C has a
    // second set of types to be compared with.
    if (TrustLayout && !isa<ZExtInst, TruncInst, BitCastInst>(I))
      Result.CodeHash = hash_combine(Result.CodeHash, hashInstruction(I));
  }
}

void readAccesses(const Module &M, MetadataReader &Types, bool TrustLayout,
                  Program &Result) {
  AccessReader Reader(M, Types, TrustLayout, Result);
  auto Into = Result.Functions.begin();
  for (const llvm::Function &F : M)
    if (!F.isDeclaration())
      Reader.readFunction(F, *Into++);
}

} // namespace bpfhunt::ir
