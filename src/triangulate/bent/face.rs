//! A face in space, tidied, and its triangles as seen along its own normal.

use std::ops::Range;

use glam::DVec3;

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::sort_compactly;
use crate::geometry::fit::{are_few_and_distinct, position_key, spanning_normal, vector_area};
use crate::geometry::plane::Plane;
use crate::triangulate::fill::Fill;
use crate::triangulate::flat::FlatFaces;
use crate::triangulate::job::{Diagonals, Job, NextStep, few_crossings};
use crate::triangulate::polygons::Polygon;
use crate::triangulate::{Error, Options, Points, Polygons, Triangulation};

/// A corner of a face: a vertex, with where it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlacedVertex {
    pub position: DVec3,
    /// The lowest index among the face's vertices that are at this position.
    pub vertex: u32,
}

/// The loops of a face, with no corner at the same place as the next.
#[derive(Debug, Default)]
pub struct FaceLoops {
    pub corners: Vec<PlacedVertex>,
    pub loop_sizes: Vec<u32>,
    /// The unit normal of the loop of largest area.
    pub normal: DVec3,
    /// Whether two corners that are not neighbours are at one place, as in a keyhole.
    pub revisits_a_point: bool,
    by_position: Vec<([u64; 3], u32, u32)>,
}

impl_heap_size!(FaceLoops: corners, loop_sizes, by_position; normal, revisits_a_point);

impl FaceLoops {
    /// Becomes `polygon`.
    pub fn load(&mut self, points: Points, polygon: Polygon) -> Result<(), OutOfMemory> {
        let corner = |vertex| PlacedVertex { position: points.get(vertex), vertex };
        self.corners.clear();
        self.corners.try_extend(polygon.corners.iter().map(corner))?;
        let places = self.merge_coincident()?;
        self.drop_repeats(polygon.loop_sizes)?;
        self.revisits_a_point = places < self.corners.len();
        let areas = self
            .loops()
            .map(|range| vector_area(self.corners[range].iter().map(|corner| corner.position)));
        let largest = areas
            .fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a });
        // The lobes of a bow tie can cancel, and leave only rounding.
        self.normal = match largest.length() > 1e-9 * self.size().powi(2) {
            true => largest.normalize_or(DVec3::Z),
            false => spanning_normal(self.positions()).normalize_or(DVec3::Z),
        };
        Ok(())
    }

    /// Gives corners at one place the lowest of their vertices, and returns how many places there are.
    fn merge_coincident(&mut self) -> Result<usize, OutOfMemory> {
        if are_few_and_distinct(self.positions()) {
            return Ok(self.corners.len());
        }
        let keys =
            self.corners.iter().enumerate().map(|(place, corner)| {
                (position_key(corner.position), corner.vertex, place as u32)
            });
        self.by_position.clear();
        self.by_position.try_extend(keys)?;
        sort_compactly(&mut self.by_position);
        let mut places = 0;
        for group in self.by_position.chunk_by(|a, b| a.0 == b.0) {
            group.iter().for_each(|&(.., place)| self.corners[place as usize].vertex = group[0].1);
            places += 1;
        }
        Ok(places)
    }

    fn drop_repeats(&mut self, given_sizes: &[u32]) -> Result<(), OutOfMemory> {
        self.loop_sizes.clear();
        let (mut read, mut kept) = (0, 0);
        for &size in given_sizes {
            let start = kept;
            for _ in 0..size {
                if kept == start || self.corners[kept - 1].vertex != self.corners[read].vertex {
                    self.corners[kept] = self.corners[read];
                    kept += 1;
                }
                read += 1;
            }
            if kept > start + 1 && self.corners[kept - 1].vertex == self.corners[start].vertex {
                kept -= 1;
            }
            self.loop_sizes.try_push((kept - start) as u32)?;
        }
        self.corners.truncate(kept);
        Ok(())
    }

    /// The place of each loop in `corners`.
    pub fn loops(&self) -> impl Iterator<Item = Range<usize>> {
        ranges(&self.loop_sizes)
    }

    /// Whether the loop at `range` of `corners` is clockwise about the normal, as a hole is.
    pub fn is_clockwise(&self, range: Range<usize>) -> bool {
        vector_area(self.corners[range].iter().map(|corner| corner.position)).dot(self.normal) < 0.0
    }

    /// How far the corners spread along the normal.
    pub fn thickness(&self) -> f64 {
        let heights = self.positions().map(|at| (at - self.corners[0].position).dot(self.normal));
        heights.clone().fold(0.0, f64::max) - heights.fold(0.0, f64::min)
    }

    fn positions(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone {
        self.corners.iter().map(|corner| corner.position)
    }

    /// The diameter of a ball about the corners' centroid that holds them. Unlike a box, it does not
    /// change with the pose.
    pub fn size(&self) -> f64 {
        let origin = self.positions().next().unwrap_or_default();
        let offsets = self.positions().map(|position| position - origin);
        let centre = offsets.clone().sum::<DVec3>() / self.corners.len() as f64;
        2.0 * offsets.map(|offset| offset.distance_squared(centre)).fold(0.0, f64::max).sqrt()
    }
}

/// The place of each loop, where loops of these `sizes` follow one another.
pub fn ranges(sizes: &[u32]) -> impl Iterator<Item = Range<usize>> {
    sizes.iter().scan(0, |end, &size| {
        *end += size as usize;
        Some(*end - size as usize..*end)
    })
}

/// The constrained Delaunay triangles of some loops, as seen along a normal.
#[derive(Debug, Default)]
pub struct ProjectedTriangulation {
    /// The corners, turned so that the normal is +z.
    turned: Vec<DVec3>,
    /// Its indices are places among the corners, and its new points are in the turned coordinates.
    pub result: Triangulation,
}

impl_heap_size!(ProjectedTriangulation: turned, result);

impl ProjectedTriangulation {
    /// Triangulates the loops of `corners` under the fill rule of `options`. Returns false if they
    /// have more crossings than `crossing_limit`, or than the options allow if there is none.
    pub fn fill(
        &mut self,
        corners: &[PlacedVertex],
        loop_sizes: &[u32],
        normal: DVec3,
        options: &Options,
        crossing_limit: Option<u32>,
        flat: &mut FlatFaces,
    ) -> Result<bool, OutOfMemory> {
        let (origin, (right, up)) = (corners[0].position, normal.any_orthonormal_pair());
        self.turned.clear();
        self.turned.try_extend(corners.iter().map(|corner| {
            let offset = corner.position - origin;
            DVec3::new(offset.dot(right), offset.dot(up), offset.dot(normal))
        }))?;
        let job = Job {
            points: self.turned[..].into(),
            options,
            plane: Some(Plane::XY),
            may_be_bent: false,
            crossing_limit,
            rounding: 0.0,
            relative_rounding: f64::EPSILON,
            fill: Fill::new(options.fill_rule, None, false),
            diagonals: Diagonals::Delaunay,
            next_step: NextStep::ShareCuts,
            is_batch: false,
            neighbours: None,
            cuts_are_for: None,
            kept_whole: &[],
        };
        self.result.reset(corners.len() as u32, true);
        let loop_count = [loop_sizes.len() as u32];
        let polygons = Polygons::trusted(None, loop_sizes, Some(&loop_count), corners.len());
        let fill = |polygon| flat.triangulate(&job, polygon, &mut self.result);
        match polygons.iter().try_for_each(fill) {
            Err(Error::OutOfMemory) => Err(OutOfMemory),
            outcome => Ok(outcome.is_ok()),
        }
    }

    /// As `fill`, for loops that are expected to be nearly simple. Returns false if they are far from that.
    pub fn fill_nearly_simple(
        &mut self,
        corners: &[PlacedVertex],
        loop_sizes: &[u32],
        normal: DVec3,
        flat: &mut FlatFaces,
    ) -> Result<bool, OutOfMemory> {
        let limit = Some(few_crossings(corners.len()));
        Ok(self.fill(corners, loop_sizes, normal, &Options::DEFAULT, limit, flat)?
            && !self.result.triangles.is_empty())
    }

    /// The places of the loops that the triangles run against. The view must be simple.
    pub fn reversed_loops(
        &self,
        loop_sizes: &[u32],
    ) -> Result<impl Iterator<Item = Range<usize>>, OutOfMemory> {
        let mut is_reversed = memory::zeroed::<bool>(self.turned.len())?;
        for &[a, b, c] in &self.result.triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                is_reversed[to as usize] |= from == to + 1;
            }
        }
        Ok(ranges(loop_sizes).filter(move |range| {
            range.len() >= 3 && !is_reversed[range.start..range.end - 1].contains(&false)
        }))
    }

    /// Whether no edge is crossed or touched in the view, so that the triangles keep each one whole.
    pub fn is_simple(&self) -> bool {
        self.result.points.is_empty() && self.result.cuts.is_empty()
    }

    /// The squared distance in the view from one of the corners to a new `point`.
    pub fn squared_distance_to(&self, corner: u32, point: DVec3) -> f64 {
        (self.result.position(self.turned[..].into(), corner) - point).truncate().length_squared()
    }

    /// The most by which two edges that cross in the view miss each other in space.
    pub fn widest_miss(&self) -> f64 {
        let height = |vertex: u32| self.result.position(self.turned[..].into(), vertex).z;
        let misses = self.result.parents.iter().map(|parents| {
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|k| parents.weights[k] * height(parents.vertices[k]));
            // The weights on each edge add up to a half.
            2.0 * ((a + b) - (c + d)).abs()
        });
        misses.fold(0.0, f64::max)
    }

    /// Whether each triangle's slope in the view is at most `slope`. There must be no new points.
    pub fn is_level_within(&self, slope: f64) -> bool {
        self.result.triangles.iter().all(|corners| {
            let [a, b, c] = corners.map(|corner| self.turned[corner as usize]);
            let facing = (b - a).cross(c - a);
            facing.truncate().length() <= slope * facing.z
        })
    }
}
