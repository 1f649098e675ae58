#include "harness/oracles/link/Units.h"

#include "harness/toolchain/Invocation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt {

static constexpr StringRef TwinSuffix = "_twin";
static constexpr StringRef OtherUnit = "other";

static bool isIdentifier(StringRef Name) {
  return !Name.empty() && llvm::all_of(Name, [](char C) {
    return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
  });
}

static Case twinOf(Artifacts &Made) {
  std::set<StringRef> Names;
  // Externs go along, since their prototypes may name types that change.
  for (const Symbol &S : Made.object()->symbols())
    if (S.Binding != llvm::ELF::STB_LOCAL)
      Names.insert(S.Name);
  if (Made.btf())
    for (const btf::CoreRecord &R : Made.btf()->Relocations)
      if (const btf::Type &Root = (*Made.btf())[R.Root];
          Root.isRecord() || Root.isEnum())
        Names.insert(Root.Name);
  std::string Renaming;
  for (StringRef Name : Names)
    if (isIdentifier(Name))
      Renaming += formatv("#define {0} {0}{1}\n", Name, TwinSuffix);
  return Made.Input.withSource(Renaming + "#line 1\n" + Made.Input.Source);
}

Units unitsOf(Artifacts &Made) {
  Case Second = Made.Input;
  eraseFlags(Second.Pipeline[0], [](FlagGroup Group) {
    return llvm::join(Group, "") == "-DPART=1";
  });
  if (Second.Pipeline == Made.Input.Pipeline)
    return {Made, Made.variant(twinOf(Made)), TwinSuffix};
  Second.Pipeline[0].Flags.push_back("-DPART=2");
  return {Made, Made.variant(std::move(Second))};
}

/// A case in which \p Linker gets two products.
static Case linking(Command Linker, std::string First, std::string Second) {
  return {.Lang = Language::IR,
          .Source = std::move(First),
          .Pipeline = {std::move(Linker)},
          .Companions = {{OtherUnit.str(), std::move(Second)}}};
}

Artifacts &linkObjects(Artifacts &A, Artifacts &B) {
  return A.variant(linking({Tool::ObjectLinker, {OtherUnit.str()}},
                           A.compilation().Product, B.compilation().Product));
}

static std::string bitcodeOf(Artifacts &Unit) {
  Case Early = Unit.Input;
  Command &Clang = Early.Pipeline[0];
  replaceFlags(Clang, Setting::Product);
  if (isCc1(Clang))
    Clang.Flags.push_back("-emit-llvm-bc");
  else
    llvm::append_values(Clang.Flags, "-emit-llvm", "-c");
  return Unit.variant(std::move(Early)).compilation().Product;
}

Artifacts &linkModules(ArrayRef<Artifacts *> All) {
  Artifacts &First = *All.front();
  Command CodeGenerator = First.Input.Pipeline[0];
  replaceFlags(CodeGenerator, Setting::Language, {"-w"});
  addCc1Option(CodeGenerator, "-disable-llvm-passes");
  std::string Module = bitcodeOf(First);
  if (All.size() > 1 && pathOf(First.toolchain(), Tool::IrLinker).empty()) {
    addCc1Option(CodeGenerator, "-mlink-bitcode-file");
    addCc1Option(CodeGenerator, OtherUnit);
    return First.variant(
        linking(CodeGenerator, Module, bitcodeOf(*All.back())));
  }
  if (All.size() > 1) {
    Artifacts &Joined = First.variant(linking(
        {Tool::IrLinker, {OtherUnit.str()}}, Module, bitcodeOf(*All.back())));
    if (!Joined.compilation().succeeded())
      return Joined;
    Module = Joined.compilation().Product;
  }
  return First.variant({Language::IR, std::move(Module), {CodeGenerator}});
}

} // namespace bpfhunt
