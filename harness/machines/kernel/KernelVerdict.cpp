#include "harness/machines/kernel/KernelVerdict.h"

namespace bpfhunt {

namespace json = llvm::json;

std::vector<std::string> KernelVerdict::describe() const {
  std::vector<std::string> Lines;
  if (!Btf.empty())
    Lines.push_back("BTF " + Btf + (Message.empty() ? "" : ": " + Message));
  if (btfDiffers())
    Lines.back() += BrokenRules.empty()
                        ? "; bpfhunt knows no rule that it breaks"
                        : "; by the rules of Linux 6.12, " + BrokenRules[0];
  for (const KernelCall &C : Calls) {
    if (!C.Returned.empty())
      Lines.push_back(C.Call + " returns " + C.Returned +
                      (C.Interpreted.empty() ? ", but the interpreter traps"
                       : C.differs()
                           ? ", but the interpreter gets " + C.Interpreted
                           : ", as in the interpreter"));
    else if (!C.Declined.empty())
      Lines.push_back(C.Call + " is declined by the verifier: " + C.Declined);
    else
      Lines.push_back(C.Call + " is not loaded: " + C.Skipped);
  }
  for (const KernelProgram &P : Programs) {
    Lines.push_back(P.Rejected.empty()
                        ? formatv("{0} is accepted, after {1} instructions",
                                  P.Name, P.Processed)
                              .str()
                        : P.Name + " is rejected: " + P.Rejected);
    if (!P.Returned.empty())
      Lines.push_back(
          P.Name + " returns " + P.Returned + " for a packet, " +
          (P.Differs.empty() ? "as in the interpreter" : "but " + P.Differs));
  }
  if (!Refusal.empty())
    Lines.push_back("libbpf does not load it: " + Refusal);
  if (!Stopped.empty())
    Lines.push_back(Stopped);
  if (Lines.empty())
    Lines.push_back("there is no BTF, no program and no CALL line to judge");
  return Lines;
}

template <typename T>
using TextKey = std::pair<llvm::StringLiteral, std::string T::*>;

static constexpr TextKey<KernelCall> CallKeys[] = {
    {"call", &KernelCall::Call},
    {"returned", &KernelCall::Returned},
    {"declined", &KernelCall::Declined},
    {"skipped", &KernelCall::Skipped},
    {"interpreted", &KernelCall::Interpreted}};

static constexpr TextKey<KernelProgram> ProgramKeys[] = {
    {"name", &KernelProgram::Name},
    {"rejected", &KernelProgram::Rejected},
    {"returned", &KernelProgram::Returned},
    {"skipped", &KernelProgram::Skipped},
    {"differs", &KernelProgram::Differs}};

static constexpr TextKey<KernelVerdict> VerdictKeys[] = {
    {"refusal", &KernelVerdict::Refusal}, {"release", &KernelVerdict::Release},
    {"btf", &KernelVerdict::Btf},         {"message", &KernelVerdict::Message},
    {"loader", &KernelVerdict::Loader},   {"stopped", &KernelVerdict::Stopped}};

/// Those that are empty are left out.
static json::Object writeTexts(const auto &From, const auto &Table) {
  json::Object Keys;
  for (const auto &[Name, Member] : Table)
    if (!(From.*Member).empty())
      Keys[Name] = jsonText(From.*Member);
  return Keys;
}

static bool readTexts(json::ObjectMapper &Keys, auto &Into, const auto &Table) {
  return Keys && llvm::all_of(Table, [&](const auto &Key) {
           return Keys.mapOptional(Key.first, Into.*Key.second);
         });
}

json::Value toJSON(const KernelCall &C) { return writeTexts(C, CallKeys); }

json::Value toJSON(const KernelProgram &P) {
  json::Object Keys = writeTexts(P, ProgramKeys);
  Keys["processed"] = P.Processed;
  return Keys;
}

json::Value toJSON(const KernelVerdict &V) {
  json::Object Keys = writeTexts(V, VerdictKeys);
  Keys["broken_rules"] = V.BrokenRules;
  Keys["calls"] = V.Calls;
  Keys["programs"] = V.Programs;
  return Keys;
}

bool fromJSON(const json::Value &Value, KernelCall &C, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return readTexts(Keys, C, CallKeys);
}

bool fromJSON(const json::Value &Value, KernelProgram &P, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return readTexts(Keys, P, ProgramKeys) && Keys.map("processed", P.Processed);
}

bool fromJSON(const json::Value &Value, KernelVerdict &V, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return readTexts(Keys, V, VerdictKeys) &&
         Keys.mapOptional("broken_rules", V.BrokenRules) &&
         Keys.mapOptional("calls", V.Calls) &&
         Keys.mapOptional("programs", V.Programs);
}

} // namespace bpfhunt
