// The speed of the interpreter, on compiled C, and of the host reference.

#include "harness/artifacts/HostReference.h"
#include "harness/machines/interpreter/Interpreter.h"
#include "harness/toolchain/Compiler.h"

#include <benchmark/benchmark.h>

using namespace bpfhunt;

static llvm::ExitOnError Must("benchmark set-up failed: ");

/// Arithmetic, branches, globals, stack and calls, mixed as in generated cases.
static Case workload(StringRef Level, unsigned Rounds) {
  return Must(parseCase(formatv(R"(
// RUN: clang --target=bpfel -mcpu=v4 {0} -c %s
// CALL: run({1}) == 0
unsigned table[256];
__attribute__((noinline)) unsigned mix(unsigned a, unsigned b) {{
  return (a ^ b >> 3) * 2654435761u;
}
unsigned long run(unsigned rounds) {{
  unsigned char bytes[32] = {{0};
  unsigned long sum = 1;
  for (unsigned i = 0; i < rounds; ++i) {{
    bytes[i % 32] += sum;
    table[sum & 255] ^= i;
    sum = sum * 33 + table[bytes[(i + 7) % 32]];
    if (sum % 7 == 3)
      sum += mix(sum, i);
  }
  return sum;
})",
                                Level, Rounds)
                            .str(),
                        Language::C));
}

static void interpret(benchmark::State &State, StringRef Level,
                      unsigned Rounds) {
  // Each call is run this often, with different garbage.
  constexpr unsigned RunsPerCall = 3;
  Case C = workload(Level, Rounds);
  auto Clang = Must(createStockCompiler(Must(findToolchain(""))));
  auto Object = Must(BpfObject::parse(Must(Clang->compile(C)).Product));
  Interpreter Program(*Object);
  double Steps = 0;
  for (auto Iteration : State) {
    Execution Run = Program.run(C.Calls[0]);
    if (Run.Stopped != Trap::None)
      return State.SkipWithError(Run.Detail.c_str());
    Steps += Run.Steps * RunsPerCall;
  }
  State.counters["instructions"] = {Steps, benchmark::Counter::kIsRate};
}
BENCHMARK_CAPTURE(interpret, Optimized, "-O2", 20000);
BENCHMARK_CAPTURE(interpret, Unoptimized, "-O0", 20000);
BENCHMARK_CAPTURE(interpret, ShortCall, "-O2", 4);

/// What a reducer pays for each candidate. The time is spent in other
/// processes.
static void recompute(benchmark::State &State) {
  unsigned Rounds = 0;
  for (auto Iteration : State) {
    Case C = workload("-O2", ++Rounds);
    Reference Host = Must(recomputeCalls(C));
    if (Host.Kind != Reference::Status::Known)
      return State.SkipWithError(Host.Reason.c_str());
  }
}
BENCHMARK(recompute)->UseRealTime()->Unit(benchmark::kMillisecond);
