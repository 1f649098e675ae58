#include "triage/export/Captures.h"

#include "llvm/Support/Regex.h"

#include <map>
#include <set>

namespace bpfhunt {

namespace {
struct Operand {
  /// Of the register's digit in its check.
  size_t Position;
  char Register;
  /// Whether the instruction gives it a value without reading it.
  bool IsSet;
};
} // namespace

static std::vector<Operand> operandsOf(StringRef Check) {
  static const llvm::Regex Register("[ (-][rw]([0-9])([ ,)]|$)");
  std::vector<Operand> All;
  SmallVector<StringRef> Found;
  for (StringRef Rest = Check;
       Check.starts_with("CHECK: ") && Register.match(Rest, &Found);) {
    size_t At = Found[1].begin() - Check.begin();
    Rest = Check.substr(At + 1);
    All.push_back(
        {At, Check[At],
         At == StringRef("CHECK: r").size() && Rest.starts_with(" = ")});
  }
  return All;
}

/// The places of \p Checks in \p Open, as close together as can be.
static std::set<size_t> placesOf(ArrayRef<std::string> Checks,
                                 ArrayRef<std::string> Open) {
  size_t At = 0;
  for (const std::string &Check : Checks)
    if (At = llvm::find(Open.drop_front(At), Check) - Open.begin();
        At++ == Open.size())
      return {};
  std::set<size_t> Places;
  for (const std::string &Check : llvm::reverse(Checks)) {
    while (Open[--At] != Check)
      continue;
    Places.insert(At);
  }
  return Places;
}

/// The last line of its function before \p Place that sets \p Register.
static std::optional<size_t> sourceOf(char Register, size_t Place,
                                      ArrayRef<std::string> Exact) {
  while (Place-- && StringRef(Exact[Place]).starts_with("CHECK: "))
    if (std::vector All = operandsOf(Exact[Place]);
        !All.empty() && All[0].IsSet && All[0].Register == Register)
      return Place;
  return std::nullopt;
}

std::vector<std::string> withCaptures(ArrayRef<std::string> Checks,
                                      ArrayRef<std::string> Open,
                                      ArrayRef<std::string> Exact,
                                      bool WithSources) {
  std::set<size_t> Places = placesOf(Checks, Open);
  for (size_t Place : WithSources ? Places : std::set<size_t>())
    for (Operand O : operandsOf(Exact[Place]))
      if (std::optional<size_t> Source =
              O.IsSet ? std::nullopt : sourceOf(O.Register, Place, Exact))
        Places.insert(*Source);

  std::vector<std::string> Result;
  std::map<char, std::string> Names;
  unsigned Count = 0;
  for (size_t Place : Places) {
    std::string Check = Exact[Place];
    std::map<char, std::string> Before = Names;
    // From the right, so that positions hold and a result is named last.
    for (std::vector All = operandsOf(Check); Operand O : llvm::reverse(All)) {
      std::string Name = Before[O.Register];
      if (O.IsSet || Name.empty())
        Name = (Names[O.Register] = "R" + std::to_string(++Count)) + ":[0-9]";
      Check.replace(O.Position, 1, "[[" + Name + "]]");
    }
    Result.push_back(std::move(Check));
  }
  return Result;
}

} // namespace bpfhunt
