//! What the fixed edges of the mesh stand for: the input edges that they lie on.

use crate::base::memory::{Grow, OutOfMemory};

/// The part of an input edge between two input points that has none on it, or several that overlap.
#[derive(Clone, Copy)]
pub(super) struct EdgeSpan {
    /// Its first and last vertex.
    pub ends: [u32; 2],
    /// The number of the input edge, the lowest if there are several.
    pub source: u32,
    /// By how much the winding number is higher on the left of its edges than on their right.
    pub winding: i32,
    /// Whether it is known to have the region on just one side.
    pub is_boundary: bool,
}

/// All spans. A half-edge's label is twice its span's index, plus 1 if it runs backwards.
#[derive(Default)]
pub(super) struct Spans(Vec<EdgeSpan>);

impl Spans {
    /// Returns the label of the half-edges that run forwards along `span`.
    pub fn add(&mut self, span: EdgeSpan) -> Result<u32, OutOfMemory> {
        let label = u32::try_from(2 * self.0.len()).map_err(|_| OutOfMemory)?;
        self.0.try_push(span).map(|()| label)
    }

    /// A label that stands for two, which overlap in the same direction.
    pub fn sum(&mut self, one: u32, other: u32) -> Result<u32, OutOfMemory> {
        let lowest = std::cmp::min_by_key(self.get(one), self.get(other), |span| span.source);
        let is_boundary = self.get(one).is_boundary != self.get(other).is_boundary;
        self.add(EdgeSpan {
            winding: self.winding(one) + self.winding(other),
            is_boundary,
            ..lowest
        })
    }

    /// Ends the span with this `label` at `vertex`.
    pub fn set_end(&mut self, label: u32, vertex: u32) {
        self.0[label as usize / 2].ends[1] = vertex;
    }

    /// The span that a half-edge with this `label` lies on.
    pub fn get(&self, label: u32) -> EdgeSpan {
        self.0[label as usize / 2]
    }

    /// The input edge that a half-edge with this `label` lies on.
    pub fn source(&self, label: u32) -> u32 {
        self.get(label).source
    }

    /// By how much the winding number is higher on the left of a half-edge with this `label`.
    pub fn winding(&self, label: u32) -> i32 {
        if label & 1 == 0 { self.get(label).winding } else { -self.get(label).winding }
    }
}
