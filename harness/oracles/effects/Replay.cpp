// Loads the object as the world's loader would. Playback.cpp runs it.

#include "harness/oracles/effects/Replay.h"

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
    if (!Path || R.At.Offset / SlotBytes >= Section.size())
      continue;
    const btf::Type &Root = Types.stripped(R.Root);
    bool IsAboutType =
        !btf::isAboutField(R.Kind) && !btf::isAboutEnumerator(R.Kind);
    bool IsNamed =
        Root.isRecord() || Root.isEnum() || Root.Kind == btf::TypeKind::Forward;
    std::optional<ref::LoaderAnswer> Answer =
        ref::answerTo(R.Kind, Path->Last               ? Path->Last->Name
                              : IsAboutType && IsNamed ? Root.Name
                                                       : "");
    if (Operation &Op = Section[R.At.Offset / SlotBytes]; Answer)
      Sites.push_back({&Op, Op, *Answer});
  }
}

void Replayer::findOptionalExterns() {
  for (std::vector<Operation> &Section : Program.Operations)
    for (Operation &Op : Section)
      if (const SharedRange *Range = Op.isWide() ? sharedAt(Op.Value) : nullptr;
          Range && Range->Source->IsOptional)
        Sites.push_back(
            {&Op,
             Op,
             {ref::absenceOf(Range->Source->Name), world::Sort::Flag},
             Range->Source->Address});
}

Replayed Replayer::replay(ArrayRef<const ref::Function *> Functions,
                          const ref::Run &Expected, world::World &Outside) {
  for (LoaderSite &Site : Sites) {
    *Site.Op = Site.Compiled;
    uint64_t Place = Outside.Names.root(Site.Answer.Root);
    if (Site.Answer.IsOptional && !Outside.assigned(Place))
      continue;
    uint64_t Answer = Outside.read(Place, 8, Site.Answer.Expected) &
                      ref::maskOf(Site.Answer.width());
    if (Site.Extern)
      Site.Op->Value -= Answer * *Site.Extern;
    else if (Site.Op->isAlu() || Site.Op->isWide())
      Site.Op->Value = Site.Op->Imm = Answer;
    else
      Site.Op->Offset = Answer;
  }
  Replayed Result = Playback(*this, Expected, Outside).play(Functions);
  Result.Steps += Sites.size() + Program.Segments.size();
  return Result;
}

} // namespace bpfhunt::effects
