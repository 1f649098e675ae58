// clang's assembler without debug info, and llvm-objdump's disassembly of code.
// They decline any other job.

#include "harness/toolchain/builtin/Tools.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/SourceMgr.h"

namespace bpfhunt {

using namespace llvm;

namespace {
struct MachineCode {
  MachineCode(const Target &Bpf, const Triple &Name, StringRef Cpu)
      : Registers(Bpf.createMCRegInfo(Name)),
        Syntax(Bpf.createMCAsmInfo(*Registers, Name, Options)),
        Subtarget(Bpf.createMCSubtargetInfo(Name, Cpu, "")),
        Instructions(Bpf.createMCInstrInfo()),
        Context(Name, Syntax.get(), Registers.get(), Subtarget.get(), &Sources,
                &Options) {}

  MCTargetOptions Options;
  SourceMgr Sources;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  std::unique_ptr<MCInstrInfo> Instructions;
  MCContext Context;
};
} // namespace

static const Target *targetFor(const Triple &Name) {
  std::string Why;
  return TargetRegistry::lookupTarget(Name, Why);
}

/// The values of the flags, and the input under "". Nothing if one is unknown.
static std::optional<StringMap<StringRef>>
readAssemblerFlags(ArrayRef<const char *> Words) {
  StringMap<StringRef> Values;
  for (; !Words.empty(); Words = Words.drop_front()) {
    auto [Name, Value] = StringRef(Words.front()).split('=');
    if (!Name.starts_with("-")) {
      Values[""] = Words.front();
    } else if (Name == "-fdebug-compilation-dir" || Name == "-dwarf-version") {
      Values[Name] = Value;
    } else if (Words.size() > 1 &&
               is_contained({"-triple", "-filetype", "-main-file-name",
                             "-target-cpu", "-dwarf-debug-producer",
                             "-mrelocation-model", "-I", "-o"},
                            Name)) {
      Words = Words.drop_front();
      // The driver passes on -I twice.
      if (Values.try_emplace(Name, Words.front()).first->second !=
          Words.front())
        return std::nullopt;
    } else {
      return std::nullopt;
    }
  }
  return Values;
}

int runAssembler(ArrayRef<const char *> Arguments) {
  std::optional<StringMap<StringRef>> Flags =
      readAssemblerFlags(Arguments.drop_front(2));
  if (!Flags || Flags->lookup("-filetype") != "obj")
    return DeclinedExitCode;
  Triple Name(Triple::normalize(Flags->lookup("-triple")));
  const Target *Bpf = targetFor(Name);
  auto Source = MemoryBuffer::getFile(Flags->lookup(""));
  std::error_code Code;
  raw_fd_ostream Out(Flags->lookup("-o"), Code);
  uint16_t DwarfVersion = 0;
  if (!Bpf || !Source || Code ||
      Flags->lookup("-dwarf-version").getAsInteger(10, DwarfVersion))
    return DeclinedExitCode;

  MachineCode &MC = *new MachineCode(*Bpf, Name, Flags->lookup("-target-cpu"));
  if (Flags->contains("-I"))
    MC.Sources.setIncludeDirs({Flags->lookup("-I").str()});
  MC.Sources.AddNewSourceBuffer(std::move(*Source), SMLoc());
  MC.Context.setObjectFileInfo(
      Bpf->createMCObjectFileInfo(MC.Context, /*PIC=*/false));
  MC.Context.setDwarfVersion(DwarfVersion);
  MC.Context.setCompilationDir(Flags->lookup("-fdebug-compilation-dir"));
  std::unique_ptr<MCAsmBackend> Backend(
      Bpf->createMCAsmBackend(*MC.Subtarget, *MC.Registers, MC.Options));
  std::unique_ptr<MCObjectWriter> Writer = Backend->createObjectWriter(Out);
  MCStreamer *Streamer = Bpf->createMCObjectStreamer(
      Name, MC.Context, std::move(Backend), std::move(Writer),
      std::unique_ptr<MCCodeEmitter>(
          Bpf->createMCCodeEmitter(*MC.Instructions, MC.Context)),
      *MC.Subtarget);
  MCAsmParser *Parser =
      createMCAsmParser(MC.Sources, MC.Context, *Streamer, *MC.Syntax);
  Parser->setTargetParser(*Bpf->createMCAsmParser(
      *MC.Subtarget, *Parser, *MC.Instructions, MC.Options));
  return Parser->Run(/*NoInitialTextSection=*/false);
}

static void disassemble(ArrayRef<uint8_t> Bytes, const MCDisassembler &Decoder,
                        MCInstPrinter &Printer) {
  constexpr uint64_t SlotBytes = 8;
  for (uint64_t At = 0, Size = 0; At < Bytes.size();
       At += std::max(Size, SlotBytes)) {
    MCInst Decoded;
    outs() << At / SlotBytes << ":";
    if (Decoder.getInstruction(Decoded, Size, Bytes.slice(At), At, nulls()))
      Printer.printInst(&Decoded, At, "", Decoder.getSubtargetInfo(), outs());
    else
      outs() << "\t<unknown>";
    outs() << "\n";
  }
}

int runObjdump(ArrayRef<const char *> Arguments) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(
      Arguments.size() > 1 ? Arguments[1] : ""));
  if (!File || !equal(SmallVector<StringRef>(Arguments.drop_front(2)),
                      ArrayRef<StringRef>{"-d", "-z", "--no-show-raw-insn"}))
    return DeclinedExitCode;
  const object::ObjectFile &Object = *File->getBinary();
  Triple Name = Object.makeTriple();
  const Target *Bpf = targetFor(Name);
  if (!Bpf)
    return DeclinedExitCode;

  MachineCode MC(*Bpf, Name, Object.tryGetCPUName().value_or(""));
  std::unique_ptr<MCDisassembler> Decoder(
      Bpf->createMCDisassembler(*MC.Subtarget, MC.Context));
  std::unique_ptr<MCInstPrinter> Printer(Bpf->createMCInstPrinter(
      Name, 0, *MC.Syntax, *MC.Instructions, *MC.Registers));
  Printer->setPrintImmHex(true);
  for (const object::SectionRef &Section : Object.sections()) {
    auto Title = expectedToOptional(Section.getName());
    auto Bytes = expectedToOptional(Section.getContents());
    if (!Section.isText() || !Title || !Bytes || Bytes->empty())
      continue;
    outs() << "Disassembly of section " << *Title << ":\n";
    disassemble(arrayRefFromStringRef(*Bytes), *Decoder, *Printer);
  }
  outs().flush();
  return 0;
}

} // namespace bpfhunt
