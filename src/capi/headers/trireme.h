/* trireme's own calls. This header names no vendor's type, so it can be used beside theirs. */
#ifndef TRIREME_H
#define TRIREME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and threads ---- */

@declarations trireme/library.rs

/* ---- Triangulation ---- */

@declarations trireme/triangulation.rs

/* ---- World meshes ---- */

@declarations trireme/world/coordinates.rs trireme/world/mesh.rs trireme/world/loops.rs

/* ---- Models ---- */

@declarations trireme/model/constants.rs trireme/model/handles.rs trireme/model/geometry.rs trireme/model/material.rs trireme/model/hierarchy.rs trireme/model/operations.rs

#ifdef __cplusplus
}
#endif

#endif
