//! Triangulates a folded face: one that crosses itself in its own view, but must keep each of its
//! edges, in its own direction, and get no new vertex.
//!
//! A small ring takes its best triangles in space. From a large face, the corners nearest to the
//! crossings are cut off until the view is simple, so that only the part that crosses is spoiled. If that
//! fails on a face with holes, they are bridged to the loop round them, to make one ring. Ears are
//! always cut shortest first, so that the result does not depend on where a loop starts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::face::{FaceLoops, PlacedVertex, ProjectedTriangulation, ranges};
use super::optimal_ring::{Avoidance, MOST_CORNERS, OptimalRing};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::sort_compactly;
use crate::geometry::fit::vector_area;
use crate::refine::sorted;
use crate::triangulate::flat::FlatFaces;
use crate::triangulate::lobes::{Lobes, turn_to_match};

/// A ring that still crosses itself after this many rounds loses its shortest ears until it is small.
const MOST_ROUNDS: usize = 16;

/// With more loops than this, a bridge is sought only among the last `BRIDGE_SEARCH` corners of the
/// last ring, which keeps the time linear.
const MANY_LOOPS: usize = 256;
const BRIDGE_SEARCH: usize = 1024;

/// The scratch memory that a folded face needs, and where its triangles go.
pub struct Folded<'a> {
    pub view: &'a mut ProjectedTriangulation,
    pub optimal: &'a mut OptimalRing,
    pub flat: &'a mut FlatFaces,
    pub triangles: &'a mut Vec<[u32; 3]>,
}

impl Folded<'_> {
    /// Appends the triangles of `face`.
    #[cold]
    pub fn fill(&mut self, face: &FaceLoops) -> Result<(), OutOfMemory> {
        if face.loop_sizes.len() > 1 && face.corners.len() > MOST_CORNERS {
            let start = self.triangles.len();
            if self.fill_round_holes(face)? {
                return Ok(());
            }
            self.triangles.truncate(start);
        }
        bridged_rings(face)?.into_iter().try_for_each(|ring| self.fill_ring(ring, face.normal))
    }

    /// Uncrosses each loop of `face` where it is, with no bridges. Returns false if that is not enough.
    fn fill_round_holes(&mut self, face: &FaceLoops) -> Result<bool, OutOfMemory> {
        let (mut corners, mut sizes) = (Vec::new(), Vec::new());
        for range in face.loops().filter(|range| range.len() >= 3) {
            sizes.try_push(range.len() as u32)?;
            corners.try_extend(face.corners[range].iter().copied())?;
        }
        for _ in 0..MOST_ROUNDS {
            if sizes.is_empty()
                || !self.view.fill_nearly_simple(&corners, &sizes, face.normal, self.flat)?
            {
                break;
            }
            if self.view.is_simple() {
                return Ok(self.append_view(&corners, &sizes)? != Lobes::Mixed);
            }
            let mut crossed = self.corners_at_crossings(&corners)?;
            sort_compactly(&mut crossed);
            let (mut rest, mut rest_sizes) = (Vec::new(), Vec::new());
            for range in ranges(&sizes) {
                let [first, end] = [range.start, range.end]
                    .map(|place| crossed.partition_point(|&tip| (tip as usize) < place));
                let mut tips = memory::copied(&crossed[first..end])?;
                tips.iter_mut().for_each(|tip| *tip -= range.start as u32);
                let ring = self.cut_ears(&corners[range], &tips, 3, false)?;
                rest_sizes.try_push(ring.len() as u32)?;
                rest.try_extend(ring.into_iter())?;
            }
            if rest.len() == corners.len() {
                break;
            }
            (corners, sizes) = (rest, rest_sizes);
        }
        Ok(false)
    }

    fn fill_ring(&mut self, mut ring: Vec<PlacedVertex>, normal: DVec3) -> Result<(), OutOfMemory> {
        for _ in 0..MOST_ROUNDS {
            let size = [ring.len() as u32];
            if ring.len() <= MOST_CORNERS
                || !self.view.fill_nearly_simple(&ring, &size, normal, self.flat)?
            {
                break;
            }
            if self.view.is_simple() {
                return self.append_view(&ring, &size).map(drop);
            }
            let crossed = self.corners_at_crossings(&ring)?;
            ring = self.cut_ears(&ring, &crossed, MOST_CORNERS, false)?;
        }
        if ring.len() > MOST_CORNERS {
            let mut all = Vec::new();
            all.try_extend(0..ring.len() as u32)?;
            ring = self.cut_ears(&ring, &all, MOST_CORNERS, true)?;
        }
        self.fill_small_ring(&ring, normal)
    }

    /// A bridge's ends are in a ring twice, so two different diagonals, or a diagonal and an edge, can
    /// join the same vertices. Each diagonal that is found to do that is barred, and the search repeated.
    fn fill_small_ring(&mut self, ring: &[PlacedVertex], normal: DVec3) -> Result<(), OutOfMemory> {
        let count = ring.len();
        let ends = |i: usize, j: usize| sorted([ring[i].vertex, ring[j].vertex]);
        let mut is_barred = [[false; MOST_CORNERS]; MOST_CORNERS];
        loop {
            let position = |corner: usize| ring[corner].position;
            self.optimal
                .fill(count, position, normal, Avoidance::AllowBackward, |i, j| is_barred[i][j])?;
            // Each triangle but the first stands on a diagonal, from its first corner to its last.
            let diagonals =
                self.optimal.triangles[1..].iter().map(|&[i, _, j]| (i as usize, j as usize));
            let lines = diagonals.clone().chain((0..count).map(|i| (i, (i + 1) % count)));
            let mut repeats = diagonals.filter(|&(i, j)| {
                !is_barred[i][j]
                    && lines
                        .clone()
                        .any(|other| other != (i, j) && ends(other.0, other.1) == ends(i, j))
            });
            let Some((i, j)) = repeats.next() else {
                return append(self.triangles, ring, &self.optimal.triangles);
            };
            is_barred[i][j] = true;
        }
    }

    /// Appends the triangles of a simple view of these loops. They all face the viewer, so the parts
    /// whose edges run the other way are turned over.
    pub fn append_view(
        &mut self,
        corners: &[PlacedVertex],
        sizes: &[u32],
    ) -> Result<Lobes, OutOfMemory> {
        let start = self.triangles.len();
        append(self.triangles, corners, &self.view.result.triangles)?;
        let sides = ranges(sizes).map(|range| &corners[range]).flat_map(|ring| {
            ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [from.vertex, to.vertex])
        });
        turn_to_match(sides, &mut self.triangles[start..])
    }

    /// For each crossing in the view, the nearest end of its two edges; and each corner that touches.
    fn corners_at_crossings(&self, ring: &[PlacedVertex]) -> Result<Vec<u32>, OutOfMemory> {
        let result = &self.view.result;
        let mut corners = memory::with_capacity(result.parents.len() + result.cuts.len())?;
        for (point, parents) in result.points.iter().zip(&result.parents) {
            let distance = |&corner: &u32| self.view.squared_distance_to(corner, *point).to_bits();
            corners.extend(parents.vertices.into_iter().min_by_key(distance));
        }
        corners.extend(result.cuts.iter().map(|cut| cut.vertex));
        corners.retain(|&corner| (corner as usize) < ring.len());
        Ok(corners)
    }

    /// Cuts off the ears at `tips`, shortest first, and returns what is left of `ring`, which keeps at
    /// least `fewest` corners. A tip whose neighbour has gone is skipped, or with `requeues_neighbours` weighed again.
    fn cut_ears(
        &mut self,
        ring: &[PlacedVertex],
        tips: &[u32],
        fewest: usize,
        requeues_neighbours: bool,
    ) -> Result<Vec<PlacedVertex>, OutOfMemory> {
        let count = ring.len() as u32;
        // The corners before and after each one, or `None` once it is cut off.
        let mut sides = Vec::new();
        sides.try_extend(
            (0..count).map(|tip| Some([(tip + count - 1) % count, (tip + 1) % count])),
        )?;
        let ear = |tip: u32, [before, after]: [u32; 2]| {
            let [a, b, c] = [before, tip, after].map(|corner| ring[corner as usize].position);
            let is_straight = (b - a).cross(c - a).length() <= 1e-9 * a.distance(b) * b.distance(c);
            Reverse((is_straight, a.distance_squared(c).to_bits(), tip, [before, after]))
        };
        let mut queue = BinaryHeap::new();
        queue.try_reserve(tips.len() + 2 * ring.len())?;
        queue.extend(tips.iter().filter_map(|&tip| Some(ear(tip, sides[tip as usize]?))));
        let mut left = ring.len();
        while left > fewest
            && let Some(Reverse((is_straight, _, tip, [before, after]))) = queue.pop()
        {
            if sides[tip as usize] != Some([before, after]) || is_straight && !requeues_neighbours {
                continue;
            }
            append(self.triangles, ring, &[[before, tip, after]])?;
            (sides[tip as usize], left) = (None, left - 1);
            for (corner, side, other) in [(before, 1, after), (after, 0, before)] {
                let Some(neighbours) = &mut sides[corner as usize] else { continue };
                neighbours[side] = other;
                queue.extend(requeues_neighbours.then(|| ear(corner, *neighbours)));
            }
        }
        let mut rest = memory::with_capacity(left)?;
        rest.extend(ring.iter().zip(sides).filter_map(|(&corner, sides)| sides.map(|_| corner)));
        Ok(rest)
    }
}

/// Appends the triangles whose corners are at these `places` of `ring`, but for any that has a vertex twice.
pub fn append(
    triangles: &mut Vec<[u32; 3]>,
    ring: &[PlacedVertex],
    places: &[[u32; 3]],
) -> Result<(), OutOfMemory> {
    triangles.try_reserve(places.len())?;
    let named = places.iter().map(|places| places.map(|place| ring[place as usize].vertex));
    triangles.extend(named.filter(|&[a, b, c]| a != b && b != c && c != a));
    Ok(())
}

/// One ring for each loop that runs the same way as the face. Each loop that runs against it is joined
/// to a ring, by a bridge that is walked both ways.
fn bridged_rings(face: &FaceLoops) -> Result<Vec<Vec<PlacedVertex>>, OutOfMemory> {
    let loops =
        || face.loops().map(|range| &face.corners[range]).filter(|corners| corners.len() >= 3);
    let area = |corners: &[PlacedVertex]| {
        vector_area(corners.iter().map(|corner| corner.position)).dot(face.normal)
    };
    let has_outline = loops().any(|corners| area(corners) > 0.0);
    let is_hole = |corners: &&[PlacedVertex]| has_outline && area(corners) < 0.0;
    let mut rings = Vec::new();
    for corners in loops().filter(|corners| !is_hole(corners)) {
        rings.try_push(memory::copied(corners)?)?;
    }
    let (first_ring, search) = match face.loop_sizes.len() > MANY_LOOPS {
        true => (rings.len().saturating_sub(1), BRIDGE_SEARCH),
        false => (0, usize::MAX),
    };
    for hole in loops().filter(is_hole) {
        // From the corner nearest to the hole's centroid, to the hole's corner nearest to that.
        let centre = hole.iter().map(|corner| corner.position).sum::<DVec3>() / hole.len() as f64;
        let Some((ring, (_, at))) = rings[first_ring..]
            .iter_mut()
            .map(|ring| {
                let skipped = ring.len().saturating_sub(search);
                let (distance, at) = nearest(&ring[skipped..], centre);
                (ring, (distance, skipped + at))
            })
            .min_by_key(|(_, found)| found.0)
        else {
            continue;
        };
        let (_, start) = nearest(hole, ring[at].position);
        let detour = hole[start..].iter().chain(&hole[..=start]).copied().chain([ring[at]]);
        ring.try_reserve(hole.len() + 2)?;
        ring.extend(detour);
        ring[at + 1..].rotate_right(hole.len() + 2);
    }
    Ok(rings)
}

/// The squared distance, as bits that sort alike, and the place of the corner nearest to `point`.
fn nearest(corners: &[PlacedVertex], point: DVec3) -> (u64, usize) {
    let distances = corners.iter().map(|corner| corner.position.distance_squared(point).to_bits());
    distances.zip(0..).min().unwrap_or_default()
}
