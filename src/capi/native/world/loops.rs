//! The outlines of regions of a world.

use std::ptr::{null, null_mut};

use super::mesh::{ask, trireme_world};
use crate::capi::support::boundary::boundary;
use crate::capi::support::pointers::{give_away, reference, slice};
use crate::world::Loops;

/// Closed loops of a world's directed edges. Its arrays live until it is destroyed.
#[allow(non_camel_case_types)]
pub struct trireme_loops(Loops);

/// Traces the outline of the region made of `count` triangles, in any order, repeats allowed.
///
/// The edges are the region's own, so it is on their right: loops run clockwise round an island and
/// the other way round a lake, and on across the seam. Triangles that meet only at a vertex are
/// not joined there. Returns NULL if a triangle is not one of the world's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_outline(
    world: *const trireme_world,
    triangles: *const u32,
    count: usize,
) -> *mut trireme_loops {
    // SAFETY: the header asks for a live world and `count` triangles.
    unsafe {
        ask("trireme_world_outline", world, null_mut(), |world| {
            let loops = world.outline(slice(triangles, count, "triangles")?)?;
            give_away(trireme_loops(loops))
        })
    }
}

/// Frees `loops` and its arrays. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_loops_destroy(loops: *mut trireme_loops) {
    if !loops.is_null() {
        // SAFETY: live loops are a box that `trireme_world_outline` gave away.
        drop(unsafe { Box::from_raw(loops) });
    }
}

/// How many loops there are: none for no triangles, or for all of them.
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

/// The directed edges of all loops. Each starts where the one before it ends, once welded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_loops_edges(loops: *const trireme_loops) -> *const u32 {
    boundary("trireme_loops_edges", null(), || {
        // SAFETY: the header asks for live loops.
        Ok(unsafe { reference(loops, "loops") }?.0.edges.as_ptr())
    })
}
