# The programs find their helpers in ../lib/bpfhunt, as in the build folder.

install(TARGETS bpfhunt bpfhunt-fuzz-choices bpfhunt-fuzz-ir DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/bpfhunt DESTINATION lib
        USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/nightly DESTINATION bin RENAME bpfhunt-nightly)
install(DIRECTORY corpus DESTINATION share/bpfhunt)
install(DIRECTORY docs/ DESTINATION share/doc/bpfhunt)
install(FILES packaging/bpfhunt.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash RENAME bpfhunt
        DESTINATION share/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bpfhunt maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fuzzer and test harness for LLVM's BPF backend")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Finds crashes, wrong BTF, wrong CO-RE relocations and wrong code in a stock\nclang, and reduces each finding.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, llvm-22")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS csmith)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cvise, qemu-system-x86")
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
include(CPack)
