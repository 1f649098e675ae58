// Wall time. Only budgets and progress use it; verdicts rest on CPU time.

#ifndef BPFHUNT_HARNESS_SUPPORT_STOPWATCH_H
#define BPFHUNT_HARNESS_SUPPORT_STOPWATCH_H

#include <chrono>

namespace bpfhunt {

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
};

} // namespace bpfhunt

#endif
