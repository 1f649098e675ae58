#include "generators/types/builders/AccessBuilder.h"

namespace bpfhunt {

using Value = AccessValue::Form;
using Statement = AccessStatement::Form;
using Step = AccessPath::Step;

constexpr unsigned MaxStatements = 6;
constexpr unsigned MaxValueDepth = 2;
constexpr unsigned MaxRootDimensions = 3;
constexpr uint64_t MaxGlobalSize = 1 << 16;
constexpr uint64_t MaxCopySize = 48;
constexpr int64_t Constants[] = {0, 1, -1, 300, INT32_MAX, int64_t(1) << 40};

ArrayRef<Feature> accessFeatures() {
  static constexpr Feature Table[] = {
      {"access-builtin", 45},
      {"row-pointers", 15},
      {"global-roots", 15},
      {"field-addresses", 40},
      {"field-queries", 40, Capability::FieldInfo},
      {"field-reads", 20, Capability::FieldInfo},
      {"type-queries", 20, Capability::TypeInfo},
      {"type-matches", 60, Capability::TypeMatches},
      {"type-ids", 15, Capability::TypeId},
      {"enum-queries", 20, Capability::TypeInfo},
      {"queries-as-offsets", 30, Capability::TypeInfo},
      {"access-arithmetic", 35},
      {"reused-accesses", 40},
      {"dropped-results", 10},
      {"field-stores", 45},
      {"field-atomics", 12},
      {"passed-fields", 25},
      {"record-copies", 12},
      {"access-branches", 30},
      {"access-loops", 15}};
  return Table;
}

const Type *AccessBuilder::root() {
  Choices::Scope Whole(Source, "root");
  const Type *T;
  if (Features.chance("typedefs", 35))
    T = Build.typedefOf(Build.record());
  else
    T = Build.record({.Spellable = true});
  for (unsigned Dimension = 0; Dimension < MaxRootDimensions; ++Dimension) {
    if (Features.chance("qualifiers", 10))
      T = Build.qualified(T);
    if (!Features.chance("row-pointers", 65))
      break;
    T = Build.arrayOf(T);
    if (Features.chance("typedefs", 20))
      T = Build.typedefOf(T);
  }
  return T;
}

/// The attribute reaches a subscript only if it follows a member at once, or a
/// pointer to a record.
static bool attributeReaches(const AccessPath &Path) {
  const Step *Previous = nullptr;
  for (const Step &S : Path.Steps) {
    bool Reached =
        Previous ? Previous->Kind == Step::Form::Member : S.To->isRecord();
    if (S.Kind == Step::Form::Subscript && !Reached)
      return false;
    Previous = &S;
  }
  return true;
}

std::optional<AccessPath> AccessBuilder::path(PathUse Use) {
  bool Reusable = Use == PathUse::Load && !Loadable.empty();
  if (Features.chance("reused-accesses", Reusable ? 50 : 0))
    return Source.pick(Loadable);
  std::optional<AccessPath> Path = choosePath(Build, Current, Use);
  if (!Path)
    return Path;
  bool Marked = Build.policy().AccessIndexPercent;
  Path->InBuiltin = Features.chance("access-builtin", 50) || !Marked ||
                    (Portable && !attributeReaches(*Path));
  if (Use == PathUse::Load || Use == PathUse::Store)
    Loadable.push_back(*Path);
  return Path;
}

// Where no path is found, n stands in for the value.
AccessValue AccessBuilder::ofPath(Value Kind, PathUse Use) {
  std::optional<AccessPath> Path = path(Use);
  return Path ? AccessValue{Kind, std::move(*Path)} : AccessValue{};
}

/// Whether LLVM has an answer to \p Query.
static bool isAnswered(const AccessPath &Path, unsigned Query) {
  const Type *T = Path.type();
  if (Query == FieldExists)
    return true;
  if (Query == FieldSigned)
    return T->isIntegral() && !T->has(TypeKind::Atomic);
  return Query <= FieldByteSize || (T->size() >= 1 && T->size() <= 8);
}

AccessValue AccessBuilder::fieldInfo(ArrayRef<unsigned> Queries) {
  unsigned Query = Source.pick(Queries);
  AccessValue V = ofPath(Value::FieldInfo, PathUse::Query);
  if (V.Kind != Value::FieldInfo)
    return {.Kind = Value::Constant};
  V.Query = isAnswered(V.Path, Query) ? Query : FieldExists;
  return V;
}

AccessValue AccessBuilder::fieldRead() {
  AccessValue V = ofPath(Value::FieldRead, PathUse::Query);
  if (V.Kind == Value::FieldRead && !(isAnswered(V.Path, FieldSigned) &&
                                      isAnswered(V.Path, FieldLeftShift))) {
    V.Kind = Value::FieldInfo;
    V.Query = FieldExists;
  }
  return V;
}

AccessValue AccessBuilder::typeInfo() {
  unsigned Query = Source.chance(50) ? TypeSize : TypeExists;
  if (Features.chance("type-matches", 30))
    Query = TypeMatches;
  const Type *T = Build.namedType(Features.chance("incomplete-queries", 60));
  return {.Kind = Value::TypeInfo, .Ty = T, .Query = Query};
}

AccessValue AccessBuilder::typeId() {
  bool MayBeIncomplete = Features.chance("incomplete-queries", 60);
  // A loader finds a type by its name.
  if (Source.chance(50))
    return {.Kind = Value::TypeId,
            .Ty = Build.namedType(MayBeIncomplete),
            .Query = TypeIdTarget};
  const Type *T = Build.type({MayBeIncomplete, /*Spellable=*/true});
  return {.Kind = Value::TypeId,
          .Ty = Features.chance("qualifiers", 30) ? Build.qualified(T) : T};
}

AccessValue AccessBuilder::enumInfo() {
  const Type *T = Features.chance("typedefs", 30)
                      ? Build.typedefOf(Build.enumeration())
                      : Build.enumeration({.Spellable = true});
  return {.Kind = Value::EnumInfo,
          .Ty = T,
          .Query = Source.chance(25) ? EnumeratorExists : EnumeratorValue,
          .Number = Source.below(T->Plain->Enumerators.size())};
}

AccessValue AccessBuilder::peek() {
  // Only the offset of a field stays in bounds on every layout.
  unsigned Others = Portable ? 0 : 1;
  AccessValue Offset;
  switch (Source.weighted({2, Others, Others, Others})) {
  case 0:
    Offset = fieldInfo({FieldByteOffset});
    break;
  case 1:
    Offset = enumInfo();
    break;
  case 2:
    Offset = typeInfo();
    break;
  default:
    Offset = fieldInfo({FieldByteSize, FieldRightShift});
  }
  uint64_t Bytes = uint64_t(1) << Source.below(Portable ? 1 : 4);
  return {.Kind = Value::Peek,
          .Ty = Build.Types.integer(Bytes * 8, false),
          .Number = Bytes,
          .Parts = {std::move(Offset)}};
}

AccessValue AccessBuilder::combination(unsigned Depth) {
  unsigned Shifts = Features.weight("field-queries", 1);
  static constexpr Value Forms[] = {
      Value::Add,       Value::Select,     Value::Multiply,   Value::Less,
      Value::ShiftLeft, Value::ShiftRight, Value::ShiftSigned};
  AccessValue V = {
      Forms[Source.weighted({2, 4, 1, 1, Shifts, Shifts, Shifts})]};
  V.Parts.push_back(value(Depth + 1));
  // These answers are all below 64.
  V.Parts.push_back(
      V.Kind >= Value::ShiftLeft
          ? fieldInfo({FieldRightShift, FieldLeftShift, FieldSigned})
          : value(Depth + 1));
  return V;
}

AccessValue AccessBuilder::value(unsigned Depth) {
  using B = AccessBuilder;
  struct Form {
    StringRef Feature;
    unsigned Weight;
    AccessValue (*Make)(B &, unsigned Depth);
  };
  static constexpr Form Forms[] = {
      {"", 20,
       [](B &A, unsigned) { return A.ofPath(Value::Load, PathUse::Load); }},
      {"field-addresses", 16,
       [](B &A, unsigned) {
         return A.ofPath(A.Source.chance(A.Portable ? 0 : 25) ? Value::Address
                                                              : Value::Offset,
                         PathUse::Address);
       }},
      {"field-queries", 24,
       [](B &A, unsigned) {
         return A.fieldInfo({FieldByteOffset, FieldByteSize, FieldExists,
                             FieldSigned, FieldLeftShift, FieldRightShift});
       }},
      {"field-reads", 16, [](B &A, unsigned) { return A.fieldRead(); }},
      {"type-queries", 16, [](B &A, unsigned) { return A.typeInfo(); }},
      {"type-ids", 16, [](B &A, unsigned) { return A.typeId(); }},
      {"enum-queries", 16, [](B &A, unsigned) { return A.enumInfo(); }},
      {"queries-as-offsets", 12, [](B &A, unsigned) { return A.peek(); }},
      {"access-arithmetic", 16, [](B &A, unsigned Depth) {
         return Depth < MaxValueDepth ? A.combination(Depth) : AccessValue{};
       }}};

  Choices::Scope Whole(Source, "value");
  SmallVector<Swarm::Option, 16> Options;
  for (const Form &F : Forms)
    Options.push_back({F.Feature, F.Weight});
  return Forms[Features.choose(Options)].Make(*this, Depth);
}

AccessStatement AccessBuilder::store(Statement Kind) {
  std::optional<AccessPath> Path = path(PathUse::Store);
  if (!Path)
    return {};
  const Type *T = Path->type();
  bool Addable = T->is(TypeKind::Integer) && !Path->bits() &&
                 (T->size() == 4 || T->size() == 8);
  if (Kind == Statement::AtomicAdd ? !Addable : !T->is(TypeKind::Integer))
    Kind = Statement::Store;
  AccessStatement S = {Kind, std::move(*Path)};
  switch (Source.below(3)) {
  case 0:
    break;
  case 1:
    S.Value = {.Kind = Value::Constant,
               .Number = uint64_t(Source.pick(Constants))};
    break;
  default:
    S.Value = value(1);
  }
  return S;
}

AccessStatement AccessBuilder::pass(Statement Kind) {
  std::optional<AccessPath> Path = path(PathUse::Address);
  if (!Path)
    return {};
  const Type *T = Path->type();
  if (!T->isRecord() || T->has(TypeKind::Atomic) || T->size() > MaxCopySize)
    Kind = Statement::Pass;
  return {Kind, std::move(*Path)};
}

AccessStatement AccessBuilder::statement(unsigned Depth) {
  unsigned Nested = Depth < MaxAccessNesting ? 6 : 0;
  // In the order of the forms.
  size_t Chosen = Features.choose({{"", 12},
                                   {"dropped-results", 5},
                                   {"field-stores", 8},
                                   {"field-stores", 3},
                                   {"field-atomics", 5},
                                   {"passed-fields", 5},
                                   {"record-copies", 5},
                                   {"access-branches", Nested},
                                   {"access-loops", Nested}});
  switch (auto Kind = static_cast<Statement>(Chosen)) {
  case Statement::Add:
  case Statement::Drop:
    return {.Kind = Kind, .Value = value(0)};
  case Statement::Store:
  case Statement::Update:
  case Statement::AtomicAdd:
    return store(Kind);
  case Statement::Pass:
  case Statement::Copy:
    return pass(Kind);
  case Statement::If:
  case Statement::Loop:
    AccessStatement S = {.Kind = Kind, .Body = block(Depth + 1)};
    if (Source.chance(Kind == Statement::If ? 70 : 0))
      S.Otherwise = block(Depth + 1);
    return S;
  }
  llvm_unreachable("every form is handled");
}

std::vector<AccessStatement> AccessBuilder::block(unsigned Depth) {
  std::vector<AccessStatement> Body;
  Source.repeat("statement", 1, Depth ? 1 : 3, MaxStatements,
                [&] { Body.push_back(statement(Depth)); });
  return Body;
}

AccessFunction AccessBuilder::function(std::string Name, bool MayBeOnGlobal) {
  // Functions that share a root share relocations.
  bool SameRoot = Features.chance("shared-types", Current.Root ? 50 : 0);
  Current = {std::move(Name), SameRoot ? Current.Root : root()};
  Current.OnGlobal = Features.chance(
      "global-roots",
      MayBeOnGlobal && Current.Root->size() <= MaxGlobalSize ? 70 : 0);
  if (Features.chance("code-sections", 60))
    Current.Section = Source.pick({"xdp", "kprobe/a"});
  if (Features.chance("access-helpers", 70))
    Current.Helper = Source.pick({"always_inline", "noinline"});
  Current.NoDebug =
      Features.chance("no-debug", Current.Helper.empty() ? 0 : 50);
  Loadable.clear();
  Current.Body = block(0);
  return Current;
}

} // namespace bpfhunt
