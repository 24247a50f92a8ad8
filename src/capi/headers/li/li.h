/* LightWorks' types, data, controls and primitives: a source-compatible subset. */
#ifndef TRIREME_LI_H
#define TRIREME_LI_H

#include <stddef.h>
#include <stdint.h>

#include "../trireme.h"

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A point in space, in single and in double precision. */
typedef float LtPoint[3];
typedef double LtDoublePoint[3];

/* True for LI_STATUS_ERROR and LI_STATUS_INTERRUPT. */
#define LiStatusFail(status) (((status) & 1) != 0)

/* The parts of the value of LI_CONTROL_VERSION_NUMBER. */
#define LiVersionGetMajor(version) ((LtNat32)(version) >> 24)
#define LiVersionGetMinor(version) ((LtNat32)(version) >> 16 & 0xff)
#define LiVersionGetBuild(version) ((LtNat32)(version) & 0xffff)

@declarations lightworks/types.rs lightworks/controls.rs lightworks/data.rs lightworks/creation.rs lightworks/primitives.rs lightworks/readback.rs lightworks/refinements.rs

@declarations native/world/prim.rs

#ifdef __cplusplus
}
#endif

/* LiPointInitialise also takes an LtDoublePoint, and evaluates each argument once.
   LiInitialise also takes one argument, such as a licence callback, and ignores it. */
#ifdef __cplusplus
extern "C++" {
inline void LiPointInitialise(LtDouble *point, LtDouble x, LtDouble y, LtDouble z) {
    trireme_double_point_initialise(point, x, y, z);
}
template <class Ignored> inline LtStatus LiInitialise(Ignored) { return LiInitialise(); }
}
#else
#define LiPointInitialise(point, x, y, z)                                        \
    (sizeof *(point) == sizeof(LtDouble)                                         \
         ? trireme_double_point_initialise((LtDouble *)(void *)(point), x, y, z) \
         : LiPointInitialise((LtFloat *)(void *)(point), (LtFloat)(x), (LtFloat)(y), (LtFloat)(z)))
#if defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L
/* The argument is mentioned, so that a static callback does not count as unused. */
#define LiInitialise(...) ((void)((uintptr_t)__VA_ARGS__ + 0), LiInitialise())
#else
#define LiInitialise (*(LtStatus (*)())LiInitialise)
#endif
#endif

#endif
