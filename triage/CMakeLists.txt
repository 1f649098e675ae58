bpfhunt_library(bpfhunt-triage LINKS bpfhunt-reducers LLVMFileCheck)
