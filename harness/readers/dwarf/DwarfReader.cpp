// Fills a DebugInfo from DWARF, with LLVM's reader and without recursion.

#include "harness/readers/dwarf/DebugSections.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/LowLevel/DWARFExpression.h"

using namespace llvm::dwarf;
using llvm::DWARFDie;
using llvm::DWARFFormValue;

namespace bpfhunt::debug {
namespace {

class DwarfReader {
public:
  DwarfReader(DebugInfo &Info, bool LittleEndian)
      : Info(Info), LittleEndian(LittleEndian) {}
  void readUnit(llvm::DWARFUnit &Unit);
  void readRows(const llvm::DWARFDebugLine::LineTable &Table);
  void readPendingTypes();

private:
  TypeId idOf(const DWARFDie &Die);
  TypeId typeOf(const DWARFDie &Die);
  Declaration readDeclaration(const DWARFDie &Die);
  void readVariable(const DWARFDie &Die);
  void readFunction(const DWARFDie &Die);
  Type readType(const DWARFDie &Die);
  void readChild(const DWARFDie &Child, Type &Parent);
  Part readMember(const DWARFDie &Die);

  DebugInfo &Info;
  bool LittleEndian;
  llvm::DenseMap<uint64_t, TypeId> IdAtOffset;
  std::vector<std::pair<TypeId, DWARFDie>> Pending;
};

} // namespace

static std::optional<uint64_t> number(const DWARFDie &Die, Attribute Name) {
  std::optional<DWARFFormValue> Value = Die.find(Name);
  if (!Value || !Value->isFormClass(DWARFFormValue::FC_Constant) ||
      Value->getForm() == DW_FORM_data16)
    return std::nullopt;
  return Value->getRawUValue();
}

static StringRef text(const DWARFDie &Die, Attribute Name) {
  return toStringRef(Die.find(Name));
}

static DWARFDie referenced(const DWARFDie &Die, Attribute Name) {
  std::optional<DWARFFormValue> Value = Die.find(Name);
  if (!Value || Value->getForm() == DW_FORM_ref_sig8)
    return {};
  return Die.getAttributeValueAsReferencedDie(*Value);
}

/// Calls \p Visit on each child. A list that is cut short just ends.
static void forEachChild(const DWARFDie &Die,
                         function_ref<void(const DWARFDie &)> Visit) {
  for (DWARFDie Child = Die.getFirstChild(); Child && !Child.isNULL();
       Child = Child.getSibling())
    Visit(Child);
}

static TagList tagsOf(const DWARFDie &Die, StringRef Kind = "btf_decl_tag") {
  TagList Tags;
  forEachChild(Die, [&](const DWARFDie &Child) {
    if (Child.getTag() == DW_TAG_LLVM_annotation &&
        text(Child, DW_AT_name) == Kind)
      Tags.push_back(text(Child, DW_AT_const_value));
  });
  return Tags;
}

TypeId DwarfReader::idOf(const DWARFDie &Die) {
  auto [Found, IsNew] =
      IdAtOffset.try_emplace(Die.getOffset(), Info.Types.size());
  if (IsNew) {
    Info.Types.emplace_back();
    Pending.emplace_back(Found->second, Die);
  }
  return Found->second;
}

TypeId DwarfReader::typeOf(const DWARFDie &Die) {
  DWARFDie Referenced = referenced(Die, DW_AT_type);
  return Referenced && !Referenced.isNULL() ? idOf(Referenced) : 0;
}

Part DwarfReader::readMember(const DWARFDie &Die) {
  Part Member{text(Die, DW_AT_name), typeOf(Die)};
  Member.IsBaseClass = Die.getTag() == DW_TAG_inheritance;
  Member.Bits = number(Die, DW_AT_bit_size).value_or(0);
  Member.DeclTags = tagsOf(Die);
  Member.Value = number(Die, DW_AT_data_bit_offset);
  std::optional<uint64_t> Bytes = number(Die, DW_AT_data_member_location);
  if (Member.Value || !Bytes)
    return Member;
  Member.Value = *Bytes * 8;
  // The older form counts from the most significant bit of a storage unit.
  if (std::optional<uint64_t> FromTop = number(Die, DW_AT_bit_offset)) {
    uint64_t UnitBits = number(Die, DW_AT_byte_size).value_or(0) * 8;
    *Member.Value +=
        LittleEndian ? UnitBits - *FromTop - Member.Bits : *FromTop;
  }
  return Member;
}

static Part readEnumerator(const DWARFDie &Die, bool LittleEndian) {
  Part Enumerator{text(Die, DW_AT_name), 0, number(Die, DW_AT_const_value)};
  ArrayRef<uint8_t> Bytes =
      toBlock(Die.find(DW_AT_const_value)).value_or(ArrayRef<uint8_t>());
  if (Bytes.size() <= 8)
    return Enumerator;
  ArrayRef<uint8_t> High =
      LittleEndian ? Bytes.drop_front(8) : Bytes.drop_back(8);
  if (!llvm::all_equal(High) || (High[0] != 0 && High[0] != 0xff))
    Enumerator.Bits = Bytes.size() * 8;
  return Enumerator;
}

void DwarfReader::readChild(const DWARFDie &Child, Type &Parent) {
  switch (Child.getTag()) {
  case DW_TAG_member:
  case DW_TAG_inheritance:
    if (Child.find(DW_AT_declaration))
      Parent.HasOtherMembers = true;
    else
      Parent.Parts.push_back(readMember(Child));
    break;
  case DW_TAG_subprogram:
  case DW_TAG_variable:
  case DW_TAG_friend:
    Parent.HasOtherMembers = true;
    break;
  case DW_TAG_enumerator:
    Parent.Parts.push_back(readEnumerator(Child, LittleEndian));
    break;
  case DW_TAG_subrange_type:
    // A flexible array has no count, and 0 stands for that.
    Parent.Parts.push_back(
        {{}, 0, Child.find(DW_AT_count) ? number(Child, DW_AT_count) : 0});
    break;
  case DW_TAG_formal_parameter:
  case DW_TAG_unspecified_parameters:
    Parent.Parts.push_back({text(Child, DW_AT_name), typeOf(Child)});
    Parent.Parts.back().DeclTags = tagsOf(Child);
    break;
  default:
    break;
  }
}

Type DwarfReader::readType(const DWARFDie &Die) {
  Type T;
  T.Encoding = number(Die, DW_AT_encoding).value_or(0);
  T.Kind = formOf(Die.getTag(), T.Encoding);
  T.Name = text(Die, DW_AT_name);
  T.Size = number(Die, DW_AT_byte_size);
  T.Base = typeOf(Die);
  T.IsDeclaration = Die.find(DW_AT_declaration).has_value();
  if (Die.hasChildren()) {
    T.DeclTags = tagsOf(Die);
    T.TypeTags = tagsOf(Die, "btf_type_tag");
    forEachChild(Die, [&](const DWARFDie &Child) { readChild(Child, T); });
  }
  return T;
}

void DwarfReader::readPendingTypes() {
  while (!Pending.empty()) {
    auto [Id, Die] = Pending.back();
    Pending.pop_back();
    Type T = readType(Die);
    Info.Types[Id] = std::move(T);
  }
}

/// An attribute may be on the definition, its abstract origin, or the
/// declaration that either completes.
Declaration DwarfReader::readDeclaration(const DWARFDie &Die) {
  DWARFDie Origin = referenced(Die, DW_AT_abstract_origin);
  DWARFDie Specification =
      referenced(Origin ? Origin : Die, DW_AT_specification);
  Declaration D;
  D.IsDefinition = !Die.find(DW_AT_declaration);
  for (const DWARFDie &Source : {Specification, Origin, Die}) {
    if (!Source)
      continue;
    D.Name = toStringRef(Source.find(DW_AT_name), D.Name);
    D.LinkageName =
        toStringRef(Source.find({DW_AT_linkage_name, DW_AT_MIPS_linkage_name}),
                    D.LinkageName);
    D.Line = number(Source, DW_AT_decl_line).value_or(D.Line);
    D.IsExternal |= Source.find(DW_AT_external).has_value();
    D.IsRewritten |= number(Source, DW_AT_calling_convention) == DW_CC_nocall;
    if (TypeId Type = typeOf(Source))
      D.Type = Type;
    llvm::append_range(D.DeclTags, tagsOf(Source));
  }
  return D;
}

void DwarfReader::readVariable(const DWARFDie &Die) {
  // One that a record declares is a static member, not an extern.
  if (Die.find(DW_AT_declaration)) {
    if (Die.getParent() && Die.getParent().getTag() == DW_TAG_compile_unit)
      Info.Variables.push_back(readDeclaration(Die));
    return;
  }
  std::optional<ArrayRef<uint8_t>> Location = toBlock(Die.find(DW_AT_location));
  SmallVector<uint64_t, 1> Addresses;
  unsigned Operations = 0;
  if (Location)
    for (const auto &Op :
         llvm::DWARFExpression(llvm::DataExtractor(*Location, LittleEndian, 8),
                               8, Die.getDwarfUnit()->getFormat())) {
      if (Op.isError())
        break;
      ++Operations;
      if (Op.getCode() == DW_OP_addr)
        Addresses.push_back(Op.getRawOperand(0));
      else if (Op.getCode() == DW_OP_addrx)
        if (auto Item = Die.getDwarfUnit()->getAddrOffsetSectionItem(
                Op.getRawOperand(0)))
          Addresses.push_back(Item->Address);
    }
  // A local may hold the address of a global as its value.
  if (Addresses.empty() ||
      (Operations == 2 && Location->back() == DW_OP_stack_value))
    return;
  Declaration D = readDeclaration(Die);
  D.IsRewritten = Operations > 1;
  for (uint64_t Address : Addresses) {
    D.At = placeOf(Address);
    Info.Variables.push_back(D);
  }
}

void DwarfReader::readFunction(const DWARFDie &Die) {
  std::optional<uint64_t> Address = toAddress(Die.find(DW_AT_low_pc));
  // Only a function that is described in full has a frame base.
  if (!Die.find(Address ? DW_AT_frame_base : DW_AT_declaration))
    return;
  Declaration D = readDeclaration(Die);
  D.At = placeOf(Address.value_or(0));
  Type Prototype{Form::Prototype};
  Prototype.Base = D.Type;
  DWARFDie Origin = referenced(Die, DW_AT_abstract_origin);
  forEachChild(Origin ? Origin : Die, [&](const DWARFDie &Child) {
    if (Child.getTag() == DW_TAG_formal_parameter ||
        Child.getTag() == DW_TAG_unspecified_parameters)
      readChild(Child, Prototype);
  });
  D.Type = Info.Types.size();
  Info.Types.push_back(std::move(Prototype));
  Info.Functions.push_back(std::move(D));
}

void DwarfReader::readUnit(llvm::DWARFUnit &Unit) {
  for (const llvm::DWARFDebugInfoEntry &Entry : Unit.dies()) {
    DWARFDie Die(&Unit, &Entry);
    if (Die.getTag() == DW_TAG_variable)
      readVariable(Die);
    else if (Die.getTag() == DW_TAG_subprogram)
      readFunction(Die);
    else if (formOf(Die.getTag(), 0) != Form::Other)
      idOf(Die);
  }
}

void DwarfReader::readRows(const llvm::DWARFDebugLine::LineTable &Table) {
  for (const llvm::DWARFDebugLine::Row &Row : Table.Rows)
    if (!Row.EndSequence && Table.hasFileAtIndex(Row.File))
      Info.Rows.push_back(
          {placeOf(Row.Address.Address),
           toStringRef(Table.Prologue.getFileNameEntry(Row.File).Name),
           Row.Line, Row.Column});
}

std::optional<DebugInfo> readDwarf(const BpfObject &Object) {
  auto Sections = std::make_shared<SectionMap>(relocateDebugSections(Object));
  if (!Sections->contains("debug_info"))
    return {};
  bool Broken = false;
  auto Fail = [&](Error E) {
    Broken = true;
    llvm::consumeError(std::move(E));
  };
  std::unique_ptr<llvm::DWARFContext> Context = llvm::DWARFContext::create(
      *Sections, /*AddrSize=*/8, Object.isLittleEndian(), Fail, Fail);

  // LLVM's reader assumes a sane address size wherever it reads an address.
  for (const auto &Unit : Context->info_section_units())
    if (Unit->getAddressByteSize() != 8 || !Unit->getUnitDIE(false) ||
        Unit->getDWOId() || Unit->isTypeUnit() || Broken)
      return {};

  DebugInfo Info;
  DwarfReader Reader(Info, Object.isLittleEndian());
  for (const auto &Unit : Context->info_section_units()) {
    Reader.readUnit(*Unit);
    Info.Version = Unit->getVersion();
    std::optional<uint64_t> Offset =
        toSectionOffset(Unit->getUnitDIE().find(DW_AT_stmt_list));
    if (!Offset || !hasUsualForms(Unit->getLineSection().Data, *Offset,
                                  Object.isLittleEndian())) {
      Info.LacksRows = true;
      continue;
    }
    auto Table = Context->getLineTableForUnit(Unit.get(), Fail);
    if (!Table)
      Fail(Table.takeError());
    else if (*Table)
      Reader.readRows(**Table);
  }
  Reader.readPendingTypes();
  if (Broken)
    return {};
  llvm::sort(Info.Rows,
             [](const LineRow &A, const LineRow &B) { return A.At < B.At; });
  Info.Storage = Sections;
  return Info;
}

} // namespace bpfhunt::debug
