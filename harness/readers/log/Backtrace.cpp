#include "harness/readers/log/Backtrace.h"

#include "harness/support/Text.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

/// "/lib/libLLVM.so+0x1f" or "/lib/libLLVM.so".
static void setModule(Frame &F, StringRef Place) {
  auto [Path, Offset] = Place.rsplit("+0x");
  F.Module = llvm::sys::path::filename(Path);
  Offset.getAsInteger(16, F.Offset);
}

static std::optional<Frame> readFrame(StringRef Line) {
  // " #4 0x7f01 llvm::f(int) (/lib/libLLVM.so+0x1f)", or with a source file.
  static const llvm::Regex Symbolized("^#[0-9]+ 0x[0-9a-f]+ +(in )?(.*)");
  // "4  libLLVM.so 0x7f01 llvm::f(int) + 54"
  static const llvm::Regex Columns("^[0-9]+ +([^ ]+) +0x([0-9a-f]+) ?(.*)");
  // "/lib/libLLVM.so(_ZN4llvm1fEi+0x31)[0x7f01]"
  static const llvm::Regex Glibc(
      "^([^ (]+)(\\(([^+]*)\\+0x([0-9a-f]+)\\))? ?\\[0x[0-9a-f]+\\]$");

  Frame F;
  SmallVector<StringRef, 5> Parts;
  if (Line.starts_with("#") && Symbolized.match(Line, &Parts)) {
    StringRef Rest = Parts[2].split(" (BuildId").first;
    auto [Name, Place] = Rest.starts_with("(/") ? std::pair(StringRef(), Rest)
                                                : Rest.rsplit(' ');
    if (Place.consume_front("("))
      setModule(F, Place.rtrim(')'));
    // A C function has no parameter list to end its name.
    F.Function = bareFunctionName(
        Place.contains('/') || Place.contains(':') ? Name : Rest);
  } else if (Columns.match(Line, &Parts)) {
    F.Module = Parts[1];
    F.Function = bareFunctionName(Parts[3].rsplit(" + ").first);
    // Of an address, only the place within its page is the same in every run.
    if (F.Function.empty())
      Parts[2].take_back(3).getAsInteger(16, F.Offset);
  } else if (Line.ends_with("]") && Glibc.match(Line, &Parts)) {
    setModule(F, Parts[1]);
    F.Function = bareFunctionName(llvm::demangle(Parts[3]));
    if (F.Function.empty())
      Parts[4].getAsInteger(16, F.Offset);
  } else {
    return std::nullopt;
  }
  return F;
}

Stack readBacktrace(StringRef Text) {
  Stack Frames;
  for (StringRef Line : splitLines(Text)) {
    std::optional<Frame> F =
        Line.contains("0x") ? readFrame(Line.trim()) : std::nullopt;
    if (F)
      Frames.push_back(std::move(*F));
    else if (!Frames.empty() && !Line.trim().empty())
      break;
  }

  // LLVM's handler ends at the signal trampoline, which is libc's.
  constexpr size_t HandlerFrames = 8;
  auto Top = ArrayRef(Frames).take_front(HandlerFrames);
  const Frame *Trampoline = llvm::find_if(Top, [](const Frame &F) {
    return F.Function == "__restore_rt" || F.Function == "_sigtramp" ||
           StringRef(F.Module).starts_with("libc.") ||
           StringRef(F.Module).starts_with("libpthread");
  });
  if (Trampoline != Top.end())
    Frames.erase(Frames.begin(),
                 Frames.begin() + (Trampoline - Top.begin()) + 1);
  return Frames;
}

} // namespace bpfhunt
