// A compiler whose defects a test chooses, around the real clang 22.

#ifndef BPFHUNT_TEST_UNIT_TRIAGE_FAKECOMPILER_H
#define BPFHUNT_TEST_UNIT_TRIAGE_FAKECOMPILER_H

#include "test/unit/Testing.h"

namespace bpfhunt {

/// Changes what the real compiler made of a case.
using Fault = std::function<void(const Case &, Compilation &)>;

class FakeCompiler : public Compiler {
public:
  explicit FakeCompiler(Fault Planted) : Planted(std::move(Planted)) {}

  Expected<Compilation> compile(const Case &C, const Limits &Limit) override {
    ++Compiles;
    Expected<Compilation> Result = judgeOn(22).compiler().compile(C, Limit);
    if (Result && Result->succeeded() && C.options().Makes == Product::Object)
      Planted(C, *Result);
    return Result;
  }
  const Toolchain &toolchain() const override {
    return judgeOn(22).toolchain();
  }

private:
  Fault Planted;
};

inline std::unique_ptr<Judge> judgeWith(const Fault &Planted) {
  return must(Judge::create(std::make_unique<FakeCompiler>(Planted),
                            std::make_unique<FakeCompiler>(Planted)));
}

inline Case caseOf(const Twine &Text) {
  return must(parseCase(Text.str(), Language::C));
}

/// Fails with \p Message on each object that has a symbol named \p Trigger.
inline Fault failOn(std::string Trigger, std::string Message) {
  return [=](const Case &, Compilation &Result) {
    if (must(BpfObject::parse(Result.Product))->findSymbol(Trigger))
      Result = {{.Code = 1, .Stderr = Message}};
  };
}

inline Fault crashOn(std::string Trigger, StringRef Pass) {
  return failOn(Trigger, "Stack dump:\n1. Running pass '" + Pass.str() +
                             "' on function '@f'\n");
}

/// Applies \p Change to each instruction of each object.
inline Fault miscompile(std::function<void(Instruction &)> Change) {
  return [=](const Case &, Compilation &Result) {
    auto Object = must(BpfObject::parse(Result.Product));
    const Section *Text = Object->findSection(".text");
    for (size_t At = 0; Text && At < Text->Data.size(); At += SlotBytes) {
      char *Slot =
          &Result.Product[Text->Data.data() - Object->bytes().data() + At];
      Instruction I = decodeInstruction(Slot, true);
      Change(I);
      encodeInstruction(I, Slot, true);
    }
  };
}

} // namespace bpfhunt

#endif
