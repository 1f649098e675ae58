// Line records against DWARF's line table.

#include "harness/oracles/btf/TypeRules.h"

#include "llvm/Support/Path.h"

namespace bpfhunt {

using btf::LineRecord;
using debug::LineRow;

/// The rows that start at the last place, not after \p At, where any does. A
/// record need not start a row.
static ArrayRef<LineRow> rowsCovering(ArrayRef<LineRow> Rows, debug::Place At) {
  const LineRow *End = llvm::partition_point(
      Rows, [&](const LineRow &Row) { return Row.At <= At; });
  const LineRow *Begin = End;
  while (Begin != Rows.begin() && Begin[-1].At == End[-1].At &&
         End[-1].At.first == At.first)
    --Begin;
  return {Begin, End};
}

static bool overflows(const LineRow &Row) {
  return Row.Column >> LineRecord::ColumnBits ||
         Row.Line >> LineRecord::LineBits;
}

/// What is wrong with \p Record if it stands for \p Row; empty if nothing.
static StringRef faultOf(const LineRecord &Record, const LineRow &Row) {
  bool ColumnFits = !(Row.Column >> LineRecord::ColumnBits);
  if (Record.Line != Row.Line) {
    if (Row.Line >> LineRecord::LineBits)
      return "a line number is cut to 22 bits";
    return ColumnFits ? "a line record has another line"
                      : "a column above 1023 spills into the line number";
  }
  // A column that does not fit may become anything, and line 0 has none.
  if (ColumnFits && Row.Line && Record.Column != Row.Column)
    return "a line record has another column";
  // BTF joins the folder to the name.
  if (llvm::sys::path::filename(Record.File) !=
          llvm::sys::path::filename(Row.File) &&
      !Row.File.empty() && Row.File != "<stdin>")
    return "a line record has another file";
  return {};
}

void checkLines(const TypeSubject &S) {
  llvm::DenseSet<debug::Place> Starts;
  for (const btf::FunctionRecord &Function : S.Emitted.Functions)
    Starts.insert(Function.At.key());

  ArrayRef<LineRecord> Records = S.Emitted.Lines;
  for (auto [I, Record] : llvm::enumerate(Records)) {
    debug::Place At = Record.At.key();
    // A function whose first instruction has no line gets that of its name,
    // which has no row. A record that shares its place covers nothing.
    if ((!Record.Column && Starts.contains(At)) ||
        (I + 1 < Records.size() && Records[I + 1].At.key() == At) ||
        !S.Symbols.functionAt(At))
      continue;
    ArrayRef<LineRow> Rows = rowsCovering(S.Dwarf.Rows, At);
    if (Rows.empty() || llvm::any_of(Rows, [&](const LineRow &Row) {
          return faultOf(Record, Row).empty();
        }))
      continue;
    // Of several rows at one place, one that does not fit explains the most.
    const LineRow &Row = *llvm::max_element(
        llvm::reverse(Rows), [](const LineRow &A, const LineRow &B) {
          return !overflows(A) && overflows(B);
        });
    Finding &F = S.Log.report(
        FindingKind::Btf, faultOf(Record, Row),
        formatv("{0}: {1}:{2}:{3} in DWARF, {4}:{5}:{6} in BTF",
                Record.At.print(), llvm::sys::path::filename(Row.File),
                Row.Line, Row.Column, llvm::sys::path::filename(Record.File),
                Record.Line, Record.Column),
        S.causeInCodeRecords());
    want(F, WantedLine{Row.Line, Row.Column});
  }
}

} // namespace bpfhunt
