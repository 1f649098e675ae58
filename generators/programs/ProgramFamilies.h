// The families whose cases are about code.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_PROGRAMFAMILIES_H
#define BPFHUNT_GENERATORS_PROGRAMS_PROGRAMFAMILIES_H

#include "generators/programs/Author.h"

namespace bpfhunt {

extern const Family NestingFamily;
extern const Family GotoFamily;
extern const Family ExecFamily;
extern const Family CsmithFamily;
extern const Family ProgramsFamily;

/// The family that prints the programs of \p Rules as C.
template <const Policy &Rules>
constexpr Family familyInC(StringRef Name, unsigned Weight) {
  return {Name, Weight, lacksNothing,
          [](const Capabilities &Supported) {
            return allFeatureNames(Rules.Features, Rules.ForFlags, Supported);
          },
          [](Choices &Source,
             const Capabilities &Supported) -> Expected<Generated> {
            return asCCase(writeProgram(Source, Rules, Supported));
          }};
}

} // namespace bpfhunt

#endif
