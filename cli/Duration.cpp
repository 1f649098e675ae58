#include "cli/Duration.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace bpfhunt {

static constexpr double Minute = 60, Hour = 60 * Minute, Day = 24 * Hour;

// A part that cannot be read is NaN, and so makes the sum NaN.

static double numberOf(StringRef Text) {
  double Value;
  return !Text.empty() && llvm::to_float(Text, Value) && Value >= 0 ? Value
                                                                    : NAN;
}

/// Without days, two fields are minutes and seconds. With them, the first is
/// hours.
static double clockSeconds(StringRef Text) {
  bool HasDays = Text.contains('-');
  SmallVector<StringRef> Fields;
  (HasDays ? Text.split('-').second : Text).split(Fields, ':');
  double Seconds = HasDays ? numberOf(Text.split('-').first) * Day : 0;
  double Unit = HasDays || Fields.size() == 3 ? Hour : Minute;
  for (StringRef Field : Fields) {
    Seconds += Unit < 1 ? NAN : numberOf(Field) * Unit;
    Unit /= 60;
  }
  return Seconds;
}

static double unitSeconds(StringRef Text) {
  double Seconds = 0;
  while (!(Text = Text.ltrim()).empty()) {
    StringRef Number =
        Text.take_while([](char C) { return llvm::isDigit(C) || C == '.'; });
    Text = Text.drop_front(Number.size()).ltrim();
    StringRef Unit = Text.take_while(llvm::isAlpha);
    Text = Text.drop_front(Unit.size());
    Seconds +=
        numberOf(Number) *
        llvm::StringSwitch<double>(Unit)
            .CasesLower({"s", "sec", "secs", "second", "seconds"}, 1)
            .CasesLower({"m", "min", "mins", "minute", "minutes"}, Minute)
            .CasesLower({"h", "hr", "hrs", "hour", "hours"}, Hour)
            .CasesLower({"d", "day", "days"}, Day)
            .Default(NAN);
    if (std::isnan(Seconds))
      break;
  }
  return Seconds;
}

Expected<double> parseDuration(StringRef Text) {
  double Seconds = numberOf(Text);
  if (std::isnan(Seconds))
    Seconds = Text.find_first_of(":-") == StringRef::npos ? unitSeconds(Text)
                                                          : clockSeconds(Text);
  if (!(Seconds > 0) || !std::isfinite(Seconds))
    return makeError(
        "--time: '" + Text +
        "' is not a duration such as 90s, 10min, 1h30m or 1:00:00");
  return Seconds;
}

} // namespace bpfhunt
