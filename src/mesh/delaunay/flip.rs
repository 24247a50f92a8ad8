//! Lawson's flips, which turn any triangulation into the constrained Delaunay one.
//!
//! [`flip_from`] is the loop; callers say which edges are illegal. Invariant: every edge that may be
//! illegal is in hand or on the stack. Fixed and open edges are never flipped.
//!
//! After Lawson, "Software for C1 surface interpolation" (1977).

use glam::DVec2;

use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::{in_circle, in_sloped_circle};
use crate::mesh::{TriangleMesh, next, previous};

/// Rebuilding a mesh from its vertices costs about as much as this many flips for each triangle.
pub const FLIPS_A_TRIANGLE: usize = 30;

/// Which sides of its quad must be tested again after a flip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retest {
    /// The two that face the apex of the flipped edge. That is enough if the apex is a new vertex
    /// in a mesh that was Delaunay without it.
    FacingApex,
    /// All four.
    AllSides,
}

/// The corners of the quad round `edge`: its two ends, its own apex, and the apex across it.
#[inline(always)]
pub fn quad(mesh: &TriangleMesh, edge: u32, twin: u32) -> [usize; 4] {
    let corner = |edge| mesh.origin(edge) as usize;
    [corner(edge), corner(twin), corner(previous(edge)), corner(previous(twin))]
}

/// Whether the first three of `quad` have the fourth in their circle, in a plane of this `slope`.
#[inline(always)]
pub fn encircles([a, b, c, d]: [DVec2; 4], slope: DVec2) -> bool {
    (if slope == DVec2::ZERO { in_circle(a, b, c, d) } else { in_sloped_circle(a, b, c, d, slope) })
        > 0.0
}

/// The twin of `edge`, if the edge may be flipped and is not Delaunay.
#[inline(always)]
pub fn illegal_twin(mesh: &TriangleMesh, points: &[DVec2], edge: u32) -> Option<u32> {
    let twin = mesh.free_twin(edge)?;
    let [a, b, c, d] = quad(mesh, edge, twin);
    (in_circle(points[a], points[b], points[c], points[d]) > 0.0).then_some(twin)
}

/// Tests `edge`, the edges on `stack` and those beside each flip, until none is left.
///
/// `illegal_twin` sees each of them. It returns the twin to have the edge flipped at once, so it
/// may update its own records for the flip.
#[inline(always)]
pub fn flip_from(
    mesh: &mut TriangleMesh,
    mut edge: u32,
    stack: &mut Vec<u32>,
    retest: Retest,
    mut illegal_twin: impl FnMut(&TriangleMesh, u32) -> Result<Option<u32>, OutOfMemory>,
) -> Result<(), OutOfMemory> {
    loop {
        if let Some(twin) = illegal_twin(mesh, edge)? {
            mesh.flip(edge, twin);
            match retest {
                Retest::FacingApex => stack.try_push(next(twin))?,
                Retest::AllSides => {
                    stack.try_extend([edge, next(edge), twin].into_iter())?;
                    edge = next(twin);
                }
            }
        } else {
            let Some(waiting) = stack.pop() else { return Ok(()) };
            edge = waiting;
        }
    }
}

/// [`flip_from`] the top of `stack`.
#[inline(always)]
pub fn flip_stacked(
    mesh: &mut TriangleMesh,
    stack: &mut Vec<u32>,
    retest: Retest,
    illegal_twin: impl FnMut(&TriangleMesh, u32) -> Result<Option<u32>, OutOfMemory>,
) -> Result<(), OutOfMemory> {
    let Some(edge) = stack.pop() else { return Ok(()) };
    flip_from(mesh, edge, stack, retest, illegal_twin)
}

/// Flips the edges on `stack`, and those beside each flip, for as long as `wants_flip` says so
/// of an edge and its twin.
#[inline]
pub fn flip_all(
    mesh: &mut TriangleMesh,
    stack: &mut Vec<u32>,
    mut wants_flip: impl FnMut(&TriangleMesh, u32, u32) -> Result<bool, OutOfMemory>,
) -> Result<(), OutOfMemory> {
    flip_stacked(mesh, stack, Retest::AllSides, |mesh, edge| match mesh.free_twin(edge) {
        Some(twin) => Ok(wants_flip(mesh, edge, twin)?.then_some(twin)),
        None => Ok(None),
    })
}

/// As [`flip_all`], starting from every edge.
#[inline]
pub fn flip_everywhere(
    mesh: &mut TriangleMesh,
    stack: &mut Vec<u32>,
    mut wants_flip: impl FnMut(&TriangleMesh, u32, u32) -> Result<bool, OutOfMemory>,
) -> Result<(), OutOfMemory> {
    stack.clear();
    for edge in 0..mesh.twins.len() as u32 {
        if mesh.twins[edge as usize] < edge {
            stack.try_push(edge)?;
            flip_all(mesh, stack, &mut wants_flip)?;
        }
    }
    debug_assert_eq!(mesh.check_links(), Ok(()));
    Ok(())
}
