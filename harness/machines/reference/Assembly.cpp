#include "harness/machines/reference/Assembly.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt::ref {

using enum Opcode;
using llvm::CmpInst;

static constexpr size_t MaxStatements = 100'000;
static constexpr StringRef Undeclared =
    "inline assembly does more than its constraints say";

namespace {

struct Register {
  const AsmRegister *Named;
  unsigned Width;
};

struct MemoryOperand {
  Slot Address;
  unsigned Width;
  bool IsSigned;
};

/// Each method that returns nothing or false has met what it cannot read.
class AsmReader {
public:
  AsmReader(const AsmStatement &Statement, FunctionTranslator &To)
      : Statement(Statement), To(To) {}
  bool readAll();

private:
  bool take(StringRef Text) {
    return (Rest = Rest.ltrim()).consume_front(Text);
  }
  StringRef takeName();
  std::optional<int64_t> takeNumber();
  std::optional<Register> takeRegister();
  std::optional<Slot> takeSymbol();
  /// An operand that has to fit an instruction's \p Field of so many bits.
  std::optional<Slot> takeLateConstant(unsigned Field, unsigned Width);
  /// A register or an immediate.
  std::optional<Slot> takeSource(unsigned Width);
  std::optional<MemoryOperand> takeMemory(bool IsDereferenced = true);
  std::optional<uint32_t> takeTarget();

  Slot read(Register R, unsigned Width);
  void write(Register R, unsigned Width, Slot New);
  uint32_t labelOf(const Twine &Name);
  void define(const Twine &Name);
  Slot update(const MemoryOperand &At, Opcode Code, Slot Operand);

  bool readInstruction();
  bool readData(StringRef Directive);
  bool readJump();
  bool readCall();
  bool readAssignment(Register Target);
  bool readMove(Register Target);

  const AsmStatement &Statement;
  FunctionTranslator &To;
  StringRef Rest;
  /// Counts slots. Each is a label too, under its number behind a dot.
  int64_t Position = 0;
  llvm::StringMap<std::pair<uint32_t, bool>> Labels;
  /// How often each numeric label has been defined.
  llvm::StringMap<unsigned> Definitions;
  /// How much of an instruction has been given as data.
  unsigned DataBytes = 0;
  bool MayHaveLostInputs = false;
};

} // namespace

static constexpr std::pair<StringRef, Opcode> Operators[] = {
    {"+=", Add},  {"-=", Sub},   {"*=", Mul},  {"/=", UDiv},  {"s/=", SDiv},
    {"%=", URem}, {"s%=", SRem}, {"<<=", Shl}, {">>=", LShr}, {"s>>=", AShr},
    {"&=", And},  {"|=", Or},    {"^=", Xor}};

StringRef AsmReader::takeName() {
  StringRef Name = (Rest = Rest.ltrim()).take_while([](char C) {
    return llvm::isAlnum(C) || C == '_' || C == '.';
  });
  Rest = Rest.drop_front(Name.size());
  return Name;
}

std::optional<int64_t> AsmReader::takeNumber() {
  StringRef Start = Rest;
  uint64_t Sum = 0;
  do {
    bool IsNegative = false;
    for (;; IsNegative ^= true) {
      take("+");
      if (!take("-"))
        break;
    }
    uint64_t Part;
    if (Rest.consumeInteger(0, Part))
      return Rest = Start, std::nullopt;
    Sum += IsNegative ? -Part : Part;
    Rest = Rest.ltrim();
  } while (Rest.starts_with("+") || Rest.starts_with("-"));
  return Sum;
}

std::optional<Register> AsmReader::takeRegister() {
  StringRef Start = Rest, Name = takeName();
  unsigned Width = Name.consume_front("r")   ? 64
                   : Name.consume_front("w") ? 32
                                             : 0;
  if (uint64_t Number; Width && llvm::to_integer(Name, Number, 10))
    if (auto Found = Statement.Registers.find(Number);
        Found != Statement.Registers.end())
      return Register{&Found->second, Width};
  return Rest = Start, std::nullopt;
}

std::optional<Slot> AsmReader::takeSymbol() {
  if (!take("@")) {
    // The optimizer does not know of this use, and may change what is private.
    const llvm::GlobalValue *Named = To.Whole.Ir.getNamedValue(takeName());
    if (!llvm::isa_and_nonnull<llvm::Function, llvm::GlobalVariable>(Named) ||
        !To.Whole.Out.Globals[To.Whole.objectOf(*Named)].IsShared)
      return std::nullopt;
    return To.slotOf(Named);
  }
  uint64_t Number;
  if (Rest.consumeInteger(10, Number) || !Statement.Symbols.contains(Number))
    return std::nullopt;
  return Statement.Symbols.at(Number);
}

Slot AsmReader::read(Register R, unsigned Width) {
  if (R.Named->IsOnlyInput && MayHaveLostInputs)
    To.doubt(Undeclared);
  return To.resize(R.Named->Holder, 64, Width);
}

void AsmReader::write(Register R, unsigned Width, Slot New) {
  if (!R.Named->MayWrite)
    To.doubt(Undeclared);
  MayHaveLostInputs |= R.Named->MayOverlapInput;
  To.move(R.Named->Holder, To.resize(New, Width, 64));
}

std::optional<Slot> AsmReader::takeLateConstant(unsigned Field,
                                                unsigned Width) {
  std::optional<Slot> Whole = takeSymbol();
  if (!Whole)
    return std::nullopt;
  Slot Held = To.resize(*Whole, 64, Field);
  To.emit(Require, 1,
          To.emit(Equal, 64, *Whole,
                  To.resize(Held, Field, 64, /*IsSigned=*/true)));
  return To.resize(Held, Field, Width, /*IsSigned=*/true);
}

std::optional<Slot> AsmReader::takeSource(unsigned Width) {
  if (std::optional<Register> R = takeRegister())
    return R->Width == Width ? std::optional(read(*R, Width)) : std::nullopt;
  if (Rest.ltrim().starts_with("@"))
    return takeLateConstant(32, Width);
  std::optional<int64_t> Number = takeNumber();
  if (!Number || *Number < INT32_MIN || *Number > UINT32_MAX)
    return std::nullopt;
  return To.number(int32_t(*Number) & maskOf(Width));
}

/// "*(u32 *)(r1 + 4)".
std::optional<MemoryOperand> AsmReader::takeMemory(bool IsDereferenced) {
  if ((IsDereferenced && !take("*")) || !take("("))
    return std::nullopt;
  StringRef Type = takeName();
  unsigned Width;
  if (!llvm::to_integer(Type.substr(1), Width, 10) ||
      !llvm::is_contained({8u, 16u, 32u, 64u}, Width) || !take("*") ||
      !take(")") || !take("("))
    return std::nullopt;
  std::optional<Register> Base = takeRegister();
  int64_t Bytes = takeNumber().value_or(0);
  std::optional<Slot> By =
      take("+") ? takeLateConstant(16, 64) : To.number(uint64_t(Bytes));
  if (!Base || !By || !llvm::isInt<16>(Bytes) || !take(")"))
    return std::nullopt;
  if (!Statement.ClobbersMemory && !Base->Named->IsMemoryOperand)
    To.doubt(Undeclared);
  return MemoryOperand{To.emit(Offset, 64, read(*Base, 64), *By), Width,
                       Type.starts_with("s")};
}

uint32_t AsmReader::labelOf(const Twine &Name) {
  auto [Found, IsNew] = Labels.try_emplace(Name.str());
  if (IsNew)
    Found->second.first = To.newLabel();
  return Found->second.first;
}

void AsmReader::define(const Twine &Name) {
  To.place(labelOf(Name));
  Labels[Name.str()].second = true;
}

std::optional<uint32_t> AsmReader::takeTarget() {
  if (uint64_t Number; take("@"))
    return Rest.consumeInteger(10, Number) || !Statement.Labels.contains(Number)
               ? std::nullopt
               : std::optional(Statement.Labels.at(Number));
  StringRef Name = std::exchange(Rest, "").trim(),
            Digits = Name.drop_back(!Name.empty());
  if (!Digits.empty() && llvm::all_of(Digits, llvm::isDigit) &&
      (Name.back() == 'f' || Name.back() == 'b'))
    return labelOf(Digits + "#" +
                   Twine(Definitions[Digits] + (Name.back() == 'f')));
  if (int64_t Distance; llvm::to_integer(Name.ltrim('+'), Distance))
    return labelOf("." + Twine(Position + Distance));
  return labelOf(Name);
}

bool AsmReader::readJump() {
  static constexpr std::pair<StringRef, CmpInst::Predicate> Tests[] = {
      {"==", CmpInst::ICMP_EQ},          {"!=", CmpInst::ICMP_NE},
      {">=", CmpInst::ICMP_UGE},         {">", CmpInst::ICMP_UGT},
      {"<=", CmpInst::ICMP_ULE},         {"<", CmpInst::ICMP_ULT},
      {"s>=", CmpInst::ICMP_SGE},        {"s>", CmpInst::ICMP_SGT},
      {"s<=", CmpInst::ICMP_SLE},        {"s<", CmpInst::ICMP_SLT},
      {"&", CmpInst::BAD_ICMP_PREDICATE}};
  std::optional<Register> Left = takeRegister();
  const auto *Test =
      llvm::find_if(Tests, [&](auto T) { return take(T.first); });
  if (!Left || Test == std::end(Tests))
    return false;
  unsigned Width = Left->Width;
  std::optional<Slot> Right = takeSource(Width);
  std::optional<uint32_t> Target = take("goto") ? takeTarget() : std::nullopt;
  if (!Right || !Target)
    return false;
  Slot A = read(*Left, Width);
  To.branch(Test->first == "&"
                ? To.compare(CmpInst::ICMP_NE, Width,
                             To.emit(And, Width, A, *Right), To.number(0))
                : To.compare(Test->second, Width, A, *Right),
            *Target);
  return true;
}

/// A register that was not set is unknown, and so is not compared.
bool AsmReader::readCall() {
  std::optional<int64_t> Helper = takeNumber();
  std::optional<Slot> Callee =
      Helper ? To.number(uint32_t(*Helper)) : takeSymbol();
  if (!Callee)
    return false;
  CallSite Site{*Callee,
                {},
                {.Parameters = std::vector<Passing>(RegisterArguments),
                 .Results = {{.Expected = world::Sort::Status}},
                 .SeesAll = Statement.ClobbersMemory}};
  for (Passing &Parameter : Site.Type.Parameters)
    Parameter.MayRead = Parameter.MayWrite = Statement.ClobbersMemory;
  for (unsigned Number = 1; Number <= RegisterArguments; ++Number)
    Site.Arguments.push_back(Statement.Registers.at(Number).Holder);
  Slot Result = To.call(std::move(Site));
  for (unsigned Number = 0; Number <= RegisterArguments; ++Number)
    write({&Statement.Registers.at(Number), 64}, 64,
          Number ? To.Whole.constant(Value::undefined(64)) : Result);
  return true;
}

Slot AsmReader::update(const MemoryOperand &At, Opcode Code, Slot Operand) {
  Slot Old = To.emit(Load, At.Width, At.Address, -1, -1, To.describe({}));
  To.emit(Store, At.Width, At.Address, To.emit(Code, At.Width, Old, Operand),
          -1, To.describe({}));
  return Old;
}

/// What follows "r1 =".
bool AsmReader::readMove(Register Target) {
  unsigned Width = Target.Width;
  auto Write = [&](unsigned From, Slot New, bool IsSigned = false) {
    write(Target, Width, To.resize(New, From, Width, IsSigned));
    return true;
  };
  StringRef Start = Rest;
  if (std::optional<MemoryOperand> At = takeMemory())
    return Write(At->Width,
                 To.emit(Load, At->Width, At->Address, -1, -1,
                         To.describe({.Ordering = Access::Order::Split})),
                 At->IsSigned);
  Rest = Start;
  if (Rest.rtrim().ends_with(" ll")) {
    std::optional<int64_t> Number = takeNumber();
    std::optional<Slot> New =
        Number ? To.number(uint64_t(*Number)) : takeSymbol();
    ++Position;
    return New && take("ll") && Write(64, *New);
  }
  static constexpr std::pair<StringRef, Opcode> Fetches[] = {
      {"add", Add}, {"and", And}, {"or", Or}, {"xor", Xor}};
  for (auto [Name, Code] : Fetches)
    if (take(("atomic_fetch_" + Name + "(").str())) {
      std::optional<MemoryOperand> At = takeMemory(/*IsDereferenced=*/false);
      std::optional<Register> R = take(",") ? takeRegister() : std::nullopt;
      return At && R && take(")") &&
             Write(At->Width, update(*At, Code, read(*R, At->Width)));
    }
  if (take("addr_space_cast(")) {
    std::optional<Register> R = takeRegister();
    std::optional<int64_t> Space = take(",") ? takeNumber() : std::nullopt,
                           From = take(",") ? takeNumber() : std::nullopt;
    return R && Space && From && *Space + *From == 1 && take(")") &&
           Write(64, To.emit(CastArena, 64, read(*R, 64), -1, -1, *Space));
  }
  for (StringRef Name : {"(s", "bswap", "be", "le"}) {
    unsigned Bits;
    if (!take(Name))
      continue;
    if (Rest.consumeInteger(10, Bits) || Bits > Width || !Bits || Bits % 8)
      return false;
    bool Extends = take(")");
    std::optional<Register> R = takeRegister();
    if (!R)
      return false;
    Slot New = read(*R, Bits);
    if (!Extends && Name != (To.Whole.Out.LittleEndian ? "le" : "be"))
      New = To.emit(SwapBytes, Bits, New, -1, -1, Bits);
    return (Extends || Bits % 16 == 0) && Write(Bits, New, Extends);
  }
  if (std::optional<Slot> New = takeSource(Width))
    return Write(Width, *New);
  Rest = Start;
  std::optional<Register> R = take("-") ? takeRegister() : std::nullopt;
  return R && Write(Width, To.emit(Sub, Width, To.number(0), read(*R, Width)));
}

bool AsmReader::readAssignment(Register Target) {
  unsigned Width = Target.Width;
  for (auto [Sign, Code] : Operators) {
    if (!take(Sign))
      continue;
    std::optional<Slot> Source = takeSource(Width);
    if (!Source)
      return false;
    if (Code >= Shl && Code <= AShr)
      Source = To.emit(And, Width, *Source, To.number(Width - 1));
    write(Target, Width, To.emit(Code, Width, read(Target, Width), *Source));
    return true;
  }
  return take("=") && readMove(Target);
}

/// Programs spell may_goto as data, for assemblers that lack it.
bool AsmReader::readData(StringRef Directive) {
  unsigned Bytes = Directive == ".byte"    ? 1
                   : Directive == ".short" ? 2
                   : Directive == ".long"  ? 4
                                           : 0;
  if (!Bytes ||
      (!DataBytes && (Bytes != 1 || takeNumber() != (bpf::Jmp | bpf::MayGoto))))
    return false;
  Position += !DataBytes;
  DataBytes = (DataBytes + Bytes) % SlotBytes;
  return !std::exchange(Rest, "").contains(',');
}

bool AsmReader::readInstruction() {
  if (Rest.starts_with(".") || DataBytes)
    return readData(takeName());
  ++Position;
  if (std::optional<Register> Target = takeRegister())
    return readAssignment(*Target);
  StringRef Word = takeName();
  if (Word == "if")
    return readJump();
  if (Word == "call")
    return readCall();
  if (Word == "goto" || Word == "gotol" || Word == "may_goto") {
    // may_goto jumps only when the kernel's patience ends.
    std::optional<uint32_t> Target = takeTarget();
    if (Target && Word != "may_goto")
      To.jump(*Target);
    return Target.has_value();
  }
  std::optional<MemoryOperand> At =
      Word.empty() || Word == "lock" ? takeMemory() : std::nullopt;
  const auto *Operator =
      llvm::find_if(Operators, [&](auto Each) { return take(Each.first); });
  if (!At || (Word.empty() ? !take("=") : Operator == std::end(Operators)))
    return false;
  std::optional<Register> R = takeRegister();
  std::optional<Slot> Source = R ? read(*R, 64) : takeSource(64);
  if (!Source)
    return false;
  Source = To.resize(*Source, 64, At->Width);
  if (Word.empty())
    To.emit(Store, At->Width, At->Address, *Source, -1, To.describe({}));
  else
    update(*At, Operator->second, *Source);
  return true;
}

/// One for each instruction or label, with repetitions written out.
static std::optional<std::vector<StringRef>> statementsOf(StringRef Text) {
  std::vector<StringRef> All;
  SmallVector<std::pair<size_t, uint64_t>> Repeats;
  for (StringRef Line : llvm::split(Text, '\n'))
    for (StringRef One :
         llvm::split(Line.split('#').first.split("//").first, ';')) {
      One = One.trim();
      if (uint64_t Count; One.consume_front(".rept")) {
        if (!llvm::to_integer(One.trim(), Count) || !Count)
          return std::nullopt;
        Repeats.emplace_back(All.size(), Count);
      } else if (One == ".endr" && !Repeats.empty()) {
        auto [First, Count] = Repeats.pop_back_val();
        size_t Length = All.size() - First;
        if (Count > MaxStatements || First + Length * Count > MaxStatements)
          return std::nullopt;
        for (size_t I = 0; I < Length * (Count - 1); ++I)
          All.push_back(StringRef(All[First + I]));
      } else {
        All.push_back(One);
      }
    }
  return All;
}

bool AsmReader::readAll() {
  std::optional<std::vector<StringRef>> All = statementsOf(Statement.Text);
  if (!All)
    return false;
  for (StringRef One : *All) {
    for (Rest = One;; One = Rest) {
      StringRef Name = takeName();
      if (Name.empty() || !take(":"))
        break;
      llvm::isDigit(Name[0]) ? define(Name + "#" + Twine(++Definitions[Name]))
                             : define(Name);
    }
    if (!DataBytes)
      define("." + Twine(Position));
    if (!(Rest = One.trim()).empty() &&
        (!readInstruction() || !Rest.trim().empty()))
      return false;
  }
  define("." + Twine(Position));
  return llvm::all_of(Labels, [](auto &Label) { return Label.second.second; });
}

bool lowerAssembly(const AsmStatement &Statement, FunctionTranslator &To) {
  return AsmReader(Statement, To).readAll();
}

} // namespace bpfhunt::ref
