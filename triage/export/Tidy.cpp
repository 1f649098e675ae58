#include "triage/export/Tidy.h"

#include "harness/readers/ir/Outline.h"
#include "harness/support/Text.h"

namespace bpfhunt {

using Tokens = ArrayRef<StringRef>;
/// How many of the tokens at the front of \p Rest are to go.
using Cutter = function_ref<size_t(Tokens Rest)>;

static void cutFrom(std::string &Line, Cutter Cut) {
  std::vector<StringRef> All = ir::tokensOf(Line);
  std::string Kept;
  const char *From = Line.data();
  for (Tokens Rest = All; !Rest.empty();) {
    size_t Count = std::min(Cut(Rest), Rest.size());
    if (Count) {
      Kept += StringRef(From, Rest[0].begin() - From).rtrim(' ');
      From = Rest[Count - 1].end();
    }
    Rest = Rest.drop_front(std::max<size_t>(Count, 1));
  }
  Line = StringRef(Kept + From).trim();
}

/// From everything but metadata.
static void cutFromCode(ir::Outline &Module, Cutter Cut) {
  for (ir::Item &I : Module.Items)
    if (!StringRef(I.Text).starts_with("!"))
      forEachLine(I, [&](std::string &Line) { cutFrom(Line, Cut); });
}

/// A word, and the brackets that follow it with no space between.
static size_t attributeAt(Tokens Rest) {
  if (Rest.size() > 2 && Rest[1] == "=" && Rest[0].end() == Rest[1].begin())
    return 3;
  if (Rest.size() < 2 || Rest[1] != "(" || Rest[0].end() != Rest[1].begin())
    return 1;
  size_t Count = 2;
  for (int Depth = 1; Depth && Count < Rest.size(); ++Count)
    Depth += ir::depthChange(Rest[Count]);
  return Count;
}

static void cutWords(ir::Outline &Module, Tokens Words) {
  cutFromCode(Module, [&](Tokens Rest) {
    return llvm::is_contained(Words, Rest[0]) ? attributeAt(Rest) : 0;
  });
}

static void dropLines(ir::Outline &Module, Tokens Prefixes) {
  for (ir::Item &I : Module.Items)
    forEachLine(I, [&](std::string &Line) {
      if (llvm::any_of(ir::tokensOf(Line), [&](StringRef Token) {
            return llvm::any_of(
                Prefixes, [&](StringRef P) { return Token.starts_with(P); });
          }))
        Line.clear();
    });
}

static void dropParameterHints(ir::Outline &Module) {
  cutWords(Module, {"noundef", "nocapture", "captures", "readonly", "writeonly",
                    "readnone", "nonnull", "noalias", "returned", "range",
                    "initializes", "dereferenceable", "dead_on_return",
                    "dead_on_unwind", "writable", "nofree", "immarg", "tail"});
}

static void dropLinkageHints(ir::Outline &Module) {
  cutWords(Module, {"dso_local", "local_unnamed_addr"});
}

static void dropNewFlags(ir::Outline &Module) {
  cutWords(Module, {"nneg", "disjoint", "samesign", "nuw"});
}

static void dropLifetimes(ir::Outline &Module) {
  dropLines(Module, {"@llvm.lifetime."});
}

static void dropVariableLocations(ir::Outline &Module) {
  dropLines(Module, {"#dbg_", "@llvm.dbg."});
  cutFromCode(Module, [](Tokens Rest) -> size_t {
    return Rest.size() > 2 && Rest[0] == "," && Rest[1] == "!DIAssignID" ? 3
                                                                         : 0;
  });
}

static void dropDebugInfo(ir::Outline &Module) {
  // Without it, the assembly printer leaves a relocation's pseudo as it is.
  if (llvm::any_of(Module.Items, [](const ir::Item &I) {
        return StringRef(I.Name).starts_with("@\"llvm.");
      }))
    return;
  dropVariableLocations(Module);
  dropLines(Module, {"!llvm.dbg.cu", "!llvm.module.flags"});
  cutFromCode(Module, [](Tokens Rest) -> size_t {
    return Rest[0] == "!dbg"                                        ? 2
           : Rest.size() > 1 && Rest[0] == "," && Rest[1] == "!dbg" ? 3
                                                                    : 0;
  });
}

static void dropAttachments(ir::Outline &Module) {
  cutFromCode(Module, [](Tokens Rest) -> size_t {
    return Rest.size() > 2 && Rest[0] == "," && Rest[1].starts_with("!") &&
                   !llvm::is_contained({"!dbg", "!DIAssignID", "!annotation",
                                        "!llvm.preserve.access.index"},
                                       Rest[1])
               ? 3
               : 0;
  });
}

/// Only the version of the debug info is needed to read it.
static void dropModuleFlags(ir::Outline &Module) {
  std::string Version;
  for (const ir::Item &I : Module.Items)
    if (StringRef(I.Text).contains("\"Debug Info Version\""))
      Version = I.Name;
  for (ir::Item &I : Module.Items)
    if (StringRef(I.Text).starts_with("!llvm.module.flags "))
      I.Text = Version.empty() ? "" : "!llvm.module.flags = !{" + Version + "}";
    else if (StringRef(I.Text).starts_with("!llvm.errno.tbaa "))
      I.Text.clear();
}

static void dropDebugFields(ir::Outline &Module) {
  for (ir::Item &I : Module.Items)
    if (I.isNode())
      cutFrom(I.Text, [](Tokens Rest) -> size_t {
        return Rest.size() > 4 && Rest[0] == "," && Rest[2] == ":" &&
                       llvm::is_contained({"producer", "runtimeVersion",
                                           "splitDebugInlining",
                                           "nameTableKind", "keyInstructions",
                                           "atomGroup", "atomRank"},
                                          Rest[1])
                   ? 4
                   : 0;
      });
}

/// Leaves the attributes of functions that \p Keeps holds for.
static void filterAttributes(ir::Outline &Module,
                             function_ref<bool(StringRef)> Keeps) {
  for (ir::Item &I : Module.Items) {
    if (!StringRef(I.Name).starts_with("#"))
      continue;
    std::string Group =
        StringRef(I.Text).split('{').second.rsplit('}').first.str();
    size_t Skipped = 0;
    cutFrom(Group, [&](Tokens Rest) -> size_t {
      if (!Skipped && !Keeps(Rest[0]))
        return attributeAt(Rest);
      Skipped = (Skipped ? Skipped : attributeAt(Rest)) - 1;
      return 0;
    });
    I.Text =
        Group.empty() ? "" : "attributes " + I.Name + " = { " + Group + " }";
    if (Group.empty())
      cutWords(Module, StringRef(I.Name));
  }
}

static void dropCommonAttributes(ir::Outline &Module) {
  filterAttributes(Module, [](StringRef Name) {
    return Name.starts_with("\"bpf") || Name.starts_with("\"btf") ||
           llvm::is_contained({"noinline", "optnone", "alwaysinline", "optsize",
                               "minsize", "noreturn", "naked", "nounwind"},
                              Name);
  });
}

static void dropAttributes(ir::Outline &Module) {
  filterAttributes(Module,
                   [](StringRef Name) { return Name.starts_with("\"btf"); });
}

static constexpr void (*Steps[])(ir::Outline &) = {
    dropDebugInfo,   dropParameterHints,    dropLinkageHints, dropNewFlags,
    dropLifetimes,   dropVariableLocations, dropAttachments,  dropModuleFlags,
    dropDebugFields, dropCommonAttributes,  dropAttributes};

Case tidy(Case C, function_ref<bool(const Case &)> Shows) {
  for (auto *Step : Steps) {
    ir::Outline Module(C.Source);
    Step(Module);
    if (Case Less = C.withSource(Module.print());
        Less.Source != C.Source && Shows(Less))
      C = std::move(Less);
  }
  return C;
}

Case tidyHints(Case C) {
  ir::Outline Module(C.Source);
  for (auto *Step :
       {dropParameterHints, dropLinkageHints, dropLifetimes, dropAttachments,
        dropModuleFlags, dropDebugFields, dropCommonAttributes})
    Step(Module);
  return C.withSource(Module.print());
}

static std::string renumbered(StringRef Source) {
  ir::Outline Module(Source);
  llvm::StringMap<std::string> Names;
  for (const ir::Item &I : Module.Items)
    if (I.isNode())
      Names.try_emplace(I.Name, "!" + std::to_string(Names.size()));
  for (ir::Item &I : Module.Items) {
    ir::replaceTokens(I, [&](StringRef Token) { return Names.lookup(Token); });
    if (I.isNode())
      I.Name = Names.lookup(I.Name);
  }
  return Module.print();
}

std::string spaced(StringRef Given) {
  std::string Source = renumbered(Given);
  std::string Text;
  StringRef Before;
  for (StringRef Line : splitLines(Source)) {
    if (Line.empty())
      continue;
    // The parts of a module each start with a character of their own.
    bool IsLabel = Line.ends_with(":");
    if (!Before.empty() && !Line.starts_with(" ") && Line != "}" &&
        (IsLabel ? Before.starts_with(" ")
                 : Line[0] != Before[0] || Line.starts_with("define")))
      Text += "\n";
    Text += Line.str() + "\n";
    Before = Line;
  }
  return Text;
}

} // namespace bpfhunt
