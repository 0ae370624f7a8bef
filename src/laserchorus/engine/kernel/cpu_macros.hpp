#pragma once

// What the kernel's -inl.h files need from a back end, for Highway.

#define LASERCHORUS_TARGET HWY_NAMESPACE
#define LASERCHORUS_INLINE HWY_INLINE
#define LASERCHORUS_OUTLINE HWY_NOINLINE
#define LASERCHORUS_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#define LASERCHORUS_UNROLL _Pragma("GCC unroll 64")
