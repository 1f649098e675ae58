#include "fuzzers/report/Report.h"
#include "fuzzers/store/Merge.h"
#include "test/unit/Testing.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bpfhunt {

using testing::HasSubstr;

static StoredFinding findingOf(StringRef Text, bool IsReduced = true) {
  StoredFinding F{{FindingKind::Btf, "signature", "detail", "cause"}};
  F.Original = "int original;";
  F.Reduced = Text;
  F.IsReduced = IsReduced;
  return F;
}

namespace {
class UsersWork : public testing::Test {
protected:
  Store open(StringRef Name) { return must(Store::open(Scratch->file(Name))); }
  RunFolder read(StringRef Name) {
    return must(readRunFolder(Scratch->file(Name)));
  }
  /// Gives the folder of the finding.
  std::string create(StringRef Name, const StoredFinding &F) {
    Store S = open(Name);
    must(S.add(F));
    must(S.save());
    return S.folderOf(F.name());
  }
  static void put(const Twine &Folder, StringRef Name, StringRef Text) {
    must(makeFolder(llvm::sys::path::parent_path(joinPath(Folder, Name))));
    must(writeFile(joinPath(Folder, Name), Text));
  }
  static void annotate(const Twine &Folder, StringRef Key,
                       llvm::json::Value Value) {
    llvm::json::Value Keys =
        must(llvm::json::parse(must(readFile(joinPath(Folder, FindingFile)))));
    (*Keys.getAsObject())[Key] = std::move(Value);
    put(Folder, FindingFile, formatv("{0}", Keys).str());
  }
  void merge(StringRef From, StringRef Into) {
    Store Out = open(Into);
    must(mergeRuns({Scratch->file(From)}, Out));
  }

  std::unique_ptr<ScratchFolder> Scratch = must(ScratchFolder::create());
};
} // namespace

TEST_F(UsersWork, OutlivesASmallerCase) {
  std::string Mine = create("a", findingOf("int larger;")),
              Theirs = create("b", findingOf("int s;"));
  put(Mine, "work/fix.patch", "mine");
  put(Theirs, "work/fix.patch", "theirs");
  put(Mine, "reduced.s", "exit");
  put(Mine, "reduced.ll", "; lowered");
  put(Mine, "repro.sh", "my own script");
  annotate(Mine, "owner", "me");
  annotate(Theirs, "owner", "them");
  annotate(Mine, "link", "https://example.org/12");
  annotate(Theirs, "link", "https://example.org/1");
  for (int Again = 0; Again < 2; ++Again) {
    merge("b", "a");
    StoredFinding F = read("a").Findings.at(0);
    EXPECT_EQ(F.Reduced, "int s;");
    EXPECT_EQ(F.Users.Link, "https://example.org/12\nhttps://example.org/1");
    EXPECT_EQ(F.Users.Keys.size(), 2U);
    EXPECT_EQ(must(readFile(joinPath(Mine, "repro.kept.sh"))), "my own script");
    EXPECT_THAT(usersFilesIn(F.ReadFrom),
                testing::UnorderedElementsAre(
                    "work/fix.patch", "work/fix.kept.patch", "repro.kept.sh",
                    "reduced.s", "reduced.ll"));
  }
}

TEST_F(UsersWork, ANoteMayBeWrittenDuringTheRun) {
  Store S = open("a");
  StoredFinding Waiting = findingOf("int unreduced;", /*IsReduced=*/false),
                Done = findingOf("int r;");
  must(S.add(Waiting));
  annotate(S.folderOf(Waiting.name()), "note", "early");
  put(S.folderOf(Waiting.name()), "idea.txt", "text");
  must(S.remove(Waiting.name(), "no such finding"));
  EXPECT_EQ(read("a").Findings.size(), 1U);

  must(S.add(Done));
  must(S.remove(Waiting.name(), Done.name()));
  std::string Folder = S.folderOf(Done.name());
  EXPECT_EQ(must(readFile(joinPath(Folder, "idea.txt"))), "text");
  annotate(Folder, "link", "later");
  S.addHits(Done.name(), "run", "key", 1);
  must(S.save());
  must(S.replace(Done));
  ASSERT_EQ(read("a").Findings.size(), 1U);
  EXPECT_EQ(read("a").Findings[0].Users.Note, "early");
  EXPECT_EQ(read("a").Findings[0].Users.Link, "later");

  put(Folder, FindingFile, "{\"note\": \"half of an edit");
  S.addHits(Done.name(), "run", "key", 1);
  must(S.save());
  EXPECT_THAT(must(readFile(joinPath(Folder, FindingFile))),
              HasSubstr("half of an edit"));
  must(S.add(findingOf("int;")));
  EXPECT_THAT(must(readFile(joinPath(Folder, "finding.kept.json"))),
              HasSubstr("half of an edit"));
}

TEST_F(UsersWork, OneBadFindingBlocksNoOther) {
  create("a", findingOf("int x;"));
  put(Scratch->file("a/findings/my-notes"), "todo.txt", "");
  put(Scratch->file("a/findings/broken"), FindingFile, "{");
  merge("a", "b");
  EXPECT_EQ(read("b").Findings.size(), 1U);
  EXPECT_EQ(open("a").findings().size(), 1U);
  for (StringRef Run : {"a", "b"})
    EXPECT_EQ(read(Run).Unreadable.size(), 1U);
}

TEST_F(UsersWork, ACaseThatWasCutIsNotPreferred) {
  for (StringRef Left : {"", "int"}) {
    std::string Cut = Left.str() + "cut", Whole = Left.str() + "whole";
    put(create(Cut, findingOf("int whole;")), "reduced.c", Left);
    create(Whole, findingOf("int whole;"));
    merge(Cut, Whole);
    merge(Whole, Cut);
    EXPECT_EQ(read(Whole).Findings.at(0).Reduced, "int whole;");
    EXPECT_EQ(usersFilesIn(read(Whole).Findings[0].ReadFrom).size(),
              !Left.empty());
    EXPECT_EQ(read(Cut).Findings.at(0).Reduced, "int whole;");
  }
}

TEST_F(UsersWork, AnUpdateThatWasCutShortIsCompleted) {
  StoredFinding F = findingOf("int old;");
  create("a", F);
  F.Reduced = "int n;";
  for (const auto &[Name, Content] : filesOf(F))
    put(Scratch->file("a/.aside/" + F.name() + ".ready"), Name, Content);
  EXPECT_EQ(open("a").findings().at(F.name()).Reduced, "int n;");
}

TEST(JUnit, HoldsOnlyWhatXmlAllows) {
  StoredFinding F = findingOf("\xef\xbf\xbf");
  F.What.Detail = "\xef\xbf\xbe\x01";
  std::string Text = writeJUnit({.Findings = {F}});
  EXPECT_THAT(Text, HasSubstr("errors=\"0\""));
  for (StringRef Banned : {"\xef\xbf\xbe", "\xef\xbf\xbf", "\x01"})
    EXPECT_FALSE(StringRef(Text).contains(Banned));
}

} // namespace bpfhunt
