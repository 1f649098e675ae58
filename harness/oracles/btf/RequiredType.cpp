#include "harness/oracles/btf/RequiredType.h"

namespace bpfhunt {

using debug::Form;

RequiredType RequiredType::throughInDefinition(Form Kind) const {
  RequiredType Next = *this;
  Next.AtMember = false;
  auto Pass = [&](Wrapping W) { Next.Passed = std::max(Passed, W); };
  switch (Kind) {
  case Form::Pointer:
  case Form::Reference:
    if (Points == Role::None || Points == Role::Slots)
      return {Level::MemberPointee};
    if (Points == Role::Payload)
      Next.At = Level::MapPayload;
    else
      Pass(Wrapping::InnerMap);
    Next.Points = Role::None;
    break;
  case Form::Array:
    Pass(Wrapping::Array);
    Next.Points = Points == Role::Slots ? Role::InnerMap : Role::None;
    break;
  case Form::Atomic:
    Pass(Wrapping::Atomic);
    break;
  case Form::Prototype:
    return {Level::Member};
  default:
    if (AtMember)
      Pass(Wrapping::Modifier);
  }
  return Next;
}

RequiredType RequiredType::through(Form Kind) const {
  if (At == Level::MapDefinition)
    return throughInDefinition(Kind);
  if (Kind == Form::Pointer || Kind == Form::Reference)
    return {At <= Level::RootPointee ? Level::RootPointee
                                     : Level::MemberPointee};
  // Elements and parameters need a size wherever they are.
  if (Kind == Form::Array || Kind == Form::Prototype)
    return {At <= Level::RootPointee ? Level::Root : Level::Member};
  return *this;
}

RequiredType RequiredType::intoMember(Form Record, StringRef Name) const {
  if (At != Level::MapDefinition)
    return {Level::Member};
  RequiredType Next(Level::MapDefinition);
  bool IsUnion = Record == Form::Union || Record == Form::VariantPart;
  Next.Wrapped =
      std::max({Wrapped, Passed, IsUnion ? Wrapping::Union : Wrapping::None});
  Next.Passed = Wrapping::Struct;
  Next.AtMember = true;
  // A wrapper's member may have such a name too, as in Rust's UnsafeCell. It
  // then leads to a record before any pointer, and the role lapses.
  if (Name == "key" || Name == "value")
    Next.Points = Role::Payload;
  else if (Name == "values")
    Next.Points = Role::Slots;
  return Next;
}

bool RequiredType::isForLoader() const {
  return At == Level::MapPayload ||
         (At == Level::MapDefinition && Passed >= Wrapping::InnerMap);
}

unsigned RequiredType::rank() const {
  return unsigned(At == Level::MapPayload ? Wrapped
                                          : std::max(Wrapped, Passed));
}

std::string RequiredType::complaint() const {
  static constexpr StringRef Wrappings[] = {
      "",
      " in an array of maps",
      " behind a struct wrapper",
      " in an inner map",
      " behind a wrapper's typedef or qualifier",
      " behind a union",
      " behind _Atomic"};
  if (isForLoader())
    return ("a map's key or value type is only a FWD" + Wrappings[rank()])
        .str();
  if (At == Level::RootPointee)
    return "what a variable or parameter points to is only a FWD";
  return "a record that is held by value is only a FWD";
}

uint32_t RequiredType::key() const {
  return uint32_t(At) | uint32_t(Points) << 4 | uint32_t(Wrapped) << 8 |
         uint32_t(Passed) << 12 | uint32_t(AtMember) << 16;
}

} // namespace bpfhunt
