// The engine behind shrinkChoices(): it holds the best choices so far and
// decides which edits of them are worth a test.

#ifndef BPFHUNT_REDUCERS_CHOICES_SHRINKER_H
#define BPFHUNT_REDUCERS_CHOICES_SHRINKER_H

#include "reducers/choices/Shrink.h"

#include "llvm/ADT/StringMap.h"

namespace bpfhunt {

using Values = std::vector<uint64_t>;

/// What some choices make.
struct Attempt {
  Values Made;
  std::vector<Span> Spans;
  Generated Result;
  std::string Text;
  /// The length of the text, less the results that calls expect: those change
  /// at random.
  size_t Size = 0;
};

/// What an edit has to gain, to be tested.
enum class Gain {
  Any,     ///< Lower choices will do, if the text is no longer.
  Shorter, ///< The text, or the depth.
};

class Shrinker {
public:
  Shrinker(const Family &From, const Capabilities &Supported,
           function_ref<bool(const Case &)> StillFails,
           function_ref<bool()> Stop)
      : From(From), Supported(Supported), StillFails(StillFails), Stop(Stop) {}

  Error start(Values Failing);
  const Attempt &best() const { return Best; }
  bool stopped() const { return Stop(); }

  /// Each gives whether the edit became the best.
  bool tryValues(Values Edited, Gain Needed = Gain::Any);
  bool tryReplacing(size_t Begin, size_t End, ArrayRef<uint64_t> With);
  /// Gives span \p Index the choices \p With, cut or padded with zeros to as
  /// many as it then takes, so that what follows it keeps its meaning.
  bool tryRefilling(size_t Index, ArrayRef<uint64_t> With,
                    Gain Needed = Gain::Any);
  /// Sets one choice, refilling the innermost span around it.
  bool trySetting(size_t Position, uint64_t Value, Gain Needed);

  /// Whether to test edits after which choices are read as other choices.
  /// Those seldom keep a failure.
  bool AllowsDerailing = false;

private:
  Expected<Attempt> replay(Values Given) const;
  std::optional<Attempt> tryReplay(Values Given) const;

  const Family &From;
  const Capabilities &Supported;
  function_ref<bool(const Case &)> StillFails;
  function_ref<bool()> Stop;
  Attempt Best;
  /// Whether each text that was tested fails.
  llvm::StringMap<bool> Tested;
};

} // namespace bpfhunt

#endif
