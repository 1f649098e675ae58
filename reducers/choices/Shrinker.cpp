#include "reducers/choices/Shrinker.h"

#include "llvm/ADT/STLExtras.h"

namespace bpfhunt {

Expected<Attempt> Shrinker::replay(Values Given) const {
  Choices Source = Choices::replay(std::move(Given));
  Expected<Generated> Result = From.Generate(Source, Supported);
  if (!Result)
    return Result.takeError();
  Attempt Made{Source.values(), Source.spans(), std::move(*Result)};
  Made.Text = Made.Result.Input.text();
  Made.Size = Made.Text.size();
  for (Call C : Made.Result.Input.Calls) {
    Made.Size -= printCall(C).size();
    C.Result.reset();
    Made.Size += printCall(C).size();
  }
  return Made;
}

/// A case that cannot be made is no candidate.
std::optional<Attempt> Shrinker::tryReplay(Values Given) const {
  if (stopped())
    return std::nullopt;
  return llvm::expectedToOptional(replay(std::move(Given)));
}

Error Shrinker::start(Values Failing) {
  if (Error E = replay(std::move(Failing)).moveInto(Best))
    return E;
  Tested[Best.Text] = true;
  return Error::success();
}

static bool isSimpler(const Attempt &A, const Attempt &B, Gain Needed) {
  auto Extent = [](const Attempt &X) {
    return std::pair(X.Result.Depth, X.Size);
  };
  if (Extent(A) != Extent(B))
    return Extent(A) < Extent(B);
  if (Needed == Gain::Shorter && A.Text != B.Text)
    return false;
  return A.Made.size() != B.Made.size() ? A.Made.size() < B.Made.size()
                                        : A.Made < B.Made;
}

bool Shrinker::tryValues(Values Edited, Gain Needed) {
  size_t Count = Edited.size();
  if (Edited == Best.Made)
    return false;
  std::optional<Attempt> Next = tryReplay(std::move(Edited));
  if (!Next || !isSimpler(*Next, Best, Needed))
    return false;
  auto Known = Tested.find(Next->Text);
  if (Known == Tested.end()) {
    if (Next->Made.size() != Count && !AllowsDerailing)
      return false;
    Known =
        Tested.try_emplace(Next->Text, StillFails(Next->Result.Input)).first;
  }
  if (Known->second)
    Best = std::move(*Next);
  return Known->second;
}

static Values spliced(ArrayRef<uint64_t> Before, ArrayRef<uint64_t> Middle,
                      ArrayRef<uint64_t> After) {
  Values All = Before.vec();
  llvm::append_range(All, Middle);
  llvm::append_range(All, After);
  return All;
}

bool Shrinker::tryReplacing(size_t Begin, size_t End, ArrayRef<uint64_t> With) {
  ArrayRef<uint64_t> Old = Best.Made;
  return tryValues(spliced(Old.take_front(Begin), With, Old.drop_front(End)));
}

bool Shrinker::tryRefilling(size_t Index, ArrayRef<uint64_t> With,
                            Gain Needed) {
  ArrayRef<uint64_t> Old = Best.Made;
  Span S = Best.Spans[Index];
  // The same choices come before the span, so it has the same index.
  std::optional<Attempt> Probe =
      tryReplay(spliced(Old.take_front(S.Begin), With, {}));
  if (!Probe || Index >= Probe->Spans.size())
    return false;
  ArrayRef<uint64_t> Taken =
      ArrayRef(Probe->Made).take_front(Probe->Spans[Index].End);
  return tryValues(spliced(Taken, {}, Old.drop_front(S.End)), Needed);
}

bool Shrinker::trySetting(size_t Position, uint64_t Value, Gain Needed) {
  Values Edited = Best.Made;
  Edited[Position] = Value;
  for (size_t Index = Best.Spans.size(); Index--;) {
    Span S = Best.Spans[Index];
    if (S.Begin <= Position && Position < S.End)
      return tryRefilling(
          Index, ArrayRef(Edited).slice(S.Begin, S.End - S.Begin), Needed);
  }
  return tryValues(std::move(Edited), Needed);
}

} // namespace bpfhunt
