#include "harness/readers/ir/ModuleReader.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using bpfhunt::debug::Form;

namespace bpfhunt::ir {

static ArrayRef<MDOperand> operandsOf(const Metadata *List) {
  const auto *Tuple = dyn_cast_or_null<MDTuple>(List);
  return Tuple ? Tuple->operands() : ArrayRef<MDOperand>();
}

static std::optional<uint64_t> constantOf(const Metadata *Node) {
  const auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(Node);
  if (!Value || Value->getBitWidth() > 64)
    return std::nullopt;
  return Value->getSExtValue();
}

MetadataReader::MetadataReader(Program &Result)
    : Result(Result), Info(Result.Info) {
  auto Names = std::make_shared<BumpPtrAllocator>();
  Saver.emplace(*Names);
  Info.Storage = Names;
}

StringRef MetadataReader::save(StringRef Text) {
  return Saver->save(Text.split('\0').first);
}

std::optional<uint64_t> MetadataReader::storageOffset(debug::TypeId Record,
                                                      uint32_t Index) const {
  auto Found = StorageOffsets.find({Record, Index});
  if (Found == StorageOffsets.end())
    return std::nullopt;
  return Found->second;
}

debug::TagList MetadataReader::tagsOf(const Metadata *Annotations,
                                      StringRef Kind) {
  debug::TagList Tags;
  for (const Metadata *Annotation : operandsOf(Annotations)) {
    ArrayRef<MDOperand> Pair = operandsOf(Annotation);
    if (Pair.size() == 2 && Pair[0] && Pair[0].equalsStr(Kind))
      if (const auto *Tag = dyn_cast_or_null<MDString>(Pair[1]))
        Tags.push_back(save(Tag->getString()));
  }
  return Tags;
}

debug::TypeId MetadataReader::idOf(const Metadata *Node) {
  const auto *T = dyn_cast_or_null<DIType>(Node);
  if (!T)
    return 0;
  auto [Found, IsNew] = Ids.try_emplace(T, Info.Types.size());
  if (IsNew) {
    Info.Types.emplace_back();
    Pending.emplace_back(Found->second, T);
  }
  return Found->second;
}

debug::TypeId MetadataReader::read(const Metadata *Node) {
  debug::TypeId Root = idOf(Node);
  while (!Pending.empty()) {
    auto [Id, Next] = Pending.back();
    Pending.pop_back();
    debug::Type T = readType(*Next, Id);
    Info.Types[Id] = std::move(T);
  }
  return Root;
}

debug::Part MetadataReader::readMember(const DIDerivedType &Node) {
  debug::Part Member{save(Node.getName()), idOf(Node.getRawBaseType()),
                     Node.getOffsetInBits()};
  Member.Bits = Node.isBitField() ? Node.getSizeInBits() : 0;
  Member.IsBaseClass = Node.getTag() == dwarf::DW_TAG_inheritance;
  Member.DeclTags = tagsOf(Node.getRawAnnotations());
  return Member;
}

static debug::Part readEnumerator(const DIEnumerator &Node, StringRef Name) {
  const APInt &Value = Node.getValue();
  bool Signed = !Node.isUnsigned();
  unsigned Bits = Signed ? Value.getSignificantBits() : Value.getActiveBits();
  APInt Low = Signed ? Value.sextOrTrunc(64) : Value.zextOrTrunc(64);
  return {Name, 0, Low.getZExtValue(), Bits > 64 ? Bits : 0};
}

void MetadataReader::readParts(const DICompositeType &Node, debug::TypeId Id,
                               debug::Type &T) {
  if (const auto *Tag =
          dyn_cast_or_null<DIDerivedType>(Node.getRawDiscriminator()))
    T.Parts.push_back(readMember(*Tag));
  for (const Metadata *Element : operandsOf(Node.getRawElements())) {
    const auto *Member = dyn_cast_or_null<DIDerivedType>(Element);
    const auto *Variants = dyn_cast_or_null<DICompositeType>(Element);
    if (T.Kind == Form::Array) {
      const auto *Range = dyn_cast_or_null<DISubrange>(Element);
      std::optional<uint64_t> Count =
          constantOf(Range ? Range->getRawCountNode() : nullptr);
      // A flexible array has the count -1.
      T.Parts.push_back({{}, 0, Count && int64_t(*Count) < 0 ? 0 : Count});
    } else if (const auto *Value = dyn_cast_or_null<DIEnumerator>(Element)) {
      T.Parts.push_back(readEnumerator(*Value, save(Value->getName())));
    } else if (Variants && Variants->getTag() == dwarf::DW_TAG_variant_part) {
      T.Parts.push_back({save(Variants->getName()), idOf(Variants),
                         Variants->getOffsetInBits()});
    } else if (Member && !Member->isStaticMember() &&
               (Member->getTag() == dwarf::DW_TAG_member ||
                Member->getTag() == dwarf::DW_TAG_inheritance)) {
      if (Member->isBitField())
        if (auto Storage = constantOf(Member->getExtraData()))
          StorageOffsets[{Id, T.Parts.size()}] = *Storage;
      T.Parts.push_back(readMember(*Member));
    } else {
      T.HasOtherMembers = true;
    }
  }
}

debug::Type MetadataReader::readType(const DIType &Node, debug::TypeId Id) {
  debug::Type T;
  if (const auto *Basic = dyn_cast<DIBasicType>(&Node))
    T.Encoding = Basic->getEncoding();
  T.Kind = debug::formOf(Node.getTag(), T.Encoding);
  T.Name = save(Node.getName());
  T.IsDeclaration = Node.isForwardDecl();
  if (!T.IsDeclaration && T.Kind != Form::Prototype)
    T.Size = divideCeil(Node.getSizeInBits(), 8);

  if (const auto *Derived = dyn_cast<DIDerivedType>(&Node)) {
    T.Base = idOf(Derived->getRawBaseType());
    T.DeclTags = tagsOf(Derived->getRawAnnotations());
    T.TypeTags = tagsOf(Derived->getRawAnnotations(), "btf_type_tag");
  } else if (const auto *Composite = dyn_cast<DICompositeType>(&Node)) {
    T.Base = idOf(Composite->getRawBaseType());
    T.DeclTags = tagsOf(Composite->getRawAnnotations());
    readParts(*Composite, Id, T);
  } else if (const auto *Routine = dyn_cast<DISubroutineType>(&Node)) {
    ArrayRef<MDOperand> Types = operandsOf(Routine->getRawTypeArray());
    // Without even a return type it says nothing.
    if (Types.empty())
      return {Form::Other};
    T.Base = idOf(Types.front());
    for (const Metadata *Parameter : Types.drop_front())
      T.Parts.push_back({{}, idOf(Parameter)});
  }
  return T;
}

bool MetadataReader::readVariable(const GlobalVariable &Global) {
  const auto *Pair = dyn_cast_or_null<DIGlobalVariableExpression>(
      Global.getMetadata(LLVMContext::MD_dbg));
  const auto *Node = dyn_cast_or_null<DIGlobalVariable>(
      Pair ? Pair->getRawVariable() : nullptr);
  if (!Node)
    return false;
  debug::Declaration D{save(Node->getName()), save(Global.getName()),
                       read(Node->getRawType())};
  D.Section = save(Global.getSection());
  D.DeclTags = tagsOf(Node->getRawAnnotations());
  D.IsDefinition = !Global.isDeclarationForLinker();
  D.IsExternal = !Global.hasLocalLinkage();
  const auto *Location =
      dyn_cast_or_null<DIExpression>(Pair->getRawExpression());
  D.IsRewritten = Location && Location->getNumElements();
  // BTF has no linkage for this one.
  if (!Global.hasAvailableExternallyLinkage())
    Info.Variables.push_back(std::move(D));
  return true;
}

bool MetadataReader::readFunction(const llvm::Function &F) {
  const auto *Node =
      dyn_cast_or_null<DISubprogram>(F.getMetadata(LLVMContext::MD_dbg));
  if (!Node)
    return false;
  const auto *Unit = dyn_cast_or_null<DICompileUnit>(Node->getRawUnit());
  if (!F.isDeclaration() &&
      (!Unit || Unit->getEmissionKind() != DICompileUnit::FullDebug))
    return true;

  // A copy of the prototype takes the names and tags of the parameters.
  debug::TypeId Shared = read(Node->getRawType());
  debug::Type Prototype = Info[Shared];
  for (const Metadata *Retained : operandsOf(Node->getRawRetainedNodes())) {
    const auto *Local = dyn_cast_or_null<DILocalVariable>(Retained);
    if (!Local || !Local->getArg() || Local->getArg() > Prototype.Parts.size())
      continue;
    debug::Part &Parameter = Prototype.Parts[Local->getArg() - 1];
    Parameter.Name = save(Local->getName());
    Parameter.DeclTags = tagsOf(Local->getRawAnnotations());
  }
  if (F.isDeclaration() && !Prototype.Parts.empty() &&
      Prototype.Parts.front().Type &&
      operandsOf(Node->getRawRetainedNodes()).empty())
    Result.WithoutParameters.push_back(Info.Functions.size());
  debug::Declaration D{save(Node->getName()), save(F.getName()),
                       debug::TypeId(Info.Types.size())};
  Info.Types.push_back(std::move(Prototype));
  D.Section = save(F.getSection());
  D.DeclTags = tagsOf(Node->getRawAnnotations());
  D.IsDefinition = !F.isDeclaration();
  D.IsExternal = !Node->isLocalToUnit();
  if (!F.hasAvailableExternallyLinkage())
    Info.Functions.push_back(std::move(D));
  return true;
}

/// Clang describes no extern that only a `nodebug` function uses.
static bool hasDescribedUser(const GlobalValue &Global) {
  return any_of(Global.users(), [](const User *U) {
    const auto *I = dyn_cast<llvm::Instruction>(U);
    return !I || I->getFunction()->getMetadata(LLVMContext::MD_dbg);
  });
}

void MetadataReader::readDeclarations(const Module &M) {
  for (const GlobalVariable &Global : M.globals())
    if (!readVariable(Global) && Global.isDeclaration() &&
        hasDescribedUser(Global))
      Result.Undescribed.push_back(save(Global.getName()));
  for (const llvm::Function &F : M)
    if (!readFunction(F) && F.isDeclaration() && hasDescribedUser(F))
      Result.Undescribed.push_back(save(F.getName()));
  // With line tables alone, no declaration is meant to be described.
  for (const DICompileUnit *Unit : M.debug_compile_units())
    if (Unit->getEmissionKind() != DICompileUnit::FullDebug)
      Result.Undescribed.clear();
}

} // namespace bpfhunt::ir
