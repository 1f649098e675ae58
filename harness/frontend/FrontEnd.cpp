#include "harness/case/FrontEndOnly.h"
#include "harness/frontend/ModuleReader.h"
#include "harness/support/Text.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/thread.h"

namespace bpfhunt::frontend {

/// LLVM's parser recurses over nested types and chains of metadata, so a long
/// text is parsed on a stack that grows with it.
constexpr size_t StackPerByte = 256, SmallText = 4 << 10, BaseStack = 1 << 20,
                 MaxStack = 1 << 30, MaxText = 64 << 20;

static std::unique_ptr<Program> parse(const std::string &Text, bool FromC) {
  llvm::LLVMContext Context;
  Context.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *, void *) {});
  llvm::Module M("case", Context);
  llvm::SourceMgr Sources;
  Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Text), {});
  llvm::SMDiagnostic Ignored;
  // Upgrading debug info would verify the module by this LLVM's rules, and drop
  // or abort on what another release accepts.
  if (llvm::LLParser(Text, Sources, Ignored, &M, nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false))
    return nullptr;
  auto Result = std::make_unique<Program>();
  MetadataReader Types(*Result);
  Types.readDeclarations(M);
  readAccesses(M, Types, /*TrustLayout=*/FromC, *Result);
  return Result;
}

static std::unique_ptr<Program> parseSafely(const std::string &Text,
                                            bool FromC) {
  if (Text.size() <= SmallText)
    return parse(Text, FromC);
  std::unique_ptr<Program> Result;
  if (Text.size() <= MaxText) {
    std::optional<unsigned> Stack =
        std::min(BaseStack + Text.size() * StackPerByte, MaxStack);
    llvm::thread(Stack, [&] { Result = parse(Text, FromC); }).join();
  }
  return Result;
}

bool mayMention(const Case &C, StringRef Word) {
  return containsAny(C.Source, {Word, "#include"});
}

Expected<std::unique_ptr<Program>> readProgram(const Case &C,
                                               Compiler &Compile) {
  if (C.Lang == Language::IR)
    return parseSafely(C.Source, /*FromC=*/false);
  if (C.Lang != Language::C)
    return nullptr;
  Expected<Compilation> Ir = Compile.compile(stopBeforePasses(C));
  if (!Ir)
    return Ir.takeError();
  std::unique_ptr<Program> Result =
      Ir->succeeded() ? parseSafely(Ir->Product, /*FromC=*/true) : nullptr;
  if (Result && mayMention(C, "btf_decl_tag"))
    if (Error E = readParameterTags(C, Compile, *Result))
      return E;
  return Result;
}

} // namespace bpfhunt::frontend
