#include "triage/blame/Triggers.h"

#include "harness/case/EarlyProducts.h"
#include "harness/oracles/btf/TypeComparer.h"
#include "harness/oracles/core/CoreRules.h"
#include "harness/readers/ir/Outline.h"
#include "harness/support/Text.h"

namespace bpfhunt {

using Tokens = ArrayRef<StringRef>;

// Each removal works on text, so that the result is in the dialect of the
// toolchain. It need not keep the meaning.

static llvm::StringMap<ir::Item *> nodesOf(ir::Outline &Module) {
  llvm::StringMap<ir::Item *> Nodes;
  for (ir::Item &I : Module.Items)
    if (I.isNode())
      Nodes[I.Name] = &I;
  return Nodes;
}

/// Only a member leads on from a record, so a chain of base types has none.
static void breakTypeCycles(ir::Outline &Module, const ir::Program *) {
  llvm::StringMap<ir::Item *> Nodes = nodesOf(Module);
  std::set<const ir::Item *> Done;
  for (ir::Item &Start : Module.Items) {
    std::set<const ir::Item *> Path;
    for (ir::Item *At = &Start; At && Done.insert(At).second;) {
      Path.insert(At);
      StringRef Base = ir::fieldOf(At->Text, "baseType");
      ir::Item *Next = Nodes.lookup(Base);
      if (Path.count(Next))
        At->Text.replace(
            Base.data() - At->Text.data(), Base.size(),
            R"(!DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed))");
      At = Next;
    }
  }
}

static void keepOnlyDataMembers(ir::Outline &Module, const ir::Program *) {
  llvm::StringMap<ir::Item *> Nodes = nodesOf(Module);
  auto IsOther = [&](StringRef Element) {
    const ir::Item *Node = Nodes.lookup(Element.trim());
    if (!Node)
      return false;
    std::vector<StringRef> Words = ir::tokensOf(Node->Text);
    return llvm::is_contained(Words, "!DISubprogram") ||
           llvm::is_contained(Words, "DIFlagStaticMember") ||
           llvm::is_contained(
               {"DW_TAG_inheritance", "DW_TAG_friend", "DW_TAG_variable"},
               ir::fieldOf(Node->Text, "tag"));
  };
  for (ir::Item &Record : Module.Items) {
    StringRef List = ir::fieldOf(Record.Text, "elements");
    if (List.empty())
      continue;
    ir::Item &Holder = Nodes.count(List) ? *Nodes[List] : Record;
    StringRef Old = between(
        &Holder == &Record ? List.data() : Holder.Text.data(), "{", "}");
    std::vector<StringRef> Elements = ir::splitAtCommas(Old);
    if (std::erase_if(Elements, IsOther))
      Holder.Text.replace(Old.data() - Holder.Text.data(), Old.size(),
                          llvm::join(Elements, ","));
  }
}

/// Puts \p Instead in the place of each call of \p Intrinsic that \p Applies
/// to. Returns the names of their results.
static std::set<std::string>
replaceCalls(ir::Outline &Module, StringRef Intrinsic,
             function_ref<std::string(StringRef Argument)> Instead) {
  std::set<std::string> Results;
  for (ir::Item &Function : Module.Items)
    for (ir::Block &B : Function.Blocks)
      for (std::string &Line : B.Instructions) {
        std::vector<StringRef> All = ir::tokensOf(Line);
        Tokens Call = Tokens(All).drop_until(
            [&](StringRef Token) { return Token.starts_with(Intrinsic); });
        std::string Result = ir::resultOf(Line).str();
        if (Call.size() < 4 || Result.empty())
          continue;
        StringRef First =
            ir::splitAtCommas(StringRef(Call[2].data()).rsplit(')').first)[0];
        if (std::string New = Instead(ir::tokensOf(First).back());
            !New.empty()) {
          Line = Result + " = " + New;
          Results.insert(Result);
        }
      }
  return Results;
}

static std::string samePointer(StringRef Pointer) {
  return "getelementptr i8, ptr " + Pointer.str() + ", i64 0";
}

static void indexRowsPlainly(ir::Outline &Module, const ir::Program *Program) {
  auto EndsAtRow = [&](const ir::Request &R) {
    return btf::isAboutField(R.Kind) && endsBeforeRecord(*Program, R.LastStep);
  };
  if (!Program || llvm::none_of(Program->Functions, [&](const ir::Function &F) {
        return llvm::any_of(F.Requests, EndsAtRow);
      }))
    return;
  std::set<std::string> Plain =
      replaceCalls(Module, "@llvm.preserve.array.access.index", samePointer);
  replaceCalls(Module, "@llvm.bpf.preserve.field.info", [&](StringRef Field) {
    return Plain.count(Field.str()) ? "add i32 0, 0" : "";
  });
}

static void dropStaticOffsets(ir::Outline &Module, const ir::Program *Program) {
  if (Program && Program->hasIntrinsic("llvm.bpf.preserve.field.info"))
    replaceCalls(Module, "@llvm.preserve.static.offset", samePointer);
}

namespace {
struct Trigger {
  StringRef Cause;
  /// The program is null if the IR cannot be read.
  void (*Remove)(ir::Outline &, const ir::Program *);
  /// Part of the name of the code that meets it. A failure elsewhere is another
  /// defect, even if it needs the same input.
  std::vector<StringRef> MetBy;
};
} // namespace

static const Trigger Triggers[] = {
    {"a cycle of types with no record in it is followed without end",
     breakTypeCycles,
     {"BTFDebug::"}},
    {TypeComparer::ListedAsData,
     keepOnlyDataMembers,
     {"BTFDebug::", "BTFType"}},
    {ArbitraryRoot,
     indexRowsPlainly,
     {"BPFAbstractMemberAccess", "BTFDebug::processGlobalValue"}},
    {"preserve_static_offset takes the field from under a CO-RE query",
     dropStaticOffsets,
     {"BPFAbstractMemberAccess"}},
};

/// \p C from the IR of its front end on.
static Case fromFrontEnd(Experiment &Try, const Case &C) {
  if (C.Lang != Language::C)
    return C;
  Case Rest = C.withSource(Try.compile(stopBeforePasses(C)).Product);
  Rest.Lang = Language::IR;
  replaceFlags(Rest.Pipeline[0], Setting::Language, {"-w"});
  return Rest;
}

std::string blameTrigger(Experiment &Try, const Case &C) {
  const Finding &F = Try.Failure;
  // A faulty relocation has no frames, and is made by the pass for accesses.
  StringRef Site = !isCompileFailure(F.Kind) ? "BPFAbstractMemberAccess"
                   : F.Site.Frames.empty()   ? StringRef(F.Cause)
                                             : StringRef(F.Site.Frames);
  std::optional<Case> Whole;
  std::unique_ptr<ir::Program> Program;
  for (const Trigger &T : Triggers) {
    if (isMachineLevel(C.Lang) || !containsAny(Site, T.MetBy))
      continue;
    if (!Whole) {
      Whole = fromFrontEnd(Try, C);
      Program = ir::readProgram(Whole->Source, C.Lang == Language::C);
    }
    ir::Outline Module(Whole->Source);
    std::string Before = Module.print();
    T.Remove(Module, Program.get());
    if (std::string After = Module.print();
        After != Before && Try.isCured(Whole->withSource(After)))
      return T.Cause.str();
  }
  return "";
}

} // namespace bpfhunt
