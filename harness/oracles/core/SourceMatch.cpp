// Finds, for each relocation, what asked for it in the IR. A relocation can be
// consistent in itself and still name the wrong type, member or element.

#include "harness/oracles/core/CoreRules.h"

#include <set>

namespace bpfhunt {

using btf::CoreKind;
using debug::Form;
using ir::Request;
using ir::Step;

namespace {

/// A request that a relocation may stand for.
struct Match {
  const Request *Asked;
  /// The types that must then be one.
  debug::TypeId Source;
  btf::TypeId Emitted;
  /// For a field: where its part of the chain starts, and how far it goes.
  uint32_t FirstStep = 0;
  uint64_t Bytes = 0;
};

class SourceMatcher {
public:
  SourceMatcher(const TypeSubject &S, SourceView &Ir, CoreSummary &Summary);
  void check(CoreSite &Site);

private:
  using RequestList = std::optional<std::vector<const Request *>>;

  const RequestList &requestsIn(const Symbol *Function);
  bool mayStartAt(uint32_t Index) const;
  bool isSameMember(const Step &Source, btf::Access::Step Emitted) const;
  std::optional<Match> matchField(const CoreSite &Site, const Request &R) const;
  std::optional<Match> matchType(const CoreSite &Site, const Request &R) const;
  void reportUnmatched(CoreSite &Site, const std::optional<Match> &Nearest);
  void checkMatches(CoreSite &Site, ArrayRef<Match> Matches);
  void checkRootName(CoreSite &Site, const Match &Best, ArrayRef<Match> All);

  const TypeSubject &S;
  TypeComparer &Types;
  const ir::Program &Program;
  const debug::DebugInfo &Info;
  CoreSummary &Summary;
  std::map<const Symbol *, RequestList> RequestsIn;
  std::set<uint32_t> RelocatedOffsets;
};

} // namespace

SourceMatcher::SourceMatcher(const TypeSubject &S, SourceView &Ir,
                             CoreSummary &Summary)
    : S(S), Types(Ir.Types), Program(Ir.Program), Info(Program.Info),
      Summary(Summary) {
  Summary.Relocated.resize(Program.Steps.size());
  for (const CoreSite &Site : Summary.Sites)
    if (Site.Record.Kind == CoreKind::FieldOffset)
      RelocatedOffsets.insert(Site.Path.byteOffset());
}

/// The requests of \p Function and of all that may have been inlined into it.
/// None if one of them is not understood.
const SourceMatcher::RequestList &
SourceMatcher::requestsIn(const Symbol *Function) {
  auto [Found, IsNew] = RequestsIn.try_emplace(Function);
  if (!IsNew)
    return Found->second;
  std::vector<const Request *> Requests;
  for (const ir::Function *F :
       Program.inlinedInto(Function ? Function->Name : "")) {
    if (!F->Understood)
      return Found->second;
    llvm::append_range(Requests, llvm::make_pointer_range(F->Requests));
  }
  return Found->second = std::move(Requests);
}

/// A chain may be split anywhere, as long as the part before is accounted for.
bool SourceMatcher::mayStartAt(uint32_t Index) const {
  uint64_t Before = 0;
  for (const Step *At = &Program.Steps[Index]; At->Continues;) {
    At = &Program.Steps[*At->Parent];
    Before += At->Bytes;
    if (Before && RelocatedOffsets.count(Before))
      return true;
  }
  return !Before;
}

bool SourceMatcher::isSameMember(const Step &Source,
                                 btf::Access::Step Emitted) const {
  const debug::Type &From = Info[Source.Into];
  const btf::Type &To = S.Emitted[Emitted.Record];
  StringRef Name = From.Parts[Source.Index].Name;
  return From.Name == To.Name && Name == To.Entries[Emitted.Index].Name &&
         (!Name.empty() || Source.Index == uint32_t(Emitted.Index));
}

/// Walks up the chain of \p R while it goes through the members of \p Site.
/// The result has the site's offset if some start of the chain gives that.
std::optional<Match> SourceMatcher::matchField(const CoreSite &Site,
                                               const Request &R) const {
  const btf::Access &Path = Site.Path;
  if (Program.Steps[R.LastStep].IsMember != bool(Path.Last))
    return std::nullopt;
  auto Members = llvm::make_filter_range(
      llvm::reverse(Path.Steps), [](btf::Access::Step S) { return S.Record; });
  auto Member = Members.begin();
  Match M{&R, Program.Steps[R.LastStep].Result, S.Emitted.strip(Path.Root)};
  std::optional<Match> Nearest;
  for (std::optional<uint32_t> At = R.LastStep; At;
       At = Program.Steps[*At].Parent) {
    const Step &Source = Program.Steps[*At];
    if (Source.IsMember) {
      if (Member == Members.end() || !isSameMember(Source, *Member++))
        break;
      M.Source = Source.Into;
    }
    M.Bytes += Source.Bytes;
    M.FirstStep = *At;
    if (Member != Members.end() || !mayStartAt(*At))
      continue;
    while (Info[M.Source].Kind == Form::Array && Info.sizeOf(M.Source))
      M.Source = Info.strip(Info[M.Source].Base);
    if (Info[M.Source].Name != S.Emitted[M.Emitted].Name)
      break;
    if (uint32_t(M.Bytes) == uint32_t(Path.byteOffset()))
      return M;
    if (!Nearest)
      Nearest = M;
  }
  return Nearest;
}

std::optional<Match> SourceMatcher::matchType(const CoreSite &Site,
                                              const Request &R) const {
  if (Site.Path.Last && Site.Path.Last->Name != R.Enumerator)
    return std::nullopt;
  // The root is the type in question, or one that it is a name for.
  const btf::Type &Root = S.Emitted[Site.Record.Root];
  debug::TypeId Id = R.Type;
  for (size_t Steps = 0; Steps < Info.Types.size(); ++Steps) {
    const debug::Type &T = Info[Id];
    bool IsSame =
        T.Kind == Form::Restrict ? Root.Kind == btf::TypeKind::Restrict
        : T.Kind == Form::Typedef
            ? Root.Kind == btf::TypeKind::Typedef && T.Name == Root.Name
            : !T.isModifier() &&
                  (T.Kind == Form::Pointer ? Root.Kind == btf::TypeKind::Pointer
                                           : T.Name == Root.Name);
    if (IsSame)
      return Match{&R, Id, Site.Record.Root};
    if (!T.isModifier())
      break;
    Id = T.Base;
  }
  return std::nullopt;
}

static bool involvesAtomic(const ir::Program &Program, const Request &R) {
  if (!btf::isAboutField(R.Kind))
    return Program.Info.isAtomic(R.Type);
  std::optional<uint32_t> At = R.LastStep;
  while (At && !Program.Steps[*At].IsAtomic)
    At = Program.Steps[*At].Parent;
  return At.has_value();
}

/// The access string of the steps that \p M stands for.
static std::string accessOf(const ir::Program &Program, const Match &M) {
  std::string Access;
  for (uint32_t At = M.Asked->LastStep; At != M.FirstStep;
       At = *Program.Steps[At].Parent)
    Access.insert(0, ":" + std::to_string(Program.Steps[At].Index));
  const Step &First = Program.Steps[M.FirstStep];
  return (First.IsMember ? "0:" : "") + std::to_string(First.Index) + Access;
}

static void reportNamesake(const TypeSubject &S, CoreSite &Site) {
  Site.Right.HasNamesake = true;
  Site.report(S, "a relocation names another type of the same name",
              "this function asks about a different type of that name");
}

void SourceMatcher::reportUnmatched(CoreSite &Site,
                                    const std::optional<Match> &Nearest) {
  const btf::Type &Root = S.Emitted.stripped(Site.Record.Root);
  Site.Right.IsUnasked = !Site.Suspect.empty() || !Nearest;
  if (!Site.Suspect.empty())
    return Site.reportValue(
        S, "a relocation has a root that the source does not give it",
        "no access in this function starts at that type");
  if (Nearest && Types.isNamesake(Nearest->Source, Nearest->Emitted))
    return reportNamesake(S, Site);
  if (Nearest) {
    // BTF that misplaces a member is the BTF oracle's to report.
    Types.compare(Root.Name, Nearest->Source, Nearest->Emitted);
    Site.Faulty = true;
    if (Site.crossesBlamedType(S))
      return;
    Site.Right.Value = Nearest->Bytes;
    Site.Right.Access = accessOf(Program, *Nearest);
    btf::CoreRecord Mended = Site.Record;
    Mended.Access = Site.Right.Access;
    if (auto Path = llvm::expectedToOptional(followAccess(S.Emitted, Mended));
        !Path || Path->byteOffset() != Nearest->Bytes)
      Site.Right.Access.clear();
    return Site.reportValue(
        S, StrayString + shapeOfChain(Program, Nearest->Asked->LastStep),
        "offset " + Twine(int64_t(Nearest->Bytes)) + " in the IR, " +
            Twine(int64_t(Site.Path.byteOffset())) + " by the string",
        causeOfStrayString(Program));
  }
  // A namesake's relocation is one that another function does ask for.
  if (const RequestList &All = requestsIn(nullptr))
    for (const Request *R : *All)
      if (R->Kind == Site.Record.Kind &&
          (btf::isAboutField(R->Kind) ? matchField(Site, *R)
                                      : matchType(Site, *R)))
        return reportNamesake(S, Site);
  if (Types.typesNamed(Root.Name).size() > 1 && !Root.Name.empty())
    return reportNamesake(S, Site);
  Site.report(S,
              Twine("a relocation of ") +
                  (btf::isAboutField(Site.Record.Kind) ? "a field" : "a type") +
                  " matches nothing in the source",
              "no intrinsic in the IR of this function asks for it",
              hasOddChain(Program) ? causeOfStrayString(Program) : "");
}

/// A loader looks a root up by name. Where the source gives the type no name at
/// all, that is the program's fault.
void SourceMatcher::checkRootName(CoreSite &Site, const Match &Best,
                                  ArrayRef<Match> All) {
  if (!S.Emitted[Site.Record.Root].Name.empty() ||
      Site.Record.Kind == CoreKind::LocalTypeId)
    return;
  auto Named = llvm::find_if(Info.Types, [&](const debug::Type &T) {
    return T.Kind == Form::Typedef && Info.strip(T.Base) == Best.Source;
  });
  if (Named == Info.Types.end())
    return;
  // An index of 0 before the first member leaves no trace in the string, and
  // accesses with one string share their root.
  bool IsIndexed =
      btf::isAboutField(Site.Record.Kind) &&
      llvm::any_of(All, [&](const Match &M) {
        const Step &First = Program.Steps[M.FirstStep];
        return !First.IsMember ||
               (First.Parent && !Program.Steps[*First.Parent].IsMember);
      });
  Site.Right.Root = Named->Name;
  Site.report(S,
              Twine("a relocation's root is nameless though it has a typedef") +
                  (IsIndexed ? ", after an index" : ""),
              "expected the typedef '" + Named->Name + "'");
}

void SourceMatcher::checkMatches(CoreSite &Site, ArrayRef<Match> Matches) {
  const Match *Best = &Matches.front();
  for (const Match &M : Matches)
    if (M.Source != Best->Source &&
        Types.distance(M.Source, M.Emitted) <
            Types.distance(Best->Source, Best->Emitted))
      Best = &M;
  if (Types.isNamesake(Info.strip(Best->Source),
                       S.Emitted.strip(Best->Emitted)))
    return reportNamesake(S, Site);
  Types.compare(S.Emitted[Site.Record.Root].Name, Best->Source, Best->Emitted);
  checkRootName(Site, *Best, Matches);
  Site.IsAtomic = involvesAtomic(Program, *Best->Asked);
  if (!btf::isAboutField(Site.Record.Kind))
    return;

  // BTF and the instruction agree with each other, since both are cut.
  if (auto Bytes = int64_t(Best->Bytes);
      Site.Record.Kind == CoreKind::FieldOffset && !llvm::isInt<33>(Bytes) &&
      llvm::all_of(Matches,
                   [&](const Match &M) { return M.Bytes == Best->Bytes; })) {
    Site.Right.Value = Bytes;
    Site.reportValue(S, Overflow, "offset " + Twine(Bytes) + " in the IR");
  }
  for (const Match &M : Matches)
    for (uint32_t At = M.Asked->LastStep;; At = *Program.Steps[At].Parent) {
      Summary.Relocated[At] = true;
      if (At == M.FirstStep)
        break;
    }
}

void SourceMatcher::check(CoreSite &Site) {
  const RequestList &Requests =
      requestsIn(S.Symbols.functionAt(Site.Record.At.key()));
  if (!Requests)
    return S.Log.resultFor(FindingKind::Core)
        .skip({"an access in the IR is not understood"});
  if (Site.Faulty)
    return;
  SmallVector<Match> Matches;
  std::optional<Match> Nearest;
  bool IsField = btf::isAboutField(Site.Record.Kind);
  for (const Request *R : *Requests) {
    if (Site.Path.Steps.size() == 1 && btf::isAboutField(R->Kind) &&
        endsBeforeRecord(Program, R->LastStep))
      Site.Suspect = ArbitraryRoot;
    if (R->Kind != Site.Record.Kind)
      continue;
    std::optional<Match> M =
        IsField ? matchField(Site, *R) : matchType(Site, *R);
    if (M &&
        (!IsField || uint32_t(M->Bytes) == uint32_t(Site.Path.byteOffset())))
      Matches.push_back(*M);
    else if (!Nearest)
      Nearest = M;
  }
  if (Matches.empty())
    return reportUnmatched(Site, Nearest);
  checkMatches(Site, Matches);

  // The code that reads a bitfield directly is written for its storage unit.
  if (IsField && llvm::all_of(Matches, [&](const Match &M) {
        return M.Asked->UnitBefore.has_value();
      }))
    Site.DirectOffset = Site.Path.byteOffset() - *Matches[0].Asked->UnitBefore;
}

void matchSource(const TypeSubject &S, SourceView &Ir, CoreSummary &Summary) {
  SourceMatcher Matcher(S, Ir, Summary);
  for (CoreSite &Site : Summary.Sites)
    Matcher.check(Site);
}

} // namespace bpfhunt
