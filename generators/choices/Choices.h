// The only source of decisions for a generator. It records each decision and
// the span of each construct, so that a reducer or mutator can edit the record
// and replay it. Zero is always the simplest answer.

#ifndef BPFHUNT_GENERATORS_CHOICES_CHOICES_H
#define BPFHUNT_GENERATORS_CHOICES_CHOICES_H

#include "harness/support/LLVM.h"

#include <iterator>
#include <optional>
#include <vector>

namespace bpfhunt {

/// The choices [Begin, End) made one construct. Spans of one label can stand in
/// for each other.
struct Span {
  StringRef Label;
  uint32_t Begin;
  uint32_t End;
  /// Made by repeat(): an element of a list, which may be deleted, or with a
  /// first choice of 0 the list's end.
  bool InList = false;
};

class Choices {
public:
  static Choices fromSeed(uint64_t Seed);
  /// Values out of range wrap around; past the end every choice is zero.
  static Choices replay(std::vector<uint64_t> Values);

  /// Uniform in [0, Count). \p Count is not 0.
  uint64_t below(uint64_t Count);
  /// Uniform in [Low, High].
  uint64_t between(uint64_t Low, uint64_t High);
  /// In [Low, High], with each power of two about as likely as the next.
  uint64_t magnitude(uint64_t Low, uint64_t High);
  /// Any 64 bits.
  uint64_t bits();
  /// Any 64 bits too, but a seed gets them from \p Suggest, whose own choices
  /// are not recorded. The value then survives edits to what suggested it.
  uint64_t suggested(function_ref<uint64_t(Choices &)> Suggest);
  bool chance(unsigned Percent);
  /// An index whose weight is not zero. A recorded index keeps its meaning when
  /// other weights change; if its own is zero, the first possible one stands
  /// in.
  size_t weighted(ArrayRef<unsigned> Weights);

  template <typename Range> const auto &pick(const Range &Options) {
    return std::begin(Options)[below(std::size(Options))];
  }
  template <typename T> T pick(std::initializer_list<T> Options) {
    return Options.begin()[below(Options.size())];
  }

  /// Calls \p Element between Min and Max times, about Average times, each in a
  /// span of its own whose deletion removes just that element.
  void repeat(StringRef Label, unsigned Min, unsigned Average, unsigned Max,
              function_ref<void()> Element);

  /// Records the choices made during its lifetime as a span.
  class Scope {
  public:
    /// \p Label is a string literal.
    Scope(Choices &Source, StringRef Label);
    Scope(const Scope &) = delete;
    ~Scope();

  private:
    Choices &Source;
    size_t Index;
  };

  /// The choices made so far. Replaying them makes the same ones.
  const std::vector<uint64_t> &values() const { return Made; }
  /// In order of their beginnings, outer before inner.
  const std::vector<Span> &spans() const { return Spans; }

private:
  uint64_t random();
  /// The next replayed value, or what \p Fresh makes when there is a seed.
  uint64_t next(function_ref<uint64_t()> Fresh);
  uint64_t record(uint64_t Value);

  std::optional<uint64_t> State;
  std::vector<uint64_t> Given;
  std::vector<uint64_t> Made;
  std::vector<Span> Spans;
};

} // namespace bpfhunt

#endif
