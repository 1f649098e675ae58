// The constructs of loadable programs, by the file that writes them. Those that
// give an expression may add statements before the one that will hold it.

#ifndef BPFHUNT_GENERATORS_LOADABLE_CONSTRUCTS_H
#define BPFHUNT_GENERATORS_LOADABLE_CONSTRUCTS_H

#include "generators/loadable/Writer.h"

namespace bpfhunt::loadable {

// Values.cpp

/// An integer expression that is defined for all inputs. It adds no statement.
Expr *writeValue(Writer &W);
/// A condition of the same sort.
Expr *writeTest(Writer &W);
/// A value that may also come from a call.
Expr *writeSource(Writer &W);
/// An integer that may be written.
Expr *writeSink(Writer &W);
/// Assigns \p Value to \p Place, or folds it in.
void store(Writer &W, Expr *Place, Expr *Value);
/// Keeps \p Value alive: in a variable, or where the program leaves a trace.
void use(Writer &W, Expr *Value);
void writeAssignment(Writer &W);
void writeGlobal(Writer &W);
void writeAtomicAdd(Writer &W);

// Bounds.cpp

/// The number of elements of an array or bytes of a buffer.
uint64_t chooseLength(Writer &W);
/// A new variable, which the program itself brings within the limits.
Bounded writeBounded(Writer &W, StringRef Role, uint64_t Low, uint64_t High);
/// A bounded variable of at least \p Low and at most \p Most, new or old.
Bounded chooseBounded(Writer &W, StringRef Role, uint64_t Low,
                      uint64_t Most = UINT64_MAX);

// Buffers.cpp

struct BufferNeeds {
  uint64_t Count;
  bool IsWritten = false;
  bool OfBytes = false;
};

/// A buffer with at least that many elements. A new one has no more.
Buffer chooseBuffer(Writer &W, BufferNeeds Needs);
/// Makes the arrays among the members of \p Record buffers too.
void offerWithBuffers(Writer &W, Expr *Record, bool IsShared);
/// A few integers, for a map or a ring buffer.
std::vector<Member> chooseMembers(Writer &W);
void writeElementAccess(Writer &W);
void writeCopy(Writer &W);

// Helpers.cpp

enum class Helper {
  MapLookup,
  MapUpdate,
  MapDelete,
  Time,
  Random,
  TailCall,
  PidTgid,
  Comm,
  EventOutput,
  SkbLoadBytes,
  SkbPullData,
  XdpAdjustHead,
  Lock,
  Unlock,
  ReadUser,
  ReadKernel,
  ReadKernelString,
  RingOutput,
  RingReserve,
  RingSubmit,
  RingDiscard,
  CurrentTask,
  Loop,
};

Expr *callHelper(Writer &W, Helper Which, std::vector<Expr *> Arguments = {});
/// Has a helper write \p Size bytes at \p To. A size that may be zero is fit
/// for fewer helpers.
Expr *callFiller(Writer &W, Expr *To, Expr *Size, bool MayBeZero);
void writeFill(Writer &W);
void writeOutput(Writer &W);
void writeRingRecord(Writer &W);
void writeTailCall(Writer &W);

// Maps.cpp

/// The one map of the case that has no values of its own, by its name.
enum class Channel { Ring, Events, Programs };
Expr *addressOfChannel(Writer &W, Channel Which);
/// The value of a new map, which holds \p Array.
Buffer lookUpBuffer(Writer &W, const Type *Array);
void writeLookup(Writer &W);
void writeMapChange(Writer &W);
void writeLockedUpdate(Writer &W);

// Packets.cpp

void writeHeader(Writer &W);
void writePacketSkip(Writer &W);
void writePacketChange(Writer &W);

// CoreReads.cpp

void writeTaskRead(Writer &W);

// ControlFlow.cpp

void writeBlock(Writer &W, unsigned Average);
void writeResult(Writer &W, bool IsBit);

// Subprograms.cpp

Expr *writeCall(Writer &W);
void writeCallback(Writer &W);
void writeEntry(Writer &W);

} // namespace bpfhunt::loadable

#endif
