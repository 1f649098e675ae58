bpfhunt_library(bpfhunt-reducers LINKS bpfhunt-generators)
