// What a function that a case declares but does not define returns. The
// interpreter, the host reference and the generators' evaluator all use this.
//
// A stand-in has no state and writes no memory. It is named after the extern
// function, or "helper 7" for helper number 7. Its value is
//
//   StandIn Value(Name);
//   for each parameter of the prototype
//     Value.observe(Argument)
//   Value.result()
//
// An integer argument is observed zero-extended from the width of its
// parameter. A pointer is observed as 0 if null and 1 otherwise, since
// addresses differ between machines. The result is truncated to the return
// type; a _Bool takes bit 0, and a pointer is null.

#ifndef BPFHUNT_HARNESS_MACHINES_INTERPRETER_STANDIN_H
#define BPFHUNT_HARNESS_MACHINES_INTERPRETER_STANDIN_H

#include <cstdint>
#include <string_view>

namespace bpfhunt {

class StandIn {
public:
  explicit StandIn(std::string_view Name) {
    for (unsigned char Letter : Name)
      observe(Letter);
  }

  /// One step of SplitMix64, so every bit of \p Argument reaches every bit of
  /// the result.
  void observe(uint64_t Argument) {
    State = (State ^ Argument) + 0x9e3779b97f4a7c15;
    State = (State ^ State >> 30) * 0xbf58476d1ce4e5b9;
    State = (State ^ State >> 27) * 0x94d049bb133111eb;
    State ^= State >> 31;
  }

  uint64_t result() const { return State; }

private:
  uint64_t State = 0;
};

} // namespace bpfhunt

#endif
