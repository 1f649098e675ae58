#include "triage/Title.h"

#include "harness/oracles/object/ObjectRules.h"
#include "harness/support/Text.h"
#include "triage/blame/Needs.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

static std::string part(StringRef Before, StringRef Text,
                        StringRef After = "") {
  return Text.empty() ? "" : (Before + Text + After).str();
}

static std::string capitalized(std::string Text) {
  if (!Text.empty())
    Text[0] = llvm::toUpper(Text[0]);
  return Text;
}

/// The frames without LLVM's namespace. Empty if one of them has no name, since
/// an offset means nothing on another build.
static std::string functionsOf(const FailureSite &Site) {
  if (StringRef(Site.Frames).contains("+0x"))
    return "";
  SmallVector<StringRef> Pieces;
  StringRef(Site.Frames).split(Pieces, "llvm::");
  return llvm::join(Pieces, "");
}

/// Whether the cause says more than the signature does.
static bool hasOwnCause(const Finding &F) { return F.cause() != F.signature(); }

static std::string titleOfStop(const Finding &F, StringRef Noun) {
  std::string Functions = functionsOf(F.Site);
  if (Functions.empty())
    return Noun.str() + (F.Site.Pass.empty()
                             ? " of the compiler"
                             : part(" in the pass '", F.Site.Pass, "'"));
  return (Noun + " in " + Functions).str();
}

static std::string titleOfCrash(const Finding &F) {
  if (F.Site.OverflowsStack)
    return titleOfStop(F, "Stack overflow");
  // Any other rule is the check that failed.
  return titleOfStop(F, "Crash") + (F.Rule == "crash" ? "" : ": " + F.Rule);
}

/// A wrong value alone says nothing of how it came about.
static std::string symptomOf(const Finding &F) {
  return F.Rule == "wrong result" ? "" : F.Rule;
}

static std::string titleOfWrongCode(const Finding &F) {
  if (StringRef Rest = F.Cause;
      !F.Blamed && Rest.consume_front("wrong code from lowering: "))
    return "Wrong code: " + Rest.str();
  if (!F.Blamed && hasOwnCause(F))
    return capitalized(F.Cause);
  Attribution By = F.Blamed.value_or(Attribution());
  std::string Fault =
      F.Mend.Fault.empty() || isPatchedByChance(F) ? By.Fault : F.Mend.Fault;
  std::string Who = By.Pass.empty() ? "The backend" : By.Pass;
  std::string Flags = part(" (needs ", By.Flags, ")");
  if (!By.Construct.empty())
    return Who + " miscompiles " + By.Construct +
           part(": ", Fault.empty() ? symptomOf(F) : Fault) + Flags;
  if (!Fault.empty())
    return "Wrong code" + part(" from ", By.Pass) + ": " + Fault + Flags;
  if (!symptomOf(F).empty())
    return Who + " emits wrong code: " + F.Rule + Flags;
  return Who + " changes the value that " +
         (F.Symbols.empty() ? "a function" : F.Symbols.front()) + " returns" +
         Flags;
}

static std::string titleOfObject(const Finding &F) {
  Attribution By = F.Blamed.value_or(Attribution());
  return capitalized(F.Rule) + part(" after ", By.Pass) +
         part(", with ", By.Construct) + part(" (needs ", By.Flags, ")");
}

static std::string titleOfKind(const Finding &F) {
  using enum FindingKind;
  if (F.Rule == FaultyPadding)
    return "Code is aligned with padding that is not made of no-ops";
  if (isCompileFailure(F.Kind) && F.Blamed && !F.Blamed->Pass.empty())
    return F.Blamed->Pass + " leaves " +
           (F.Blamed->Fault.empty() ? "broken machine code" : F.Blamed->Fault) +
           part(" for ", F.Blamed->Construct);
  switch (F.Kind) {
  case Crash:
    return titleOfCrash(F);
  case Hang:
    return titleOfStop(F, "Hang");
  case Memory:
    return titleOfStop(F, "Memory blow-up");
  case Fatal:
    return "Valid code is refused: " + StringRef(F.Rule).rtrim('.').str();
  case Verifier:
    return "Bad machine code" + part(" after ", F.Site.Pass) + ": " + F.Rule +
           part(" on ", F.Site.Opcode);
  case Object:
    return titleOfObject(F);
  case Btf:
    return "BTF: " + F.cause();
  case Core:
    return "CO-RE: " + F.cause();
  case WrongCode:
    return titleOfWrongCode(F);
  case Load:
    return "A safe program is " +
           (hasOwnCause(F) ? F.Cause : "rejected: " + F.Rule);
  case Assembly:
    return capitalized(F.Rule);
  }
  llvm_unreachable("every kind is handled");
}

std::string titleOf(const Finding &F) { return oneLine(titleOfKind(F)); }

} // namespace bpfhunt
