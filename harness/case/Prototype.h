// How a function's arguments and result travel.

#ifndef BPFHUNT_HARNESS_CASE_PROTOTYPE_H
#define BPFHUNT_HARNESS_CASE_PROTOTYPE_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace bpfhunt {

/// Arguments go in r1 to r5. From LLVM 23 on, the rest go on the stack, and the
/// kernel allows twelve in all.
constexpr unsigned RegisterArguments = 5, MaxArguments = 12;
constexpr uint64_t MaxHelperNumber = 0xffff;

struct ValueType {
  enum class Form : uint8_t {
    Void,
    Integer,
    Pointer,
    ArenaPointer,
    Other, ///< Floating-point, or more than one register.
  };
  /// What the ABI promises about the register's bits above the value.
  enum class Extension : uint8_t { None, Zero, Sign };

  Form Kind = Form::Integer;
  uint8_t Bits = 64;
  Extension Extend = Extension::None;

  bool isPointer() const {
    return Kind == Form::Pointer || Kind == Form::ArenaPointer;
  }
  uint64_t mask() const {
    if (Kind == Form::Void)
      return 0;
    return Bits >= 64 ? ~uint64_t(0) : (uint64_t(1) << Bits) - 1;
  }
  /// \p Value in a register. Bits that the ABI leaves open come from \p Rest.
  uint64_t inRegister(uint64_t Value, uint64_t Rest) const {
    if (Extend != Extension::None) {
      bool Negative = Extend == Extension::Sign && (Value >> (Bits - 1) & 1);
      Rest = Negative ? ~uint64_t(0) : 0;
    }
    return (Value & mask()) | (Rest & ~mask());
  }
  /// The register that passes the argument \p Value of a CALL.
  uint64_t passed(uint64_t Value) const {
    return Bits == 1 ? Value != 0 : inRegister(Value, Value);
  }
  /// What a stand-in sees of an argument of this type.
  uint64_t observed(uint64_t Register) const {
    return isPointer() ? Register != 0 : Register & mask();
  }

  bool operator==(const ValueType &) const = default;
};

struct Prototype {
  ValueType Result;
  /// Without the variable part.
  std::vector<ValueType> Parameters;

  /// Whether it has only integers and pointers, and not too many of them.
  bool isScalar() const {
    for (const ValueType &Parameter : Parameters)
      if (Parameter.Kind == ValueType::Form::Other)
        return false;
    return Parameters.size() <= MaxArguments &&
           Result.Kind != ValueType::Form::Other;
  }

  bool operator==(const Prototype &) const = default;
};

/// By symbol name, or helperName().
using Prototypes = std::map<std::string, Prototype, std::less<>>;

constexpr char HelperPrefix[] = "helper ";

inline std::string helperName(uint64_t Number) {
  return HelperPrefix + std::to_string(Number);
}

} // namespace bpfhunt

#endif
