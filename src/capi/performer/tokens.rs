//! Performer's constants, for the header.
#![allow(dead_code)] // Most are used only by C programs.

use std::ffi::c_int;

use crate::topology::{Faces, Options, Slot, Vertex};

/// The version of Performer whose calls these are.
pub const PF_MAJOR_VERSION: c_int = 3;

/// Switches, and the axes of a vector.
pub const PF_OFF: c_int = 0;
pub const PF_ON: c_int = 1;
pub const PF_X: c_int = 0;
pub const PF_Y: c_int = 1;
pub const PF_Z: c_int = 2;

/// Severities of notices, gravest first.
pub const PFNFY_ALWAYS: c_int = 0;
pub const PFNFY_FATAL: c_int = 1;
pub const PFNFY_WARN: c_int = 2;
pub const PFNFY_NOTICE: c_int = 3;
pub const PFNFY_INFO: c_int = 4;
pub const PFNFY_DEBUG: c_int = 5;

/// Kinds of notice.
pub const PFNFY_USAGE: c_int = 1;
pub const PFNFY_RESOURCE: c_int = 2;
pub const PFNFY_SYSERR: c_int = 3;
pub const PFNFY_ASSERT: c_int = 4;
pub const PFNFY_PRINT: c_int = 5;
pub const PFNFY_INTERNAL: c_int = 6;
pub const PFNFY_MORE: c_int = -1;

/// Primitives of a geoset.
pub const PFGS_POINTS: c_int = 0;
pub const PFGS_LINES: c_int = 1;
pub const PFGS_LINESTRIPS: c_int = 2;
pub const PFGS_TRIS: c_int = 3;
pub const PFGS_QUADS: c_int = 4;
pub const PFGS_TRISTRIPS: c_int = 5;
pub const PFGS_FLAT_LINESTRIPS: c_int = 6;
pub const PFGS_FLAT_TRISTRIPS: c_int = 7;
pub const PFGS_POLYS: c_int = 8;
pub const PFGS_TRIFANS: c_int = 9;
pub const PFGS_FLAT_TRIFANS: c_int = 10;

/// Attributes of a geoset.
pub const PFGS_COLOR4: c_int = 0;
pub const PFGS_NORMAL3: c_int = 1;
pub const PFGS_TEXCOORD2: c_int = 2;
pub const PFGS_COORD3: c_int = 3;

/// Bindings of an attribute.
pub const PFGS_OFF: c_int = 0;
pub const PFGS_OVERALL: c_int = 1;
pub const PFGS_PER_PRIM: c_int = 2;
pub const PFGS_PER_VERTEX: c_int = 3;

/// Edge types. A boundary is negative if its face is on the right. SPLIT is never produced.
pub const PFM_EDGE_CREASE: c_int = 3;
pub const PFM_EDGE_BOUNDARY: c_int = 4;
pub const PFM_EDGE_SPLIT: c_int = 5;
pub const PFM_EDGE_NORMAL: c_int = 6;
pub const PFM_EDGE_MAX: c_int = 7;

/// Flags of a vertex.
pub const PFMV_FLAG_VERTEX_CHANGED: c_int = 1;
pub const PFMV_FLAG_VERTEX_NEIGHBOR_CHANGED: c_int = 2;
pub const PFMV_FLAG_VERTEX_FACE_CHANGED: c_int = 4;
pub const PFMV_FLAG_VERTEX_SPLIT: c_int = 8;

/// The flag of a face.
pub const PFMF_FLAG_FACE_CHANGED: c_int = 1;

/// Flags of a mesh. The two for creases start on.
pub const PFM_FLAG_TRIANGULATE: c_int = 1;
pub const PFM_FLAG_TEST_ORIENTATION: c_int = 2;
pub const PFM_FLAG_CREASES_BETWEEN_PARTS: c_int = 4;
pub const PFM_FLAG_CREASES_BETWEEN_GEOSTATES: c_int = 8;
pub const PFM_FLAG_QUAD_TSTRIPS: c_int = 16;
pub const PFM_FLAG_SORT_BY_GEOSTATE: c_int = 32;
pub const PFM_FLAG_USE_VERTEX_GRID: c_int = 64;
pub const PFM_FLAG_REVERSE_ORDER: c_int = 128;

/// Values of a mesh.
pub const PFM_EPSILON: c_int = 0;
pub const PFM_VERTEX_GRID_SIZE_X: c_int = 1;
pub const PFM_VERTEX_GRID_SIZE_Y: c_int = 2;
pub const PFM_VERTEX_GRID_SIZE_Z: c_int = 3;
pub const PFM_VERTEX_GRID_SIZE: c_int = 4;

/// Vertex types, which no call here takes or gives.
pub const PFM_VERTEX_NORMAL: c_int = 0;
pub const PFM_VERTEX_DART: c_int = 1;
pub const PFM_VERTEX_CREASE: c_int = 2;
pub const PFM_VERTEX_IRREGULAR_CREASE: c_int = 3;
pub const PFM_VERTEX_CORNER: c_int = 4;
pub const PFM_VERTEX_CONICAL: c_int = 5;
pub const PFM_VERTEX_SPLIT: c_int = 6;
pub const PFM_VERTEX_MAX: c_int = 7;

// Callers read and write the core's values directly.
const _: () = {
    assert!(Slot::CREASE as c_int == PFM_EDGE_CREASE);
    assert!(Slot::LEFT_ONLY as c_int == PFM_EDGE_BOUNDARY);
    assert!(Slot::RIGHT_ONLY as c_int == -PFM_EDGE_BOUNDARY);
    assert!(Slot::SMOOTH as c_int == PFM_EDGE_NORMAL);
    assert!(Vertex::CHANGED == PFMV_FLAG_VERTEX_CHANGED);
    assert!(Vertex::NEIGHBOR_CHANGED == PFMV_FLAG_VERTEX_NEIGHBOR_CHANGED);
    assert!(Vertex::FACE_CHANGED == PFMV_FLAG_VERTEX_FACE_CHANGED);
    assert!(Vertex::SPLIT == PFMV_FLAG_VERTEX_SPLIT);
    assert!(Faces::CHANGED == PFMF_FLAG_FACE_CHANGED);
    assert!(Options::TRIANGULATE.bits() == PFM_FLAG_TRIANGULATE);
    assert!(Options::TEST_ORIENTATION.bits() == PFM_FLAG_TEST_ORIENTATION);
    assert!(Options::CREASES_BETWEEN_PARTS.bits() == PFM_FLAG_CREASES_BETWEEN_PARTS);
    assert!(Options::CREASES_BETWEEN_MATERIALS.bits() == PFM_FLAG_CREASES_BETWEEN_GEOSTATES);
    assert!(Options::QUAD_STRIPS.bits() == PFM_FLAG_QUAD_TSTRIPS);
    assert!(Options::REVERSE.bits() == PFM_FLAG_REVERSE_ORDER);
};
