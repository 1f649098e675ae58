#include "generators/model/Access.h"

namespace bpfhunt {

static void collect(const AccessPath &Path, bool Touched, AccessUses &Uses) {
  if (Path.Steps.empty())
    return;
  Uses.Paths.push_back(&Path);
  if (Touched)
    Uses.Touched.push_back(&Path);
  for (const AccessPath::Step &S : Path.Steps) {
    Uses.Input |= S.Variable;
    if (S.Kind == AccessPath::Step::Form::Cast)
      Uses.Types.push_back(S.To);
  }
}

static void collect(const AccessValue &V, AccessUses &Uses) {
  using Form = AccessValue::Form;
  collect(V.Path, V.Kind == Form::Load || V.Kind == Form::Address, Uses);
  Uses.Input |= V.Kind == Form::Input || V.Kind == Form::Select;
  Uses.FieldReads |= V.Kind == Form::FieldRead;
  if (V.Ty)
    Uses.Types.push_back(V.Ty);
  for (const AccessValue &Part : V.Parts)
    collect(Part, Uses);
}

static void collect(ArrayRef<AccessStatement> Body, AccessUses &Uses) {
  using Form = AccessStatement::Form;
  for (const AccessStatement &S : Body) {
    collect(S.Path, /*Touched=*/true, Uses);
    if (S.Kind == Form::If || S.Kind == Form::Loop) {
      Uses.Input = true;
      collect(S.Body, Uses);
      collect(S.Otherwise, Uses);
    } else if (S.Kind == Form::Pass || S.Kind == Form::Copy) {
      Uses.Passes = true;
    } else {
      Uses.Stores |= S.Kind != Form::Add && S.Kind != Form::Drop;
      collect(S.Value, Uses);
    }
  }
}

AccessUses usesOf(const AccessFunction &F) {
  AccessUses Uses;
  Uses.Types.push_back(F.Root);
  collect(F.Body, Uses);
  return Uses;
}

} // namespace bpfhunt
