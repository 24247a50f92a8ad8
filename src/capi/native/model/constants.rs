//! The constants of the header.
#![allow(dead_code, reason = "most are used only by C")]

use std::ffi::c_int;

/// The flags of trireme_model_simplify, with the values of Tinman 3D's ModelSimplifyFlags.
pub const TRIREME_SIMPLIFY_NONE: u32 = 0;
/// Step 2: joins nodes, and clears flags and material fields that have no effect.
pub const TRIREME_SIMPLIFY_REMOVE_REDUNDANT: u32 = 1;
/// Step 1: drops empty parts.
pub const TRIREME_SIMPLIFY_REMOVE_EMPTY_PARTS: u32 = 2;
/// Step 6: drops children that have no parts and no children, named or not.
pub const TRIREME_SIMPLIFY_REMOVE_EMPTY_CHILDREN: u32 = 4;
/// Step 5: replaces geometries, textures and materials by the first one met with equal contents.
pub const TRIREME_SIMPLIFY_REPLACE_EQUIVALENT: u32 = 8;
/// Step 3: puts parts that could be merged next to each other.
pub const TRIREME_SIMPLIFY_SORT_PARTS: u32 = 16;
/// Step 7: sorts children by name, then by most parts, then by most children.
pub const TRIREME_SIMPLIFY_SORT_CHILDREN: u32 = 32;
/// Step 4: joins consecutive parts that differ only in having adjacent batches.
pub const TRIREME_SIMPLIFY_MERGE_PARTS: u32 = 64;
/// Runs the steps on the model itself.
pub const TRIREME_SIMPLIFY_PROCESS_THIS: u32 = 128;
/// Runs them on its children, between its own steps 5 and 6.
pub const TRIREME_SIMPLIFY_PROCESS_CHILDREN: u32 = 256;
/// With PROCESS_CHILDREN, runs them on all its descendants.
pub const TRIREME_SIMPLIFY_PROCESS_RECURSIVELY: u32 = 512;
/// Runs every step on every node.
pub const TRIREME_SIMPLIFY_ALL: u32 = 1023;

/// A model whose children are variants: it is not drawn, and the application picks one of them.
pub const TRIREME_MODEL_GROUP: u32 = 1;
/// A model that is hidden from spatial queries, with all below it.
pub const TRIREME_MODEL_NO_SPATIAL_QUERY: u32 = 2;

/// The sides of a part's triangles that are drawn. Fronts are counter-clockwise.
pub const TRIREME_PART_FRONT_FACES: u32 = 1;
pub const TRIREME_PART_BACK_FACES: u32 = 2;
/// A part that is blended.
pub const TRIREME_PART_TRANSPARENT: u32 = 4;
/// A part that ignores all alpha, and TRIREME_PART_TRANSPARENT.
pub const TRIREME_PART_OPAQUE: u32 = 8;

/// The types of batch.
pub const TRIREME_BATCH_POINTS: u32 = 0;
pub const TRIREME_BATCH_LINES: u32 = 1;
pub const TRIREME_BATCH_LINE_STRIP: u32 = 2;
pub const TRIREME_BATCH_TRIANGLES: u32 = 3;
pub const TRIREME_BATCH_TRIANGLE_STRIP: u32 = 4;

/// The slots of a material. BASE_COLOR, EMISSIVE, NORMAL, REFLECTIVITY and TRANSLUCENCY read all
/// channels of their map, and the others one.
pub const TRIREME_SLOT_BASE_COLOR: c_int = 0;
pub const TRIREME_SLOT_DISPLACEMENT: c_int = 1;
pub const TRIREME_SLOT_EMISSIVE: c_int = 2;
pub const TRIREME_SLOT_GLOSSINESS: c_int = 3;
pub const TRIREME_SLOT_METALNESS: c_int = 4;
pub const TRIREME_SLOT_NORMAL: c_int = 5;
pub const TRIREME_SLOT_OCCLUSION: c_int = 6;
pub const TRIREME_SLOT_OPACITY: c_int = 7;
pub const TRIREME_SLOT_REFLECTIVITY: c_int = 8;
pub const TRIREME_SLOT_ROUGHNESS: c_int = 9;
pub const TRIREME_SLOT_SPECULARITY: c_int = 10;
pub const TRIREME_SLOT_TRANSLUCENCY: c_int = 11;
pub const TRIREME_SLOT_TRANSMISSION: c_int = 12;
pub const TRIREME_SLOT_COUNT: usize = 13;
