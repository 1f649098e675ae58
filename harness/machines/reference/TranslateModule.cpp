// Globals, and the constants that they and the code hold.

#include "harness/machines/reference/Storage.h"
#include "harness/machines/reference/Translator.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Operator.h"

namespace bpfhunt::ref {

using llvm::dyn_cast;
using llvm::isa;
using Role = Object::Role;

static constexpr size_t MaxInitializedBytes = 4 << 20;
/// An extern may be larger than its declaration says.
static constexpr uint64_t ExternBytes = 1 << 28;
/// The windows of externs that the object does not mention.
static constexpr uint64_t UnusedExterns = FirstSegment + 0x800000;

/// The code generator ignores the layout of IR that was written for another
/// target, or for none.
static llvm::DataLayout layoutOf(const llvm::Module &M, bool LittleEndian) {
  const llvm::DataLayout &Own = M.getDataLayout();
  if (M.getTargetTriple().isBPF() && !Own.isDefault() &&
      Own.isLittleEndian() == LittleEndian)
    return Own;
  return llvm::DataLayout(
      llvm::Triple(LittleEndian ? "bpfel" : "bpfeb").computeDataLayout());
}

ModuleTranslator::ModuleTranslator(const ir::Program &Source,
                                   const BpfObject &Compiled,
                                   const Image &Loaded, world::Places &Names,
                                   bool IsC)
    : Source(Source), Ir(*Source.Parsed->Module),
      Layout(layoutOf(Ir, Loaded.LittleEndian)),
      Out{.LittleEndian = Loaded.LittleEndian}, Compiled(Compiled),
      Loaded(Loaded), Names(Names), IsC(IsC) {
  for (auto [Index, S] : llvm::enumerate(Compiled.symbols()))
    if (S.Type != llvm::ELF::STT_SECTION && S.Type != llvm::ELF::STT_FILE)
      Symbols[S.Name] = Index;
  for (StringRef List : {"llvm.used", "llvm.compiler.used"})
    if (const auto *Global = Ir.getNamedGlobal(List);
        Global && Global->hasInitializer())
      for (const llvm::Value *Kept : Global->getInitializer()->operands())
        Used.insert(Kept->stripPointerCasts());
  // An operand that an operation does not use.
  constant({});
}

Slot ModuleTranslator::constant(const Value &V) {
  Slot New = ~Slot(Out.Constants.size());
  if (V.isDefined() && !V.Object && V.Number <= UINT32_MAX)
    if (auto [Old, IsNew] = Numbers.try_emplace(V.Number, New); !IsNew)
      return Old->second;
  Out.Constants.push_back(V);
  return New;
}

uint32_t ModuleTranslator::text(const Twine &Text) {
  Out.Texts.push_back(Text.str());
  return Out.Texts.size() - 1;
}

ObjectId ModuleTranslator::objectOf(const llvm::Value &GlobalOrBlock) {
  auto [Found, IsNew] = Objects.try_emplace(&GlobalOrBlock, Out.Globals.size());
  if (IsNew)
    Out.Globals.push_back({{.Kind = Role::Label,
                            .IsConstant = true,
                            .Address = privateAddress(Found->second),
                            .Size = 1}});
  return Found->second;
}

static Bits bitsOf(const llvm::APInt &Number) {
  llvm::APInt Wide = Number.zextOrTrunc(MaxWidth);
  return Bits(Wide.getRawData()[1]) << 64 | Wide.getRawData()[0];
}

Value ModuleTranslator::evaluateScalar(const llvm::Constant &C) {
  unsigned Width = Layout.getTypeSizeInBits(C.getType());
  auto AddressOf = [&](const llvm::Value &Named) {
    ObjectId Id = objectOf(Named);
    return Value{.Number = Out.Globals[Id].Address, .Object = Id};
  };
  if (const auto *Integer = dyn_cast<llvm::ConstantInt>(&C))
    return {bitsOf(Integer->getValue())};
  if (const auto *Float = dyn_cast<llvm::ConstantFP>(&C))
    return {bitsOf(Float->getValueAPF().bitcastToAPInt())};
  if (C.isNullValue())
    return {};
  if (isa<llvm::PoisonValue>(C))
    return Value::poison();
  if (const auto *Label = dyn_cast<llvm::BlockAddress>(&C))
    return AddressOf(*Label->getBasicBlock());
  if (const auto *Alias = dyn_cast<llvm::GlobalAlias>(&C);
      Alias && Alias->getAliaseeObject())
    return evaluateScalar(*Alias->getAliasee());
  if (isa<llvm::Function, llvm::GlobalVariable>(C))
    return AddressOf(C);

  const auto *Expression = dyn_cast<llvm::ConstantExpr>(&C);
  if (!Expression || !Expression->getOperand(0)->getType()->isIntOrPtrTy())
    return Value::undefined(Width);
  Value V = evaluateScalar(*Expression->getOperand(0));
  bool Subtracts = Expression->getOpcode() == llvm::Instruction::Sub;
  if (Subtracts || Expression->getOpcode() == llvm::Instruction::Add) {
    Value Other = evaluateScalar(*Expression->getOperand(1));
    bool IsDistance = Subtracts && V.Object == Other.Object,
         Moves = !Other.Object || (!Subtracts && !V.Object);
    if (!V.isDefined() || !Other.isDefined() || !(IsDistance || Moves))
      return Value::undefined(Width);
    return {.Number = (Subtracts ? V.Number - Other.Number
                                 : V.Number + Other.Number) &
                      maskOf(Width),
            .Object = IsDistance ? 0 : V.Object | Other.Object};
  }
  const auto *Address = dyn_cast<llvm::GEPOperator>(&C);
  if (llvm::APInt By(64, 0); Address && V.isDefined() &&
                             Address->accumulateConstantOffset(Layout, By)) {
    const Global &G = Out.Globals[V.Object];
    V.Number = uint64_t(V.Number + By.getZExtValue());
    bool Leaves = V.Object ? V.Number - G.Address > G.Size : !By.isZero();
    return Leaves && Address->isInBounds() ? Value::poison() : V;
  }
  if (isa<llvm::AddrSpaceCastOperator>(C) && V.Object) {
    // A global that is defined here has a provenance, and so needs no window.
    const Global &G = Out.Globals[V.Object];
    if (G.InArena && G.IsShared)
      V.Number =
          (C.getType()->getPointerAddressSpace() ? UserArena : KernelArena)
              << 32 |
          uint32_t(V.Number);
    return G.InArena ? V : Value::poison();
  }
  bool KeepsBits = Expression->isCast() && V.isDefined() &&
                   (Width == 64 || !V.Object) &&
                   !isa<llvm::AddrSpaceCastOperator>(C);
  V.Number &= maskOf(Width);
  return KeepsBits ? V : Value::undefined(Width);
}

void ModuleTranslator::evaluate(const llvm::Constant &C,
                                SmallVector<Value, 2> &Values) {
  llvm::Type *T = C.getType();
  if (!T->isAggregateType() && !T->isVectorTy())
    return Values.push_back(evaluateScalar(C));
  Scalars Parts = scalarsOf(T).value_or(Scalars());
  if (!Parts.empty() && !C.getAggregateElement(0u))
    for (const Scalar &Part : Parts)
      Values.push_back(Value::undefined(Part.Width));
  for (unsigned I = 0; !Parts.empty() && C.getAggregateElement(I); ++I)
    evaluate(*C.getAggregateElement(I), Values);
}

/// Padding is left unknown.
void ModuleTranslator::initialize(const llvm::Constant &C,
                                  llvm::MutableArrayRef<Cell> Cells) {
  llvm::Type *T = C.getType();
  uint64_t Bytes = Layout.getTypeStoreSize(T);
  if (C.isNullValue() && T->isAggregateType())
    return llvm::fill(Cells.take_front(Bytes), Cell{.Unknown = 0});
  if (isa<llvm::UndefValue>(C))
    return;
  if (!T->isAggregateType() && !T->isVectorTy()) {
    if (Bytes <= MaxWidth / 8)
      toCells(evaluateScalar(C), Layout.getTypeSizeInBits(T), Out.LittleEndian,
              Cells.take_front(Bytes));
    return;
  }
  auto *Record = dyn_cast<llvm::StructType>(T);
  for (unsigned I = 0; const llvm::Constant *Part = C.getAggregateElement(I);
       ++I) {
    llvm::Type *Element = Part->getType();
    if (T->isVectorTy() && Layout.getTypeSizeInBits(Element) !=
                               Layout.getTypeAllocSizeInBits(Element))
      return;
    initialize(*Part,
               Cells.drop_front(
                   Record ? Layout.getStructLayout(Record)->getElementOffset(I)
                          : Layout.getTypeAllocSize(Element) * I));
  }
}

/// Whether the source says that \p Variable is volatile. Without debug info,
/// its accesses tell.
bool ModuleTranslator::isVolatile(const llvm::GlobalVariable &Variable) const {
  const debug::DebugInfo &Info = Source.Info;
  for (const debug::Declaration &D : Info.Variables) {
    debug::TypeId Id = D.symbolName() == ir::symbolOf(Variable) ? D.Type : 0;
    for (size_t Step = 0; Id && Step < Info.Types.size(); ++Step) {
      if (Info[Id].Kind == debug::Form::Volatile)
        return true;
      bool GoesOn =
          Info[Id].isModifier() || Info[Id].Kind == debug::Form::Array;
      Id = GoesOn ? Info[Id].Base : 0;
    }
  }
  SmallVector<const llvm::User *> Work(Variable.users());
  bool IsAccessed = false;
  while (!Work.empty()) {
    const llvm::User *U = Work.pop_back_val();
    const auto *Store = dyn_cast<llvm::StoreInst>(U);
    if (isa<llvm::GEPOperator>(U))
      llvm::append_range(Work, U->users());
    else if (!(isa<llvm::LoadInst>(U) ||
               (Store &&
                !Store->getValueOperand()->getType()->isPointerTy())) ||
             !cast<llvm::Instruction>(U)->isVolatile())
      return false;
    else
      IsAccessed = true;
  }
  return IsAccessed;
}

void ModuleTranslator::addExtern(const llvm::GlobalObject &Declared,
                                 Global &G) {
  auto Symbol = Symbols.find(G.Name);
  G.Kind = Role::Extern;
  G.IsShared = !Declared.isAbsoluteSymbolRef();
  if (!G.IsShared) {
    G.Obstacle = UncheckedPromise;
    return;
  }
  G.Size = ExternBytes;
  G.Place = Names.global(G.Name);
  G.Address = Symbol == Symbols.end()
                  ? (UnusedExterns + objectOf(Declared)) << 32 | world::Origin
                  : Loaded.Symbols[Symbol->second];
  G.IsOptional =
      Declared.hasExternalWeakLinkage() &&
      llvm::all_of(Declared.users(), llvm::IsaPred<llvm::Instruction>);
  if (Symbol != Symbols.end() &&
      !Compiled.symbols()[Symbol->second].Undefined) {
    // Assembly or a linker has defined it, beside other things.
    G.Size = Compiled.symbols()[Symbol->second].Size;
    G.IsOptional = false;
    if (isa<llvm::GlobalVariable>(Declared) && !G.Size)
      G.Obstacle = "it uses a variable that assembly defines";
  } else if (G.InArena) {
    G.Obstacle = "it uses an extern in the arena";
  }
}

void ModuleTranslator::addVariable(const llvm::GlobalVariable &Variable,
                                   Global &G) {
  G.IsConstant = Variable.isConstant();
  G.InArena = Variable.getAddressSpace() == ArenaSpace;
  G.Alignment = std::min<uint64_t>(Variable.getAlign().valueOrOne().value(), 8);
  if (Variable.isThreadLocal() || Variable.getAddressSpace() > ArenaSpace ||
      (!G.InArena && isArenaSection(Variable.getSection())))
    G.Obstacle = "it uses a variable that a program cannot reach";

  // The optimizer may run a constructor, and no loader does.
  if (Ir.getNamedGlobal("llvm.global_ctors"))
    G.Obstacle = "a constructor may have set its variables";
  if (Variable.isDeclaration())
    return addExtern(Variable, G);
  G.Kind = Role::Variable;
  G.Size = Layout.getTypeAllocSize(Variable.getValueType());
  auto Found = Symbols.find(G.Name);
  const Symbol *S =
      Found == Symbols.end() ? nullptr : &Compiled.symbols()[Found->second];
  if (S && S->Undefined) {
    G.Obstacle = "it uses a variable that may be defined twice";
    return;
  }
  // A pipeline may hide a global, and the optimizer is then free to fold it.
  bool IsVolatile = S && isVolatile(Variable);
  G.IsShared =
      S && S->Size == G.Size && G.Size &&
      (Variable.hasLocalLinkage() ? Used.contains(&Variable) || IsVolatile
                                  : S->Binding != llvm::ELF::STB_LOCAL);
  Out.HasState |= !G.IsShared && !G.IsConstant;
  if (!G.IsShared)
    return;
  G.Address = Loaded.Symbols[Found->second];
  G.Place = Names.global(G.Name);
  // Up to 14, clang says of a weak constant in C that all its definitions
  // agree.
  bool IsWeak =
      Variable.isInterposable() || (IsC && Variable.hasWeakODRLinkage());
  G.IsVolatileConstant = G.IsConstant && IsVolatile && !IsWeak;
  G.IsSettable = !G.IsConstant || IsVolatile || IsWeak;
  if (S->SectionIndex &&
      Loaded.Segments[S->SectionIndex].Kind == Segment::Role::Unusable)
    G.Obstacle = "it uses data that cannot be loaded";
}

/// As a function of struct_ops is, which the kernel then calls.
bool ModuleTranslator::isInSharedData(const llvm::Constant &C) const {
  return llvm::any_of(C.users(), [&](const llvm::User *U) {
    if (const auto *Holder = dyn_cast<llvm::GlobalVariable>(U)) {
      auto Found = Symbols.find(ir::symbolOf(*Holder));
      return Found != Symbols.end() &&
             (Used.contains(Holder) ||
              Compiled.symbols()[Found->second].Binding !=
                  llvm::ELF::STB_LOCAL);
    }
    return isa<llvm::ConstantAggregate, llvm::ConstantExpr>(U) &&
           isInSharedData(*cast<llvm::Constant>(U));
  });
}

void ModuleTranslator::addFunction(const llvm::Function &F, Global &G) {
  G.IsConstant = true;
  Out.HasRestrict |=
      F.getAttributes().hasAttrSomewhere(llvm::Attribute::NoAlias);
  if (F.isDeclaration()) {
    G.OnlyComputes = F.onlyReadsMemory();
    if (isLibraryFunction(G.Name))
      G.Obstacle = "it calls the C library, which the optimizer may replace";
    return addExtern(F, G);
  }
  G.Kind = Role::Function;
  G.Size = 1;
  G.Body = Out.Functions.size();
  Function &Body = Out.Functions.emplace_back(G.Name);
  auto Found = Symbols.find(G.Name);
  const Symbol *S =
      Found == Symbols.end() ? nullptr : &Compiled.symbols()[Found->second];
  if (S && S->Undefined)
    G.Obstacle = "it calls a function that may be defined twice";
  if (F.hasPrivateLinkage())
    G.Obstacle = "it calls a private function, which has no symbol";
  Body.IsEntry = S && !S->Undefined &&
                 (F.hasLocalLinkage() ? Used.contains(&F) || isInSharedData(F)
                                      : S->Binding != llvm::ELF::STB_LOCAL);
}

Module ModuleTranslator::translate() {
  for (const llvm::GlobalObject &Named : Ir.global_objects()) {
    const auto *F = dyn_cast<llvm::Function>(&Named);
    const auto *Variable = dyn_cast<llvm::GlobalVariable>(&Named);
    if (Named.getName().starts_with("llvm.") || (!F && !Variable))
      continue;
    ObjectId Id = objectOf(Named);
    Global &G = Out.Globals[Id];
    G.Name = ir::symbolOf(Named);
    F ? addFunction(*F, G) : addVariable(*Variable, G);
  }
  for (const llvm::GlobalVariable &Variable : Ir.globals()) {
    ObjectId Id = Objects.lookup(&Variable);
    if (Out.Globals[Id].Kind != Role::Variable ||
        Variable.getInitializer()->isNullValue())
      continue;
    if (Out.Globals[Id].Size > MaxInitializedBytes) {
      Out.Globals[Id].Obstacle = "it uses too large a variable";
      continue;
    }
    std::vector<Cell> Cells(Out.Globals[Id].Size);
    initialize(*Variable.getInitializer(), Cells);
    Out.Globals[Id].Initial = std::move(Cells);
  }
  for (const llvm::Function &F : Ir)
    if (!F.isDeclaration() && Objects.contains(&F))
      FunctionTranslator(*this, F, Out.Functions[Out.Globals[objectOf(F)].Body])
          .translate();
  return std::move(Out);
}

Module translate(const ir::Program &Source, const BpfObject &Compiled,
                 const Image &Loaded, world::Places &Names, bool IsC) {
  Module Result;
  ir::onStackFor(Source.Parsed->Bytes, [&] {
    Result = ModuleTranslator(Source, Compiled, Loaded, Names, IsC).translate();
  });
  return Result;
}

} // namespace bpfhunt::ref
