#include "harness/oracles/Oracle.h"

namespace bpfhunt {

ArrayRef<Oracle> allOracles() {
  using enum FindingKind;
  static const Oracle All[] = {
      {"compile", {Crash, Hang, Memory, Fatal, Verifier}, judgeCompile},
      {"object", {Object}, judgeObject},
      {"calls", {WrongCode}, judgeCalls},
      {"effects", {WrongCode}, judgeEffects},
      {"btf", {Btf}, judgeBtf},
      {"core", {Core}, judgeCore},
      {"relocate", {Core}, judgeRelocated},
      {"load", {Load}, judgeLoad},
  };
  return All;
}

} // namespace bpfhunt
