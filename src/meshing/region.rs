//! Cuts a mesh down to the region: a flood fill from outside gives each triangle its winding number.

use super::spans::{EdgeSpan, Spans};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::delaunay::constraint::Constrained;
use crate::mesh::{FIXED, OPEN};
use crate::triangulate::FillRule;

const UNSEEN: i32 = i32::MIN;

/// The winding number of each triangle. Those on the hull of `constrained` are outside every loop.
fn windings(constrained: &Constrained, spans: &Spans) -> Result<Vec<i32>, OutOfMemory> {
    let Constrained { mesh, labels, .. } = constrained;
    let mut windings = memory::filled(UNSEEN, mesh.triangle_count())?;
    let outside = mesh.twins.iter().rposition(|&link| link == OPEN).expect("a mesh has a hull") / 3;
    windings[outside] = 0;
    let mut stack = memory::copied(&[outside])?;
    while let Some(triangle) = stack.pop() {
        for (edge, &link) in (3 * triangle..).zip(&mesh.twins[3 * triangle..][..3]) {
            let neighbour = (link & !FIXED) as usize / 3;
            if windings.get(neighbour) == Some(&UNSEEN) {
                let step = if link & FIXED == 0 { 0 } else { spans.winding(labels[edge]) };
                windings[neighbour] = windings[triangle] - step;
                stack.try_push(neighbour)?;
            }
        }
    }
    Ok(windings)
}

/// Gives each edge that has a triangle that `rule` fills on just one side a span that says so.
pub(super) fn mark_boundary(
    constrained: &mut Constrained,
    spans: &mut Spans,
    rule: FillRule,
) -> Result<(), OutOfMemory> {
    let windings = windings(constrained, spans)?;
    let is_filled = |edge: u32| rule.fills(windings[edge as usize / 3]);
    for edge in (0..constrained.labels.len() as u32).filter(|&edge| is_filled(edge)) {
        if !is_filled(constrained.mesh.twins[edge as usize] & !FIXED) {
            let label = constrained.labels[edge as usize];
            let marked = spans.add(EdgeSpan { is_boundary: true, ..spans.get(label) })?;
            constrained.fix(edge, marked | label & 1);
        }
    }
    Ok(())
}

/// Keeps the triangles that `rule` fills.
pub(super) fn keep_filled(
    constrained: &mut Constrained,
    spans: &Spans,
    rule: FillRule,
) -> Result<(), OutOfMemory> {
    let windings = windings(constrained, spans)?;
    constrained.retain(|triangle| rule.fills(windings[triangle as usize]))?;
    debug_assert_eq!(constrained.mesh.check_delaunay(&constrained.points), Ok(()));
    Ok(())
}
