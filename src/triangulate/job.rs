//! What is to be done with each polygon of a request.

use std::sync::OnceLock;

use glam::DVec3;

use super::fill::Fill;
use super::flatness::{Form, is_flat};
use super::points::{inlined, with_reader};
use super::polygons::{Polygon, Polygons};
use super::quad;
use super::sweep::SweepOptions;
use super::{MAX_TRIANGLES, Options, Points};
use crate::base::memory::{self, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::mesh::adjacency::for_each_shared_edge;

/// The most crossings in one polygon, unless the triangle limit is raised. Each takes about 250 bytes.
const MAX_CROSSINGS: u32 = 4_000_000;

/// A limit on crossings that keeps the time near linear in a face's `corners`. It is for sweeps that
/// only find out whether, or where, the face crosses itself.
pub fn few_crossings(corners: usize) -> u32 {
    corners.saturating_mul(8).saturating_add(1000).min(MAX_CROSSINGS as usize) as u32
}

/// Which of a flat polygon's triangulations is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Diagonals {
    /// Whichever is quickest.
    Any,
    /// The constrained Delaunay one.
    Delaunay,
}

/// What happens to a polygon's triangles next, which decides what else must be recorded with them.
#[derive(Clone, Copy, PartialEq)]
pub enum NextStep {
    /// Nothing: they are final.
    Nothing,
    /// They are refined to the length limit, one polygon at a time. All polygons are flat.
    RefineAlone,
    /// Vertices that a polygon puts on its edges are given to its neighbours, so are recorded.
    ShareCuts,
    /// As `ShareCuts`, and then all polygons are joined in one mesh, which needs their planes.
    JoinInOneMesh,
}

/// The settings and the points for triangulating polygons one by one. Threads share it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub points: Points<'a>,
    pub options: &'a Options,
    /// The plane of all polygons, if the caller has given a normal.
    pub plane: Option<Plane>,
    /// False if the caller has given a normal, or if every z is 0.
    pub may_be_bent: bool,
    /// How far rounding may have put a point from where it was meant to be.
    pub rounding: f64,
    /// The same, as a fraction of the point's own coordinates.
    pub relative_rounding: f64,
    pub fill: Fill,
    /// The most crossings in one polygon, if not what the options imply.
    pub crossing_limit: Option<u32>,
    pub diagonals: Diagonals,
    pub next_step: NextStep,
    /// Whether the request has enough polygons to clip them side by side.
    pub is_batch: bool,
    /// `None` if no polygon can share an edge.
    pub neighbours: Option<&'a Neighbours<'a>>,
    /// All polygons, with the vertices added to their edges so far, if cuts are for their use only.
    pub cuts_are_for: Option<&'a Polygons<'a>>,
    /// The polygons, in order, that must keep their edges whole even if they are flat and cross.
    pub kept_whole: &'a [u32],
}

impl Job<'_> {
    /// Whether triangles can go straight to the output, without being linked into a mesh.
    pub fn is_plain(&self) -> bool {
        self.diagonals == Diagonals::Any && self.next_step != NextStep::RefineAlone
    }

    /// Whether small polygons can be triangulated straight from the caller's points, with no outline.
    pub fn reads_in_place(&self) -> bool {
        self.is_plain() && self.plane.is_none() && self.next_step != NextStep::JoinInOneMesh
    }

    /// Whether `polygon` is to be treated as flat or as bent.
    pub fn form_of(&self, polygon: Polygon) -> Form {
        with_reader!(self.points, read => self.form_by(read, polygon))
    }

    /// As [`Job::form_of`], where `read` gives the position of a vertex.
    #[inline(always)]
    pub fn form_by(&self, read: impl Fn(u32) -> DVec3 + Copy, polygon: Polygon) -> Form {
        if !self.may_be_bent {
            return Form::Flat;
        }
        let (corners, rounding) = (polygon.corners, self.relative_rounding);
        let point = inlined(
            #[inline(always)]
            move |corner| read(corners.vertex(corner)),
        );
        if polygon.loop_sizes == [4]
            && let Some(form) =
                quad::classify([point(0), point(1), point(2), point(3)], rounding).form()
        {
            return form;
        }
        if is_flat(corners.count() as u32, point, rounding) { Form::Flat } else { Form::Bent }
    }

    /// Whether vertices that a polygon puts on its own edges are recorded.
    pub fn keeps_cuts(&self) -> bool {
        matches!(self.next_step, NextStep::ShareCuts | NextStep::JoinInOneMesh)
    }

    /// The height of the triangles to avoid. It is 0 where Delaunay flips will remove them anyway.
    #[inline]
    pub fn sliver_tolerance(&self) -> f64 {
        if self.diagonals == Diagonals::Any { self.rounding } else { 0.0 }
    }

    /// The part of the job that the sweeps need.
    pub fn sweep_options(&self) -> SweepOptions {
        SweepOptions {
            fill: self.fill,
            crossing_limit: self.crossing_limit.unwrap_or(match self.options.triangle_limit {
                raised if raised > Options::DEFAULT.triangle_limit => raised.min(MAX_TRIANGLES),
                _ => MAX_CROSSINGS,
            }),
            relative_rounding: self.relative_rounding,
            sliver_tolerance: self.sliver_tolerance(),
            keeps_cuts: self.keeps_cuts(),
        }
    }
}

/// Says which polygons share an edge with another. Few requests ask, so it is worked out on demand.
pub struct Neighbours<'a> {
    polygons: Polygons<'a>,
    vertex_count: usize,
    has_neighbour: OnceLock<Result<Vec<bool>, OutOfMemory>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(polygons: Polygons<'a>, vertex_count: usize) -> Self {
        Self { polygons, vertex_count, has_neighbour: OnceLock::new() }
    }

    /// Whether another polygon has an edge between the same two vertices as one of `polygon`'s.
    pub fn shares_an_edge(&self, polygon: u32) -> Result<bool, OutOfMemory> {
        let has_neighbour = self.has_neighbour.get_or_init(|| {
            let mut found = memory::zeroed(self.polygons.count())?;
            let edges = self
                .polygons
                .iter()
                .flat_map(|polygon| polygon.edges().map(move |ends| (ends, polygon.number)));
            for_each_shared_edge(edges, self.vertex_count, |users| {
                if users[0].index() != users[users.len() - 1].index() {
                    users.iter().for_each(|user| found[user.index() as usize] = true);
                }
                Ok(())
            })?;
            Ok(found)
        });
        Ok(has_neighbour.as_ref().map_err(|&error| error)?[polygon as usize])
    }
}
