#include "generators/linkage/Routine.h"

namespace bpfhunt::linkage {

/// The kernel allows eight frames.
constexpr uint64_t DepthMask = 3;
constexpr char Note[] = "extern void note(void *);\n";

Body Chain::call(const Routine &Callee) {
  uint64_t Factor = chooseConstant();
  Routine &Caller = Routines.back();

  if (&Callee == &Caller || (Callee.IsStatic && Callee.Part != Caller.Part))
    return {formatv("(a * {0}UL + b)", Factor),
            [=](uint64_t A, uint64_t B) { return A * Factor + B; }};
  Caller.Crosses |= Callee.Crosses || Callee.Part != Caller.Part;
  Body Call{formatv("{0}(b, a + {1}UL)", Callee.Name, Factor)};
  if (Callee.Returns)
    Call.Returns = [=, Inner = Callee.Returns](uint64_t A, uint64_t B) {
      return Inner(B, A + Factor);
    };
  return Call;
}

static Body returnAll(ArrayRef<Body> Terms) {
  Body All = Terms.front();
  for (const Body &Next : Terms.drop_front()) {
    All.Statements =
        formatv("({0} * 3 ^ {1})", All.Statements, Next.Statements);
    if (!Next.Returns)
      All.Returns = nullptr;
    if (All.Returns)
      All.Returns = [Left = All.Returns, Right = Next.Returns](uint64_t A,
                                                               uint64_t B) {
        return Left(A, B) * 3 ^ Right(A, B);
      };
  }
  All.Statements = "  return " + All.Statements + ";\n";
  return All;
}

static Body writeCalls(Chain &C) {
  return returnAll({C.callEarlier(), C.callEarlier()});
}

Body writeCallsOfAll(Chain &C) {
  std::vector<Body> Terms;
  for (const Routine &Callee : ArrayRef(C.Routines).drop_back())
    Terms.push_back(C.call(Callee));
  return returnAll(Terms);
}

static uint64_t recurse(uint64_t A, uint64_t B, uint64_t Factor,
                        unsigned Calls) {
  if (!(A &= DepthMask))
    return B;
  uint64_t Result = recurse(A - 1, B * Factor + A, Factor, Calls);
  return Calls == 0
             ? Result
             : Result * 5 ^ (Calls == 1 ? B : recurse(A / 2, B, Factor, Calls));
}

/// In tail position, with work left after the call, or twice.
static Body writeRecursion(Chain &C) {
  uint64_t Factor = C.chooseConstant();
  unsigned Calls = C.Source.below(3);
  const std::string Rest[] = {"", " * 5 ^ b",
                              " * 5 ^ " + C.name() + "(a / 2, b)"};
  return {formatv("  if (!(a &= {0}))\n    return b;\n  return {1}(a - 1, b * "
                  "{2}UL + a){3};\n",
                  DepthMask, C.name(), Factor, Rest[Calls]),
          [=](uint64_t A, uint64_t B) { return recurse(A, B, Factor, Calls); }};
}

static Body writeVariable(Chain &C) {
  uint64_t Initial = C.Source.chance(70) ? C.chooseConstant() : 0;
  std::string Name = C.name() + "_data", Used = Name;
  StringRef Qualifier =
      C.Source.pick({"", "volatile ", "const ", "const volatile "});
  StringRef Attribute = C.Source.pick(
      {"", "weak", "used", "retain", "aligned(64)", "visibility(\"hidden\")",
       "visibility(\"protected\")", "nocommon", "nodebug", "annotate(\"a\")"});
  std::string Label =
      C.Features.chance("asm-labels", 40) ? Name + "_symbol" : "";
  std::string Before = formatv(
      "{0}u64 {1}{2} __attribute__(({3})) = {4};\n", Qualifier, Name,
      Label.empty() ? "" : " asm(\"" + Label + "\")", Attribute, Initial);
  if (C.Features.chance("aliases", 50))
    Before +=
        formatv("extern {0}u64 {1} __attribute__((alias(\"{2}\")));\n",
                Qualifier, Used += "_alias", Label.empty() ? Name : Label);
  return {formatv("  return ({0} + a) ^ b;\n", Used),
          [=](uint64_t A, uint64_t B) { return (Initial + A) ^ B; }, Before};
}

/// An extern may unwind, so with -fexceptions its call gets a landing pad.
static Body writeCleanup(Chain &C) {
  C.Shared.insert(Note);
  if (C.Features.chance("exceptions", 100))
    C.ExtraFlags.insert("-fexceptions");
  Body Result = C.callEarlier();
  std::string Guards;
  for (uint64_t Count = C.Source.between(1, 3); Count--;)
    Guards += formatv("  u64 guard{0} __attribute__((cleanup({1}_release))) = "
                      "a;\n  note(0);\n",
                      Count, C.name());
  Result.Statements = formatv("{0}  return {1};\n", Guards, Result.Statements);
  Result.Before =
      formatv("static void {0}_release(u64 *p) {{ note(p); }\n", C.name());
  return Result;
}

/// An array whose length only the optimizer finds to be constant, left by
/// several ways.
static Body writeScopedArray(Chain &C) {
  C.Shared.insert(Note);
  uint64_t Length = C.Source.between(1, 64), Mask = C.chooseConstant();
  Body Result = C.callEarlier();
  bool IsAllocated = C.Source.chance(20), HasExit = C.Source.chance(70);
  Result.Statements = formatv(
      "  int length = {0};\n  {{\n    char {1};\n    note(bytes);\n{2}  }\n  "
      "note(0);\n{3}  return {4};\n",
      Length,
      IsAllocated ? "*bytes = __builtin_alloca(length)" : "bytes[length]",
      HasExit
          ? formatv(
                "    if (a & {0}UL)\n      goto out;\n    note(bytes + 1);\n",
                Mask)
                .str()
          : "",
      HasExit ? "out:\n  note(&b);\n" : "", Result.Statements);
  return Result;
}

static Body writePacketLoad(Chain &C) {
  StringRef Size = C.Source.pick({"byte", "half", "word"});
  C.Shared.insert(formatv("unsigned long long load_{0}(void *, unsigned long "
                          "long) asm(\"llvm.bpf.load.{0}\");\n",
                          Size));
  std::string Offset = C.Source.chance(50)
                           ? std::to_string(C.chooseConstant() / 2)
                           : C.callEarlier().Statements;
  StringRef Cast = C.Source.pick(
      {"", "(unsigned char)", "(unsigned short)", "(unsigned)", "(int)"});
  return {formatv("  return {0}load_{1}((void *)a, {2}) + b;\n", Cast, Size,
                  Offset)};
}

static Body writePseudoLoad(Chain &C) {
  C.Shared.insert("unsigned long long pseudo(unsigned long long, unsigned long "
                  "long) asm(\"llvm.bpf.pseudo\");\n");
  uint64_t Kind = C.Source.between(1, 6);
  return {formatv("  return pseudo({0}, {1}) + a;\n", Kind,
                  C.chooseConstant() / 2)};
}

/// BTF describes a record behind a member's pointer only by its name.
static Body writePointerTable(Chain &C) {
  C.Oracles.insert("repeat");
  std::string Records, Members;
  for (uint64_t Count = C.Source.magnitude(1, 200); Count--;) {
    Records += formatv("struct {0}_s{1} {{ int m; };\n", C.name(), Count);
    Members += formatv("  struct {0}_s{1} *m{1};\n", C.name(), Count);
  }
  return {
      formatv("  return {0}_table.m0 ? a : b;\n", C.name()),
      [](uint64_t, uint64_t B) { return B; },
      formatv("{0}struct {{\n{1}} {2}_table;\n", Records, Members, C.name())};
}

/// Each unit numbers or names the placeholders of its relocations by itself.
static Body writeTypeQuery(Chain &C) {
  std::string Record = formatv("struct {0}_type", C.name());
  uint64_t Length = C.Source.between(1, 4);
  constexpr const char *Queries[] = {
      "__builtin_btf_type_id(*({0} *)0, 1)",
      "__builtin_btf_type_id(*({0} *)0, 0)",
      "__builtin_preserve_type_info(*({0} *)0, 1)",
      "__builtin_preserve_field_info((({0} *)0)->m, 0)"};
  return {"  return a + " + formatv(C.Source.pick(Queries), Record).str() +
              ";\n",
          nullptr, formatv("{0} {{ int before[{1}], m; };\n", Record, Length)};
}

constexpr struct {
  Swarm::Option When;
  Body (*Write)(Chain &);
} Bodies[] = {
    {{"", 6}, writeCalls},
    {{"recursion", 5}, writeRecursion},
    {{"variables", 5}, writeVariable},
    {{"cleanups", 5}, writeCleanup},
    {{"scoped-arrays", 5}, writeScopedArray},
    {{"packet-loads", 5}, writePacketLoad},
    {{"packet-loads", 1}, writePseudoLoad},
    {{"pointer-tables", 5}, writePointerTable},
    {{"type-queries", 12}, writeTypeQuery},
    {{"builtins", 10}, writeBuiltin},
    {{"memory-routines", 6}, writeMemoryRoutine},
    {{"wide-products", 5}, writeWideProduct},
};

Body writeBody(Chain &C) {
  SmallVector<Swarm::Option> Options;
  for (const auto &Entry : Bodies)
    Options.push_back(Entry.When);
  return Bodies[C.Features.choose(Options)].Write(C);
}

} // namespace bpfhunt::linkage
