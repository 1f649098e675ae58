// `linkage`: functions of every linkage and attribute, in one unit or two, with
// the constructs that need something outside a function: recursion, library
// routines, cleanups and the packet loads.

#include "generators/linkage/LinkageFamily.h"

#include "generators/FamilySupport.h"
#include "generators/linkage/Routine.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

using namespace linkage;

constexpr Feature LinkageFeatures[] = {
    // Symbols.
    {"two-parts", 12},
    {"static-functions", 50},
    {"weak-symbols", 30},
    {"aliases", 20},
    {"asm-labels", 15},
    {"attributes", 50},
    // Bodies.
    {"recursion", 30},
    {"variables", 40},
    {"cleanups", 20},
    {"exceptions", 40},
    {"scoped-arrays", 12},
    {"packet-loads", 15},
    {"pointer-tables", 12},
    {"type-queries", 30, Capability::TypeInfo},
    {"builtins", 50},
    {"memory-routines", 30},
    {"wide-products", 15},
    {"runtime-routines", 50, Capability::TwoWordResults},
};

/// A release that lacks one only warns.
constexpr StringRef Attributes[] = {"noinline",
                                    "cold",
                                    "hot",
                                    "used",
                                    "retain",
                                    "flatten",
                                    "minsize",
                                    "optnone, noinline",
                                    "nothrow",
                                    "leaf",
                                    "nodebug",
                                    "noduplicate",
                                    "nomerge",
                                    "no_builtin",
                                    "disable_tail_calls",
                                    "not_tail_called",
                                    "aligned(16)",
                                    "aligned(128)",
                                    "section(\"prog\")",
                                    "no_stack_protector",
                                    "constructor",
                                    "destructor",
                                    "annotate(\"a\")",
                                    "btf_decl_tag(\"t\")",
                                    "convergent",
                                    "warn_unused_result",
                                    "no_instrument_function",
                                    "returns_twice"};

constexpr unsigned AverageRoutines = 3, MaxRoutines = 5, CallCount = 4;
constexpr FlagPolicy LinkageFlags;

namespace {
class ChainWriter {
public:
  explicit ChainWriter(Chain &C)
      : C(C), HasParts(C.Features.take("two-parts")) {}

  void writeRoutine(bool IsEntry);
  Case finish();

private:
  std::string inPart(unsigned Part, const std::string &Text) const {
    return HasParts ? formatv("#if PART == {0}\n{1}#endif\n", Part, Text)
                    : Text;
  }
  std::string chooseAttributes(bool IsStatic);

  Chain &C;
  const bool HasParts;
  std::string Text;
};
} // namespace

std::string ChainWriter::chooseAttributes(bool IsStatic) {
  if (!C.Features.chance("attributes", 60))
    return C.Source.chance(50) ? "noinline" : "";
  if (C.Source.chance(IsStatic ? 0 : 15))
    return C.Source.pick(
        {"visibility(\"hidden\")", "visibility(\"protected\")"});
  return C.Source.pick(Attributes).str();
}

void ChainWriter::writeRoutine(bool IsEntry) {
  std::string Name =
      IsEntry ? "entry" : "f" + std::to_string(C.Routines.size());
  unsigned Free = IsEntry ? 0 : 1;
  Routine &R = C.Routines.emplace_back(Routine{Name});
  R.Part += C.Source.chance(HasParts * Free * 60);
  R.IsStatic = C.Features.chance("static-functions", Free * 40);
  bool IsWeak = C.Features.chance("weak-symbols", R.IsStatic ? 0 : 50);
  std::string Symbol =
      C.Features.chance("asm-labels", Free * 50) ? Name + "_symbol" : Name;
  std::string Chosen = chooseAttributes(R.IsStatic);
  Body Written = IsEntry ? writeCallsOfAll(C) : writeBody(C);
  R.Returns = Written.Returns;

  // A label stands on a declaration, and the other part needs one too.
  std::string Head =
      formatv("{0}u64 {1}(u64 a, u64 b)", R.IsStatic ? "static " : "", Name);
  if (Symbol != Name || HasParts)
    Text += Head + (Symbol == Name ? "" : " asm(\"" + Symbol + "\")") + ";\n";
  std::string Definition =
      formatv("{0}{1}{2}{3} {{\n{4}}\n", Written.Before,
              IsWeak ? "__attribute__((weak)) " : "",
              Chosen.empty() ? "" : "__attribute__((" + Chosen + ")) ", Head,
              Written.Statements);
  if (C.Features.chance("aliases", Free * 50)) {
    Text += HasParts ? formatv("u64 {0}_alias(u64, u64);\n", Name).str() : "";
    Definition += formatv(
        "u64 {0}_alias(u64, u64) __attribute__(({1}alias(\"{2}\")));\n", Name,
        C.Features.chance("weak-symbols", 30) ? "weak, " : "", Symbol);
    R.Name += "_alias";
    R.IsStatic = false;
  } else if (IsWeak && C.Source.chance(HasParts * Free * 50)) {
    Text += inPart(3 - R.Part, Head + " { return a - b; }\n");
    R.Crosses = true;
  }
  Text += inPart(R.Part, Definition);
}

Case ChainWriter::finish() {
  if (HasParts) {
    C.ExtraFlags.insert("-DPART=1");
    C.Oracles.insert("link");
  }
  Case Result{.Source = "typedef unsigned long u64;\n" +
                        llvm::join(C.Shared, "") + Text,
              .Pipeline = {C.Compile.clang(
                  std::vector(C.ExtraFlags.begin(), C.ExtraFlags.end()))}};
  Result.Oracles.assign(C.Oracles.begin(), C.Oracles.end());
  const Routine &Entry = C.Routines.back();
  C.Source.repeat("call", 1, CallCount, CallCount, [&] {
    Call One{Entry.Name,
             {{.Value = C.Source.magnitude(0, UINT64_MAX / 2)},
              {.Value = C.Source.bits()}}};
    // By itself, a part has only stand-ins for the other's functions.
    if (Entry.Returns && !Entry.Crosses)
      One.Result =
          Entry.Returns(One.Arguments[0].Value, One.Arguments[1].Value);
    if (Entry.Returns)
      Result.Calls.push_back(One);
  });
  return Result;
}

static Expected<Generated> generate(Choices &Source,
                                    const Capabilities &Supported) {
  Flags Compile = chooseFlags(Source, LinkageFlags, Supported);
  // Most of what can go wrong with a symbol shows in BTF.
  if (Source.chance(50) && Compile.Debug.empty())
    Compile.Debug = "-g";
  Swarm Features(Source, LinkageFeatures, Supported);
  if (!Compile.optimizes())
    Features.turnOff("scoped-arrays");
  if (!Compile.hasDebugTypes())
    for (StringRef Name : {"type-queries", "pointer-tables"})
      Features.turnOff(Name);
  Chain C{Source, Features, Compile};
  ChainWriter Writer(C);
  Source.repeat("routine", 1, AverageRoutines, MaxRoutines,
                [&] { Writer.writeRoutine(/*IsEntry=*/false); });
  Writer.writeRoutine(/*IsEntry=*/true);
  Case Input = Writer.finish();
  return Generated{std::move(Input), usedFeatureNames(Features, Compile)};
}

const Family LinkageFamily = {"linkage", /*Weight=*/40, lacksNothing,
                              [](const Capabilities &Supported) {
                                return allFeatureNames(LinkageFeatures,
                                                       LinkageFlags, Supported);
                              },
                              generate};

} // namespace bpfhunt
