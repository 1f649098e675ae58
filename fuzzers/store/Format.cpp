#include "fuzzers/store/Format.h"

#include "harness/readers/input/FileContent.h"
#include "harness/support/Files.h"

#include <cmath>

namespace bpfhunt {

Error damaged(const Twine &Path, Error Problem) {
  return makeError("'" + Path + "' is not as bpfhunt wrote it: " +
                   toString(std::move(Problem)));
}

Expected<llvm::json::Value> readVersioned(const Twine &Path) {
  Expected<std::string> Content = readFile(Path);
  if (!Content)
    return Content.takeError();
  // People add notes to these files, with any editor.
  Expected<llvm::json::Value> Value = llvm::json::parse(decodeText(*Content));
  if (!Value)
    return damaged(Path, Value.takeError());
  const llvm::json::Object *Keys = Value->getAsObject();
  std::optional<int64_t> Format =
      Keys ? Keys->getInteger("format") : std::nullopt;
  if (!Format)
    return damaged(Path, makeError("it states no format"));
  if (*Format > StoreFormat)
    return makeError(formatv("'{0}' is in format {1}, and this bpfhunt reads "
                             "formats up to {2}; use a newer bpfhunt",
                             Path.str(), *Format, StoreFormat));
  return Value;
}

double roundSeconds(double Seconds) { return std::round(Seconds * 8) / 8; }

std::string printJson(const llvm::json::Value &Value) {
  return formatv("{0:2}\n", Value);
}

} // namespace bpfhunt
