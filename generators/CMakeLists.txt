bpfhunt_library(bpfhunt-generators LINKS bpfhunt-harness)
