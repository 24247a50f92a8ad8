/* LightWorks' meshing operations. */
#ifndef TRIREME_LIGEOPS_H
#define TRIREME_LIGEOPS_H

#include "li.h"

#ifdef __cplusplus
extern "C" {
#endif

@declarations lightworks/meshing.rs

#ifdef __cplusplus
}
#endif

#endif
