#include "harness/readers/ir/ModuleReader.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/thread.h"

namespace bpfhunt::ir {

constexpr size_t StackPerByte = 256, SmallText = 4 << 10, BaseStack = 1 << 20,
                 MaxStack = 1 << 30, MaxText = 64 << 20;

static void readSymbols(const llvm::Module &M, Program &Result) {
  for (const llvm::GlobalValue &Global : M.global_values())
    if (Global.isDeclarationForLinker()) {
      const auto *F = llvm::dyn_cast<llvm::Function>(&Global);
      (F && F->isIntrinsic() ? Result.Intrinsics : Result.Externs)
          .insert(symbolOf(Global));
    }
  for (const llvm::GlobalVariable &Global : M.globals())
    Result.HasLoweredAccesses |=
        Global.hasAttribute("btf_ama") || Global.hasAttribute("btf_type_id");
  Result.NamesTarget = !M.getTargetTriple().empty();
  // The backend ignores debug info without a version.
  if (const llvm::NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu"))
    Result.HasCompileUnit =
        M.getModuleFlag("Debug Info Version") &&
        llvm::any_of(Units->operands(), [](const llvm::MDNode *Node) {
          const auto *Unit = llvm::dyn_cast<llvm::DICompileUnit>(Node);
          return Unit && Unit->getEmissionKind() != Unit->NoDebug;
        });
}

static void readFunctions(const llvm::Module &M, MetadataReader &Types,
                          Program &Result) {
  llvm::DenseMap<const llvm::Function *, uint32_t> IndexOf;
  for (const llvm::Function &F : M) {
    if (F.isDeclaration())
      continue;
    IndexOf[&F] = Result.Functions.size();
    Function &Into = Result.Functions.emplace_back();
    Into.Name = Types.save(symbolOf(F));
    Into.IsNaked = F.hasFnAttribute(llvm::Attribute::Naked);
    Into.IsExported = F.hasExternalLinkage() || F.hasWeakLinkage();
    Into.HasDebugInfo = F.getMetadata(llvm::LLVMContext::MD_dbg);
    Into.Understood = !Result.Lost.Bodies.count(Into.Name);
    readConstructs(F, Into.Uses);
    if (!Into.Understood)
      Into.Uses.Present = ~uint64_t(0);
    Result.Uses.add(Into.Uses);
  }
  for (auto [F, Index] : IndexOf)
    for (const llvm::Use &U : F->uses()) {
      const auto *Call = llvm::dyn_cast<llvm::CallBase>(U.getUser());
      if (Call && Call->isCallee(&U))
        Result.Functions[IndexOf.lookup(Call->getFunction())].Callees.push_back(
            Index);
      else
        Result.Functions[Index].AddressTaken = true;
    }
}

void onStackFor(size_t Bytes, function_ref<void()> Work) {
  if (Bytes <= SmallText)
    return Work();
  std::optional<unsigned> Stack =
      std::min(BaseStack + Bytes * StackPerByte, MaxStack);
  llvm::thread(Stack, Work).join();
}

/// LLVM's parser hashes a list of metadata anew for each element that is
/// defined later, unless the list is distinct. That takes seconds for a huge
/// record.
static std::string withLongListsDistinct(StringRef Text) {
  constexpr size_t LongLine = 8 << 10;
  std::string Result;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (auto [Name, Rest] = Line.split(" = ");
        Line.size() > LongLine && Name.starts_with("!") && Name.size() > 1 &&
        llvm::isDigit(Name[1]) && Rest.starts_with("!{"))
      Result += (Name + " = distinct " + Rest).str();
    else
      Result += Line;
    Result += '\n';
  }
  return Result;
}

static std::unique_ptr<Program> parse(StringRef Text, bool FromClang) {
  std::shared_ptr<ParsedModule> Parsed(new ParsedModule, [](ParsedModule *Old) {
    onStackFor(Old->Bytes, [&] { delete Old; });
  });
  Parsed->Bytes = Text.size();
  std::optional<llvm::LLVMContext> &Context = Parsed->Context;
  std::optional<llvm::Module> &M = Parsed->Module;
  auto Parse = [&](const std::string &Form) -> ErrorPlace {
    M.reset();
    Context.emplace().setDiagnosticHandlerCallBack(
        [](const llvm::DiagnosticInfo *, void *) {});
    llvm::SourceMgr Sources;
    Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Form), {});
    llvm::SMDiagnostic Problem;
    // Upgrading debug info would verify the module by this LLVM's rules, and
    // drop or abort on what another release accepts.
    if (!llvm::LLParser(Form, Sources, Problem, &M.emplace("case", *Context),
                        nullptr, *Context)
             .Run(/*UpgradeDebugInfo=*/false))
      return std::nullopt;
    return std::pair(Problem.getLineNo() - 1, Problem.getColumnNo());
  };
  std::optional<DialectLosses> Lost =
      adaptDialect(withLongListsDistinct(Text), Parse);
  if (!Lost)
    return nullptr;

  auto Result = std::make_unique<Program>();
  Result->Lost = std::move(*Lost);
  Result->Parsed = Parsed;
  MetadataReader Types(*Result);
  Types.readDeclarations(*M);
  readSymbols(*M, *Result);
  readConstructs(*M, Result->Uses);
  readFunctions(*M, Types, *Result);
  readPrototypes(*M, FromClang, *Result);
  readAccesses(*M, Types, /*TrustLayout=*/FromClang, *Result);
  return Result;
}

std::unique_ptr<Program> readProgram(StringRef Text, bool FromClang) {
  std::unique_ptr<Program> Result;
  if (Text.size() <= MaxText)
    onStackFor(Text.size(), [&] { Result = parse(Text, FromClang); });
  return Result;
}

const Function *Program::find(StringRef Symbol) const {
  auto Found = llvm::find_if(
      Functions, [&](const Function &F) { return F.Name == Symbol; });
  return Found == Functions.end() ? nullptr : &*Found;
}

std::vector<const Function *> Program::inlinedInto(StringRef Symbol) const {
  const Function *Root = find(Symbol);
  llvm::SetVector<const Function *> Reached;
  for (const Function &F : Functions)
    if (!Root || &F == Root)
      Reached.insert(&F);
  bool CallsPointers = false;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    for (uint32_t Callee : Reached[Next]->Callees)
      Reached.insert(&Functions[Callee]);
    if (!Reached[Next]->Uses.hasAny(IndirectCall) ||
        std::exchange(CallsPointers, true))
      continue;
    for (const Function &F : Functions)
      if (F.AddressTaken)
        Reached.insert(&F);
  }
  return {Reached.begin(), Reached.end()};
}

bool Program::hasIntrinsic(StringRef Name) const {
  return llvm::any_of(Intrinsics.keys(), [&](StringRef Declared) {
    return Declared.consume_front(Name) &&
           (Declared.empty() || Declared.starts_with("."));
  });
}

bool Program::asksForLibraryCall(StringRef Name,
                                 const Constructs &Within) const {
  if (llvm::is_contained({"memcpy", "memmove", "memset"}, Name))
    return Within.hasAny(LargeCopy) || Externs.contains(Name);
  // The name of an integer routine ends in its mode and its number of operands.
  bool IsInteger =
      Name.starts_with("__") &&
      (Name.drop_back().ends_with("ti") || Name.drop_back().ends_with("di"));
  return hasIntrinsic(("llvm." + Name.ltrim('_')).str()) ||
         Within.hasAny(
             llvm::StringSwitch<uint64_t>(Name)
                 .Case("abort", Trap)
                 .StartsWith("__stack_chk_", StackProtector)
                 .StartsWith("_Unwind_", Exceptions)
                 .StartsWith("__atomic_", OddAtomic | AtomicAccess)
                 .StartsWith("__sync_", OddAtomic)
                 .Default(IsInteger ? WideArithmetic : FloatingPoint));
}

Constructs Program::constructsIn(StringRef Symbol) const {
  if (!find(Symbol))
    return Uses;
  Constructs All;
  for (const Function *F : inlinedInto(Symbol))
    All.add(F->Uses);
  return All;
}

} // namespace bpfhunt::ir
