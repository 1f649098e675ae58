// The intrinsics of CO-RE.

#include "generators/printers/IRFunctionPrinter.h"

#include "llvm/ADT/StringExtras.h"

namespace bpfhunt {

std::string IRFunctionPrinter::storageType(const Type *T) const {
  if (T->is(TypeKind::Array))
    return arrayType(T->Plain->Count.value_or(0), storageType(T->element()));
  if (T->is(TypeKind::Union))
    return formatv("{{ [{0} x i{1}] }", T->size() / T->align(), T->align() * 8);
  if (!T->isRecord())
    return Module.valueType(T);
  std::vector<std::string> Members;
  for (const Member &M : T->members())
    Members.push_back(storageType(M.Ty));
  return "{ " + llvm::join(Members, ", ") + " }";
}

std::string IRFunctionPrinter::accessMetadata(const Type *T) {
  return ", !llvm.preserve.access.index " + Module.Debug.type(T);
}

IRValue IRFunctionPrinter::preserve(const Expr *Step, const IRValue &Whole) {
  const Type *From = Step->Operands[0]->Ty;
  bool OfPointer = From->is(TypeKind::Pointer);
  bool OfUnion = From->is(TypeKind::Union);
  std::string Pointee = storageType(OfPointer ? Step->Ty : From);
  std::vector<IRValue> Arguments = {Body.pointing(Whole, Pointee)};
  if (!OfUnion) {
    Arguments[0].Text.insert(0, "elementtype(" + Pointee + ") ");
    // The number of the member, or of the dimensions.
    Arguments.push_back(
        integerConstant(32, From->isRecord() ? Step->Value : !OfPointer));
  }
  Arguments.push_back(integerConstant(
      32, From->isRecord() ? Step->Value : Step->Operands[1]->Value));
  IRValue Part = Body.callDeclared(
      formatv("llvm.preserve.{0}.access.index.p0.p0", OfUnion ? "union"
                                                      : From->isRecord()
                                                          ? "struct"
                                                          : "array"),
      Module.pointerType(OfUnion ? Pointee : storageType(Step->Ty)), Arguments,
      accessMetadata(From));
  return Body.pointing(Part, "i8");
}

IRValue IRFunctionPrinter::query(const Expr *E) {
  IRValue Query = integerConstant(64, E->Value);
  if (E->Kind == ExprKind::FieldInfo)
    return Body.callDeclared("llvm.bpf.preserve.field.info.p0", "i32",
                             {locate(E->Operands[0]).Address, Query});
  // A number of its own keeps a call from being merged with another.
  IRValue Serial = integerConstant(32, Module.serial());
  const Type *About = E->Computed->element();
  if (E->Kind != ExprKind::EnumInfo)
    return Body.callDeclared(
        E->Kind == ExprKind::TypeId ? "llvm.bpf.btf.type.id"
                                    : "llvm.bpf.preserve.type.info",
        Module.valueType(E->Ty), {Serial, Query}, accessMetadata(About));
  const Enumerator &Asked = About->Plain->Enumerators[E->Operands[0]->Value];
  IRValue Name = Module.string(Asked.Name + ":" + llvm::itostr(Asked.Value));
  return Body.callDeclared("llvm.bpf.preserve.enum.value", "i64",
                           {Serial, Name, Query}, accessMetadata(About));
}

} // namespace bpfhunt
