// Loads the object as the world's loader would. Playback.cpp runs it.

#include "harness/oracles/effects/Replay.h"

#include "harness/machines/reference/Translate.h"
#include "harness/oracles/effects/Playback.h"
#include "harness/readers/btf/Access.h"

namespace bpfhunt::effects {

Replayer::Replayer(const BpfObject &Object, const btf::Btf *Types,
                   const ref::Module &Source, ref::Executor &Reference,
                   InterpreterOptions Options)
    : Program(Object), Source(Source), Reference(Reference), Options(Options) {
  for (const std::vector<Operation> &Section : Program.Operations)
    Ran.emplace_back(Section.size());
  for (const ref::Global &G : Source.Globals)
    if (G.IsShared)
      shareGlobal(G);
  if (Types && Source.AsksLoader)
    findCoreSites(*Types);
  findOptionalExterns();
}

void Replayer::shareGlobal(const ref::Global &G) {
  SharedRange &Range = Shared[G.Address] = {&G};
  if (G.Kind != ref::Object::Role::Variable)
    return;
  const Segment *Home = Program.segmentAt(G.Address);
  for (const Segment &S : Program.Segments)
    if (G.InArena && G.Address - S.Base < S.Size)
      Home = &S;
  if (!Home)
    return;
  uint64_t Start = G.Address - Home->Base;
  Range.Initial = Home->Initial.substr(Start, G.Size);
  for (auto [Offset, Address] : Home->Pointers)
    if (Offset >= Start &&
        Offset + sizeof Address <= Start + Range.Initial.size())
      llvm::support::endian::write64(&Range.Initial[Offset - Start], Address,
                                     byteOrderOf(Program.LittleEndian));
}

const Replayer::SharedRange *Replayer::sharedAt(uint64_t Address) const {
  auto After = Shared.upper_bound(Address);
  if (After == Shared.begin())
    return nullptr;
  const auto &[Start, Range] = *std::prev(After);
  return Address - Start < Range.Source->Size ? &Range : nullptr;
}

void Replayer::findCoreSites(const btf::Btf &Types) {
  for (const btf::CoreRecord &R : Types.Relocations) {
    std::vector<Operation> &Section = Program.Operations[R.At.Section];
    auto Path = llvm::expectedToOptional(btf::followAccess(Types, R));
    if (!Path || !ref::isLeftToLoader(R.Kind) ||
        R.At.Offset / SlotBytes >= Section.size())
      continue;
    const btf::Type &Root = Types.stripped(R.Root);
    bool IsAboutType =
        !btf::isAboutField(R.Kind) && !btf::isAboutEnumerator(R.Kind);
    bool IsNamed =
        Root.isRecord() || Root.isEnum() || Root.Kind == btf::TypeKind::Forward;
    auto [Name, Expected] =
        ref::answerTo(R.Kind, Path->Last               ? Path->Last->Name
                              : IsAboutType && IsNamed ? Root.Name
                                                       : "");
    Sites.push_back({&Section[R.At.Offset / SlotBytes], Name, Expected});
  }
}

void Replayer::findOptionalExterns() {
  for (std::vector<Operation> &Section : Program.Operations)
    for (Operation &Op : Section)
      if (const SharedRange *Range = Op.isWide() ? sharedAt(Op.Value) : nullptr;
          Range && Range->Source->IsOptional)
        Sites.push_back({&Op, ref::absenceOf(Range->Source->Name),
                         world::Sort::Flag, Op.Value});
}

Replayed Replayer::replay(ArrayRef<const ref::Function *> Functions,
                          const ref::Run &Expected, world::World &Outside) {
  for (LoaderSite &Site : Sites) {
    uint64_t Answer =
        Outside.read(Outside.Names.root(Site.Root), 8, Site.Expected) &
        (Site.Expected == world::Sort::Flag ? 1 : INT32_MAX);
    if (Site.Address)
      Site.Op->Value =
          Answer ? *Site.Address - sharedAt(*Site.Address)->Source->Address
                 : *Site.Address;
    else
      Site.Op->Value = Site.Op->Imm = Answer;
  }
  Replayed Result = Playback(*this, Expected, Outside).play(Functions);
  Result.Steps += Sites.size() + Program.Segments.size();
  return Result;
}

} // namespace bpfhunt::effects
