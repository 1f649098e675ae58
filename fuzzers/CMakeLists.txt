bpfhunt_library(bpfhunt-fuzzers LINKS bpfhunt-reducers)
