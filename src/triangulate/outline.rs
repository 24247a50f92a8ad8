//! One polygon projected to two dimensions, which is the form that both sweeps take.
//!
//! Projecting drops one coordinate, so it is exact. After [`Outline::normalize`], no corner is at the
//! same point as the next, and the polygon's triangles are to be counter-clockwise in the outline's
//! coordinates. A polygon's own plane is found by Newell's method.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, f64x8};
use glam::{DVec2, DVec3};

use super::edge_lanes::{EdgeLanes, WIDTH};
use super::points::{Points, with_reader};
use super::polygons::Polygon;
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;
use crate::geometry::area::exact_area;
use crate::geometry::plane::Plane;
use crate::geometry::predicates::{orient, rough_orient};

/// Stands in `vertices` for a point that has not been added to the result yet.
pub const NEW_VERTEX: u32 = u32::MAX;

/// The loops of a polygon in two dimensions.
#[derive(Debug, Default)]
pub struct Outline {
    /// The corners of all loops. The sweeps append points of their own.
    pub points: Vec<DVec2>,
    /// The caller's index of each point.
    pub vertices: Vec<u32>,
    /// Where each loop ends in `points`.
    pub ends: Vec<u32>,
    /// How the caller's points were projected.
    pub plane: Plane,
    /// Whether its one loop has been reversed, to run counter-clockwise in a plane that was given.
    pub is_reversed: bool,
    /// The dropped coordinate, if all corners have the same.
    pub height: Option<f64>,
    /// The lower and upper corner of the bounding box. Set by [`Outline::normalize`].
    pub bounds: [DVec2; 2],
}

impl_heap_size!(Outline: points, vertices, ends; plane, is_reversed, height, bounds);

/// What [`Outline::normalize`] needs to know, found in one pass over the loops.
struct LoopSummary {
    /// Whether the loop of largest area runs clockwise, unless that is too close to call.
    is_clockwise: Option<bool>,
    /// Whether some corner is at the same place as the next.
    repeats: bool,
    bounds: [DVec2; 2],
}

impl Outline {
    /// The range of each loop in `points`.
    #[inline]
    pub fn loops(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(std::mem::replace(start, end as usize)..end as usize))
    }

    /// Loads `polygon`, projected to the `given` plane or else to its own.
    #[inline]
    pub fn flatten(
        &mut self,
        points: Points,
        polygon: Polygon,
        given: Option<Plane>,
    ) -> Result<(), OutOfMemory> {
        self.ends.clear();
        // The monotone sweep appends a copy of one chain of each loop, which is seldom over half of it.
        let room = polygon.corners.count() * 3 / 2 + 2 * polygon.loop_sizes.len();
        if room > self.points.capacity().min(self.vertices.capacity()) {
            (self.points, self.vertices) =
                (memory::with_capacity(room)?, memory::with_capacity(room)?);
        }
        self.ends.try_reserve(polygon.loop_sizes.len())?;
        with_reader!(points, read => self.gather(read, polygon, given));
        Ok(())
    }

    /// Merges consecutive corners at one point under their lowest index, and makes the largest loop
    /// counter-clockwise by mirroring the plane. A plane that `is_given` stays as it is, and a
    /// single loop is reversed instead. Returns whether any loop has changed.
    pub fn normalize(&mut self, is_given: bool) -> bool {
        let summary = self.summary();
        self.bounds = summary.bounds;
        if summary.repeats {
            self.merge_repeats();
        }
        let is_clockwise = summary.is_clockwise.unwrap_or_else(|| self.runs_clockwise_exactly());
        if is_clockwise && !is_given {
            self.mirror();
        } else if is_clockwise && self.ends.len() == 1 {
            // The sweeps take loops either way round, but the single-ring methods wind their
            // triangles as the loop does.
            self.points.reverse();
            self.vertices.reverse();
            self.is_reversed = true;
            return true;
        }
        summary.repeats
    }

    /// Exchanges x and y, which turns every loop the other way.
    #[inline]
    pub fn mirror(&mut self) {
        self.plane = self.plane.mirrored();
        for points in [&mut self.points[..], &mut self.bounds] {
            points.iter_mut().for_each(|point| *point = DVec2::new(point.y, point.x));
        }
    }

    /// If there is one loop, and its last corner repeats its first, merges the two.
    #[inline]
    pub fn drop_closing_point(&mut self) {
        if let [end @ (2..)] = &mut self.ends[..] {
            let point = |corner: u32| self.points[corner as usize].extend(0.0);
            let (corners, first) =
                without_closing_point(0..*end, point, |corner| self.vertices[corner as usize]);
            (*end, self.vertices[0]) = (corners.end, first);
            self.points.truncate(corners.len());
            self.vertices.truncate(corners.len());
        }
    }

    /// Undoes all merging and reversing, and drops the points that a sweep appended. The plane
    /// stays.
    pub fn restore(&mut self, points: Points, polygon: Polygon) {
        let count = polygon.corners.count();
        if self.ends.len() > 1 && self.ends.last() == Some(&(count as u32)) {
            self.points.truncate(count);
            self.vertices.truncate(count);
        } else {
            self.gather(|vertex| points.get(vertex), polygon, Some(self.plane));
        }
    }

    /// Whether corners were merged that may differ in the dropped coordinate. Faces that share
    /// their edges would then have to follow, or a gap would open.
    pub fn may_have_merged_heights(&self, polygon: Polygon) -> bool {
        self.height.is_none() && self.points.len() < polygon.corners.count()
    }

    /// Twice the sum of the loops' signed areas, rounded.
    pub fn summed_area(&self) -> f64 {
        let area = |corners: &[DVec2]| -> f64 {
            corners.windows(2).map(|edge| rough_orient(edge[0], edge[1], corners[0])).sum()
        };
        self.loops().map(|range| area(&self.points[range])).sum()
    }

    /// The caller's indices of the ends of the edge that leaves `corner`.
    pub fn edge(&self, corner: u32) -> [u32; 2] {
        self.edge_corners(corner).map(|corner| self.vertices[corner as usize])
    }

    /// `corner`, and the one after it in its loop.
    pub fn edge_corners(&self, corner: u32) -> [u32; 2] {
        let own_loop = self.ends.partition_point(|&end| end <= corner);
        let start = own_loop.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        let after = if corner + 1 == self.ends[own_loop] { start } else { corner + 1 };
        [corner, after]
    }

    /// The work of [`Outline::flatten`], for one format of points.
    #[inline]
    fn gather(&mut self, read: impl Fn(u32) -> DVec3, polygon: Polygon, given: Option<Plane>) {
        self.is_reversed = false;
        self.vertices.clear();
        polygon.corners.append_to(&mut self.vertices);
        self.ends.clear();
        self.ends.extend(polygon.loop_sizes.iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        }));
        let &[first, .., last] = &self.vertices[..] else {
            self.plane = given.unwrap_or_default();
            return self.project(read, self.plane);
        };
        // Most input lies in the xy plane, and trying that first is cheaper than finding a normal:
        // up to 1.2 times on the benchmark's "flower with a hole".
        if given.is_none() && read(first).z == read(last).z {
            self.project(&read, Plane::XY);
            if self.height.is_some() {
                return;
            }
        }
        let plane = given.unwrap_or_else(|| self.own_plane(&read));
        self.project(read, plane);
    }

    /// Fills `points` from `vertices`, and sets `plane` and `height`.
    #[inline(always)]
    fn project(&mut self, read: impl Fn(u32) -> DVec3, plane: Plane) {
        let height_of = |point: DVec3| point.to_array()[plane.dropped_axis()];
        let height = self.vertices.first().map_or(0.0, |&first| height_of(read(first)));
        let mut level = true;
        self.points.resize(self.vertices.len(), DVec2::ZERO);
        for (flat, &vertex) in self.points.iter_mut().zip(&self.vertices) {
            let point = read(vertex);
            level &= height_of(point) == height;
            *flat = plane.project(point);
        }
        (self.plane, self.height) = (plane, level.then_some(height));
    }

    /// The plane of the largest loop, by Newell's method.
    #[inline]
    fn own_plane(&self, read: impl Fn(u32) -> DVec3) -> Plane {
        let (mut normal, mut widest, mut reach) = (DVec3::ZERO, DVec3::ZERO, DVec3::ZERO);
        for range in self.loops() {
            let [first, second, rest @ ..] = &self.vertices[range] else { continue };
            let (origin, mut sum) = (read(*first), DVec3::ZERO);
            let mut spoke = read(*second) - origin;
            for &vertex in rest {
                reach = reach.max(spoke.abs());
                let cross = std::mem::replace(&mut spoke, read(vertex) - origin).cross(spoke);
                sum += cross;
                widest = widest.max(cross.abs());
            }
            if sum.length_squared() > normal.length_squared() {
                normal = sum;
            }
        }
        // The sum is only noise if its terms cancel, or if each of them is as thin as rounding.
        if normal.abs().max_element() > 1e-6 * widest.max_element() + 1e-12 * reach.length_squared()
        {
            Plane::facing(normal)
        } else {
            plane_without_area(&self.vertices, &read)
        }
    }

    /// Makes one corner of each run of corners at the same point, under their lowest index.
    fn merge_repeats(&mut self) {
        let (mut from, mut kept) = (0, 0);
        for end in &mut self.ends {
            let start = kept;
            while from < *end as usize {
                let rest = &self.points[from..*end as usize];
                let run = 1 + rest.windows(2).take_while(|pair| pair[0] != pair[1]).count();
                let repeats =
                    rest[run..].iter().take_while(|&&point| point == rest[run - 1]).count();
                let merged = self.vertices[from + run - 1..][..=repeats]
                    .iter()
                    .fold(u32::MAX, |least, &vertex| least.min(vertex));
                self.points.copy_within(from..from + run, kept);
                self.vertices.copy_within(from..from + run, kept);
                (from, kept) = (from + run + repeats, kept + run);
                self.vertices[kept - 1] = merged;
            }
            if kept > start + 1 && self.points[kept - 1] == self.points[start] {
                kept -= 1;
                self.vertices[start] = self.vertices[start].min(self.vertices[kept]);
            }
            *end = kept as u32;
        }
        self.points.truncate(kept);
        self.vertices.truncate(kept);
    }

    fn summary(&self) -> LoopSummary {
        dispatch!(vector_level(), simd => self.summary_with(simd))
    }

    #[inline(always)]
    fn summary_with<S: Simd>(&self, simd: S) -> LoopSummary {
        let splat = |value: f64| f64x8::splat(simd, value);
        let (mut low, mut high) = ([splat(f64::MAX); 2], [splat(f64::MIN); 2]);
        let (mut most, mut least, mut terms, mut repeats) = (0.0, 0.0, splat(0.0), 0);
        for range in self.loops().filter(|range| !range.is_empty()) {
            let (origin, mut sum) = (self.points[range.start], splat(0.0));
            for at in range.clone().step_by(WIDTH) {
                let EdgeLanes { from, to, used } = EdgeLanes::load(simd, &self.points, &range, at);
                let gained = (from[0] - origin.x) * (to[1] - origin.y);
                let lost = (from[1] - origin.y) * (to[0] - origin.x);
                sum += gained - lost;
                terms += gained.abs() + lost.abs();
                repeats |= (from[0].simd_eq(to[0]) & from[1].simd_eq(to[1])).to_bitmask() & used;
                for axis in 0..2 {
                    (low[axis], high[axis]) =
                        (low[axis].min(from[axis]), high[axis].max(from[axis]));
                }
            }
            let sum = sum.reduce_sum();
            (most, least) = (sum.max(most), sum.min(least));
        }
        let bounds = [
            DVec2::new(low[0].reduce_min(), low[1].reduce_min()),
            DVec2::new(high[0].reduce_max(), high[1].reduce_max()),
        ];
        let lead: f64 = most + least;
        let error_bound = terms.reduce_sum() * (self.points.len() + 4) as f64 * f64::EPSILON;
        LoopSummary {
            is_clockwise: (lead.abs() > error_bound).then_some(lead < 0.0),
            repeats: repeats != 0,
            bounds,
        }
    }

    /// Twice the signed area of the loop of largest area, the first on a tie, with an exact sign.
    fn largest_area_exactly(&self) -> f64 {
        let areas = self.loops().map(|range| exact_area(&self.points[range]));
        areas.fold(0.0, |best, area| if area.abs() > best.abs() { area } else { best })
    }

    /// The first three consecutive corners that are not in line, with repeated points taken as one.
    /// Returns their orientation, and the last of the three.
    fn first_turn(&self) -> Option<(f64, usize)> {
        self.loops().find_map(|range| {
            let mut corners = range.clone().chain(range);
            let mut a = self.points[corners.next()?];
            let mut b = a;
            corners.find_map(|corner| {
                let c = self.points[corner];
                let turn = orient(a, b, c);
                if c != b {
                    (a, b) = (b, c);
                }
                (turn != 0.0).then_some((turn, corner))
            })
        })
    }

    /// If no loop has area, so that the first turn decides the winding, the last corner of that turn.
    pub fn end_of_deciding_turn(&self) -> Option<usize> {
        let has_area = self.summary().is_clockwise.is_some() || self.largest_area_exactly() != 0.0;
        if has_area { None } else { self.first_turn().map(|(_, corner)| corner) }
    }

    /// Whether the loop of largest area runs clockwise or, if no loop has area, the first turn does.
    #[cold]
    fn runs_clockwise_exactly(&self) -> bool {
        match self.largest_area_exactly() {
            0.0 => self.first_turn().is_some_and(|(turn, _)| turn < 0.0),
            area => area < 0.0,
        }
    }
}

/// The `corners` of a loop, less the last if it repeats the first. Also returns the label for the
/// first corner, which is then the lower of the two.
#[inline(always)]
pub fn without_closing_point(
    mut corners: Range<u32>,
    point: impl Fn(u32) -> DVec3,
    label: impl Fn(u32) -> u32,
) -> (Range<u32>, u32) {
    let mut first = label(corners.start);
    if point(corners.start) == point(corners.end - 1) {
        corners.end -= 1;
        first = first.min(label(corners.end));
    }
    (corners, first)
}

/// The plane of points whose loops have next to no area: a bow tie, or a line.
#[cold]
fn plane_without_area(vertices: &[u32], read: &dyn Fn(u32) -> DVec3) -> Plane {
    let spokes = || vertices.iter().map(|&vertex| read(vertex) - read(vertices[0]));
    let longest = |vectors: &mut dyn Iterator<Item = DVec3>| {
        vectors.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    };
    let along = longest(&mut spokes());
    let normal = longest(&mut spokes().map(|spoke| along.cross(spoke)));
    if normal == DVec3::ZERO {
        Plane::across(along.abs().min_position())
    } else {
        Plane::facing(normal)
    }
}
