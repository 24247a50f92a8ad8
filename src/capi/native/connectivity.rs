//! The neighbours and the outline of any result.

use std::ptr::{null, null_mut};

use super::loops::trireme_loops;
use super::triangulation::trireme_triangulation;
use crate::capi::support::boundary::boundary;
use crate::capi::support::pointers::{give_away, reference};

/// In place of a directed edge, where there is none.
pub const TRIREME_NO_EDGE: u32 = 0xffff_ffff;

const _: () = assert!(TRIREME_NO_EDGE == crate::triangulate::NO_EDGE);

/// Three numbers for each triangle: for each of its directed edges, the opposed one.
///
/// Edge 3t + k runs from corner k of triangle t to its next corner, so the neighbouring triangle is
/// twins[e] / 3. Edges pair by their indices. The twin is TRIREME_NO_EDGE unless just two triangles
/// have the edge, in opposite directions. The first call works them out, and returns NULL if there
/// is no memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_twins(
    result: *const trireme_triangulation,
) -> *const u32 {
    boundary("trireme_triangulation_twins", null(), || {
        // SAFETY: the caller passes NULL or a live result.
        let result = unsafe { reference(result, "result") }?;
        Ok(result.twins.get_or_try_init(|| result.current().twins())?.as_ptr())
    })
}

/// Traces the loops of the edges that have no twin. Free them with trireme_loops_destroy.
///
/// The triangles are on their left. Where those touch at a vertex, each loop keeps to its own wedge.
/// Returns NULL if there is no memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_outline(
    result: *const trireme_triangulation,
) -> *mut trireme_loops {
    boundary("trireme_triangulation_outline", null_mut(), || {
        // SAFETY: the caller passes NULL or a live result.
        give_away(trireme_loops(unsafe { reference(result, "result") }?.current().outline()?))
    })
}
