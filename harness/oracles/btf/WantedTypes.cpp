// What TypeComparer says that BTF should hold, where it finds a difference.

#include "harness/oracles/btf/TypeComparer.h"

namespace bpfhunt {

using btf::TypeKind;
using debug::Form;

WantedRecord TypeComparer::recordFor(debug::TypeId Id) const {
  for (size_t Steps = Wanted.Types.size();
       Steps && Wanted[Id].Kind == Form::Atomic; --Steps)
    Id = Wanted[Id].Base;
  const debug::Type &From = Wanted[Id];
  WantedRecord R{kindFor(From.Kind)};
  if (R.Kind == TypeKind::Missing)
    return R;
  if (From.isRecord() || From.Kind == Form::Enum ||
      From.Kind == Form::Typedef || From.Kind <= Form::Float)
    R.Name = From.Name;
  if (From.IsDeclaration) {
    R.Kind = From.isRecord() ? TypeKind::Forward : R.Kind;
    return R;
  }
  R.Size = From.Size;
  if (From.Kind == Form::Array) {
    R.Size = From.Parts.empty() ? std::nullopt : From.Parts.front().Value;
    return R;
  }
  if (From.Kind == Form::Integer)
    R.IsSigned = From.isSigned();
  if (From.Kind == Form::Enum) {
    if (From.Size > 4)
      R.Kind = TypeKind::Enum64;
    if (const debug::Type &Base = Wanted.stripped(From.Base);
        Base.Kind == Form::Integer)
      R.IsSigned = Base.isSigned();
  }
  if (!From.isRecord() && From.Kind != Form::Enum &&
      From.Kind != Form::Prototype)
    return R;
  R.Parts.emplace();
  for (const debug::Part &Part : From.Parts)
    if (From.Kind == Form::Prototype)
      R.Parts->emplace_back();
    else
      R.Parts->push_back({Part.Name.str(), Part.Value});
  return R;
}

WantedTypes TypeComparer::wantedAt(const Pair &P) const {
  WantedTypes Types{{recordFor(P.From)}, P.To};
  Types.IsReached = Types.Chain[0].Kind == Emitted[P.To].Kind &&
                    Types.Chain[0].Name == Emitted[P.To].Name;
  // The records before it are right, so they are taken as they are.
  auto Prepend = [&](btf::TypeId Id, std::optional<size_t> Via) {
    const btf::Type &T = Emitted[Id];
    WantedRecord R{.Kind = T.Kind, .Name = T.Name.str(), .Via = Via};
    if (Via) {
      R.Parts.emplace();
      for (const btf::Entry &E : T.Entries)
        R.Parts->push_back({E.Name.str()});
    }
    Types.Chain.insert(Types.Chain.begin(), std::move(R));
  };
  const Pair *At = &P;
  for (; At->Parent; At = At->Parent) {
    btf::TypeId Holder = At->Parent->To;
    if (Wanted[At->Parent->From].Kind == Form::Atomic)
      continue;
    ArrayRef<btf::Entry> Entries = Emitted[Holder].Entries;
    const btf::Entry *Part = llvm::find_if(Entries, [&](const btf::Entry &E) {
      return E.Type == At->To && (E.Name.empty() || E.Name == At->Label);
    });
    if (Part != Entries.end()) {
      Prepend(Holder, Part - Entries.begin());
      continue;
    }
    // Further dimensions and type tags lie between the two.
    SmallVector<btf::TypeId> Between{Holder};
    while (Emitted[Between.back()].Target != At->To &&
           Between.size() < Emitted.Types.size())
      Between.push_back(Emitted[Between.back()].Target);
    for (btf::TypeId Id : llvm::reverse(Between))
      Prepend(Id, std::nullopt);
  }
  for (auto [Id, T] : llvm::enumerate(Emitted.Types))
    if ((T.Kind == TypeKind::Variable || T.Kind == TypeKind::Function) &&
        T.Name == At->Label && T.Target == At->To) {
      Prepend(Id, std::nullopt);
      break;
    }
  return Types;
}

} // namespace bpfhunt
