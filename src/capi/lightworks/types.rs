//! LightWorks' types and constants. No two families of constants share a value.
#![allow(dead_code, reason = "the header needs them all")]

use std::ffi::{c_int, c_void};

/// An unsigned 32-bit integer.
pub type LtNat32 = u32;
/// A single-precision number.
pub type LtFloat = f32;
/// A double-precision number.
pub type LtDouble = f64;
/// Any pointer.
pub type LtGenericPtr = *mut c_void;
/// TRUE or FALSE.
pub type LtBoolean = c_int;
/// An LI_STATUS_ value.
pub type LtStatus = c_int;
/// Any of the constants.
pub type LtEnum = c_int;
/// An LI_PROP_ value.
pub type LtProp = c_int;
/// An LI_TRIANGULATE_ value.
pub type LtTriangulate = c_int;
/// An LI_MESH_CRIT_ value.
pub type LtMeshingCriterion = c_int;

/// An opaque type, which only makes LtPrim distinct from other pointers.
pub struct LtPrimStruct;
/// A handle to a primitive. It is checked on each use, and is not an address.
pub type LtPrim = *mut LtPrimStruct;
/// An opaque type, which only makes LtMeshingRefinement distinct from other pointers.
pub struct LtMeshingRefinementStruct;
/// A handle to a set of meshing criteria. It is checked on each use, and is not an address.
pub type LtMeshingRefinement = *mut LtMeshingRefinementStruct;

/// A node of a list that the caller owns.
#[repr(C)]
pub struct LtGrefNode {
    /// The item: an LtMeshingRefinement, in a list of refinements.
    pub item: *mut c_void,
    /// The next node, or NULL.
    pub next: *mut LtGrefNode,
}
/// A linked list.
pub type LtGref = *mut LtGrefNode;

/// A value with a type tag. Use the LiDataSet and LiDataGet calls, not the members.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LtData {
    /// Private: which member holds the value, and as what type.
    pub tag: c_int,
    /// Private: an Enum, Boolean or Nat32.
    pub integer: u32,
    /// Private: a Float or Double.
    pub number: f64,
    /// Private: a GenericPtr, FloatPtr or DoublePtr.
    pub pointer: *mut c_void,
}

/// The call did what was asked.
pub const LI_STATUS_OK: LtStatus = 0;
/// The call changed nothing, and trireme_last_error() says why.
pub const LI_STATUS_ERROR: LtStatus = 1;
/// Never returned.
pub const LI_STATUS_WARNING: LtStatus = 2;
/// Never returned.
pub const LI_STATUS_INTERRUPT: LtStatus = 3;

/// The method that the LI_MESH_CRIT_METHOD criterion gives.
pub const LI_TRIANGULATE_DEFAULT: LtTriangulate = 100;
/// Adds vertices only where edges cross, or where LI_MESH_CRIT_MAX_EDGE_VERTS asks for them.
pub const LI_TRIANGULATE_SIMPLE: LtTriangulate = 101;
/// Halves the longest edge until there are LI_MESH_CRIT_POLY_COUNT triangles.
pub const LI_TRIANGULATE_POLY_COUNT: LtTriangulate = 102;
/// Halves edges until none is longer than LI_MESH_CRIT_MAX_EDGE_LENGTH.
pub const LI_TRIANGULATE_MAX_EDGE_LENGTH: LtTriangulate = 103;

/// Enum: an LI_TRIANGULATE_ value; SIMPLE by default.
pub const LI_MESH_CRIT_METHOD: LtMeshingCriterion = 200;
/// Enum: an LI_EDGE_SWAP_ value; NONE by default.
pub const LI_MESH_CRIT_EDGE_SWAPPING: LtMeshingCriterion = 201;
/// Boolean: first cut polygon edges into equal pieces within the length limit; FALSE by default.
pub const LI_MESH_CRIT_MAX_EDGE_VERTS: LtMeshingCriterion = 202;
/// Float or Double above 0: the length limit; none by default.
pub const LI_MESH_CRIT_MAX_EDGE_LENGTH: LtMeshingCriterion = 203;
/// Nat32: the number of triangles to reach; 0 by default.
pub const LI_MESH_CRIT_POLY_COUNT: LtMeshingCriterion = 204;

/// No edges are swapped. This is the default unless the method refines.
pub const LI_EDGE_SWAP_NONE: LtEnum = 300;
/// Edges inside each polygon are swapped until its triangles are Delaunay. This is the default under a
/// method that refines.
pub const LI_EDGE_SWAP_NEW: LtEnum = 301;
/// As LI_EDGE_SWAP_NEW, and edges between coplanar polygons may be swapped too, which moves the
/// borders between them.
pub const LI_EDGE_SWAP_ALL: LtEnum = 302;

/// The criterion is set in this refinement.
pub const LI_STATE_SET: LtEnum = 400;
/// The criterion is not set in this refinement.
pub const LI_STATE_NOT_SET: LtEnum = 401;
/// The refinement or the criterion is not valid.
pub const LI_STATE_UNKNOWN: LtEnum = 402;

/// GenericPtr: the global refinement; NULL by default.
pub const LI_CONTROL_MESHING_REFINEMENT: LtEnum = 500;
/// Float: the angle in degrees up to which two polygons count as coplanar; 0.1 by default.
pub const LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE: LtEnum = 501;
/// Nat32, read-only: trireme's version.
pub const LI_CONTROL_VERSION_NUMBER: LtEnum = 502;
/// Nat32: the most triangles that one primitive may get; 200 million by default.
pub const TRIREME_CONTROL_TRIANGLE_LIMIT: LtEnum = 503;

/// One polygon of one loop.
pub const LI_PRIM_TYPE_POLY: LtEnum = 600;
/// Polygons that may share vertices and have holes. Any triangulated primitive is one.
pub const LI_PRIM_TYPE_MESH: LtEnum = 601;
/// A curved surface, which trireme cannot triangulate.
pub const LI_PRIM_TYPE_SURFACE: LtEnum = 602;

/// Positions: 3 numbers a vertex.
pub const LI_PROP_VERT_WORLD: LtProp = 700;
/// Normals: 3 numbers a vertex.
pub const LI_PROP_VERT_NORMAL: LtProp = 701;
/// Texture coordinates: 2 numbers a vertex.
pub const LI_PROP_VERT_UV: LtProp = 702;
/// Colours: 3 numbers a vertex.
pub const LI_PROP_VERT_COLOUR: LtProp = 703;

/// Has LiExecute triangulate the active primitives.
pub const LI_EXECUTE_TRIANGULATE: LtEnum = 800;
