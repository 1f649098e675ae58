#include "generators/printers/CAccessPrinter.h"

#include "generators/printers/CTypePrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

/// What libbpf's BPF_CORE_READ_BITFIELD does with the answers to its queries.
constexpr StringRef FieldReader = R"(static unsigned long
field(void *at, int size, int left, int right, int sign) {
  unsigned long v = size == 1   ? *(unsigned char *)at
                    : size == 2 ? *(unsigned short *)at
                    : size == 4 ? *(unsigned *)at
                                : *(unsigned long *)at;
  return sign ? (long)(v << left) >> right : v << left >> right;
}
)";

namespace {

class AccessPrinter {
public:
  explicit AccessPrinter(const AccessFunction &F)
      : F(F), Base(F.OnGlobal ? "&" + F.Name + "_data" : "p") {}
  std::string print() const;

private:
  std::string object(const AccessPath &Path) const;
  std::string address(const AccessPath &Path) const;
  std::string query(const AccessPath &Path, unsigned Query) const;
  std::string operand(const AccessValue &V) const;
  std::string value(const AccessValue &V) const;
  std::string statement(const AccessStatement &S) const;
  std::string block(ArrayRef<AccessStatement> Body) const;
  std::string body(const AccessUses &Uses) const;

  const AccessFunction &F;
  std::string Base;
};

} // namespace

static std::string inBuiltin(const AccessPath &Path, const std::string &Text) {
  return Path.InBuiltin ? "__builtin_preserve_access_index(" + Text + ")"
                        : Text;
}

static std::string pointerDeclaration(const Type *Pointee,
                                      StringRef Name = "") {
  Type Pointer;
  Pointer.Kind = TypeKind::Pointer;
  Pointer.Base = Pointee;
  return declarationOf(&Pointer, Name);
}

std::string AccessPrinter::object(const AccessPath &Path) const {
  using Form = AccessPath::Step::Form;
  // The object is Text, or with Indirect what Text points to.
  std::string Text = F.OnGlobal ? Base.substr(1) : Base;
  bool Indirect = false;
  auto Plain = [&] {
    return std::exchange(Indirect, false) ? "*" + Text : Text;
  };
  for (const AccessPath::Step &S : llvm::drop_begin(Path.Steps, F.OnGlobal)) {
    switch (S.Kind) {
    case Form::Dereference:
      Text = Indirect ? "(" + Plain() + ")" : Text;
      Indirect = true;
      break;
    case Form::Subscript:
      Text = Indirect ? "(" + Plain() + ")" : Text;
      Text += (S.Variable ? "[n & " : "[") + llvm::utostr(S.Index) + "]";
      break;
    case Form::Member:
      if (!S.member().Name.empty())
        Text += (std::exchange(Indirect, false) ? "->" : ".") + S.member().Name;
      break;
    case Form::Cast:
      Text = "((" + declarationOf(S.To) +
             (S.From->is(TypeKind::Array) ? ")" : ")&") + Plain() + ")";
      break;
    case Form::Keep:
      Text = "({ __auto_type q = &" + Plain() + "; q; })";
      break;
    }
  }
  return Plain();
}

std::string AccessPrinter::address(const AccessPath &Path) const {
  return inBuiltin(Path, "&" + object(Path));
}

std::string AccessPrinter::query(const AccessPath &Path, unsigned Query) const {
  return formatv("__builtin_preserve_field_info({0}, {1})", object(Path),
                 Query);
}

std::string AccessPrinter::operand(const AccessValue &V) const {
  if (V.Kind == AccessValue::Form::Input)
    return "n";
  return "(unsigned long)(" + value(V) + ")";
}

std::string AccessPrinter::value(const AccessValue &V) const {
  using Form = AccessValue::Form;
  auto Binary = [&](const char *Operator) {
    return operand(V.Parts[0]) + Operator + operand(V.Parts[1]);
  };
  switch (V.Kind) {
  case Form::Input:
    return "n";
  case Form::Constant:
    return llvm::itostr(V.Number);
  case Form::Load:
    return (V.Path.type()->is(TypeKind::Pointer) ? "(long)" : "") +
           inBuiltin(V.Path, object(V.Path));
  case Form::Offset:
    return "(char *)" + address(V.Path) + " - (char *)" + Base;
  case Form::Address:
    return "(long)" + address(V.Path);
  case Form::FieldInfo:
    return query(V.Path, V.Query);
  case Form::FieldRead:
    return formatv("field((char *){0} + {1}, {2}, {3}, {4}, {5})", Base,
                   query(V.Path, FieldByteOffset), query(V.Path, FieldByteSize),
                   query(V.Path, FieldLeftShift),
                   query(V.Path, FieldRightShift), query(V.Path, FieldSigned));
  case Form::TypeInfo:
    return formatv("__builtin_preserve_type_info(*({0})0, {1})",
                   pointerDeclaration(V.Ty), V.Query);
  case Form::TypeId:
    return formatv("__builtin_btf_type_id(*({0})0, {1})",
                   pointerDeclaration(V.Ty), V.Query);
  case Form::EnumInfo:
    return formatv("__builtin_preserve_enum_value(*({0} *){1}, {2})",
                   declarationOf(V.Ty), V.Ty->Plain->Enumerators[V.Number].Name,
                   V.Query);
  case Form::Peek:
    return formatv("*({0} *)((char *){1} + ({2}))", declarationOf(V.Ty), Base,
                   value(V.Parts[0]));
  case Form::Select:
    return "n & 1 ? " + Binary(" : ");
  case Form::Add:
    return Binary(" + ");
  case Form::Multiply:
    return Binary(" * ");
  case Form::Less:
    return Binary(" < ");
  case Form::ShiftLeft:
    return Binary(" << ");
  case Form::ShiftRight:
    return Binary(" >> ");
  case Form::ShiftSigned:
    return "(long)" + Binary(" >> ");
  }
  llvm_unreachable("every form is handled");
}

std::string AccessPrinter::statement(const AccessStatement &S) const {
  using Form = AccessStatement::Form;
  auto Assign = [&](std::string Operator) {
    auto With = [&](const std::string &Value) {
      bool ToPointer = S.Path.type()->is(TypeKind::Pointer);
      return inBuiltin(S.Path, object(S.Path) + Operator +
                                   (ToPointer ? "(void *)(long)(" + Value + ")"
                                              : Value)) +
             ";";
    };
    // The builtin does not nest.
    std::string Value = value(S.Value);
    if (S.Path.InBuiltin && StringRef(Value).contains("__builtin"))
      return "{ unsigned long w = " + Value + "; " + With("w") + " }";
    return With(Value);
  };
  switch (S.Kind) {
  case Form::Add:
    return "r += " + value(S.Value) + ";";
  case Form::Drop:
    return "(void)(" + value(S.Value) + ");";
  case Form::Store:
    return Assign(" = ");
  case Form::Update:
    return Assign(" ^= ");
  case Form::AtomicAdd:
    return "__sync_fetch_and_add(" + address(S.Path) + ", " + value(S.Value) +
           ");";
  case Form::Pass:
    return "use((void *)" + address(S.Path) + ");";
  case Form::Copy:
    return "{ __auto_type copy = " + inBuiltin(S.Path, object(S.Path)) +
           "; use((void *)&copy); }";
  case Form::If:
    return "if (n & 1) " + block(S.Body) +
           (S.Otherwise.empty() ? "" : " else " + block(S.Otherwise));
  case Form::Loop:
    return "for (unsigned long i = 0; i < (n & 3); i++) " + block(S.Body);
  }
  llvm_unreachable("every form is handled");
}

std::string AccessPrinter::block(ArrayRef<AccessStatement> Body) const {
  std::string Text = "{\n";
  for (const AccessStatement &S : Body)
    Text += "    " + statement(S) + "\n";
  return Text + "  }";
}

std::string AccessPrinter::body(const AccessUses &Uses) const {
  std::string Text = " {\n";
  if (F.LocalTypes)
    Text += definitionsOf(*F.LocalTypes, Uses.Types) + "  " +
            pointerDeclaration(F.Root, "p") + " = v;\n";

  auto IsAdd = [](const AccessStatement &S) {
    return S.Kind == AccessStatement::Form::Add;
  };
  if (F.Body.size() == 1 && IsAdd(F.Body.front()))
    return Text + "  return " + value(F.Body.front().Value) + ";\n}\n";
  bool Sums = llvm::any_of(F.Body, [&](const AccessStatement &S) {
    return IsAdd(S) || !S.Body.empty();
  });
  if (Sums)
    Text += "  unsigned long r = 0;\n";
  for (const AccessStatement &S : F.Body)
    Text += "  " + statement(S) + "\n";
  return Text + (Sums ? "  return r;\n}\n" : "  return 0;\n}\n");
}

std::string AccessPrinter::print() const {
  AccessUses Uses = usesOf(F);
  std::string Text;
  std::vector<std::string> Parameters, Arguments;
  if (F.OnGlobal) {
    Text = declarationOf(F.Root, F.Name + "_data") + ";\n";
  } else {
    Arguments.push_back(F.LocalTypes ? "v" : "p");
    Parameters.push_back(F.LocalTypes ? "void *v"
                                      : pointerDeclaration(F.Root, "p"));
  }
  if (Uses.Input) {
    Arguments.push_back("n");
    Parameters.push_back("unsigned long n");
  }
  auto Head = [&](const std::string &Name) {
    return "unsigned long " + Name + "(" +
           (Parameters.empty() ? "void" : llvm::join(Parameters, ", ")) + ")";
  };

  std::string Body = body(Uses);
  if (!F.Helper.empty()) {
    std::string Name = F.Name + "_helper";
    Text += "static " + attribute(F.Helper) + " " + Head(Name) + Body;
    Body = " { return " + Name + "(" + llvm::join(Arguments, ", ") + "); }\n";
  }
  if (!F.Section.empty())
    Text += attribute("section(\"" + F.Section + "\")") + " ";
  if (F.NoDebug)
    Text += attribute("nodebug") + " ";
  return Text + Head(F.Name) + Body;
}

std::string printAsC(ArrayRef<AccessFunction> Functions) {
  bool FieldReads = false;
  bool Passes = false;
  std::string Text;
  for (const AccessFunction &F : Functions) {
    AccessUses Uses = usesOf(F);
    FieldReads |= Uses.FieldReads;
    Passes |= Uses.Passes;
    Text += AccessPrinter(F).print();
  }
  return (Passes ? "void use(void *);\n" : "") +
         (FieldReads ? FieldReader.str() : "") + Text;
}

} // namespace bpfhunt
