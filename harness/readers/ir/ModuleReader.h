// The parts of readProgram() that look at a module. The module is not verified,
// so they check the class of all the metadata that they touch.

#ifndef BPFHUNT_HARNESS_READERS_IR_MODULEREADER_H
#define BPFHUNT_HARNESS_READERS_IR_MODULEREADER_H

#include "harness/readers/ir/ParsedModule.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"

namespace llvm {
class DICompositeType;
class DIDerivedType;
class DIType;

} // namespace llvm

namespace bpfhunt::ir {

/// Fills a DebugInfo from metadata.
class MetadataReader {
public:
  explicit MetadataReader(Program &Result);

  void readDeclarations(const llvm::Module &M);
  /// Reads the type and all that it reaches. Void for what is no type.
  debug::TypeId read(const llvm::Metadata *Node);
  /// A copy that lives as long as the result, cut at a NUL as BTF would cut it.
  StringRef save(StringRef Text);
  /// The offset in bits of the storage unit of a bitfield, where it is stated.
  std::optional<uint64_t> storageOffset(debug::TypeId Record,
                                        uint32_t Index) const;

private:
  debug::TypeId idOf(const llvm::Metadata *Node);
  debug::TagList tagsOf(const llvm::Metadata *Annotations,
                        StringRef Kind = "btf_decl_tag");
  debug::Type readType(const llvm::DIType &Node, debug::TypeId Id);
  void readParts(const llvm::DICompositeType &Node, debug::TypeId Id,
                 debug::Type &T);
  debug::Part readMember(const llvm::DIDerivedType &Node);
  bool readVariable(const llvm::GlobalVariable &Global);
  bool readFunction(const llvm::Function &F);

  Program &Result;
  debug::DebugInfo &Info;
  std::optional<llvm::StringSaver> Saver;
  llvm::DenseMap<const llvm::Metadata *, debug::TypeId> Ids;
  std::vector<std::pair<debug::TypeId, const llvm::DIType *>> Pending;
  llvm::DenseMap<std::pair<debug::TypeId, uint32_t>, uint64_t> StorageOffsets;
};

/// Fills Steps, CodeHash and the requests of Functions. With \p TrustLayout,
/// members' offsets come from the IR's own types rather than from the debug
/// info.
void readAccesses(const llvm::Module &M, MetadataReader &Types,
                  bool TrustLayout, Program &Result);

void readPrototypes(const llvm::Module &M, bool FromClang, Program &Result);

void readConstructs(const llvm::Function &F, Constructs &Into);
/// Those of what is outside any function.
void readConstructs(const llvm::Module &M, Constructs &Into);

} // namespace bpfhunt::ir

#endif
