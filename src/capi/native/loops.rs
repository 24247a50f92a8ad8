//! Outlines, as worlds and triangulations give them.

use std::ptr::null;

use crate::capi::support::boundary::boundary;
use crate::capi::support::pointers::{reference, take_back};
use crate::mesh::loops::Loops;

/// Closed loops of the directed edges of a triangulation or a world. Its arrays live until it is
/// destroyed.
#[allow(non_camel_case_types)]
pub struct trireme_loops(pub(super) Loops);

/// Frees `loops` and its arrays. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_loops_destroy(loops: *mut trireme_loops) {
    // SAFETY: live loops are a box that was given away.
    unsafe { take_back(loops) };
}

/// How many loops there are: none for no triangles, or for a closed surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_loops_count(loops: *const trireme_loops) -> usize {
    // SAFETY: the header asks for live loops.
    boundary("trireme_loops_count", 0, || Ok(unsafe { reference(loops, "loops") }?.0.iter().len()))
}

/// One more offset than there are loops: loop i is edges[starts[i]] to edges[starts[i + 1] - 1].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_loops_starts(loops: *const trireme_loops) -> *const u32 {
    boundary("trireme_loops_starts", null(), || {
        // SAFETY: the header asks for live loops.
        Ok(unsafe { reference(loops, "loops") }?.0.starts.as_ptr())
    })
}

/// The directed edges of all loops. Each starts where the one before it ends; in a world, once
/// the seam is welded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_loops_edges(loops: *const trireme_loops) -> *const u32 {
    boundary("trireme_loops_edges", null(), || {
        // SAFETY: the header asks for live loops.
        Ok(unsafe { reference(loops, "loops") }?.0.edges.as_ptr())
    })
}
