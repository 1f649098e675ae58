// The families whose cases are about code.

#ifndef BPFHUNT_GENERATORS_PROGRAMS_PROGRAMFAMILIES_H
#define BPFHUNT_GENERATORS_PROGRAMS_PROGRAMFAMILIES_H

#include "generators/programs/Author.h"

namespace bpfhunt {

extern const Family NestingFamily;
extern const Family GotoFamily;
extern const Family ExecFamily;
extern const Family CoreFamily;
extern const Family CsmithFamily;
extern const Family ProgramsFamily;

/// The family that prints the programs of \p Rules as C.
template <const Policy &Rules>
constexpr Family familyInC(StringRef Name, unsigned Weight) {
  return {Name, Weight,
          [](const Capabilities &Supported) -> std::string {
            bool Lacks = Rules.IsAboutAccesses && !Rules.mayAccess(Supported);
            return Lacks ? "preserve_access_index" : "";
          },
          [](const Capabilities &Supported) {
            return allFeatureNames(Rules.features(Supported), Rules.ForFlags,
                                   Supported);
          },
          [](Choices &Source,
             const Capabilities &Supported) -> Expected<Generated> {
            Written W = writeProgram(Source, Rules, Supported);
            return asCCase(W);
          }};
}

} // namespace bpfhunt

#endif
