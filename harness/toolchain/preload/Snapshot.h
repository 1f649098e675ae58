// Puts a process back as it was, so that it can run main again. That leaks no
// more state than a fork does, and saves the page faults, which for a small
// case cost more than the compile.

#ifndef BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_SNAPSHOT_H
#define BPFHUNT_HARNESS_TOOLCHAIN_PRELOAD_SNAPSHOT_H

/// From now on, malloc takes even large blocks from the heap that is saved.
void keepHeapTogether(void);

/// Copies the variables of every module, and the heap. It does nothing if the
/// heap is not glibc's, as under a sanitizer.
void takeSnapshot(void);

/// False without a snapshot, or once a thread or a library has been added.
int canRestoreSnapshot(void);

/// Of this library's own state, only the stack and mapped memory survive.
void restoreSnapshot(void);

/// Says that the process has changed in a way that cannot be undone.
void discardSnapshot(void);

#endif
