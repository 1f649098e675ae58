// The rules that tie BTF to the ELF file: DATASECs, and the function and line
// records of .BTF.ext.

#include "harness/readers/btf/WellFormed.h"
#include "harness/readers/object/Instruction.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/ELF.h"

namespace bpfhunt::btf {

using enum Culprit;

static void checkDataSection(const Btf &Info, TypeId Id,
                             const BpfObject &Object, uint32_t FirstOfName,
                             std::vector<Violation> &Out) {
  const Type &T = Info[Id];
  auto Report = [&](const Entry &E, Culprit By, StringRef Rule) {
    Out.push_back({Rule, By,
                   formatv("{0}: {1} takes {2} bytes at offset {3}: {4}",
                           Info.describe(Id), Info.describe(E.Type), E.Size,
                           E.Value, Rule),
                   Id, uint32_t(&E - T.Entries.data()), E.Type});
  };

  SmallVector<const Entry *> Placed;
  for (const Entry &E : T.Entries) {
    const Type &Held = Info[E.Type];
    if (Held.Kind != TypeKind::Variable && Held.Kind != TypeKind::Function)
      Report(E, Compiler, "a DATASEC holds something other than a VAR");
    else if (Held.Extra == Extern)
      continue; // libbpf lays externs out itself.
    else if (Held.Kind == TypeKind::Function)
      Report(E, Compiler, "a DATASEC holds a function that is defined");
    else if (!E.Size && !Info.sizeOf(Held.Target).value_or(0))
      Report(E, Kernel, "a variable has size 0");
    else if (E.Size < Info.sizeOf(Held.Target).value_or(0))
      Report(E, CompilerOrSource, "a variable is smaller than its type");
    else if (E.Section && E.Section != FirstOfName &&
             Object.sections()[E.Section].Name == T.Name)
      // A loader finds the section by its name.
      Report(E, Compiler, "a DATASEC stands for two sections of one name");
    else if (E.Section && E.Section == FirstOfName)
      Placed.push_back(&E);
  }

  llvm::sort(Placed, [](const Entry *A, const Entry *B) {
    return std::tie(A->Value, A) < std::tie(B->Value, B);
  });
  uint64_t End = 0;
  for (const Entry *E : Placed) {
    if (E->Value < End)
      Report(*E, Compiler, "two variables of a DATASEC overlap");
    End = E->Value + E->Size;
    if (End > Object.sections()[FirstOfName].Size)
      Report(*E, Compiler, "a variable ends past its section");
  }
}

void checkDataSections(const Btf &Info, const BpfObject &Object,
                       std::vector<Violation> &Out) {
  llvm::StringMap<uint32_t> FirstOfName;
  for (uint32_t I = 1; I < Object.sections().size(); ++I)
    FirstOfName.try_emplace(Object.sections()[I].Name, I);

  llvm::DenseSet<StringRef> Described;
  for (TypeId Id = 1; Id < Info.Types.size(); ++Id) {
    const Type &T = Info[Id];
    if (T.Kind != TypeKind::DataSection)
      continue;
    if (T.Name.empty() || !llvm::all_of(T.Name, llvm::isPrint))
      Out.push_back({"a DATASEC's name is empty or unprintable",
                     T.Name.empty() ? Compiler : Kernel, Info.describe(Id),
                     Id});
    if (!Described.insert(T.Name).second)
      Out.push_back(
          {"two DATASECs have one name", Compiler, Info.describe(Id), Id});
    checkDataSection(Info, Id, Object, FirstOfName.lookup(T.Name), Out);
  }
}

bool isInstruction(const CodePlace &At, const BpfObject &Object) {
  if (!At.Section)
    return false;
  const Section &Code = Object.sections()[At.Section];
  if (!Code.isCode() || Code.Name != At.SectionName || At.Offset % SlotBytes ||
      At.Offset / SlotBytes >= Code.Data.size() / SlotBytes)
    return false;
  // The second half of a wide load has opcode 0, and so is never wide itself.
  return !At.Offset ||
         !decodeInstruction(Code.Data.data() + At.Offset - SlotBytes,
                            Object.isLittleEndian())
              .isWide();
}

void checkCodeRecords(const Btf &Info, const BpfObject &Object,
                      std::vector<Violation> &Out) {
  auto Report = [&](const CodePlace &At, Culprit By, StringRef Rule) {
    Out.push_back({Rule, By, At.print() + ": " + Rule.str()});
  };
  using PlaceSet = llvm::DenseSet<std::pair<uint32_t, uint64_t>>;
  PlaceSet Starts, EmptyStarts;
  for (const Symbol &S : Object.symbols())
    if (S.Type == llvm::ELF::STT_FUNC)
      (S.Size ? Starts : EmptyStarts).insert({S.SectionIndex, S.Value});
  // A function without instructions cannot be loaded, whatever its records say.
  auto Blame = [&](const CodePlace &At) {
    return EmptyStarts.contains(At.key()) ? Kernel : Compiler;
  };
  auto Follows = [](const CodePlace &At, const CodePlace *Last) {
    return !Last || Last->Section != At.Section || Last->Offset < At.Offset;
  };

  // A function without debug info may hold inlined code that has some.
  auto IsHomeless = [&](const CodePlace &At) {
    if (At.SectionName.empty())
      Report(At, Compiler, "a .BTF.ext record names no section");
    return At.SectionName.empty();
  };
  for (const CoreRecord &Relocation : Info.Relocations)
    IsHomeless(Relocation.At);

  PlaceSet HasLine;
  const CodePlace *Last = nullptr;
  for (const LineRecord &Line : Info.Lines) {
    if (IsHomeless(Line.At))
      continue;
    HasLine.insert(Line.At.key());
    if (!isInstruction(Line.At, Object) || !Follows(Line.At, Last))
      Report(Line.At, Blame(Line.At),
             "a line record has no instruction of its own");
    Last = &Line.At;
  }

  Last = nullptr;
  for (const FunctionRecord &Function : Info.Functions) {
    const CodePlace &At = Function.At;
    const Type &T = Info[Function.Type];
    if (T.Kind != TypeKind::Function || T.Extra == Extern)
      Report(At, Compiler, "a function record names no defined FUNC");
    if (!isInstruction(At, Object) || !Follows(At, Last))
      // A private function has no symbol to tell that it is empty.
      Report(At, Starts.contains(At.key()) ? Blame(At) : Kernel,
             "a function record has no instruction of its own");
    else if (!HasLine.contains(At.key()))
      Report(At, Blame(At),
             "a function's first instruction has no line record");
    Last = &At;
  }
}

} // namespace bpfhunt::btf
