//! The general sweep's step at one point: it ends the segments that reach the point, makes the triangles
//! that the point completes, and starts the segments that leave it.

use glam::DVec2;

use super::{Active, GeneralSweep, PassMode};
use crate::base::memory::{Grow, OutOfMemory};
use crate::base::sort::sort_compactly_by;
use crate::geometry::predicates::orient;
use crate::mesh::OPEN;
use crate::triangulate::sweep::funnel::{Corner, Funnel, HIGH, LOW};
use crate::triangulate::sweep::status::OUTSIDE;
use crate::triangulate::sweep::{MeshSink, before, order};

impl GeneralSweep {
    /// Whether the active at `place` ends at `point` or passes through it.
    #[inline]
    fn reaches(&self, place: u32, point: DVec2) -> bool {
        let [left, right] = self.actives[place].ends;
        place != OUTSIDE && (!before(point, right) || orient(left, right, point) == 0.0)
    }

    /// Whether this pass makes triangles in the region just above the active segment at `place`.
    #[inline]
    fn is_filling_above(&self, place: u32) -> bool {
        self.mode == PassMode::Fill && self.actives[place].winding & 1 == 1
    }

    /// Replaces the active segments that reach `corner` by those in `leaving`. `arrival` is one
    /// that ends there, or [`OUTSIDE`] if none is known. Returns the places of the segment below
    /// the point, and of the highest that leaves it.
    #[inline]
    pub(super) fn visit(
        &mut self,
        points: &[DVec2],
        corner: Corner,
        arrival: u32,
        sink: &mut MeshSink,
    ) -> Result<[u32; 2], OutOfMemory> {
        let point = corner.point;
        let mut below = match arrival {
            OUTSIDE => self
                .actives
                .search(OUTSIDE, |active| orient(active.ends[0], active.ends[1], point) > 0.0),
            _ => self.actives.below(arrival),
        };
        while self.reaches(below, point) {
            below = self.actives.below(below);
        }

        // End the segments that reach the point, and the regions between them.
        let (mut highest, mut above, mut is_consistent) = (below, self.actives.above(below), true);
        while self.reaches(above, point) {
            let Active { ends: [_, right], segment, .. } = self.actives[above];
            if before(point, right) {
                let rest = self.segments.cut(points, segment, corner.label)?;
                self.add_leaving(points, rest)?;
            }
            if highest != below && self.is_filling_above(highest) {
                is_consistent &=
                    self.funnels.close(&self.actives[highest].funnel, corner, [OPEN; 2], sink);
            }
            (highest, above) = (above, self.actives.above(above));
        }
        let mut over = self.actives[highest].funnel;
        if highest == below {
            if self.is_filling_above(below) {
                [self.actives[below].funnel, over] = self.funnels.split(&over, corner, sink);
            }
        } else {
            if self.is_filling_above(below) {
                is_consistent &= self.funnels.add_compactly(
                    &mut self.actives[below].funnel,
                    HIGH,
                    corner,
                    OPEN,
                    sink,
                );
            }
            if self.is_filling_above(highest) {
                is_consistent &= self.funnels.add_compactly(&mut over, LOW, corner, OPEN, sink);
            }
        }
        if !is_consistent {
            self.mode = PassMode::Cut;
        }

        if self.leaving.len() > 1 {
            self.sort_leaving(points, point)?;
        }
        // Start the new segments, in the places of the old ones while those last.
        let mut top = below;
        for rank in 0..self.leaving.len() {
            let (right, segment) = self.leaving[rank];
            if top != below && self.is_filling_above(top) {
                self.actives[top].funnel = Funnel::open(corner);
            }
            let (under, piece) = (self.actives[top].winding, self.segments.all[segment as usize]);
            let active = Active {
                ends: [point, right],
                segment,
                winding: under + piece.winding,
                funnel: over,
            };
            if self.mode == PassMode::FindBounds
                && self.rule.fills(under) != self.rule.fills(active.winding)
            {
                self.bounds.try_push(segment)?;
            }
            let spare = self.actives.above(top);
            top = if spare == above {
                self.actives.insert(top, active)?
            } else {
                self.actives[spare] = active;
                spare
            };
            self.arrivals[piece.ends[1] as usize] = top;
        }
        while self.actives.above(top) != above {
            let spare = self.actives.above(top);
            // `arrivals` may still name this place, and must not find a match there.
            self.actives[spare].ends[1] = DVec2::NAN;
            self.actives.remove(spare);
        }
        if top == below && self.is_filling_above(below) {
            self.actives[below].funnel = Funnel::merge(self.actives[below].funnel, over);
        }
        Ok([below, top])
    }

    /// Sorts `leaving` from the bottom up, and makes one segment of any that overlap.
    fn sort_leaving(&mut self, points: &[DVec2], point: DVec2) -> Result<(), OutOfMemory> {
        sort_compactly_by(&mut self.leaving, &|a, b| {
            let spread = orient(a.0, b.0, point);
            (spread < 0.0).cmp(&(spread > 0.0)).then(order(a.0, b.0))
        });
        // From the longest down, each is cut where the next shorter ends, and joins that one.
        for longer in (1..self.leaving.len()).rev() {
            let [(near, kept), (far, other)] = [self.leaving[longer - 1], self.leaving[longer]];
            if orient(near, far, point) == 0.0 {
                if near != far {
                    let rest = self.segments.cut(
                        points,
                        other,
                        self.segments.all[kept as usize].ends[1],
                    )?;
                    if self.segments.all[rest as usize].winding & self.winding_bits != 0 {
                        self.segments.queue(rest);
                    }
                }
                self.segments.absorb(kept, other)?;
            }
        }
        self.leaving.retain(|&(_, segment)| {
            self.segments.all[segment as usize].winding & self.winding_bits != 0
        });
        Ok(())
    }
}
