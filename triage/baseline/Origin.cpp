#include "triage/baseline/Origin.h"

#include "harness/toolchain/Invocation.h"
#include "triage/baseline/SameOutput.h"
#include "triage/bisect/Stages.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// It writes the code, the symbols and the BTF, and no dump shows those.
static constexpr StringRef LastPass = "BPF Assembly Printer";

namespace {
struct Dump {
  std::string Pass;
  std::string Text;
};
} // namespace

/// Machine IR names some metadata by its address.
static std::string withoutAddresses(StringRef Text) {
  std::string Plain;
  for (StringRef Part : llvm::split(Text, "<0x"))
    Plain += Plain.empty() ? Part : Part.drop_while(llvm::isHexDigit);
  return Plain;
}

static Expected<std::vector<Dump>> dumpsOf(Judge &J, Case C) {
  constexpr uint64_t MaxBytes = 64 << 20;
  addLlvmOption(C.Pipeline.back(), "-print-after-all");
  Expected<Compilation> Done = J.compiler().compile(
      C, {.OutputBytes = MaxBytes, .KeptErrorBytes = MaxBytes});
  if (!Done)
    return Done.takeError();
  std::string Log =
      withoutAddresses(anonymized(Done->Process.Stderr, *Done, J.toolchain()));
  std::vector<Dump> Dumps;
  for (StringRef Part :
       llvm::drop_begin(llvm::split(Log, "*** IR Dump After "))) {
    auto [Heading, Body] = Part.split('\n');
    // Warnings come before a dump, and the mark of a comment starts the next.
    Dumps.push_back({Heading.split(" ***")
                         .first.split(" on ")
                         .first.split(" (")
                         .first.str(),
                     Body.rtrim("#; \n").str()});
  }
  return Dumps;
}

static Expected<std::string> firstDifference(Judge &J, const Case &C) {
  std::vector<Dump> Now, Then;
  if (Error E = dumpsOf(J, C).moveInto(Now))
    return E;
  if (Error E = dumpsOf(*J.baseline(), C).moveInto(Then))
    return E;
  for (size_t I = 0; I < Then.size(); ++I) {
    // What follows a whole dump is a message of the next pass.
    bool FollowsMessage = I && Now[I - 1].Text != Then[I - 1].Text;
    if (FollowsMessage || I == Now.size() || Now[I].Pass != Then[I].Pass ||
        (!StringRef(Now[I].Text).starts_with(Then[I].Text) &&
         !StringRef(Then[I].Text).starts_with(Now[I].Text)))
      return Then[I].Pass;
  }
  return LastPass.str();
}

Expected<std::string> originOf(Judge &J, const Case &C) {
  if (!J.baseline() ||
      J.baseline()->toolchain().Release != J.toolchain().Release)
    return "";
  Artifacts After(C, J.compiler()), Before(C, J.baseline()->compiler());
  // The fewer passes are dumped, the sooner it is done.
  Case Dumped = C;
  if (!isMachineLevel(C.Lang) && C.Pipeline.front().Program != Tool::Llc) {
    Case Optimizer = *stopAfter(C, Stage::Optimizer),
         FrontEnd = *stopAfter(C, Stage::FrontEnd);
    Artifacts &Optimized = After.variant(Optimizer);
    if (isSameProduct(Before.variant(Optimizer), Optimized))
      Dumped = startAtCodeGenerator(
          C, anonymized(Optimized.compilation().Product,
                        Optimized.compilation(), J.toolchain()));
    else if (isSameProduct(Before.variant(FrontEnd), After.variant(FrontEnd)))
      Dumped = Optimizer;
    else
      return "";
  }
  if (Error E = llvm::joinErrors(After.takeError(), Before.takeError()))
    return E;
  return firstDifference(J, Dumped);
}

} // namespace bpfhunt
