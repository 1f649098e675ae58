// What the JSON files of a run's folder share: their version, and how they are
// read and printed.

#ifndef BPFHUNT_FUZZERS_STORE_FORMAT_H
#define BPFHUNT_FUZZERS_STORE_FORMAT_H

#include "harness/support/Json.h"

namespace bpfhunt {

/// Raised when a reader of the old files would misread the new ones. Added keys
/// do not raise it.
constexpr int64_t StoreFormat = 1;

/// Reads a JSON object, and refuses one in a newer format.
Expected<llvm::json::Value> readVersioned(const Twine &Path);

/// The error for a file whose keys \p Problem describes.
Error damaged(const Twine &Path, Error Problem);

template <typename T>
llvm::json::Object toObject(const std::map<std::string, T> &Table) {
  llvm::json::Object Keys;
  for (const auto &[Key, Value] : Table)
    Keys[Key] = Value;
  return Keys;
}

/// To a binary fraction, which prints short and reads back as it was.
double roundSeconds(double Seconds);

std::string printJson(const llvm::json::Value &Value);

} // namespace bpfhunt

#endif
