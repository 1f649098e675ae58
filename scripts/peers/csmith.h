// What a Csmith program needs, without libc. Its checksum is main's result.

#include <limits.h>
#include <stdint.h>

#define STATIC __attribute__((always_inline)) inline
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define fabsf __builtin_fabsf
#define fabs __builtin_fabs
#define ldexpf __builtin_ldexpf
#define ldexp __builtin_ldexp
#include <float.h>

#include "/usr/include/csmith/safe_math.h"

uint32_t crc32_context;
#define main run
#define printf(...)
#define crc32_gentab()
#define transparent_crc(value, name, print)                                    \
  crc32_context = crc32_context * 31 + (value)
#define platform_main_begin()
#define platform_main_end(checksum, print) return checksum
