// The kernel's rules for chains of types: no cycles, and limited depth.

#include "harness/readers/btf/WellFormed.h"

namespace bpfhunt::btf {

/// MAX_RESOLVE_DEPTH.
constexpr size_t MaxDepth = 32;

namespace {

/// Visits types in the kernel's order, which decides how deep its stack gets.
class Resolver {
public:
  Resolver(const Btf &Info, std::vector<Violation> &Out)
      : Info(Info), Out(Out), States(Info.Types.size(), State::New) {}
  void resolve(TypeId Root);

private:
  enum class State : uint8_t { New, Open, Done };
  /// The first pointer, or the first record or array, on the stack decides
  /// which kinds are followed from there on.
  enum class Mode { Undecided, Pointers, Values };
  struct Visit {
    TypeId Id;
    size_t NextEntry = 0;
  };

  void push(TypeId Id);
  bool follows(const Type &T) const;
  std::optional<TypeId> nextPart(Visit &Top) const;
  void report(StringRef Rule, Culprit By, TypeId Id) {
    Out.push_back({Rule, By, Info.describe(Id) + ": " + Rule.str(), Id});
  }

  const Btf &Info;
  std::vector<Violation> &Out;
  std::vector<State> States;
  SmallVector<Visit> Stack;
  Mode Following = Mode::Undecided;
};

} // namespace

static bool holdsValues(const Type &T) {
  return T.isRecord() || T.Kind == TypeKind::Array;
}

bool Resolver::follows(const Type &T) const {
  if (T.Kind == TypeKind::Pointer)
    return Following != Mode::Values;
  if (holdsValues(T))
    return Following != Mode::Pointers;
  return T.isModifier();
}

void Resolver::push(TypeId Id) {
  States[Id] = State::Open;
  Stack.push_back({Id});
  if (Following == Mode::Undecided && !Info[Id].isModifier())
    Following = holdsValues(Info[Id]) ? Mode::Values : Mode::Pointers;
}

std::optional<TypeId> Resolver::nextPart(Visit &Top) const {
  const Type &T = Info[Top.Id];
  if (Top.NextEntry == (T.isRecord() ? T.Entries.size() : 1))
    return std::nullopt;
  size_t Index = Top.NextEntry++;
  return T.isRecord() ? T.Entries[Index].Type : T.Target;
}

void Resolver::resolve(TypeId Root) {
  Following = Mode::Undecided;
  if (States[Root] != State::New || !follows(Info[Root]))
    return;
  push(Root);
  bool TooDeep = false;
  while (!Stack.empty()) {
    TooDeep |= Stack.size() > MaxDepth;
    std::optional<TypeId> Part = nextPart(Stack.back());
    if (!Part)
      States[Stack.pop_back_val().Id] = State::Done;
    else if (!follows(Info[*Part]))
      continue;
    else if (States[*Part] == State::Open)
      report("a type is made of itself", Culprit::CompilerOrSource, *Part);
    else if (States[*Part] == State::New)
      push(*Part);
  }
  if (TooDeep)
    report("types nest more than 32 deep", Culprit::Kernel, Root);
}

void checkTypeChains(const Btf &Info, std::vector<Violation> &Out) {
  Resolver Types(Info, Out);
  for (TypeId Id = 1; Id < Info.Types.size(); ++Id) {
    Types.resolve(Id);
    const Type &T = Info[Id];
    if (T.isModifier() && T.Kind != TypeKind::TypeTag &&
        Info[T.Target].Kind == TypeKind::TypeTag)
      Out.push_back(
          {"a TYPE_TAG follows a typedef or qualifier",
           Culprit::CompilerOrSource,
           Info.describe(Id) + " refers to " + Info.describe(T.Target), Id});
  }
}

} // namespace bpfhunt::btf
