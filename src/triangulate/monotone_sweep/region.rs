//! The regions of the monotone sweep, and the cursors that record how far each has got along its chains.

use std::hint::select_unpredictable;

use glam::DVec2;

use crate::geometry::predicates::orient;
use crate::triangulate::sweep::before;
use crate::triangulate::sweep::funnel::{Funnel, LOW};

/// A position on a chain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    /// The index in the outline of the left end of the current edge.
    pub at: u32,
    /// What to add to `at` to move right: 1 if the loop runs to the right here, or else -1.
    pub step: i32,
}

impl Cursor {
    /// The right end of the current edge.
    #[inline]
    pub fn ahead(self) -> u32 {
        self.at.wrapping_add_signed(self.step)
    }

    #[inline]
    pub fn edge(self, points: &[DVec2]) -> [DVec2; 2] {
        [points[self.at as usize], points[self.ahead() as usize]]
    }

    /// This cursor, moved on to the corner `other` if that is farther along the chain.
    #[inline]
    pub fn farther(self, other: u32) -> Self {
        Self {
            at: select_unpredictable((self.at > other) == (self.step > 0), self.at, other),
            ..self
        }
    }

    /// Moves on to the edge that spans `point`, and returns it.
    #[inline]
    pub fn seek(&mut self, points: &[DVec2], point: DVec2) -> [DVec2; 2] {
        while before(points[self.ahead() as usize], point) {
            self.at = self.ahead();
        }
        self.edge(points)
    }
}

/// A chain, as the lower or upper boundary of a region.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bound {
    pub chain: u32,
    pub step: i32,
    /// The corner up to which the region has been filled.
    pub filled: u32,
    /// The corner up to which the gap on its other side has been checked for crossings.
    pub checked: u32,
}

impl Bound {
    #[inline]
    pub fn filled(&self) -> Cursor {
        Cursor { at: self.filled, step: self.step }
    }

    /// The first corner that the region has not been filled to.
    #[inline]
    pub fn next_corner(&self, points: &[DVec2]) -> DVec2 {
        points[self.filled().ahead() as usize]
    }

    #[inline]
    pub fn checked(&self) -> Cursor {
        Cursor { at: self.checked, step: self.step }
    }
}

/// A stretch of the sweep line that is inside the polygon.
#[derive(Clone, Copy, Debug, Default)]
pub struct Region {
    /// The edge of the lower bound that the last search compared with.
    probe: [DVec2; 2],
    /// The left end of that edge, from which the next search moves on.
    probed: u32,
    pub bounds: [Bound; 2],
    pub funnel: Funnel,
}

impl Region {
    #[inline]
    pub fn new(points: &[DVec2], bounds: [Bound; 2], funnel: Funnel) -> Self {
        let cursor = bounds[LOW].filled();
        Self { probe: cursor.edge(points), probed: cursor.at, bounds, funnel }
    }

    /// Whether the lower bound passes below `point`, or through it.
    #[inline(always)]
    pub fn starts_below(&mut self, points: &[DVec2], point: DVec2) -> bool {
        if self.probe[1].x <= point.x {
            let mut cursor = self.bounds[LOW].filled().farther(self.probed);
            (self.probe, self.probed) = (cursor.seek(points, point), cursor.at);
        }
        orient(self.probe[0], self.probe[1], point) >= 0.0
    }
}
