// What a failure needs. Each construct or flag is taken out, and is named only
// if the failure then goes.

#ifndef BPFHUNT_TRIAGE_BLAME_NEEDS_H
#define BPFHUNT_TRIAGE_BLAME_NEEDS_H

#include "triage/blame/Experiment.h"

namespace bpfhunt {

/// \p C as IR for the code generator alone, if that fails too. There the
/// optimizer can neither fold away nor bring back what an experiment changes.
std::optional<Case> codeGeneratorInput(Experiment &Try, const Case &C);

/// \p Lowered with no function left unoptimized, if it has any.
std::optional<Case> optimized(const Case &Lowered);

/// The rarest construct that is needed: "computed goto". \p Lowered is the
/// codeGeneratorInput() of \p C.
std::string neededConstruct(Experiment &Try, const Case &C,
                            const Case &Lowered);

constexpr StringRef CoreAccess = "CO-RE access",
                    InlineAssembly = "inline assembly",
                    HugeFrame = "a frame of more than 32 KiB";

/// A needed construct whose fault shows far from where it is made, so that any
/// patch fits it only by chance. \p Lowered is the codeGeneratorInput() of \p
/// C, which a fault of the optimizer lacks.
std::string neededAgreement(Experiment &Try, const Case &C,
                            const std::optional<Case> &Lowered);

/// What else wrong code needs, besides CO-RE: "bpfeb". Without it, the few odd
/// defects that are known would stand for any fault of an ordinary access.
std::string neededBesidesCore(Experiment &Try, const Case &C);

/// Whether the patch of \p F fits by chance, since it needs such a construct.
bool isPatchedByChance(const Finding &F);

/// Whether the failure goes once the code is not position-independent.
bool needsPic(Experiment &Try, const Case &C);

/// Whether a frame is larger than the offset of a load or a store can span.
bool hasHugeFrame(Experiment &Try, const Case &C);

/// \p Lowered with its constants made variables, if it has any.
std::optional<Case> withoutConstants(const Case &Lowered);

/// Which flags are tried. Each takes in those before it.
enum class FlagScope {
  Switches,     ///< The backend's own, such as -bpf-expand-memcpy-in-order.
  Passes,       ///< The level, and position-independent code.
  Instructions, ///< The byte order, the CPU, its features and the stack's size.
};

/// The needed flags that select other code in the backend: "-O0, alu32".
std::string neededFlags(Experiment &Try, const Case &C,
                        const std::optional<Case> &Lowered, FlagScope Scope);

} // namespace bpfhunt

#endif
