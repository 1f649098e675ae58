// The parts of the runner. Once enterSandbox() returns, they may not allocate
// or make any system call but to report and exit.

#ifndef BPFHUNT_HARNESS_MACHINES_HOST_RUNNER_RUNNER_H
#define BPFHUNT_HARNESS_MACHINES_HOST_RUNNER_RUNNER_H

#include "harness/machines/host/runner/Job.h"

#include <span>
#include <string_view>

namespace bpfhunt::runner {

/// Prints \p Word and the rest of a line.
[[gnu::format(printf, 2, 3)]] void report(const char *Word, const char *Format,
                                          ...);
/// Ends the run after a report.
[[noreturn]] void finish();
/// Ends the run before any of the case's code: this machine is at fault.
[[noreturn]] void failToStart(const char *Step);

/// Fresh read-write memory that costs nothing until touched.
char *reserve(uint64_t Bytes);

/// From here on, a fault is reported, and a system call kills the process.
void enterSandbox();

/// How every function of the case is called, and calls a stand-in.
using AnyFunction = uint64_t(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                             uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                             uint64_t, uint64_t);

/// A function of the runner that an undefined symbol can mean.
struct Provided {
  std::string_view Name;
  void *Address;
};
template <typename Function>
Provided provide(std::string_view Name, Function *Address) {
  return {Name, reinterpret_cast<void *>(Address)};
}

/// Writes the stubs of \p Imports into \p Image, a copy of what is at \p Base.
void bindImports(std::span<const Import> Imports, char *Image, uint64_t Base);
/// The stub of a helper; 0 if the case declares none of that number.
uint64_t helperStub(uint64_t Number);
/// The import whose stub is at or just before \p Address, or null.
const Import *importNear(uint64_t Address);
/// The hash of the stand-ins called since the last time that this was asked.
uint64_t takeObserved();

void reserveShadow(const Job &J, uint64_t StackTop);
/// Makes \p Objects accessible and initialized, and restarts the count.
void resetShadow(std::span<const Object> Objects);
uint64_t accessCount();
/// Says that the value about to be returned to the program is initialized.
void markResultInitialized();
/// Ends the run if any of these bits of the value just returned is not.
void requireResultInitialized(uint64_t Mask);
std::span<const Provided> sanitizerFunctions();

} // namespace bpfhunt::runner

#endif
