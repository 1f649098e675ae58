// A module as LLVM's parser made it, for the IR interpreter. It is not
// verified.

#ifndef BPFHUNT_HARNESS_READERS_IR_PARSEDMODULE_H
#define BPFHUNT_HARNESS_READERS_IR_PARSEDMODULE_H

#include "harness/readers/ir/Program.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace bpfhunt::ir {

struct ParsedModule {
  std::optional<llvm::LLVMContext> Context;
  std::optional<llvm::Module> Module;
  /// What each call of a CO-RE query asks.
  llvm::DenseMap<const llvm::Value *, Request> Queries;
  /// For each call that is a step of an access, its index in Program::Steps.
  llvm::DenseMap<const llvm::Value *, uint32_t> Steps;
  /// The length of its text.
  size_t Bytes = 0;
};

/// Runs \p Work on a stack that is deep enough to recurse over the nested
/// types, constants and metadata that a text of \p Bytes can hold.
void onStackFor(size_t Bytes, function_ref<void()> Work);

/// The name that \p Global has in an object.
StringRef symbolOf(const llvm::GlobalValue &Global);

} // namespace bpfhunt::ir

#endif
