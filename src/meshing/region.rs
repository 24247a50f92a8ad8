//! Cuts a mesh down to the region: a flood fill from outside gives each triangle its winding number.

use super::edges::Spans;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::delaunay::constraint::Constrained;
use crate::mesh::{FIXED, OPEN};
use crate::triangulate::FillRule;

const UNSEEN: i32 = i32::MIN;

/// Keeps the triangles that `rule` fills. Those on the hull of `constrained` are outside every loop.
pub(super) fn keep_filled(
    constrained: &mut Constrained,
    spans: &Spans,
    rule: FillRule,
) -> Result<(), OutOfMemory> {
    let Constrained { mesh, labels, .. } = &*constrained;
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
    constrained.retain(|triangle| rule.fills(windings[triangle as usize]))?;
    debug_assert_eq!(constrained.mesh.check_delaunay(&constrained.points), Ok(()));
    Ok(())
}
