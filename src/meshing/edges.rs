//! Puts the input edges into the Delaunay mesh of the points, and adds a vertex where two cross.
//!
//! An input edge is first cut, exactly, at the input points that lie on it. Each part is a *span*, and
//! becomes a chain of fixed edges that carry its label. Spans that cross wait until all are known, so
//! that those that overlap are merged exactly. A crossing has to be rounded, which bends both chains.
//! Where an end of one edge is within rounding of the other, that end serves as the crossing:
//! the pieces are then shorter and no point is added, so crossings cannot breed for ever.
//!
//! Invariant: between input edges, the mesh is constrained Delaunay, and every span is an unbroken
//! chain whose vertices are within rounding of it. Four far vertices frame the mesh meanwhile, so that
//! no chain touches its hull.

use glam::DVec2;

use super::error::Error;
use super::region;
use super::spans::{EdgeSpan, Spans};
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::crossing::{cross, crossing};
use crate::geometry::hilbert::bounds;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::constraint::{Constrained, Forced};
use crate::mesh::delaunay::insertion::Delaunay;
use crate::mesh::{FIXED, OPEN, next, previous};
use crate::triangulate::{self, FillRule, MAX_TRIANGLES};

/// How many vertices the frame has. They follow those of the input, and crossings follow them.
pub(super) const FRAME: usize = 4;

/// A point is within rounding of a span if it is nearer than this share of the span's coordinates.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// Crossings that the triangle limit does not count, as they may be outside the region.
const FREE_CROSSINGS: usize = 1_000_000;

/// Looking for an edge from a vertex with more edges than this is slow, so the other end is tried.
const HIGH_DEGREE: usize = 32;

/// The ends of the two spans that cross at a vertex.
pub(super) type CrossedSpans = [[u32; 2]; 2];

/// A piece of a chain that is still to be made.
#[derive(Clone, Copy)]
struct ChainEdge {
    from: u32,
    to: u32,
    label: u32,
}

/// A mesh that is being given its input edges.
pub(super) struct EdgeInserter {
    target: Constrained,
    spans: Spans,
    /// The ends, the lower first, and the labels of the spans that cross others.
    deferred: Vec<([u32; 2], u32)>,
    crossings: Vec<CrossedSpans>,
    pending: Vec<ChainEdge>,
    triangle_limit: u32,
}

/// Whether `point` is within `distance` of the line through `a` and `b`.
fn is_near(point: DVec2, [a, b]: [DVec2; 2], distance: f64) -> bool {
    (b - a).perp_dot(point - a).powi(2) <= distance * distance * a.distance_squared(b)
}

/// Whether bending the edge from `a` to `b` through `point` surely makes two shorter ones.
fn is_between(point: DVec2, [a, b]: [DVec2; 2]) -> bool {
    let (u, v) = (a - point, b - point);
    u.dot(v) < -ROUNDING * (u * v).abs().element_sum()
}

/// The distance that counts as rounding for a span with these ends.
fn rounding([a, b]: [DVec2; 2]) -> f64 {
    ROUNDING * a.abs().max(b.abs()).max_element()
}

impl EdgeInserter {
    pub fn new(mut delaunay: Delaunay, triangle_limit: u32) -> Result<Self, OutOfMemory> {
        let (low, high) = bounds(delaunay.sites().iter().copied());
        let margin = 2.0 * (high - low).max_element() + 1e3 * rounding([low, high]);
        let (low, high) = (low - margin, high + margin);
        let frame: [_; FRAME] = [low, low.with_x(high.x), high, high.with_x(low.x)];
        for corner in frame {
            delaunay.insert(corner, 0)?;
        }
        let (mesh, sites) = delaunay.into_parts();
        let target = Constrained::new(mesh, sites)?;
        let (spans, deferred, crossings, pending) = Default::default();
        Ok(Self { target, spans, deferred, crossings, pending, triangle_limit })
    }

    /// The mesh, its spans, and what crosses at each vertex after the frame.
    pub fn finish(self) -> (Constrained, Spans, Vec<CrossedSpans>) {
        debug_assert_eq!(self.target.mesh.check_delaunay(&self.target.points), Ok(()));
        (self.target, self.spans, self.crossings)
    }

    /// Inserts input edge number `source`, which raises the winding number on its left by `winding`.
    /// Its spans that cross earlier ones are put off.
    pub fn insert(&mut self, [from, to]: [u32; 2], source: u32, winding: i32) -> Result<(), Error> {
        if from == to {
            return Ok(());
        }
        // Most input edges are in the Delaunay mesh already.
        let mut degree = 0;
        let found = self.target.edges_from(from).take(HIGH_DEGREE).find(|&edge| {
            degree += 1;
            self.target.mesh.origin(next(edge)) == to
        });
        if let Some(edge) = found.filter(|&edge| self.target.mesh.free_twin(edge).is_some()) {
            let label = self.spans.add(EdgeSpan {
                ends: [from, to],
                source,
                winding,
                is_boundary: false,
            })?;
            self.target.fix(edge, label);
            return Ok(());
        }
        let (mut from, to, winding) =
            if degree == HIGH_DEGREE { (to, from, -winding) } else { (from, to, winding) };
        while from != to {
            // Where the span ends is known only once it is reached.
            let label = self.spans.add(EdgeSpan {
                ends: [from, to],
                source,
                winding,
                is_boundary: false,
            })?;
            let forced = self.target.force(from, to, label)?;
            let end = match forced {
                Forced::Reached(vertex) => vertex,
                Forced::Overlaps(edge) => self.target.mesh.origin(next(edge)),
                Forced::Crosses(_) => self.target.first_vertex_towards(from, to)?,
            };
            self.spans.set_end(label, end);
            match forced {
                Forced::Reached(_) => {}
                Forced::Overlaps(edge) => self.merge(edge, label)?,
                Forced::Crosses(_) if from < end => self.deferred.try_push(([from, end], label))?,
                Forced::Crosses(_) => self.deferred.try_push(([end, from], label ^ 1))?,
            }
            from = end;
        }
        Ok(())
    }

    /// Inserts the spans that [`insert`](Self::insert) has put off because they cross others.
    pub fn insert_crossing_spans(&mut self) -> Result<(), Error> {
        let mut deferred = std::mem::take(&mut self.deferred);
        deferred.sort_unstable();
        for overlapping in deferred.chunk_by(|one, other| one.0 == other.0) {
            let ([from, to], first) = overlapping[0];
            let label = overlapping[1..]
                .iter()
                .try_fold(first, |label, other| self.spans.sum(label, other.1))?;
            self.pending.try_push(ChainEdge { from, to, label })?;
            self.make_pending()?;
        }
        Ok(())
    }

    /// Makes the pending pieces, and those that crossings cut them and others into.
    fn make_pending(&mut self) -> Result<(), Error> {
        // A span can meet each edge of the mesh about once. Far more steps mean a cycle of roundings.
        let mut step_budget = 16 * self.target.mesh.corners.len() + 1000;
        while let Some(piece @ ChainEdge { from, to, label }) = self.pending.pop() {
            if from == to {
                continue;
            }
            step_budget = step_budget.checked_sub(1).ok_or(Error::TooFine)?;
            match self.target.force(from, to, label)? {
                Forced::Reached(from) => self.pending.try_push(ChainEdge { from, ..piece })?,
                Forced::Overlaps(edge) => {
                    self.merge(edge, label)?;
                    let from = self.target.mesh.origin(next(edge));
                    self.pending.try_push(ChainEdge { from, ..piece })?;
                }
                Forced::Crosses(edge) => self.resolve_crossing(piece, edge)?,
            }
        }
        Ok(())
    }

    /// Makes the fixed `edge` stand for the span with `label` as well as its own.
    fn merge(&mut self, edge: u32, label: u32) -> Result<(), OutOfMemory> {
        let label = self.spans.sum(self.target.labels[edge as usize], label)?;
        self.target.fix(edge, label);
        Ok(())
    }

    fn at(&self, ends: [u32; 2]) -> [DVec2; 2] {
        ends.map(|vertex| self.target.points[vertex as usize])
    }

    /// The fixed `edge`, as a piece that could be made again.
    fn piece_of(&self, edge: u32) -> ChainEdge {
        let [from, to] = self.target.mesh.ends(edge);
        ChainEdge { from, to, label: self.target.labels[edge as usize] }
    }

    /// Queues the two halves of `piece`, bent through `vertex`.
    fn bend(&mut self, piece: ChainEdge, vertex: u32) -> Result<(), OutOfMemory> {
        let halves = [ChainEdge { from: vertex, ..piece }, ChainEdge { to: vertex, ..piece }];
        self.pending.try_extend(halves.into_iter())
    }

    /// Finds or adds a vertex for `piece` and the fixed `edge` that crosses it to meet at.
    fn resolve_crossing(&mut self, piece: ChainEdge, edge: u32) -> Result<(), Error> {
        let pieces @ [_, fixed] = [piece, self.piece_of(edge)];
        let span_ends = pieces.map(|piece| self.spans.get(piece.label).ends);
        let spans = span_ends.map(|ends| self.at(ends));
        let links = pieces.map(|piece| self.at([piece.from, piece.to]));
        let tolerance = rounding(spans[0]).max(rounding(spans[1]));
        // Measuring from the straight span keeps a chain from drifting as it is bent again and again.
        let grazes = |vertex: u32, which: usize| {
            let point = self.target.points[vertex as usize];
            is_between(point, links[which])
                && (is_near(point, spans[which], tolerance)
                    || is_near(point, links[which], tolerance / 4.0))
        };
        if let Some(end) = [fixed.from, fixed.to].into_iter().find(|&end| grazes(end, 0)) {
            return Ok(self.bend(piece, end)?);
        }
        if let Some(end) = [piece.from, piece.to].into_iter().find(|&end| grazes(end, 1)) {
            self.target.release(edge)?;
            self.pending.try_push(piece)?;
            return Ok(self.bend(fixed, end)?);
        }

        let is_on_both = |&point: &DVec2| links.iter().all(|&link| is_between(point, link));
        let point = cross(spans[0], spans[1])
            .then(|| crossing(spans[0], spans[1]))
            .filter(is_on_both)
            .unwrap_or_else(|| crossing(links[0], links[1]));
        let mesh = &self.target.mesh;
        let apexes =
            [edge, mesh.twins[edge as usize] & !FIXED].map(|face| mesh.origin(previous(face)));
        if let Some(apex) = apexes.into_iter().find(|&apex| {
            let at = self.target.points[apex as usize];
            at.distance(point) <= tolerance && is_on_both(&at)
        }) {
            self.target.release(edge)?;
            self.bend(piece, apex)?;
            return Ok(self.bend(fixed, apex)?);
        }
        // Outside the two triangles on the edge, rounding has moved the point past some other edge.
        let ([from, to], [left, right]) = ([fixed.from, fixed.to], apexes);
        let is_inside_quad =
            [[from, right], [right, to], [to, left], [left, from]].into_iter().all(|side| {
                let [a, b] = self.at(side);
                orient(a, b, point) > 0.0
            });
        let first_new = self.target.points.len() as u32;
        let vertex = if is_inside_quad {
            self.target.split_edge(edge, point, |_| Ok(()))?
        } else {
            self.target.release(edge)?;
            let vertex = self.target.insert(point, edge / 3)?;
            self.bend(fixed, vertex)?;
            vertex
        };
        if vertex == first_new {
            self.crossings.try_push(span_ends)?;
            self.check_limit()?;
        }
        Ok(self.bend(piece, vertex)?)
    }

    fn check_limit(&self) -> Result<(), triangulate::Error> {
        let limit = self.triangle_limit;
        let is_within = self.crossings.len() <= FREE_CROSSINGS.max(limit as usize / 2)
            && self.target.mesh.triangle_count() <= MAX_TRIANGLES as usize;
        is_within.then_some(()).ok_or(triangulate::Error::TriangleLimit { limit })
    }

    /// Bends each chain through the vertices that are within rounding of it. Refinement could not
    /// split an edge that has such a vertex on either side: no double lies in the gap between them.
    ///
    /// Only the boundary of the region that `rule` fills may keep such slivers, as it has just one side.
    pub fn remove_slivers(&mut self, rule: FillRule, keep_boundary: bool) -> Result<(), Error> {
        let mut candidates = Vec::new();
        for edge in 0..self.target.mesh.twins.len() as u32 {
            if self.is_base_of_sliver(edge) {
                candidates.try_push(self.target.mesh.ends(edge))?;
            }
        }
        if !candidates.is_empty() {
            region::mark_boundary(&mut self.target, &mut self.spans, rule)?;
        }
        while let Some([from, to]) = candidates.pop() {
            let Some(edge) = self.target.edge(from, to) else { continue };
            // Laying one edge of the boundary on another would drop a thin spike, and its tip.
            let must_stay = self.is_boundary(edge)
                && (keep_boundary
                    || self.is_boundary(next(edge))
                    || self.is_boundary(previous(edge)));
            if self.is_base_of_sliver(edge) && !must_stay {
                let (piece, apex) = (self.piece_of(edge), self.target.mesh.origin(previous(edge)));
                self.target.release(edge)?;
                self.bend(piece, apex)?;
                self.make_pending()?;
                let halves = [[from, apex], [apex, from], [apex, to], [to, apex]];
                candidates.try_extend(halves.into_iter())?;
            }
        }
        Ok(())
    }

    /// The span that `edge` lies on, if it is fixed.
    #[inline]
    fn span_of(&self, edge: u32) -> Option<EdgeSpan> {
        let Constrained { mesh, labels, .. } = &self.target;
        let link = mesh.twins[edge as usize];
        (link & FIXED != 0 && link != OPEN).then(|| self.spans.get(labels[edge as usize]))
    }

    fn is_boundary(&self, edge: u32) -> bool {
        self.span_of(edge).is_some_and(|span| span.is_boundary)
    }

    /// Whether `edge` is fixed, and its apex is within rounding of it.
    #[inline]
    fn is_base_of_sliver(&self, edge: u32) -> bool {
        self.span_of(edge).is_some_and(|span| {
            let (span, [a, b, apex]) = (self.at(span.ends), self.target.corner_points(edge));
            is_near(apex, span, rounding(span)) && is_between(apex, [a, b])
        })
    }
}
