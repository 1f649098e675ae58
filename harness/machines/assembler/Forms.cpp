#include "harness/machines/assembler/Forms.h"

#include "harness/machines/assembler/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::assembly {

using namespace bpf;
using enum Field::Role;

static constexpr Field Fields[] = {
    {Immediate, "$imm", "a 32-bit immediate", 32, true, true},
    {WideImmediate, "$wide", "a 64-bit immediate", 64, true, true},
    {MemoryOffset, "$off", "a memory offset", 16, true, false},
    {Branch, "$label", "a branch's target", 16, true, false},
    {LongBranch, "$far", "a long jump's target", 32, true, false},
    {Callee, "$callee", "a call's target", 32, true, true},
    {ToSpace, "$to", "an address space", 16, false, true},
    {FromSpace, "$from", "an address space", 16, false, true},
    {LoadKind, "$kind", "the kind of a pseudo load", 4, false, true},
    {Datum, ".byte", "a datum of 1 byte", 8, true, true},
    {Datum, ".short", "a datum of 2 bytes", 16, true, true},
    {Datum, ".long", "a datum of 4 bytes", 32, true, true},
    {Datum, ".quad", "a datum of 8 bytes", 64, true, true},
};

int64_t Field::least() const { return TakesSigned ? llvm::minIntN(Bits) : 0; }

int64_t Field::most() const {
  return llvm::maxIntN(Bits + (TakesUnsigned && Bits < 64));
}

ArrayRef<Field> allFields() { return Fields; }

const Field *fieldNamed(StringRef Placeholder) {
  const Field *Found = llvm::find_if(
      Fields, [&](const Field &F) { return F.Placeholder == Placeholder; });
  return Found == std::end(Fields) ? nullptr : Found;
}

namespace {
struct Operation {
  StringRef Spelling;
  uint8_t Code;
  int16_t Offset = 0;
};

struct Size {
  unsigned Bits;
  uint8_t Code;
};

class FormTable {
public:
  FormTable();

  std::vector<Form> Forms;

private:
  struct Encoding {
    int Opcode;
    int16_t Offset = 0;
    int32_t Imm = 0;
  };
  void add(std::string Syntax, StringRef Group, Encoding Fixed,
           std::optional<Capability> Needs = std::nullopt) {
    Forms.push_back({std::move(Syntax),
                     Group,
                     {uint8_t(Fixed.Opcode), 0, 0, Fixed.Offset, Fixed.Imm},
                     Needs});
  }
  /// \p R is the letter of the registers.
  void addArithmetic(char R, uint8_t Class);
  void addBranches(char R, uint8_t Class);
  void addAccesses(Size Of);
  void addAtomics(Size Of);
  void addConversions();
  void addOthers();
};
} // namespace

static constexpr Operation Arithmetic[] = {
    {"", Mov},   {"+", Add},    {"-", Sub},     {"*", Mul},    {"/", Div},
    {"%", Mod},  {"|", Or},     {"&", And},     {"^", Xor},    {"<<", Lsh},
    {">>", Rsh}, {"s>>", Arsh}, {"s/", Div, 1}, {"s%", Mod, 1}};
static constexpr Operation Comparisons[] = {
    {"==", Jeq},  {"!=", Jne},   {">", Jgt},   {">=", Jge},
    {"<", Jlt},   {"<=", Jle},   {"s>", Jsgt}, {"s>=", Jsge},
    {"s<", Jslt}, {"s<=", Jsle}, {"&", Jset}};
static constexpr Operation Updates[] = {
    {"+", Add}, {"&", And}, {"|", Or}, {"^", Xor}};
static constexpr Operation Fetches[] = {
    {"add", Add}, {"and", And}, {"or", Or}, {"xor", Xor}};
static constexpr Size Sizes[] = {
    {8, Byte}, {16, Half}, {32, Word}, {64, Double}};

void FormTable::addArithmetic(char R, uint8_t Class) {
  for (auto [Spelling, Code, Offset] : Arithmetic) {
    StringRef Group = Offset        ? "a signed division"
                      : Code == Mod ? "a remainder"
                      : Code == Mov ? "a move"
                                    : "an arithmetic instruction";
    auto Needs = Offset ? std::optional(Capability::CpuV4) : std::nullopt;
    add(formatv("${0}d {1}= $imm", R, Spelling), Group, {Class | Code, Offset},
        Needs);
    add(formatv("${0}d {1}= ${0}s", R, Spelling), Group,
        {Class | Code | FromReg, Offset}, Needs);
  }
  add(formatv("${0}d = -${0}d", R), "a negation", {Class | Neg});
  for (int16_t Bits : {8, 16, 32})
    if (Bits < 32 || Class == Alu64)
      add(formatv("${0}d = (s{1})${0}s", R, Bits), "a sign-extending move",
          {Class | Mov | FromReg, Bits}, Capability::CpuV4);
}

void FormTable::addBranches(char R, uint8_t Class) {
  for (const Operation &Test : Comparisons) {
    StringRef Group =
        Test.Code == Jset ? "a test of bits" : "a conditional jump";
    add(formatv("if ${0}d {1} $imm goto $label", R, Test.Spelling), Group,
        {Class | Test.Code});
    add(formatv("if ${0}d {1} ${0}s goto $label", R, Test.Spelling), Group,
        {Class | Test.Code | FromReg});
  }
}

void FormTable::addAccesses(Size Of) {
  for (char R : StringRef(Of.Bits < 64 ? "rw" : "r")) {
    add(formatv("${0}d = *(u{1} *)($rs $off)", R, Of.Bits), "a load",
        {Ldx | Mem | Of.Code});
    add(formatv("*(u{1} *)($rd $off) = ${0}s", R, Of.Bits), "a store",
        {Stx | Mem | Of.Code});
  }
  add(formatv("*(u{0} *)($rd $off) = $imm", Of.Bits), "a store of an immediate",
      {St | Mem | Of.Code}, Capability::CpuV4);
  char R = Of.Bits < 64 ? 'w' : 'r';
  add(formatv("${0}d = load_acquire((u{1} *)($rs $off))", R, Of.Bits),
      "an acquiring load", {Stx | Atomic | Of.Code, 0, LoadAcquire},
      Capability::LoadAcquire);
  add(formatv("store_release((u{1} *)($rd $off), ${0}s)", R, Of.Bits),
      "a releasing store", {Stx | Atomic | Of.Code, 0, StoreRelease},
      Capability::LoadAcquire);
  if (Of.Bits == 64)
    return;
  add(formatv("$rd = *(s{0} *)($rs $off)", Of.Bits), "a sign-extending load",
      {Ldx | MemSx | Of.Code}, Capability::CpuV4);
  add(formatv("r0 = *(u{0} *)skb[$imm]", Of.Bits), "a packet load",
      {Ld | Absolute | Of.Code});
  add(formatv("r0 = *(u{0} *)skb[$rs]", Of.Bits), "a packet load",
      {Ld | Indirect | Of.Code});
}

void FormTable::addAtomics(Size Of) {
  bool IsWide = Of.Bits == 64;
  char R = IsWide ? 'r' : 'w';
  StringRef Group = IsWide ? "a 64-bit atomic" : "a 32-bit atomic",
            Suffix = IsWide ? "_64" : "32_32";
  int Opcode = Stx | Atomic | Of.Code;
  if (!IsWide)
    add("lock *(u32 *)($rd $off) += $rs", Group, {Opcode});
  for (auto [Update, Named] : llvm::zip(Updates, Fetches)) {
    add(formatv("lock *(u{1} *)($rd $off) {2}= ${0}s", R, Of.Bits,
                Update.Spelling),
        Group, {Opcode, 0, Update.Code}, Capability::FetchAtomics);
    add(formatv("${0}s = atomic_fetch_{2}((u{1} *)($rd $off), ${0}s)", R,
                Of.Bits, Named.Spelling),
        Group, {Opcode, 0, Named.Code | Fetch}, Capability::FetchAtomics);
  }
  add(formatv("${0}s = xchg{1}($rd $off, ${0}s)", R, Suffix), Group,
      {Opcode, 0, Xchg}, Capability::FetchAtomics);
  add(formatv("{0}0 = cmpxchg{1}($rd $off, {0}0, ${0}s)", R, Suffix), Group,
      {Opcode, 0, CmpXchg}, Capability::FetchAtomics);
}

void FormTable::addConversions() {
  for (int32_t Bits : {16, 32, 64}) {
    add(formatv("$rd = le{0} $rd", Bits), "a change of byte order",
        {Alu32 | End, 0, Bits});
    add(formatv("$rd = be{0} $rd", Bits), "a change of byte order",
        {Alu32 | End | FromReg, 0, Bits});
    add(formatv("$rd = bswap{0} $rd", Bits), "a byte swap",
        {Alu64 | End, 0, Bits}, Capability::CpuV4);
  }
  add("$rd = addr_space_cast($rs, $to, $from)", "a cast of address space",
      {Alu64 | Mov | FromReg, 1}, Capability::ArenaCast);
}

void FormTable::addOthers() {
  add("exit", "an exit", {Jmp | Exit});
  add("goto $label", "a jump", {Jmp | Ja});
  add("gotol $far", "a long jump", {Jmp32 | Ja}, Capability::CpuV4);
  add("gotox $rd", "an indirect jump", {Jmp | Ja | FromReg}, Capability::Gotox);
  add("may_goto $label", "a may_goto", {Jmp | MayGoto}, Capability::MayGoto);
  add("call $callee", "a call", {Jmp | CallOp});
  add("callx $rd", "an indirect call", {Jmp | CallOp | FromReg});
  add("$rd = $wide ll", "a wide load", {Ld | Double});
  add("ld_pseudo $rd, $kind, $wide", "a pseudo load", {Ld | Double});
}

FormTable::FormTable() {
  addArithmetic('r', Alu64);
  addArithmetic('w', Alu32);
  addBranches('r', Jmp);
  addBranches('w', Jmp32);
  for (Size Of : Sizes) {
    addAccesses(Of);
    if (Of.Bits >= 32)
      addAtomics(Of);
  }
  addConversions();
  addOthers();
  for (Form &F : Forms)
    F.Words = splitStatements(F.Syntax).front().Words;
}

ArrayRef<Form> allForms() {
  static const FormTable Table;
  return Table.Forms;
}

std::string Form::print(function_ref<std::string(StringRef)> Spell) const {
  std::string Text;
  const char *From = Syntax.data();
  for (StringRef Word : Words)
    if (Word.starts_with("$")) {
      Text.append(From, Word.begin());
      Text += Spell(Word);
      From = Word.end();
    }
  return Text + From;
}

static bool gives(const Form &F, const Instruction &I) {
  auto Has = [&](ArrayRef<StringRef> Placeholders) {
    return llvm::any_of(F.Words, [&](StringRef Word) {
      return llvm::is_contained(Placeholders, Word);
    });
  };
  return I.Opcode == F.Fixed.Opcode && (!I.Dst || Has({"$rd", "$wd"})) &&
         (!I.Src || Has({"$rs", "$ws", "$kind"}) ||
          (I.Src == LocalCall && Has({"$callee"}))) &&
         (I.Offset == F.Fixed.Offset || Has({"$off", "$label"})) &&
         (I.Imm == F.Fixed.Imm ||
          Has({"$imm", "$wide", "$far", "$callee", "$to"}));
}

const Form *formOf(const Instruction &I) {
  const Form *Found =
      llvm::find_if(allForms(), [&](const Form &F) { return gives(F, I); });
  return Found == allForms().end() ? nullptr : Found;
}

} // namespace bpfhunt::assembly
