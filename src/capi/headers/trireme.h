/* trireme's own calls. This header names no vendor's type, so it can be used beside theirs. */
#ifndef TRIREME_H
#define TRIREME_H

#include <stddef.h>
#include <stdint.h>

/* The version of these headers. trireme_version() gives that of the library. */
@version

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version, errors and threads ---- */

@declarations support/status.rs native/library.rs

/* ---- Triangulation ---- */

@declarations native/triangulation.rs

/* ---- Painting order ---- */

@declarations native/painting.rs

/* ---- TDPACK's view ---- */

@declarations tdpack/last_view.rs

/* ---- Neighbours and outlines ---- */

@declarations native/loops.rs native/connectivity.rs

/* ---- Meshing: breaklines and quality ---- */

@declarations native/meshing.rs

/* ---- World meshes ---- */

@declarations native/world/coordinates.rs native/world/mesh.rs native/world/loops.rs

/* ---- Models ---- */

@declarations native/model/constants.rs native/model/handles.rs native/model/geometry.rs native/model/material.rs native/model/hierarchy.rs native/model/operations.rs

#ifdef __cplusplus
}
#endif

#endif
