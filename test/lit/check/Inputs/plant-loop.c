// Plants an endless loop in branch folding: a function that only its tail merging
// calls now jumps to itself.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <sys/mman.h>

__attribute__((constructor)) static void plant(void) {
  unsigned char *code = dlsym(RTLD_DEFAULT,
      "_ZNK4llvm15TargetInstrInfo23ReplaceTailWithBranchToENS_26MachineInstrBundle"
      "IteratorINS_12MachineInstrELb0EEEPNS_17MachineBasicBlockE");
  if (!code)
    return;
  mprotect((void *)((uintptr_t)code & -4096), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
  code[0] = 0xeb;
  code[1] = 0xfe;
}
