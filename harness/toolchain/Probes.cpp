#include "harness/toolchain/Probes.h"

#include "harness/readers/object/BpfObject.h"
#include "harness/support/Text.h"

#include <map>
#include <mutex>

namespace bpfhunt {

namespace {
struct Probe {
  Capability For;
  StringRef Name;
  /// For clang. The capability is there if the source compiles with them.
  StringRef Flags;
  StringRef Source;
  Language Lang = Language::C;
};
} // namespace

static constexpr Probe Probes[] = {
    {Capability::CpuV3, "v3", "-mcpu=v3", ""},
    {Capability::CpuV4, "v4", "-mcpu=v4", ""},
    {Capability::Gotox, "gotox", "-mcpu=v4",
     "int f(int k) { static void *const t[] = {&&a, &&b, &&c}; goto *t[k]; a: "
     "return 1; b: return 5; c: return 9; }"},
    {Capability::AsmGoto, "asm-goto", "",
     "int f(void) { asm goto(\"goto %l0\" :::: a); return 0; a: return 1; }"},
    {Capability::AsmGotoOutputs, "asm-goto-outputs", "",
     "int holds[__has_extension(gnu_asm_goto_with_outputs_full) ? 1 : -1];"},
    {Capability::MayGoto, "may-goto", "",
     "int f(void) { asm goto(\"may_goto %l0\" :::: a); return 0; a: return 1; "
     "}"},
    {Capability::FetchAtomics, "fetch-atomics", "-mcpu=v3",
     "long f(long *p) { return __sync_fetch_and_or(p, 1); }"},
    {Capability::LoadAcquire, "load-acquire", "-mcpu=v4",
     "long f(long *p) { return __atomic_load_n(p, __ATOMIC_ACQUIRE); }"},
    {Capability::ArenaCast, "arena", "",
     "void *f(void __attribute__((address_space(1))) *p) { return (void *)p; "
     "}"},
    {Capability::FastCall, "fastcall", "",
     "__attribute__((bpf_fastcall)) void f(void);"},
    {Capability::RecordArguments, "record-arguments", "",
     "struct s { long a, b; }; long f(struct s v) { return v.b; }"},
    {Capability::Trap, "trap", "", "void f(void) { __builtin_trap(); }"},
    {Capability::StackSizeOption, "stack-size", "-mllvm -bpf-stack-size=1024",
     ""},
    {Capability::AccessIndex, "access-index", "-g",
     "struct s { int a; } __attribute__((preserve_access_index)); int "
     "*f(struct s *p) { return __builtin_preserve_access_index(&p->a); }"},
    {Capability::FieldInfo, "field-info", "-g",
     "struct s { int a; }; int f(struct s *p) { return "
     "__builtin_preserve_field_info(p->a, 0); }"},
    {Capability::TypeInfo, "type-info", "-g",
     "struct s { int a; }; int f(struct s *p) { return "
     "__builtin_preserve_type_info(*p, 1); }"},
    {Capability::TypeMatches, "type-matches", "-g",
     "struct s { int a; }; int f(struct s *p) { return "
     "__builtin_preserve_type_info(*p, 2); }"},
    {Capability::TypeId, "type-id", "-g",
     "struct s { int a; }; int f(struct s *p) { return "
     "__builtin_btf_type_id(*p, 0); }"},
    {Capability::StaticOffset, "static-offset", "",
     "struct s { int a; } __attribute__((preserve_static_offset));"},
    {Capability::DeclTag, "decl-tag", "-g",
     "int g __attribute__((btf_decl_tag(\"t\")));"},
    {Capability::TypeTag, "type-tag", "-g",
     "int __attribute__((btf_type_tag(\"t\"))) *g;"},
    {Capability::Freeze, "freeze", "-Wno-override-module",
     "define i8 @f(i8 %a) { %b = freeze i8 %a ret i8 %b }", Language::IR},
    {Capability::OpaquePointers, "opaque-pointers", "-Wno-override-module",
     "@a = global i8 0 @g = global ptr @a", Language::IR},
    {Capability::StackArguments, "stack-arguments", "",
     "long f(long a, long b, long c, long d, long e, long g) { return g; }"},
    {Capability::TwoWordResults, "two-word-results", "",
     "__int128 f(long a) { return a; }"},
    // These two are programs, and need only be there.
    {Capability::Llc, "llc"},
    {Capability::Opt, "opt"},
};
static_assert(std::size(Probes) == static_cast<size_t>(Capability::Last) + 1);

static Expected<Compilation> compileSample(Compiler &Compile, const Probe &P) {
  // clang only warns of an attribute or a function that it does not know.
  return Compile.compile(
      {P.Lang,
       P.Source.str(),
       {{Tool::Clang,
         splitWords(("--target=bpfel -O2 -c -Werror " + P.Flags).str())}}});
}

Expected<bool> probe(Compiler &Compile, Capability Wanted) {
  const Probe &P = *llvm::find_if(
      Probes, [&](const Probe &Each) { return Each.For == Wanted; });
  if (Wanted == Capability::Llc || Wanted == Capability::Opt)
    return !Compile.toolchain().program(P.Name).empty();

  static std::mutex Lock;
  static std::map<std::pair<std::string, Capability>, bool> Answers;
  std::lock_guard Guard(Lock);
  std::pair Key(Compile.toolchain().Clang, Wanted);
  if (auto Found = Answers.find(Key); Found != Answers.end())
    return Found->second;
  Expected<Compilation> Result = compileSample(Compile, P);
  if (!Result)
    return Result.takeError();
  return Answers[Key] = Result->succeeded();
}

Error requireBpf(Compiler &Compile) {
  Expected<Compilation> Result =
      compileSample(Compile, {.Source = "int f(void) { return 0; }"});
  if (!Result)
    return Result.takeError();
  if (Result->succeeded() && BpfObject::identify(Result->Product))
    return Error::success();
  StringRef Said = StringRef(Result->Process.Stderr).split('\n').first;
  return makeError("'" + Compile.toolchain().Clang +
                   "' cannot compile for BPF (" +
                   (Said.empty() ? "it writes no BPF object" : oneLine(Said)) +
                   "); choose another with --toolchain");
}

Expected<Capabilities> probeAll(const Toolchain &T) {
  std::unique_ptr<Compiler> Compile;
  if (Error E = createFastCompiler(T).moveInto(Compile))
    return E;
  if (Error E = requireBpf(*Compile))
    return E;
  return probeAll(*Compile);
}

Expected<Capabilities> probeAll(Compiler &Compile) {
  Capabilities Supported;
  for (const Probe &P : Probes) {
    Expected<bool> Present = probe(Compile, P.For);
    if (!Present)
      return Present.takeError();
    Supported.set(P.For, *Present);
  }
  return Supported;
}

std::vector<StringRef> namesOf(const Capabilities &Supported) {
  std::vector<StringRef> Names;
  for (const Probe &P : Probes)
    if (Supported.has(P.For))
      Names.push_back(P.Name);
  return Names;
}

} // namespace bpfhunt
