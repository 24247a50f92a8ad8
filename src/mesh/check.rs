//! The invariants of a mesh, for debug assertions and fuzzers. Nothing here allocates.

use glam::DVec2;

use super::delaunay::flip::illegal_twin;
use super::{FIXED, OPEN, TriangleMesh, next};
use crate::geometry::predicates::orient;

/// The first invariant that a mesh was found to break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The arrays differ in length, or do not hold whole triangles.
    Lengths,
    /// The link of this edge is out of range, or following links from it does not lead back.
    BrokenLink(u32),
    /// This edge is linked to one with other ends, or to a twin that runs the same way.
    WrongEnds(u32),
    /// This triangle is clockwise or has no area.
    NotCounterClockwise(u32),
    /// This edge may be flipped, and is not Delaunay.
    NotDelaunay(u32),
}

impl TriangleMesh {
    /// Checks that the links agree with each other and with the corners.
    pub fn check_links(&self) -> Result<(), Violation> {
        self.check_welded_links(|vertex| vertex)
    }

    /// As [`check_links`](Self::check_links), where vertices with the same `weld` count as one.
    pub fn check_welded_links(&self, weld: impl Fn(u32) -> u32) -> Result<(), Violation> {
        let count = self.corners.len();
        if count != self.twins.len() || !count.is_multiple_of(3) {
            return Err(Violation::Lengths);
        }
        let ends = |edge: u32| [weld(self.origin(edge)), weld(self.origin(next(edge)))];
        let link_of = |link: u32| self.twins.get((link & !FIXED) as usize).copied();
        for (edge, &link) in (0..).zip(&self.twins).filter(|&(_, &link)| link != OPEN) {
            let is_fixed = link & FIXED != 0;
            let leads_back = if is_fixed {
                let circle = std::iter::successors(link_of(link), |&link| link_of(link));
                let mut circle = circle.take(count).take_while(|link| link & FIXED != 0);
                circle.any(|link| link == edge | FIXED)
            } else {
                link_of(link) == Some(edge)
            };
            if !leads_back || link & !FIXED == edge {
                return Err(Violation::BrokenLink(edge));
            }
            let ([a, b], other) = (ends(edge), ends(link & !FIXED));
            if other != [b, a] && !(is_fixed && other == [a, b]) {
                return Err(Violation::WrongEnds(edge));
            }
        }
        Ok(())
    }

    /// Checks the links, and that every triangle is counter-clockwise with its vertices at `points`.
    pub fn check_planar(&self, points: &[DVec2]) -> Result<(), Violation> {
        self.check_links()?;
        let is_wrong = |&triangle: &u32| {
            let [a, b, c] = self.sites(points, triangle);
            orient(a, b, c) <= 0.0
        };
        let wrong = (0..self.triangle_count() as u32).find(is_wrong);
        wrong.map_or(Ok(()), |triangle| Err(Violation::NotCounterClockwise(triangle)))
    }

    /// Checks all of that, and that the mesh is Delaunay except across fixed edges.
    pub fn check_delaunay(&self, points: &[DVec2]) -> Result<(), Violation> {
        self.check_planar(points)?;
        let is_wrong = |&edge: &u32| {
            self.twins[edge as usize] < edge && illegal_twin(self, points, edge).is_some()
        };
        let wrong = (0..self.twins.len() as u32).find(is_wrong);
        wrong.map_or(Ok(()), |edge| Err(Violation::NotDelaunay(edge)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KITE: [DVec2; 4] =
        [DVec2::new(-2.0, 0.0), DVec2::new(2.0, 0.0), DVec2::new(0.0, 1.0), DVec2::new(0.0, -1.0)];

    /// The kite, cut along its long diagonal.
    fn kite() -> TriangleMesh {
        TriangleMesh { corners: vec![0, 1, 2, 1, 0, 3], twins: vec![3, OPEN, OPEN, 0, OPEN, OPEN] }
    }

    #[test]
    fn a_long_diagonal_passes_only_when_it_is_fixed_or_flipped() {
        assert_eq!(kite().check_planar(&KITE), Ok(()));
        assert_eq!(kite().check_delaunay(&KITE), Err(Violation::NotDelaunay(3)));
        let (mut fixed, mut flipped) = (kite(), kite());
        fixed.fix(0);
        flipped.flip(0, 3);
        assert_eq!(fixed.check_delaunay(&KITE), Ok(()));
        assert_eq!(flipped.check_delaunay(&KITE), Ok(()));
    }

    #[test]
    fn each_kind_of_damage_is_found() {
        let damaged = |damage: fn(&mut TriangleMesh)| {
            let mut mesh = kite();
            damage(&mut mesh);
            mesh.check_planar(&KITE).unwrap_err()
        };
        assert_eq!(damaged(|mesh| mesh.twins.push(OPEN)), Violation::Lengths);
        assert_eq!(damaged(|mesh| mesh.twins[3] = OPEN), Violation::BrokenLink(0));
        assert_eq!(damaged(|mesh| mesh.twins[0] = 6), Violation::BrokenLink(0));
        assert_eq!(damaged(|mesh| mesh.twins[0] |= FIXED), Violation::BrokenLink(0));
        assert_eq!(damaged(|mesh| mesh.join(1, 4)), Violation::WrongEnds(1));
        assert_eq!(damaged(|mesh| mesh.corners.swap(3, 4)), Violation::WrongEnds(0));
        assert_eq!(damaged(|mesh| mesh.corners[5] = 2), Violation::NotCounterClockwise(1));
    }
}
