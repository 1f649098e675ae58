// Units, variables, functions and locations.

#include "generators/printers/DebugInfoPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

ArrayRef<Feature> debugScopeFeatures() {
  static constexpr Feature Table[] = {
      {"namespaces", 20},      {"dwarf-5", 30},
      {"embedded-source", 8},  {"line-zero", 8},
      {"line-tables-unit", 3}, {"no-debug-unit", 2},
      {"no-function-file", 2}, {"no-function-type", 2},
      {"no-function-name", 2}, {"no-retained-nodes", 8},
      {"debug-values", 35}};
  return Table;
}

DebugInfoPrinter::Fields &DebugInfoPrinter::Fields::add(StringRef Name,
                                                        const Twine &Value) {
  std::string Printed = Value.str();
  if (!Printed.empty())
    Text += (Text.empty() ? "" : ", ") + Name.str() + ": " + Printed;
  return *this;
}

DebugInfoPrinter::Fields &DebugInfoPrinter::Fields::quote(StringRef Name,
                                                          StringRef Value) {
  return Value.empty() ? *this : add(Name, "\"" + Value + "\"");
}

std::string DebugInfoPrinter::Fields::node(StringRef Kind) const {
  return ("!" + Kind + "(" + Text + ")").str();
}

size_t DebugInfoPrinter::reserve() {
  Nodes.emplace_back();
  return Nodes.size() - 1;
}

std::string DebugInfoPrinter::add(std::string Node) {
  Nodes.push_back(std::move(Node));
  return reference(Nodes.size() - 1);
}

std::string DebugInfoPrinter::tuple(ArrayRef<std::string> Elements) {
  return "!{" + llvm::join(Elements, ", ") + "}";
}

std::string DebugInfoPrinter::annotations(StringRef Kind,
                                          ArrayRef<std::string> Tags) {
  std::vector<std::string> Pairs;
  for (const std::string &Tag : Tags)
    Pairs.push_back(tuple({"!\"" + Kind.str() + "\"", "!\"" + Tag + "\""}));
  return Pairs.empty() ? "" : tuple(Pairs);
}

std::string DebugInfoPrinter::unit() {
  if (!Unit)
    Unit = reserve();
  return reference(*Unit);
}

std::string DebugInfoPrinter::file() {
  if (!File.empty())
    return File;
  Fields F;
  F.quote("filename", "case.src").quote("directory", "/src");
  if (Style.take("embedded-source"))
    F.quote("source", "first\\0Asecond\\0A\\0Afourth");
  return File = add(F.node("DIFile"));
}

std::string DebugInfoPrinter::scope() {
  if (Namespace.empty() && Style.take("namespaces"))
    Namespace = add("!DINamespace(name: \"space\", scope: null)");
  return Namespace;
}

static bool isLocal(const Declaration &D) {
  return D.Link == Linkage::Static || D.Link == Linkage::Private;
}

std::string DebugInfoPrinter::variable(const Variable &D, StringRef Scope) {
  Fields F;
  F.quote("name", D.Name).quote("linkageName", D.Label);
  F.add("scope", !Scope.empty()    ? Scope.str()
                 : scope().empty() ? unit()
                                   : scope());
  F.add("type", type(D.Ty));
  F.add("isLocal", isLocal(D) ? "true" : "false");
  F.add("isDefinition", D.isExtern() ? "false" : "true");
  F.add("annotations", annotations("btf_decl_tag", D.Tags));
  std::string Node = add("distinct " + F.node("DIGlobalVariable"));
  Node = add("!DIGlobalVariableExpression(var: " + Node +
             ", expr: !DIExpression())");
  // Newer releases discard all debug info if a unit lists a static local.
  if (Scope.empty())
    Globals.push_back(Node);
  return Node;
}

DebugInfoPrinter::Subprogram DebugInfoPrinter::function(const Declaration &D,
                                                        const Type *Ty) {
  size_t Node = reserve();
  Subprogram Result = {reference(Node), {}};
  for (auto [Index, Parameter] : llvm::enumerate(Ty->members())) {
    Fields F;
    F.quote("name", Parameter.Name).add("arg", Index + 1);
    F.add("scope", Result.Node).add("type", type(Parameter.Ty));
    F.add("annotations", annotations("btf_decl_tag", Parameter.Tags));
    Result.Parameters.push_back(add(F.node("DILocalVariable")));
  }

  Fields F;
  if (Style.take("no-function-name"))
    F.quote("linkageName", D.Name);
  else
    F.quote("name", D.Name).quote("linkageName", D.Label);
  F.add("scope", scope());
  if (!Style.take("no-function-file"))
    F.add("file", file()).add("line", 1);
  if (!Style.take("no-function-type"))
    F.add("type", type(Ty->Plain));
  if (D.isExtern())
    F.add("spFlags", "0");
  else
    F.add("spFlags", isLocal(D) ? "DISPFlagLocalToUnit | DISPFlagDefinition"
                                : "DISPFlagDefinition")
        .add("unit", unit());
  // A unit of line tables has no variables.
  if (Style.on("line-tables-unit"))
    Result.Parameters.clear();
  if (!Result.Parameters.empty() && !Style.take("no-retained-nodes"))
    F.add("retainedNodes", tuple(Result.Parameters));
  F.add("annotations", annotations("btf_decl_tag", D.Tags));
  Nodes[Node] = (D.isExtern() ? "" : "distinct ") + F.node("DISubprogram");
  return Result;
}

std::string DebugInfoPrinter::location(StringRef Scope, unsigned Line,
                                       unsigned Column, StringRef OtherFile) {
  std::string In = Scope.str();
  if (!OtherFile.empty())
    In = add("!DILexicalBlockFile(scope: " + In +
             ", file: !DIFile(filename: \"" + OtherFile.str() +
             "\", directory: \"\"), discriminator: 0)");
  Fields F;
  if (Line % 2 || !Style.take("line-zero"))
    F.add("line", Line).add("column", Column);
  return add(F.add("scope", In).node("DILocation"));
}

std::string DebugInfoPrinter::finish() {
  if (Nodes.empty())
    return "";
  while (!Pending.empty()) {
    const Type *T = Pending.back();
    Pending.pop_back();
    std::string Node = describe(*T);
    Nodes[NodeOfType[T]] = std::move(Node);
  }

  std::string CompileUnit = unit();
  Fields F;
  F.add("language", Style.on("variant-parts") ? "DW_LANG_Rust"
                    : Style.on("classes")     ? "DW_LANG_C_plus_plus"
                                              : "DW_LANG_C99");
  F.add("file", file());
  F.add("emissionKind", Style.take("no-debug-unit")      ? "NoDebug"
                        : Style.take("line-tables-unit") ? "LineTablesOnly"
                                                         : "FullDebug");
  if (!Globals.empty())
    F.add("globals", tuple(Globals));
  Nodes[*Unit] = "distinct " + F.node("DICompileUnit");
  std::vector<std::string> Flags = {
      add("!{i32 2, !\"Debug Info Version\", i32 3}")};
  if (Style.take("dwarf-5"))
    Flags.push_back(add("!{i32 7, !\"Dwarf Version\", i32 5}"));

  std::string Text = "!llvm.dbg.cu = " + tuple(CompileUnit) +
                     "\n!llvm.module.flags = " + tuple(Flags) + "\n";
  for (auto [Number, Node] : llvm::enumerate(Nodes))
    Text += reference(Number) + " = " + Node + "\n";
  return Text;
}

} // namespace bpfhunt
