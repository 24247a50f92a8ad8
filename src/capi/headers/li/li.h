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

/* A point in space. */
typedef float LtPoint[3];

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

#endif
