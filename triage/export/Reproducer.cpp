#include "triage/export/Reproducer.h"

#include "harness/case/EarlyProducts.h"
#include "harness/oracles/Expectation.h"
#include "harness/oracles/link/Units.h"
#include "harness/readers/listing/Listing.h"
#include "harness/readers/log/CrashLog.h"
#include "harness/support/Text.h"
#include "triage/bisect/Stages.h"
#include "triage/blame/Marks.h"
#include "triage/export/AssemblyTest.h"
#include "triage/export/ComparingTest.h"
#include "triage/export/Form.h"

namespace bpfhunt {

static constexpr size_t MaxLines = 48, MaxFrames = 10;

static std::string commandOf(const Case &C, StringRef File, StringRef Output) {
  if (C.Lang == Language::Assembly)
    return formatv("{0} -filetype=obj {1} -o {2}", assemblerFor(C), File,
                   Output);
  std::string Line;
  for (const Command &Stage : C.Pipeline)
    Line += formatv("{0} {1} {2} -o {3}", nameOf(Stage.Program),
                    joinWords(Stage.Flags),
                    Line.empty()                   ? File
                    : Stage.Program == Tool::Clang ? "-x ir -"
                                                   : "-",
                    &Stage == &C.Pipeline.back() ? Output : "- | ");
  return Line;
}

static std::string inspectorOf(const Case &C, const Finding &F) {
  if (demands(F, Demand::SymbolIsDefined) || demands(F, Demand::SymbolIsLocal))
    return "llvm-objdump -drt test.o";
  if (F.Kind == FindingKind::Btf)
    return "bpftool btf dump file test.o";
  if (F.Kind == FindingKind::Load)
    return "sudo bpftool prog loadall test.o /sys/fs/bpf/test";
  if (C.Lang == Language::Assembly || F.Mend.IsInData)
    return "llvm-objdump -drsz test.o";
  return demands(F, Demand::NoOpsBefore) ? "llvm-objdump -dz test.o"
                                         : "llvm-objdump -dr test.o";
}

static void addLinking(Artifacts &Made, const Finding &F, Reproducer &R) {
  const Case &C = Made.Input, &Other = unitsOf(Made).Second.Input;
  if (Other.Source != C.Source)
    R.Files.emplace_back("other.c", Other.body());
  StringRef First = R.Files.front().first, Second = R.Files.back().first;
  if (F.Wanted) {
    R.Commands = {commandOf(C, First, "first.o"),
                  commandOf(Other, Second, "second.o"),
                  "bpftool gen object test.o first.o second.o"};
    if (demands(F, Demand::SymbolIsLocal))
      R.Commands.insert(R.Commands.end() - 1, "llvm-objdump -t first.o");
    else
      R.Commands.push_back(inspectorOf(C, F));
    return;
  }
  R.Commands = {
      commandOf(*stopAfter(C, Stage::Optimizer), First, "first.ll"),
      commandOf(*stopAfter(Other, Stage::Optimizer), Second, "second.ll"),
      "llvm-link -S first.ll second.ll -o both.ll",
      commandOf(startAtCodeGenerator(C, ""), "both.ll", "test.o"),
      inspectorOf(C, F)};
}

static std::vector<std::string> commandsOf(const Case &C, const Finding &F,
                                           StringRef File) {
  std::string Compile = commandOf(C, File, "test.o");
  if (isCompileFailure(F.Kind))
    return {Compile};
  if (demands(F, Demand::SameUnderAnyHeap))
    return {Compile,
            "(export " + OtherHeap.str() + "; " +
                commandOf(C, File, "again.o") + ")",
            "cmp test.o again.o"};
  if (demands(F, Demand::SameWithoutDebugInfo))
    return {commandOf(withDebugInfo(C), File, "-") +
                " | llvm-objdump -d - > with.txt",
            commandOf(withoutDebugInfo(C), File, "-") +
                " | llvm-objdump -d - > without.txt",
            "diff with.txt without.txt"};
  if (wantedBy<WantedLine>(F))
    return {commandOf(stopAtAssembly(C), File, "-") + " | grep '# Line'"};
  if (F.Kind == FindingKind::Assembly && C.Lang != Language::Assembly &&
      F.Encoding.empty())
    return {Compile, commandOf(stopAtAssembly(C), File, "printed.s"),
            assemblerFor(C) + " -filetype=obj printed.s -o printed.o",
            "llvm-objdump -drt test.o printed.o"};
  return {Compile, inspectorOf(C, F)};
}

/// The lines around the first that has \p Mark, or else the first lines.
static std::string excerptOf(StringRef Text, StringRef Mark) {
  SmallVector<StringRef, 0> Lines = splitLines(Text);
  if (Lines.size() <= MaxLines)
    return Text.str();
  size_t At =
      llvm::find_if(Lines, [&](StringRef L) { return L.contains(Mark); }) -
      Lines.begin();
  size_t Begin = At == Lines.size() ? 0 : At - std::min(At, MaxLines / 2);
  ArrayRef<StringRef> Kept =
      ArrayRef(Lines).drop_front(Begin).take_front(MaxLines);
  return (Begin ? "...\n" : "") + llvm::join(Kept, "\n") +
         (Kept.end() == Lines.end() ? "\n" : "\n...\n");
}

static std::string namedFramesOf(const Stack &Frames) {
  std::vector<std::string> Names;
  for (const Frame &F : Frames)
    if (!F.Function.empty() && !StringRef(F.Module).starts_with("libc.") &&
        !containsAny(F.Function, {"PassManager", "PassModel", "PassAdaptor"}) &&
        Names.size() < MaxFrames)
      Names.push_back(F.Function);
  return llvm::join(Names, "\n");
}

static Error addExcerpt(Artifacts &Made, const Finding &F, Reproducer &R) {
  if (F.Kind == FindingKind::Fatal) {
    CrashLog Log = readCrashLog(Made.compilation().Process.Stderr);
    R.Caption = "The message is:";
    R.Excerpt =
        Log.Fatal.empty() ? Log.Error.empty() ? F.Rule : Log.Error : Log.Fatal;
  } else if (F.Kind < FindingKind::Fatal &&
             !Made.compilation().Stacks.empty()) {
    R.Caption =
        F.Kind == FindingKind::Crash
            ? "The innermost named frames, without those of pass managers:"
            : "The named frames of one sample of its stack:";
    R.Excerpt = namedFramesOf(Made.compilation().Stacks.front());
  }
  if (isCompileFailure(F.Kind) || !F.OptionalOracle.empty() ||
      F.Kind == FindingKind::Assembly || F.Kind == FindingKind::Load ||
      wantedBy<WantedLine>(F) || !Made.btf())
    return Error::success();
  if (F.Kind == FindingKind::Btf) {
    const WantedTypes *Right = wantedBy<WantedTypes>(F);
    R.Caption = "The types of the object:";
    R.Excerpt = excerptOf(listBtfTypes(*Made.btf()),
                          formatv("[{0}] ", Right ? Right->Found : 0).str());
    return Error::success();
  }
  Expected<std::string> Listing = listMarkedCode(Made, F);
  if (!Listing)
    return Listing.takeError();
  R.Caption = "The code, with byte offsets and added comments:";
  R.Excerpt = excerptOf(*Listing, FaultMark);
  return Error::success();
}

Expected<Reproducer> reproducerOf(Judge &Bad, const Case &C, const Finding &F) {
  std::string File = ("test" + extensionOf(C.Lang)).str();
  Reproducer R{{{File, C.body()}}, commandsOf(C, F, File)};
  Artifacts Made(C, Bad.compiler());
  Made.compileWith(Bad.compiler(), trialSecondsFor(F));
  if (F.OptionalOracle == "link")
    addLinking(Made, F, R);
  if (Error E = addExcerpt(Made, F, R))
    return E;
  if (Error E = Made.takeError())
    return E;
  return R;
}

} // namespace bpfhunt
