#include "harness/toolchain/preload/WarmUp.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/// Those with the most passes, and BPF. Every tool registers all that it has.
static const char *const Targets[] = {
    "AArch64", "AMDGPU",  "ARM",   "BPF",   "Hexagon", "LoongArch",   "Mips",
    "NVPTX",   "PowerPC", "RISCV", "SPIRV", "SystemZ", "WebAssembly", "X86"};

/// The code generator's constructor registers these.
static const char *const PassGroups[] = {"Core", "CodeGen"};

void warmUp(void) {
  char Name[128];
  for (size_t I = 0; I < sizeof Targets / sizeof *Targets; ++I) {
    snprintf(Name, sizeof Name, "LLVMInitialize%sTarget", Targets[I]);
    void (*Register)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, Name);
    if (Register)
      Register();
  }
  void *(*Registry)(void) = (void *(*)(void))dlsym(
      RTLD_DEFAULT, "_ZN4llvm12PassRegistry15getPassRegistryEv");
  for (size_t I = 0; I < sizeof PassGroups / sizeof *PassGroups; ++I) {
    snprintf(Name, sizeof Name, "_ZN4llvm%zuinitialize%sERNS_12PassRegistryE",
             strlen("initialize") + strlen(PassGroups[I]), PassGroups[I]);
    void (*Register)(void *) = (void (*)(void *))dlsym(RTLD_DEFAULT, Name);
    if (Registry && Register)
      Register(Registry());
  }
}
