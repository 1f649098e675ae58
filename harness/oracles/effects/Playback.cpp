#include "harness/oracles/effects/Playback.h"

namespace bpfhunt::effects {

using world::Event;
using world::shiftOfByte;
using Kind = Event::Kind;

/// An object is in an endless loop once it takes this much longer than its IR.
static constexpr uint64_t StepsPerIrStep = 50, LeastSteps = 200'000;
/// What it costs to set up the object's own data.
static constexpr uint64_t BytesPerStep = 16;

static uint64_t withoutCast(uint64_t Address) {
  return Address >> 32 == KernelArena ? UserArena << 32 | uint32_t(Address)
                                      : Address;
}

Playback::Playback(Replayer &Loaded, const ref::Run &Expected,
                   world::World &Outside)
    : Loaded(Loaded), Expected(Expected), Events(Expected.Trace.Events),
      Outside(Outside), Options(Loaded.Options),
      Code(Loaded.Program, Options, {garbage(1), garbage(2)}, this) {
  Options.MaxSteps = LeastSteps + Expected.Steps * StepsPerIrStep;
}

uint64_t Playback::garbage(uint64_t Salt) const {
  return world::mix(Outside.Seed, Salt);
}

void Playback::visit(CodePosition At) {
  Running = At;
  auto Ran = Loaded.Ran[At.Function->SectionIndex][At.Slot];
  Result.RanNewCode |= !Ran;
  Ran = true;
}

bool Playback::owns(uint64_t Address) const {
  uint64_t Window = Address >> 32;
  if (Window < ref::FirstPrivateWindow || Window > INT32_MAX)
    return Address >= world::NullPage;
  // The arena's own globals lie above what the world has there.
  return Window != UserArena &&
         ((Window == KernelArena && uint32_t(Address) < 2 * world::Origin) ||
          Loaded.sharedAt(withoutCast(Address)));
}

uint8_t Playback::initialByte(uint64_t Address) const {
  const Replayer::SharedRange *Range = Loaded.sharedAt(Address);
  if (!Range)
    return Outside.read(Address, 1, world::Sort::Integer);
  const ref::Global &G = *Range->Source;
  uint64_t Offset = Address - G.Address;
  if (G.Kind == ref::Object::Role::Extern)
    return Outside.read(G.Place + Offset, 1, world::Sort::Integer);
  if (std::optional<uint8_t> Set = Outside.assigned(G.Place + Offset);
      Set && G.IsSettable)
    return *Set;
  return Offset < Range->Initial.size() ? Range->Initial[Offset] : 0;
}

uint8_t Playback::sharedByte(uint64_t Address) const {
  std::optional<Written> Byte = ByObject.lookup(Address);
  return Byte ? Byte->Value : initialByte(Address);
}

std::optional<uint8_t> Playback::byteAt(uint64_t Address) {
  if (owns(Address))
    return sharedByte(withoutCast(Address));
  const char *Data = Code.memory().access(Address, 1, /*Write=*/false);
  return Data ? std::optional(*Data) : std::nullopt;
}

/// The object may make further accesses, which only their effects give away.
void Playback::note(uint64_t Address, unsigned Bytes, bool Writes,
                    Atomicity How) {
  if (Next == Events.size() || !Events[Next].isAccess())
    return;
  const Event &E = Events[Next];
  bool IsStrongEnough = E.What == Kind::Update    ? How == Atomicity::Update
                        : E.What >= Kind::Acquire ? How != Atomicity::None
                                                  : true;
  Next += IsStrongEnough &&
          Writes == (E.What != Kind::Read && E.What != Kind::Acquire) &&
          E.Bytes == Bytes &&
          E.Address == (owns(Address) ? withoutCast(Address) : 0);
}

uint64_t Playback::load(uint64_t Address, unsigned Bytes) {
  Address = withoutCast(Address);
  uint64_t Value = 0;
  for (unsigned I = 0; I < Bytes; ++I)
    Value |= uint64_t(sharedByte(Address + I))
             << shiftOfByte(I, Bytes, Loaded.Program.LittleEndian);
  Result.Steps += Bytes;
  return Value;
}

void Playback::store(uint64_t Address, unsigned Bytes, uint64_t Value) {
  Address = withoutCast(Address);

  for (unsigned I = 0; I < Bytes; ++I) {
    ByObject[Address + I] = {
        uint8_t(Value >> shiftOfByte(I, Bytes, Loaded.Program.LittleEndian)),
        Running};
    Unchecked.push_back(Address + I);
  }
  Result.Steps += Bytes;
}

uint64_t Playback::loadPacket(uint64_t Context, uint64_t Offset,
                              unsigned Bytes) {
  uint64_t Value = 0;
  for (unsigned I = 0; I < Bytes; ++I)
    Value = Value << 8 | sharedByte(Context + world::LegacyPacket +
                                    Offset % world::LegacyPacket + I);
  return Value;
}

bool Playback::answers(uint64_t Callee) const {
  // What the source does not declare is a routine of the compiler's own.
  if (auto Found = Loaded.Shared.find(Callee); Found != Loaded.Shared.end())
    return Found->second.Source->Obstacle.empty();
  const Segment *Target = Loaded.Program.segmentAt(Callee);
  return !Target || (Target->Kind != Segment::Role::Extern &&
                     Target->Kind != Segment::Role::Code);
}

bool Playback::differ(StringRef Rule, const Twine &What, uint32_t Location) {
  Result.Differs = {Rule, What.str(), Running, Location};
  return false;
}

std::string Playback::describeAddress(uint64_t Address) const {
  if (!Address)
    return "a static variable";
  const Replayer::SharedRange *Range = Loaded.sharedAt(Address);
  return Outside.Names.nameOf(Range ? Range->Source->Place + Address -
                                          Range->Source->Address
                                    : Address);
}

std::string Playback::describe(const Event *E) const {
  if (!E || E->What == Kind::Return)
    return "return";
  return "call " + Loaded.Reference.calleeAt(E->Address).Name;
}

const Event *Playback::nextMeeting() const {
  auto Found = std::find_if_not(Events.begin() + Next, Events.end(),
                                std::mem_fn(&Event::isAccess));
  return Found == Events.end() ? nullptr : &*Found;
}

bool Playback::compareWord(const world::Word &Wanted, uint64_t Found,
                           StringRef Rule, function_ref<std::string()> Name,
                           uint32_t Location) {
  if ((Found ^ Wanted.Value) & Wanted.Known)
    return differ(Rule,
                  formatv("{0} should be {1:x}, and is {2:x}", Name(),
                          Wanted.Value, Found & Wanted.Known),
                  Location);
  for (auto [Offset, Byte] : llvm::enumerate(Wanted.Pointee)) {
    std::optional<uint8_t> Actual = Byte.Known ? byteAt(Found + Offset) : 0;
    if (!Actual && Code.memory().fault() == Trap::Unsupported) {
      Result.Obstacle = "it uses data that cannot be loaded";
      return false;
    }
    if (!Actual || !Byte.allows(*Actual))
      return differ(
          Rule,
          formatv("byte {0} of what {1} points to should be {2:x}, and is {3}",
                  Offset, Name(), Byte.Value & Byte.Known,
                  Actual ? formatv("{0:x}", *Actual & Byte.Known).str()
                         : "at " + Code.memory().describe(Found + Offset)),
          Location);
  }
  Result.Steps += Wanted.Pointee.size() / 2;
  return llvm::all_of(Wanted.Inner, [&](const world::Word &Inner) {
    uint64_t Address = 0;
    for (unsigned I = 0; I < sizeof Address; ++I)
      Address |= uint64_t(byteAt(Found + Inner.Offset + I).value_or(0))
                 << shiftOfByte(I, sizeof Address, Loaded.Program.LittleEndian);
    auto InnerName = [&] {
      return formatv("the pointer at offset {0} behind {1}", Inner.Offset,
                     Name())
          .str();
    };
    return compareWord(Inner, Address, Rule, InnerName, Location);
  });
}

bool Playback::compareMemory(const Event &E) {
  for (auto [Address, Byte] : E.Stores) {
    ByReference[Address] = Byte;
    Unchecked.push_back(Address);
  }
  if (Expected.DefersStores && &E != &Events.back())
    return true;
  if (Expected.DefersStores && E.What == Kind::Call)
    Unchecked.clear();
  for (uint64_t Address : Unchecked) {
    std::optional<world::Byte> Stored = ByReference.lookup(Address);
    world::Byte Wanted =
        Stored ? *Stored : world::Byte{initialByte(Address), 0xff};
    uint8_t Found = sharedByte(Address);
    if (Wanted.allows(Found))
      continue;
    std::optional<Written> Last = ByObject.lookup(Address);
    differ("wrong memory",
           formatv("at its {0}, {1} should {2} {3:x}, and {4} {5:x}",
                   E.What == Kind::Call ? "call of " + describe(&E).substr(5)
                                        : "return",
                   describeAddress(Address), Stored ? "be" : "still be",
                   Wanted.Value & Wanted.Known, Last ? "is" : "is still",
                   Found & Wanted.Known),
           E.Location);
    Result.Differs->At = Last ? Last->By : Running;
    return false;
  }
  Unchecked.clear();
  return true;
}

/// Compares all but the registers at the call or return \p E, and passes it.
bool Playback::meet(const Event &E) {
  if (!compareMemory(E))
    return false;
  static constexpr StringRef Verbs[] = {"read", "write", "acquire", "release",
                                        "atomically update"};
  if (const Event &Due = Events[Next]; &Due != &E)
    return differ(
        "a volatile or atomic access is lost",
        formatv("it should {0} {1} bytes at {2} with one instruction, in "
                "the source's order, before it comes to {3}",
                Verbs[size_t(Due.What) - size_t(Kind::Read)], Due.Bytes,
                describeAddress(Due.Address), describe(&E)),
        Due.Location);
  ++Next;
  return true;
}

/// \p Outer are the arguments of the call that \p F is a callback of.
bool Playback::enter(const CodeFunction &F, ArrayRef<uint64_t> Outer) {
  Code.clobberArguments();
  for (auto [Index, W] : llvm::enumerate(Events[Next++].Words))
    Code.argument(Index) =
        W.Forwarded ? Outer[*W.Forwarded]
                    : (W.Value & W.Known) | (garbage(Index + 3) & ~W.Known);
  if (!Code.invoke(F))
    return false;
  const Event *E = nextMeeting();
  if (!E || E->What != Kind::Return)
    return differ("wrong call", "it should " + describe(E) + ", and returns",
                  E ? E->Location : 0);
  for (auto [Index, W] : llvm::enumerate(E->Words))
    if (!compareWord(
            W, Code.result(Index), "wrong result",
            [&] { return "the result of " + F.Name.str(); }, E->Location))
      return false;
  return meet(*E);
}

bool Playback::resume(const Event &Resume, ArrayRef<uint64_t> Arguments) {
  for (auto [Address, Byte] : Resume.Stores) {
    ByReference[Address] = Byte;
    ByObject[Address] = {Byte.Value, Running};
  }
  for (const Event::Fill &Byte : Resume.Fills) {
    uint64_t Address = Arguments[Byte.Argument] + Byte.Offset;
    if (owns(Address)) {
      ByObject[withoutCast(Address)] = {Byte.Value, Running};
    } else if (char *Data = Code.memory().access(Address, 1, /*Write=*/true)) {
      *Data = Byte.Value;
    } else {
      return differ("wrong argument",
                    formatv("argument {0} should point to a buffer that can be "
                            "written, and points to {1}",
                            Byte.Argument + 1,
                            Code.memory().describe(Arguments[Byte.Argument])),
                    0);
    }
  }
  Result.Steps += Resume.Fills.size() / 2;
  Code.clobberArguments();
  Code.result(0) = garbage(0);
  for (auto [Index, W] : llvm::enumerate(Resume.Words))
    Code.result(Index) = (W.Value & W.Known) | (garbage(Next) & ~W.Known);
  return true;
}

/// Whether this is a call of a function that only computes, which is then made.
bool Playback::compute(uint64_t Callee) {
  auto Declared = Loaded.Shared.find(Callee);
  bool Computes =
      Declared != Loaded.Shared.end() && Declared->second.Source->OnlyComputes;
  const std::vector<Event> &All = Expected.Trace.Computations;
  for (size_t I = 0; I < All.size(); I += 2)
    if (All[I].Address == Callee &&
        llvm::all_of(llvm::enumerate(All[I].Words), [&](auto W) {
          return !((Code.argument(W.index()) ^ W.value().Value) &
                   W.value().Known);
        }))
      return resume(All[I + 1], {});
  // It may be called early, for a path that is then not taken.
  return Computes && resume({Kind::Resume}, {});
}

bool Playback::call(uint64_t Callee) {
  const Event *E = nextMeeting();
  bool IsDue = E && E->What == Kind::Call && E->Address == Callee;
  if (!IsDue && compute(Callee))
    return true;
  if (Event Made{Kind::Call, Callee}; !IsDue)
    return differ("wrong call",
                  "it should " + describe(E) + ", and calls" +
                      describe(&Made).substr(4),
                  E ? E->Location : 0);
  SmallVector<uint64_t, RegisterArguments> Arguments;
  for (auto [Index, W] : llvm::enumerate(E->Words)) {
    Arguments.push_back(Code.argument(Index));
    auto Name = [&, Index = Index] {
      return formatv("argument {0} of{1}", Index + 1, describe(E).substr(4))
          .str();
    };
    if (!compareWord(W, Arguments.back(), "wrong argument", Name, E->Location))
      return false;
  }
  if (!meet(*E))
    return false;
  CodePosition Caller = Running;
  while (Next < Events.size() && Events[Next].What == Kind::Enter) {
    uint64_t Index = Events[Next].Address;
    auto Callback = Loaded.Program.Entries.find(Arguments[Index]);
    if (Callback == Loaded.Program.Entries.end())
      return differ(
          "wrong argument",
          formatv("argument {0} of{1} should be a function, and is {2}",
                  Index + 1, describe(E).substr(4),
                  Code.memory().describe(Arguments[Index])),
          E->Location);
    if (!enter(Loaded.Program.Functions[Callback->second], Arguments))
      return false;
    Running = Caller;
  }
  return Next < Events.size() && resume(Events[Next++], Arguments);
}

Replayed Playback::play(ArrayRef<const ref::Function *> Functions) {
  for (const ref::Function *F : Functions) {
    const CodeFunction *Entry = Loaded.Program.findFunction(F->Name);
    if (!Entry)
      Result.Obstacle = "its symbol is no function";
    if (!Entry || !enter(*Entry, {}))
      break;
  }
  const Execution &Ending = Code.outcome();
  Result.Steps += Ending.Steps + Code.memory().usedBytes() / BytesPerStep;
  switch (Ending.Stopped) {
  case Trap::None:
    break;
  case Trap::UnknownCallee:
  case Trap::ExternVariable:
    Result.Obstacle = "the object needs a library that the source does not use";
    break;
  case Trap::LoaderInstruction:
  case Trap::Unsupported:
    Result.Obstacle = "the object has what the interpreter cannot run";
    break;
  default:
    const Event *E = nextMeeting();
    differ(nameOf(Ending.Stopped),
           "it should " + describe(E) + ", but " + Ending.Detail,
           E ? E->Location : 0);
  }
  if (Result.Differs)
    Result.Differs->Ending = Ending;
  return std::move(Result);
}

} // namespace bpfhunt::effects
