//! The outlines of regions of a world.

use std::ptr::null_mut;

use super::mesh::{ask, trireme_world};
use crate::capi::native::loops::trireme_loops;
use crate::capi::support::pointers::{give_away, slice};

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
