#include "harness/case/CompileOptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace bpfhunt {

static bool forwards(StringRef Word) {
  return Word == "-Xclang" || Word == "-mllvm";
}

static Setting settingOf(StringRef Name) {
  return llvm::StringSwitch<Setting>(Name)
      .Cases({"target", "triple", "mtriple", "march"}, Setting::Target)
      .Cases({"mbig-endian", "mlittle-endian", "EB", "EL"}, Setting::Target)
      .Cases({"mcpu", "target-cpu"}, Setting::Cpu)
      .Cases({"mattr", "target-feature"}, Setting::Features)
      .Case("O", Setting::Level)
      .Cases({"g", "g0", "g1", "g2", "g3", "glldb", "gmlt", "gline-tables-only",
              "debug-info-kind"},
             Setting::DebugInfo)
      .Cases({"gz", "gdwarf64", "dwarf64", "fdebug-types-section",
              "generate-type-units", "compress-debug-sections", "gsplit-dwarf",
              "split-dwarf-file", "split-dwarf-output"},
             Setting::DwarfEncoding)
      .StartsWith("gdwarf", Setting::DebugInfo)
      .StartsWith("ggdb", Setting::DebugInfo)
      .Case("x", Setting::Language)
      .Cases({"c", "S", "E", "fsyntax-only", "flto", "filetype", "run-pass",
              "stop-after", "stop-before", "disable-output"},
             Setting::Product)
      .StartsWith("emit-", Setting::Product)
      .Case("bpf-stack-size", Setting::StackLimit)
      .Default(Setting::Other);
}

Flag::Flag(FlagGroup Group) {
  if (Group.size() > 1 && forwards(Group.front()))
    Group = Group.drop_front();
  std::tie(Name, Value) = StringRef(Group.front()).ltrim('-').split('=');
  if (Group.size() > 1)
    Value = Group.back();
  // These two are joined to their values.
  if ((Name.starts_with("O") && Name.size() <= 5) || Name.starts_with("xc")) {
    Value = Name.size() > 1 ? Name.drop_front() : Value;
    Name = Name.take_front();
  }
  Sets = settingOf(Name);
}

static Product productOf(const Command &Last) {
  bool Object = Last.Program == Tool::Clang && !isCc1(Last);
  bool Assembly = Last.Program == Tool::Llc;
  for (FlagGroup Group : groupFlags(Last.Flags)) {
    Flag F(Group);
    if (F.Name == "S" || (F.Name == "filetype" && F.Value == "asm"))
      Assembly = true;
    else if (F.Name == "emit-obj" || (F.Name == "filetype" && F.Value == "obj"))
      Object = true, Assembly = false;
    else if ((F.Sets == Setting::Product && F.Name != "c") ||
             F.Name == "passes")
      return Product::Other;
  }
  if (Last.Program == Tool::Opt || !(Object || Assembly))
    return Product::Other;
  return Assembly ? Product::Assembly : Product::Object;
}

static void apply(const Flag &F, CompileOptions &Options) {
  StringRef Value = F.Value;
  switch (F.Sets) {
  case Setting::Target:
    if (!Value.empty())
      Options.TargetsBpf = Value.starts_with("bpf");
    Options.IsBigEndian = Value.starts_with("bpfeb") ||
                          Value.starts_with("bpf_be") ||
                          F.Name == "mbig-endian" || F.Name == "EB";
    return;
  case Setting::Cpu:
    if (!Value.consume_front("v") || Value.getAsInteger(10, Options.Cpu))
      Options.Cpu = Value == "generic";
    return;
  case Setting::Features:
    for (StringRef Feature : llvm::split(Value, ','))
      if (Feature.ltrim("+-") == "alu32")
        Options.Alu32 = !Feature.starts_with("-");
    return;
  case Setting::Level:
    Options.Level = Value.empty() ? "1" : Value;
    return;
  case Setting::DebugInfo:
    Options.HasDebugInfo = F.Name != "g0" && F.Name != "ggdb0";
    return;
  case Setting::DwarfEncoding:
    Options.EncodesDwarf = true;
    return;
  case Setting::Language:
    Options.IsCxx = Value.starts_with("c++");
    return;
  case Setting::StackLimit:
    Value.getAsInteger(0, Options.StackLimit);
    return;
  case Setting::Product:
  case Setting::Other:
    Options.VerifiesMachineCode |= F.Name == "verify-machineinstrs";
    Options.OpaquePointers |= F.Name == "opaque-pointers";
    Options.RaisesBracketDepth |= F.Name == "fbracket-depth";
  }
}

CompileOptions::CompileOptions(ArrayRef<Command> Pipeline)
    : Makes(productOf(Pipeline.back())) {
  for (const Command &Stage : Pipeline) {
    bool Optimizes = Stage.Program != Tool::Llc;
    Level = Stage.Program == Tool::Llc ? "2" : "0";
    for (FlagGroup Group : groupFlags(Stage.Flags)) {
      Flag F(Group);
      apply(F, *this);
      HasInternalFlags |= forwards(Group.front());
      Optimizes &= F.Name != "disable-llvm-passes";
    }
    RunsOptimizer |= Optimizes;
  }
}

void replaceFlags(Command &C, Setting Sets, ArrayRef<std::string> Instead) {
  eraseFlags(C, [&](FlagGroup Group) { return Flag(Group).Sets == Sets; });
  llvm::append_range(C.Flags, Instead);
}

void addLlvmOption(Command &C, const Twine &Option) {
  if (C.Program == Tool::Clang)
    C.Flags.push_back("-mllvm");
  C.Flags.push_back(Option.str());
}

void addCc1Option(Command &C, const Twine &Option) {
  if (!isCc1(C))
    C.Flags.push_back("-Xclang");
  C.Flags.push_back(Option.str());
}

} // namespace bpfhunt
