// What a toolchain can do. Each capability is probed by compiling a sample,
// never inferred from a version number.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_CAPABILITIES_H
#define BPFHUNT_HARNESS_TOOLCHAIN_CAPABILITIES_H

#include <cstdint>

namespace bpfhunt {

enum class Capability {
  CpuV3,
  CpuV4,
  Gotox,           ///< Computed goto and jump tables, with -mcpu=v4.
  AsmGoto,         ///< Without outputs.
  AsmGotoOutputs,  ///< With outputs that hold at its labels too.
  MayGoto,         ///< In inline assembly.
  FetchAtomics,    ///< and, or, xor, xchg and cmpxchg, with -mcpu=v3.
  LoadAcquire,     ///< Atomic loads and stores, with -mcpu=v4.
  ArenaCast,       ///< Casts to and from address space 1.
  FastCall,        ///< The bpf_fastcall attribute.
  RecordArguments, ///< Records of up to 16 bytes are passed by value.
  Trap,            ///< __builtin_trap.
  StackSizeOption, ///< -mllvm -bpf-stack-size=N.
  AccessIndex,     ///< The preserve_access_index attribute and builtin.
  FieldInfo,
  TypeInfo, ///< __builtin_preserve_type_info and _enum_value.
  TypeMatches,
  TypeId,
  StaticOffset,
  DeclTag,
  TypeTag,
  Freeze,         ///< The instruction of IR.
  OpaquePointers, ///< IR spells pointers `ptr`.
  StackArguments, ///< The sixth argument and later ones go through r11.
  TwoWordResults, ///< A result of up to 16 bytes comes back in r0 and r2.
  Llc,
  Opt,
  Last = Opt
};

class Capabilities {
public:
  static Capabilities all() {
    Capabilities Everything;
    Everything.Bits = bit(Capability::Last) * 2 - 1;
    return Everything;
  }

  bool has(Capability C) const { return Bits & bit(C); }
  void set(Capability C, bool Present = true) {
    Bits = Present ? Bits | bit(C) : Bits & ~bit(C);
  }

  void add(const Capabilities &Other) { Bits |= Other.Bits; }

private:
  static uint64_t bit(Capability C) {
    return uint64_t(1) << static_cast<unsigned>(C);
  }

  uint64_t Bits = 0;
};

} // namespace bpfhunt

#endif
