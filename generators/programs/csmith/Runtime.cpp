#include "generators/programs/csmith/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <set>

namespace bpfhunt {

constexpr StringRef Prelude = R"(typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
static uint64_t checksum;
static int laps;
#define LAP (laps < 500 && ++laps)
#define transparent_crc(value, name, print) checksum = checksum * 31 + (value)
)";

/// Defines a name such as safe_lshift_func_int8_t_s_u. Any result will do, so
/// long as there is one for all operands.
static std::string defineSafeOperation(StringRef Name, bool SignedDivision) {
  auto [Operation, Rest] = Name.drop_front(strlen("safe_")).split("_func_");
  StringRef Type = Rest.take_front(Rest.find("_t") + 2);
  unsigned Width = 0;
  Type.drop_until(llvm::isDigit).consumeInteger(10, Width);
  std::string Wrapped = Width == 64 ? "(uint64_t)a" : "(uint32_t)a";
  StringRef Sign = llvm::StringSwitch<StringRef>(Operation)
                       .Case("add", "+")
                       .Case("sub", "-")
                       .Case("mul", "*")
                       .Case("div", "/")
                       .Case("mod", "%")
                       .Default("");
  std::string Value;
  if (Operation == "unary_minus")
    return formatv("static {0} {1}({0} a) {{ return -{2}; }\n", Type, Name,
                   Wrapped);
  if (Operation == "lshift")
    Value = formatv("{0} << (b & {1})", Wrapped, Width - 1);
  else if (Operation == "rshift")
    Value = formatv("a >> (b & {0})", Width - 1);
  else if (Operation != "div" && Operation != "mod")
    Value = formatv("{0} {1} b", Wrapped, Sign);
  else if (SignedDivision && Type.starts_with("int"))
    Value = formatv("b == 0 || b == -1 ? a : a {0} b", Sign);
  else
    Value = formatv("b == 0 ? a : {0} {1} b", Wrapped, Sign);
  return formatv("static {0} {1}({0} a, {0} b) {{ return {2}; }\n", Type, Name,
                 Value);
}

/// The loops that fill and sum arrays count with i, j or k, and must finish.
static bool isArrayLoop(StringRef Code) {
  return Code.consume_front("for (") && Code.drop_front().starts_with(" = 0;");
}

/// The line as the case has it; empty to drop it.
static std::string adapt(StringRef Line, bool InMain) {
  StringRef Code = Line.trim();
  if (Code.starts_with("#include") || Code.contains("__undefined") ||
      Code.starts_with("platform_main_") || Code.starts_with("crc32_gentab") ||
      Code.starts_with("int print_hash_value"))
    return "";
  if (Code.starts_with("int main"))
    return ("uint64_t " + CsmithEntry + "(void)").str();
  if (InMain && Code == "return 0;")
    return "    return checksum;";
  // With internal linkage, the optimizer would fold most of the program.
  Line.consume_front("static ");
  std::string Text = Line.str();
  if (Code.starts_with("goto "))
    Text.insert(Text.find("goto "), "if (LAP) ");
  else if (Code.starts_with("for (") && !isArrayLoop(Code))
    Text.insert(Text.find(';') + 1, " LAP &&");
  return Text;
}

std::string withRuntime(StringRef Program, bool SignedDivision) {
  std::set<StringRef> Operations;
  for (size_t At = 0; (At = Program.find("safe_", At)) != StringRef::npos; ++At)
    Operations.insert(Program.substr(At).split('(').first);

  std::string Text = Prelude.str();
  for (StringRef Name : Operations)
    Text += defineSafeOperation(Name, SignedDivision);
  bool InMain = false;
  for (StringRef Line : llvm::split(Program, '\n')) {
    InMain |= Line.starts_with("int main");
    std::string Adapted = adapt(Line, InMain);
    if (!StringRef(Adapted).trim().empty())
      Text += Adapted + "\n";
  }
  return Text;
}

} // namespace bpfhunt
