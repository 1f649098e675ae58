// Prints the model's types, variables and functions as debug-info metadata.
// Features of style choose among the ways that front ends have to say the same
// thing, and leave out fields that the verifier does not insist on.

#ifndef BPFHUNT_GENERATORS_PRINTERS_DEBUGINFOPRINTER_H
#define BPFHUNT_GENERATORS_PRINTERS_DEBUGINFOPRINTER_H

#include "generators/choices/Swarm.h"
#include "generators/model/Program.h"

namespace bpfhunt {

/// Styles of types.
ArrayRef<Feature> debugTypeFeatures();
/// Styles of units, functions and locations.
ArrayRef<Feature> debugScopeFeatures();

/// Each function gives a reference to a node, such as `!7`.
class DebugInfoPrinter {
public:
  explicit DebugInfoPrinter(Swarm &Style) : Style(Style) {}

  /// `null` for void.
  std::string type(const Type *T);
  /// \p Scope is the function of a static local.
  std::string variable(const Variable &D, StringRef Scope = "");

  struct Subprogram {
    std::string Node;
    std::vector<std::string> Parameters;
  };
  Subprogram function(const Declaration &D, const Type *Ty);
  std::string location(StringRef Scope, unsigned Line, unsigned Column,
                       StringRef File = "");

  /// All nodes, with the compile unit. Empty if nothing was asked for.
  std::string finish();

private:
  /// The fields of one node.
  class Fields {
  public:
    /// An empty \p Value leaves the field out.
    Fields &add(StringRef Name, const Twine &Value);
    Fields &add(StringRef Name, uint64_t Value) {
      return add(Name, Twine(Value));
    }
    Fields &quote(StringRef Name, StringRef Text);
    std::string node(StringRef Kind) const;

  private:
    std::string Text;
  };

  // DebugInfoPrinter.cpp
  size_t reserve();
  std::string add(std::string Node);
  std::string unit();
  std::string file();
  std::string scope();
  static std::string reference(size_t Node) {
    return "!" + std::to_string(Node);
  }
  static std::string tuple(ArrayRef<std::string> Elements);
  static std::string annotations(StringRef Kind, ArrayRef<std::string> Tags);

  // DebugTypePrinter.cpp
  std::string describe(const Type &T);
  std::string derived(const Type &T, StringRef Tag);
  std::string pointer(const Type &T);
  std::string array(const Type &T);
  std::string enumeration(const Type &T);
  std::string prototype(const Type &T);
  std::string record(const Type &T);
  std::string member(const Member &M, const Type &Record);
  std::string variantPart(const Type &T);

  Swarm &Style;
  std::vector<std::string> Nodes;
  std::map<const Type *, size_t> NodeOfType;
  /// Types that have a number and no text yet.
  std::vector<const Type *> Pending;
  std::vector<std::string> Globals;
  std::optional<size_t> Unit;
  std::string File;
  std::string Namespace;
};

} // namespace bpfhunt

#endif
