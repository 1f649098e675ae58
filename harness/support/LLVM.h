// The LLVM vocabulary types that all of bpfhunt uses without qualification.

#ifndef BPFHUNT_HARNESS_SUPPORT_LLVM_H
#define BPFHUNT_HARNESS_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace bpfhunt {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
using llvm::function_ref;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

/// An error whose message is meant for the user.
inline Error makeError(const Twine &Message) {
  return llvm::createStringError(Message);
}

} // namespace bpfhunt

#endif
