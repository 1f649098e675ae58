#include "cli/Workers.h"

#include "harness/toolchain/process/Interrupt.h"
#include "triage/baseline/BaselineJudge.h"

#include <atomic>
#include <thread>

namespace bpfhunt {

static Expected<std::unique_ptr<Judge>> judgeLike(Judge &First) {
  return createJudge(First.toolchain(),
                     First.baseline()
                         ? std::optional(First.baseline()->toolchain())
                         : std::nullopt);
}

Error forEachJob(Judge &First, unsigned Threads, size_t Count,
                 function_ref<Error(Judge &, size_t)> Job) {
  std::atomic<size_t> Next = 0;
  std::atomic<bool> Failed = false;
  std::string Failure;
  auto Note = [&](Error E) {
    if (std::string Message = toString(std::move(E));
        !Message.empty() && !Failed.exchange(true))
      Failure = Message;
  };
  auto Work = [&](Judge &J) {
    for (size_t Index; !Failed && (Index = Next++) < Count;)
      Note(interrupted() ? makeError("interrupted") : Job(J, Index));
  };
  {
    std::vector<std::jthread> Others;
    while (Others.size() + 1 < std::min<size_t>(Threads, Count))
      Others.emplace_back([&] {
        if (Expected<std::unique_ptr<Judge>> Own = judgeLike(First))
          Work(**Own);
        else
          Note(Own.takeError());
      });
    Work(First);
  }
  return Failed ? makeError(Failure) : Error::success();
}

Expected<std::vector<Judge *>>
judgesLike(Judge &First, unsigned Count,
           std::vector<std::unique_ptr<Judge>> &Owned) {
  std::vector<Judge *> Judges{&First};
  while (Judges.size() < Count) {
    if (Error E = judgeLike(First).moveInto(Owned.emplace_back()))
      return E;
    Judges.push_back(Owned.back().get());
  }
  return Judges;
}

} // namespace bpfhunt
