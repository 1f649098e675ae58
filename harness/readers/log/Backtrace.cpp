#include "harness/readers/log/Backtrace.h"

#include "harness/support/Text.h"
#include "harness/toolchain/process/Symbols.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace bpfhunt {

namespace {
struct PrintedFrame : Frame {
  /// The module's whole path, and how far into it the instruction is.
  std::string Path;
  uint64_t InModule = 0;
  /// Where a log gives those instead: the addresses that the instruction and
  /// its function had.
  uint64_t Address = 0, Start = 0;
  /// A debugger stops a program before its signal handler runs.
  bool IsDebuggers = false;
};
} // namespace

/// "/lib/libLLVM.so+0x1f" or "/lib/libLLVM.so".
static void setModule(PrintedFrame &F, StringRef Place) {
  auto [Path, Offset] = Place.rsplit("+0x");
  F.Module = llvm::sys::path::filename(Path);
  if (!Offset.getAsInteger(16, F.Offset))
    std::tie(F.Path, F.InModule) = std::pair(Path, F.Offset);
}

/// A frame with a source file has no module, and glibc's may have any name.
static void setSource(PrintedFrame &F, StringRef File) {
  static const llvm::Regex Glibc("(^|^\\./|/glibc[^/]*/)(\\.\\./)*"
                                 "(assert|csu|debug|elf|intl|libio|malloc|nptl|"
                                 "signal|stdlib|string|sysdeps)/");
  if (Glibc.match(File))
    F.Module = "libc.so";
}

/// What follows the number and the address.
static PrintedFrame readNumbered(StringRef Rest) {
  // gdb: "llvm::f (x=1) at File.cpp:7", or "?? () from /lib/libLLVM.so".
  static const llvm::Regex Gdb(
      "^([^(]*[^ (]|.*[>)]|.*\\)::[^ (]*) \\((\\)|[A-Za-z_]+(@entry)?=|$)");
  PrintedFrame F;
  Rest = Rest.split(" (BuildId").first;
  if (SmallVector<StringRef, 4> Parts; Gdb.match(Rest, &Parts)) {
    F.IsDebuggers = true;
    F.Function = Parts[1] == "??" ? "" : bareFunctionName(Parts[1]);
    setModule(F, Rest.rsplit(") from ").second);
    setSource(F, Rest.rsplit(") at ").second);
    return F;
  }
  auto [Name, Place] =
      Rest.starts_with("(/") ? std::pair(StringRef(), Rest) : Rest.rsplit(' ');
  if (Place.consume_front("("))
    setModule(F, Place.rtrim(')'));
  else
    setSource(F, Place);
  // A C function has no parameter list to end its name.
  bool IsPlace = containsAny(Place, {"/", "+0x"}) ||
                 (Place.contains(':') && llvm::isDigit(Place.back()));
  F.Function = bareFunctionName(IsPlace ? Name : Rest);
  return F;
}

static std::optional<PrintedFrame> readFrame(StringRef Line) {
  // " #4 0x7f01 llvm::f(int) (/lib/libLLVM.so+0x1f)", or with a source file.
  static const llvm::Regex Numbered("^#[0-9]+ +0x[0-9a-f]+ +(in )?(.*)");
  // The same without its address, which must then end like a frame.
  static const llvm::Regex Bare(
      "^#[0-9]+ +(.*(\\.[a-zA-Z]+:[0-9:]+|\\+0x[0-9a-f]+\\)|::.*\\)( "
      "const)?|=.*,))$");
  // "* frame #4: 0x7f01 llc`llvm::f(x=1) at File.cpp:7"
  static const llvm::Regex Lldb(
      "^[* ]*frame #[0-9]+: (0x[0-9a-f]+ )?([^`]*)`?(.*)");
  // "4  libLLVM.so 0x7f01 llvm::f(int) + 54"
  static const llvm::Regex Columns("^[0-9]+ +([^ ]+) +0x([0-9a-f]+) ?(.*)");
  // "/lib/libLLVM.so(_ZN4llvm1fEi+0x31)[0x7f01]"
  static const llvm::Regex Glibc(
      "^([^ (]+)(\\(([^+]*)\\+0x([0-9a-f]+)\\))? ?\\[0x[0-9a-f]+\\]$");

  Line = Line.trim();
  PrintedFrame F;
  SmallVector<StringRef, 5> Parts;
  if (Line.starts_with("#")) {
    if (Numbered.match(Line, &Parts))
      return readNumbered(Parts[2]);
    return Bare.match(Line, &Parts) ? std::optional(readNumbered(Parts[1]))
                                    : std::nullopt;
  }
  if (Line.contains("frame #") && Lldb.match(Line, &Parts)) {
    F.IsDebuggers = true;
    F.Module = Parts[2];
    StringRef Name =
        Parts[3].split(" + ").first.split(" at ").first.split(" [").first;
    F.Function = Name.starts_with("___lldb") ? "" : bareFunctionName(Name);
  } else if (!Line.contains("0x")) {
    return std::nullopt;
  } else if (Columns.match(Line, &Parts)) {
    F.Module = Parts[1];
    F.Function = bareFunctionName(Parts[3].rsplit(" + ").first);
    Parts[2].getAsInteger(16, F.Address);
    if (uint64_t Into; llvm::to_integer(Parts[3].rsplit(" + ").second, Into))
      F.Start = F.Address - Into;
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

bool isFrame(StringRef Line) { return readFrame(Line).has_value(); }

/// Without a symbolizer, LLVM prints only a library's name and whole addresses.
static void findInstalledModules(std::vector<PrintedFrame> &Frames) {
  for (const PrintedFrame &Named : Frames) {
    std::string Path = "/usr/lib/x86_64-linux-gnu/" + Named.Module;
    if (!Named.Start || !Named.Path.empty() ||
        StringRef(Named.Module).contains('/'))
      continue;
    if (std::optional<uint64_t> Base =
            baseOfModule(Path, Named.Function, Named.Start))
      for (PrintedFrame &F : Frames)
        if (F.Module == Named.Module)
          std::tie(F.Path, F.InModule) = std::pair(Path, F.Address - *Base);
  }
}

/// If a module on this machine is the one that crashed, its nameless frames get
/// the names that `check` gives them. It is, if it agrees with the named ones.
static void nameLocally(std::vector<PrintedFrame> &Frames) {
  constexpr int LeastAgreeing = 2;
  auto Local = [](const PrintedFrame &F) {
    // A return address may be the first byte after its function.
    uint64_t Start = startOfFunction(F.Path, F.InModule - 1).value_or(0);
    return Frame{F.Module, Start, Start ? nameFunction(F.Path, Start) : ""};
  };
  llvm::StringMap<std::pair<int, int>> AgreeingAndNot;
  for (const PrintedFrame &F : Frames)
    if (!F.Path.empty() && !F.Function.empty()) {
      auto &[Agreeing, Not] = AgreeingAndNot[F.Path];
      ++(Local(F).Function == F.Function ? Agreeing : Not);
    }
  // Merged functions have several names, so a few may disagree.
  for (PrintedFrame &F : Frames)
    if (auto [Agreeing, Not] = AgreeingAndNot.lookup(F.Path);
        F.Function.empty() && Agreeing >= LeastAgreeing && Agreeing > 3 * Not)
      static_cast<Frame &>(F) = Local(F);
}

Stack readBacktrace(StringRef Text) {
  std::vector<PrintedFrame> Frames;
  for (StringRef Line : splitLines(Text)) {
    // A debugger wraps a long frame.
    bool GoesOn = Line.trim().empty() ||
                  (!Frames.empty() && Frames.back().IsDebuggers &&
                   (Line.contains('=') || Line.trim().starts_with("at ") ||
                    Line.trim().starts_with("from ")));
    if (std::optional<PrintedFrame> F = readFrame(Line))
      Frames.push_back(std::move(*F));
    else if (!Frames.empty() && !GoesOn)
      break;
  }
  findInstalledModules(Frames);
  nameLocally(Frames);

  // LLVM's handler ends at the signal trampoline, which is libc's.
  constexpr size_t HandlerFrames = 8;
  auto Top = ArrayRef(Frames).take_front(HandlerFrames);
  const PrintedFrame *Trampoline =
      llvm::find_if(Top, [](const PrintedFrame &F) {
        return F.Function == "__restore_rt" || F.Function == "_sigtramp" ||
               StringRef(F.Module).starts_with("libc.") ||
               StringRef(F.Module).starts_with("libpthread");
      });
  bool HasHandler =
      Trampoline != Top.end() && !Trampoline->IsDebuggers &&
      !StringRef(Trampoline->Function).starts_with("__libc_start");
  return {Frames.begin() + (HasHandler ? Trampoline - Top.begin() + 1 : 0),
          Frames.end()};
}

} // namespace bpfhunt
