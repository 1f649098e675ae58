find_library(BPFHUNT_LIBBPF bpf REQUIRED)

bpfhunt_library(bpfhunt-harness
  EXCLUDE ^preload/
  LINKS LLVMSupport LLVMObject LLVMDebugInfoDWARF LLVMDemangle LLVMAsmParser
        LLVMCore ${BPFHUNT_LIBBPF} Threads::Threads)
