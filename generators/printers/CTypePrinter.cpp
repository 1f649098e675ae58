#include "generators/printers/CTypePrinter.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// Deeper records are not indented further, which keeps the text linear.
constexpr unsigned MaxIndentedLevel = 8;

std::string attribute(const Twine &Text) {
  return ("__attribute__((" + Text + "))").str();
}

std::string declTags(ArrayRef<std::string> Tags) {
  std::string Text;
  for (const std::string &Tag : Tags)
    Text += " " + attribute("btf_decl_tag(\"" + Tag + "\")");
  return Text;
}

static std::string alignedAttribute(uint64_t Aligned) {
  return Aligned ? " " + attribute("aligned(" + Twine(Aligned) + ")") : "";
}

static std::string recordAttributes(const Attributes &Attrs) {
  std::string Text = alignedAttribute(Attrs.Aligned) + declTags(Attrs.Tags);
  if (Attrs.Packed)
    Text += " " + attribute("packed");
  if (Attrs.AccessIndex)
    Text += " " + attribute("preserve_access_index");
  if (Attrs.StaticOffset)
    Text += " " + attribute("preserve_static_offset");
  return Text;
}

static std::string keywordAndTag(const Type &T) {
  std::string Keyword = T.Kind == TypeKind::Enum    ? "enum"
                        : T.Kind == TypeKind::Union ? "union"
                        : T.Attrs.Class             ? "class"
                                                    : "struct";
  return T.Name.empty() ? Keyword : Keyword + " " + T.Name;
}

/// Empty if \p T is not a qualifier.
static std::string qualifierOf(const Type &T) {
  switch (T.Kind) {
  case TypeKind::Const:
    return "const";
  case TypeKind::Volatile:
    return "volatile";
  case TypeKind::Restrict:
    return "__restrict";
  case TypeKind::Tagged:
    return attribute("btf_type_tag(\"" + T.Name + "\")");
  case TypeKind::Arena:
    return attribute("address_space(1)");
  default:
    return "";
  }
}

static std::string enumeratorValue(const Type &Enum, uint64_t Value) {
  if (!Enum.Signed)
    return llvm::utostr(Value) + (int64_t(Value) < 0 ? "u" : "");
  // The literal after a minus sign must itself fit.
  if (int64_t(Value) == INT64_MIN)
    return llvm::itostr(INT64_MIN + 1) + " - 1";
  return llvm::itostr(Value);
}

namespace {

/// Expands a declaration into text and smaller declarations, until only text
/// is left.
class Expander {
public:
  std::string declaration(const Type *T, StringRef Name) {
    expandDeclaration({Name.str(), T, 0});
    return finish();
  }
  std::string body(const Type &T) {
    expandBody(T, 0);
    return finish();
  }

private:
  /// Text, or with a type the declaration of the name in Text.
  struct Piece {
    std::string Text;
    const Type *Declared = nullptr;
    unsigned Level = 0;
  };

  std::string finish();
  void expandDeclaration(const Piece &Declaration);
  void expandSpecifier(const Type &T, unsigned Level);
  void expandBody(const Type &T, unsigned Level);
  void expandSuffix(const Type &T, unsigned Level);
  void add(std::string Text) { Expansion.push_back({std::move(Text)}); }
  void newLine(unsigned Level) {
    add("\n" + std::string(2 * std::min(Level, MaxIndentedLevel), ' '));
  }

  std::vector<Piece> Expansion;
};

} // namespace

std::string Expander::finish() {
  std::string Text;
  std::vector<Piece> Pending;
  while (true) {
    std::move(Expansion.rbegin(), Expansion.rend(),
              std::back_inserter(Pending));
    Expansion.clear();
    if (Pending.empty())
      return Text;
    Piece Next = std::move(Pending.back());
    Pending.pop_back();
    if (Next.Declared)
      expandDeclaration(Next);
    else
      Text += Next.Text;
  }
}

void Expander::expandDeclaration(const Piece &Declaration) {
  // What stands left of the name, nearest first; and the types that add to its
  // right, with null for a closing parenthesis.
  std::vector<std::string> Left;
  std::vector<const Type *> Right;
  std::string Qualifiers;
  std::string Attributes;
  bool AfterPointer = false;
  const Type *T = Declaration.Declared;
  for (;; T = T->Base) {
    std::string Qualifier = qualifierOf(*T);
    if (T->Kind == TypeKind::Tagged || T->Kind == TypeKind::Arena) {
      Attributes.insert(0, Qualifier + " ");
    } else if (!Qualifier.empty()) {
      Qualifiers += Qualifier + " ";
    } else if (T->Kind == TypeKind::Pointer || T->Kind == TypeKind::Reference) {
      Left.push_back((T->Kind == TypeKind::Pointer ? "*" : "&") +
                     std::exchange(Qualifiers, "") +
                     std::exchange(Attributes, ""));
      AfterPointer = true;
    } else if (T->Kind == TypeKind::Array || T->Kind == TypeKind::Function) {
      if (std::exchange(AfterPointer, false)) {
        Left.push_back("(" + std::exchange(Attributes, ""));
        Right.push_back(nullptr);
      }
      Right.push_back(T);
    } else {
      break;
    }
  }

  add(Qualifiers);
  expandSpecifier(*T, Declaration.Level);
  std::string Declarator =
      " " + Attributes + llvm::join(llvm::reverse(Left), "") + Declaration.Text;
  add(Right.empty() ? StringRef(Declarator).rtrim().str() : Declarator);
  for (const Type *Suffix : Right) {
    if (Suffix)
      expandSuffix(*Suffix, Declaration.Level);
    else
      add(")");
  }
}

void Expander::expandSpecifier(const Type &T, unsigned Level) {
  switch (T.Kind) {
  case TypeKind::Struct:
  case TypeKind::Union:
  case TypeKind::Enum:
    return T.Name.empty() ? expandBody(T, Level) : add(keywordAndTag(T));
  case TypeKind::Complex:
    return add("_Complex " + T.Base->Name);
  case TypeKind::MemberPointer:
    return add("__typeof__(int " + T.Base->Name + "::*)");
  case TypeKind::Vector:
    return add("__typeof__(" + T.Base->Name + " " +
               attribute("vector_size(" + Twine(T.Size) + ")") + ")");
  case TypeKind::Atomic:
    add("_Atomic(");
    Expansion.push_back({"", T.Base, Level});
    return add(")");
  default:
    return add(T.Name);
  }
}

void Expander::expandBody(const Type &T, unsigned Level) {
  add(keywordAndTag(T));
  if (T.Kind == TypeKind::Enum) {
    std::vector<std::string> Values;
    for (const Enumerator &E : T.Enumerators)
      Values.push_back(E.Name + " = " + enumeratorValue(T, E.Value));
    if (T.Fixed)
      add(" : " + T.Base->Name);
    return add(" { " + llvm::join(Values, ", ") + " }");
  }
  ArrayRef<Member> Members = T.Members;
  if (!Members.empty() && Members.front().Kind == Member::Role::Base)
    add(" : " + Members.consume_front().Ty->Name);
  add(" {");
  for (const Member &M : Members) {
    newLine(Level + 1);
    if (M.Kind == Member::Role::Static)
      add("static ");
    Expansion.push_back({M.Name, M.Ty, Level + 1});
    if (M.Bits)
      add(" : " + llvm::utostr(*M.Bits));
    add(alignedAttribute(M.Aligned) + declTags(M.Tags) + ";");
  }
  if (!Members.empty())
    newLine(Level);
  add("}" + recordAttributes(T.Attrs));
}

void Expander::expandSuffix(const Type &T, unsigned Level) {
  if (T.Kind == TypeKind::Array)
    return add(T.Count ? "[" + llvm::utostr(*T.Count) + "]" : "[]");
  // With no parameter before it, `...` is spelled `()`.
  if (T.Members.empty())
    return add(T.Variadic ? "()" : "(void)");
  for (const Member &Parameter : T.Members) {
    add(&Parameter == &T.Members.front() ? "(" : ", ");
    Expansion.push_back({Parameter.Name, Parameter.Ty, Level});
    add(declTags(Parameter.Tags));
  }
  add(T.Variadic ? ", ...)" : ")");
}

std::string declarationOf(const Type *T, StringRef Name) {
  return Expander().declaration(T, Name);
}

std::string definitionOf(const Type *T) {
  if (T->Kind != TypeKind::Typedef)
    return Expander().body(*T) + ";\n";
  return "typedef " + declarationOf(T->Base, T->Name) +
         declTags(T->Attrs.Tags) + ";\n";
}

/// The types that \p Roots reach through types that satisfy \p Enter.
static std::vector<const Type *> walk(ArrayRef<const Type *> Roots,
                                      function_ref<bool(const Type &)> Enter) {
  std::vector<const Type *> Found;
  llvm::DenseSet<const Type *> Seen;
  auto Visit = [&](const Type *T) {
    if (T && Seen.insert(T).second)
      Found.push_back(T);
  };
  llvm::for_each(Roots, Visit);
  for (size_t I = 0; I < Found.size(); ++I) {
    const Type &T = *Found[I];
    if (!Enter(T))
      continue;
    Visit(T.Base);
    for (const Member &M : T.Members)
      Visit(M.Ty);
  }
  return Found;
}

std::string definitionsOf(const TypeTable &Types, ArrayRef<const Type *> Roots,
                          DefinitionPrinter Define) {
  std::vector<const Type *> Wanted =
      walk(Roots, [](const Type &) { return true; });

  // A tag first seen in a parameter list would be local to that list.
  std::vector<const Type *> Parameters;
  for (const Type *T : Wanted)
    if (T->Kind == TypeKind::Function)
      for (const Member &Parameter : T->Members)
        Parameters.push_back(Parameter.Ty);
  llvm::DenseSet<const Type *> Undeclared;
  for (const Type *T : walk(Parameters, [](const Type &T) {
         return T.Name.empty() || T.Kind == TypeKind::Tagged;
       }))
    if (!T->isSugar() && T->isRecord() && !T->Name.empty())
      Undeclared.insert(T);

  std::string Text;
  auto DeclareAmong = [&](ArrayRef<const Type *> Used) {
    for (const Type *T : Used)
      if (Undeclared.erase(T))
        Text += keywordAndTag(*T) + ";\n";
  };
  llvm::DenseSet<const Type *> IsWanted(Wanted.begin(), Wanted.end());
  for (const Type *T : Types.definitions()) {
    if (!IsWanted.contains(T))
      continue;
    Undeclared.erase(T);
    if (!Undeclared.empty())
      DeclareAmong(walk(T, [&](const Type &Part) {
        return &Part == T || Part.Name.empty() || Part.Kind == TypeKind::Tagged;
      }));
    Text += Define(T);
  }
  DeclareAmong(Wanted);
  return Text;
}

} // namespace bpfhunt
