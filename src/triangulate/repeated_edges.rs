//! Moves diagonals that repeat an edge, or another face's diagonal, and so give it four triangles.
//!
//! Faces are triangulated alone, so two that share two edges may both join the same two vertices.
//! That is rare, so a Bloom filter first looks for a directed edge that occurs twice. Where one is a
//! diagonal, the triangles round it are chosen again by `optimal_ring`, avoiding the edges in use.
//!
//! Invariants: a face keeps its vertices, its edges and its number of triangles, and a flat face still
//! covers its region once. Of two faces that have a choice, the earlier keeps its diagonal.

use std::cmp::Reverse;

use fearless_simd::dispatch;
use glam::DVec3;
use hashbrown::HashMap;

use super::bent::optimal_ring::{Avoidance, MOST_CORNERS, OptimalRing};
use super::flatness::is_flat;
use super::{Points, Triangulation};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::sort::{Keyed, sort_compactly};
use crate::geometry::fit::vector_area;
use crate::refine::sorted;

/// Faces are mended in two passes, so that none turns a triangle over while another has a better way.
pub const AVOIDANCES: [Avoidance; 2] = [Avoidance::KeepFacing, Avoidance::AllowBackward];

/// The directed edges of a triangle.
#[inline]
fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Moves the repeated diagonals in `output`, wherever there is a choice.
pub fn move_repeated_diagonals(
    points: Points,
    relative_rounding: f64,
    output: &mut Triangulation,
) -> Result<(), OutOfMemory> {
    let Some(mut is_involved) = ends_of_repeats(&output.triangles, output.next_point() as usize)?
    else {
        return Ok(());
    };
    let mut faces = Vec::new();
    for face in (0..output.ends.len()).map(|polygon| output.range_of(polygon)) {
        let involved_sides = output.triangles[face.clone()].iter().map(|corners| {
            let [a, b, c] = corners.map(|vertex| u32::from(is_involved[vertex as usize]));
            a * b + b * c + c * a
        });
        // A diagonal is two directed edges of its face.
        if face.len() > 1 && involved_sides.sum::<u32>() > 1 {
            faces.try_push(face)?;
        }
    }
    if faces.is_empty() {
        return Ok(());
    }
    // New diagonals join vertices of those faces, so only edges between such vertices need counting.
    for face in &faces {
        output.triangles[face.clone()]
            .as_flattened()
            .iter()
            .for_each(|&vertex| is_involved[vertex as usize] = true);
    }
    let mut mender = DiagonalMender::default();
    for ends in output.triangles.iter().flat_map(|&corners| sides(corners)) {
        if ends.iter().all(|&end| is_involved[end as usize]) {
            mender.count_edge(ends)?;
        }
    }
    let mut triangles = std::mem::take(&mut output.triangles);
    let position = |vertex| output.position(points, vertex);
    for avoidance in AVOIDANCES {
        for face in faces.iter().rev() {
            mender.mend(&mut triangles[face.clone()], position, relative_rounding, avoidance)?;
        }
    }
    output.triangles = triangles;
    Ok(())
}

/// For each vertex, whether a directed edge that occurs twice ends at it. `None` if no edge does.
fn ends_of_repeats(
    triangles: &[[u32; 3]],
    vertex_count: usize,
) -> Result<Option<Vec<bool>>, OutOfMemory> {
    let candidates = starts_of_likely_repeats(triangles, vertex_count)?;
    if candidates.is_empty() {
        return Ok(None);
    }

    let (mut marks, mut edges) = (memory::zeroed::<bool>(vertex_count)?, Vec::new());
    candidates.iter().for_each(|&vertex| marks[vertex as usize] = true);
    for &[a, b, c] in triangles {
        let mut note = |from: u32, to: u32| match marks[from as usize] {
            true => edges.try_push(Keyed::new(from, to)),
            false => Ok(()),
        };
        note(a, b).and_then(|()| note(b, c)).and_then(|()| note(c, a))?;
    }
    candidates.iter().for_each(|&vertex| marks[vertex as usize] = false);
    edges.sort_unstable();
    let mut has_repeat = false;
    for pair in edges.windows(2).filter(|pair| pair[0] == pair[1]) {
        (marks[pair[0].key() as usize], marks[pair[0].index() as usize], has_repeat) =
            (true, true, true);
    }
    Ok(has_repeat.then_some(marks))
}

/// The first vertex of each directed edge that a Bloom filter takes for a repeat.
///
/// Each vertex has a filter of 64 bits, in which an edge that leaves it sets three. Those go by the
/// difference of the indices, so that a regular mesh has few patterns, and seldom a false alarm.
#[inline(never)]
fn starts_of_likely_repeats(
    triangles: &[[u32; 3]],
    vertex_count: usize,
) -> Result<Vec<u32>, OutOfMemory> {
    const BATCH: usize = 128;
    let (mut filters, mut starts) = (memory::zeroed::<u64>(vertex_count)?, Vec::new());
    let (mut steps, mut patterns) = ([[0; 3]; BATCH], [0; 3 * BATCH]);
    for batch in triangles.chunks(BATCH) {
        // A loop of its own for each stage lets the compiler use vectors for the hashing.
        dispatch!(vector_level(), _simd => {
            for (steps, &corners) in steps.iter_mut().zip(batch) {
                *steps = sides(corners).map(|[from, to]| to.wrapping_sub(from));
            }
            for (bits, step) in patterns.iter_mut().zip(steps[..batch.len()].as_flattened()) {
                let hash = u64::from(step.wrapping_mul(0x9e37_79b9));
                *bits = 1u64 << (hash >> 26) | 1 << (hash >> 20 & 63) | 1 << (hash >> 14 & 63);
            }
        });
        starts.try_reserve(3 * BATCH)?;
        for (&from, &bits) in batch.as_flattened().iter().zip(&patterns) {
            let filter = &mut filters[from as usize];
            if *filter & bits == bits {
                starts.push(from);
            }
            *filter |= bits;
        }
    }
    Ok(starts)
}

/// Knows which edges are in use, and moves the diagonals of faces off those that are used twice.
#[derive(Debug, Default)]
pub struct DiagonalMender {
    /// How many triangles have each edge, by its ends, the lower first.
    uses: HashMap<[u32; 2], u32>,
    /// The triangle that has each directed edge of the face in hand.
    owners: HashMap<[u32; 2], usize>,
    /// Some of that face's triangles that make a disc, and the vertices round it.
    cavity: Vec<usize>,
    ring: Vec<u32>,
    optimal: OptimalRing,
}

impl DiagonalMender {
    /// Notes the edges of one more face or triangle, which has these `corners`.
    pub fn count_loop(&mut self, corners: &[u32]) -> Result<(), OutOfMemory> {
        let nexts = corners.iter().cycle().skip(1);
        corners.iter().zip(nexts).try_for_each(|(&from, &to)| self.count_edge([from, to]))
    }

    fn count_edge(&mut self, ends: [u32; 2]) -> Result<(), OutOfMemory> {
        self.uses.try_reserve(1)?;
        *self.uses.entry(sorted(ends)).or_default() += 1;
        Ok(())
    }

    fn uses(&self, ends: [u32; 2]) -> u32 {
        self.uses.get(&sorted(ends)).copied().unwrap_or(0)
    }

    /// Moves the repeated diagonals among the `triangles` of one face, whose edges have been counted.
    pub fn mend(
        &mut self,
        triangles: &mut [[u32; 3]],
        position: impl Fn(u32) -> DVec3 + Copy,
        relative_rounding: f64,
        avoidance: Avoidance,
    ) -> Result<(), OutOfMemory> {
        if triangles.iter().flat_map(|&corners| sides(corners)).all(|ends| self.uses(ends) <= 2) {
            return Ok(());
        }
        // A new table, since clearing one that a large face has grown would be slow for small ones.
        self.owners = HashMap::new();
        self.owners.try_reserve(3 * triangles.len())?;
        for (triangle, &corners) in triangles.iter().enumerate() {
            self.owners.extend(sides(corners).map(|ends| (ends, triangle)));
        }
        // Longest first, so that the result does not depend on the order of the triangles.
        let mut repeats = Vec::new();
        for [a, b] in triangles.iter().flat_map(|&corners| sides(corners)) {
            if a < b && self.is_repeated_diagonal([a, b]) {
                repeats.try_push((
                    Reverse(position(a).distance_squared(position(b)).to_bits()),
                    [a, b],
                ))?;
            }
        }
        sort_compactly(&mut repeats);
        for (_, diagonal) in repeats {
            if self.is_repeated_diagonal(diagonal) {
                self.grow_cavity(triangles, diagonal, position)?;
                self.refill_cavity(triangles, position, relative_rounding, avoidance)?;
            }
        }
        Ok(())
    }

    fn is_repeated_diagonal(&self, [a, b]: [u32; 2]) -> bool {
        self.uses([a, b]) > 2
            && self.owners.contains_key(&[a, b])
            && self.owners.contains_key(&[b, a])
    }

    /// Spreads from `diagonal` as far as a small ring allows: first to its own two triangles, and then
    /// always to the nearest vertex that is one triangle away.
    #[cold]
    fn grow_cavity(
        &mut self,
        triangles: &[[u32; 3]],
        diagonal: [u32; 2],
        position: impl Fn(u32) -> DVec3,
    ) -> Result<(), OutOfMemory> {
        let Self { cavity, ring, owners, .. } = self;
        cavity.clear();
        ring.clear();
        ring.try_extend(diagonal.into_iter())?;
        let middle = position(diagonal[0]).midpoint(position(diagonal[1]));
        while ring.len() < MOST_CORNERS {
            let steps = (0..ring.len()).filter_map(|at| {
                let (a, b) = (ring[at], ring[(at + 1) % ring.len()]);
                let &beyond = owners.get(&[b, a])?;
                let apex = triangles[beyond].into_iter().find(|vertex| !ring.contains(vertex))?;
                Some((
                    sorted([a, b]) != diagonal,
                    position(apex).distance_squared(middle).to_bits(),
                    at,
                    beyond,
                    apex,
                ))
            });
            let Some((.., at, beyond, apex)) = steps.min() else { break };
            cavity.try_push(beyond)?;
            ring.try_reserve(1)?;
            ring.insert(at + 1, apex);
        }
        Ok(())
    }

    /// Replaces the cavity's triangles, if others have fewer repeats and are otherwise sound.
    #[cold]
    fn refill_cavity(
        &mut self,
        triangles: &mut [[u32; 3]],
        position: impl Fn(u32) -> DVec3 + Copy,
        relative_rounding: f64,
        avoidance: Avoidance,
    ) -> Result<(), OutOfMemory> {
        let Self { uses, owners, cavity, ring, optimal } = self;
        let old_edges = || cavity.iter().flat_map(|&triangle| sides(triangles[triangle]));
        let is_own = |ends: [u32; 2]| old_edges().any(|own| own == ends);
        let is_taken = |[a, b]: [u32; 2]| {
            let count = uses.get(&sorted([a, b])).copied().unwrap_or(0);
            count > 2 || count > 0 && !is_own([a, b])
        };
        let old_repeats =
            old_edges().filter(|&[a, b]| a < b && is_own([b, a]) && is_taken([a, b])).count();

        let point = |corner: usize| position(ring[corner]);
        let normal = vector_area((0..ring.len()).map(point)).normalize_or_zero();
        let faults = optimal
            .fill(ring.len(), point, normal, avoidance, |i, j| is_taken([ring[i], ring[j]]))?;
        let may_turn_over = avoidance == Avoidance::AllowBackward
            && !is_flat(ring.len() as u32, |corner| point(corner as usize), relative_rounding);
        if faults.repeats(avoidance) >= old_repeats
            || faults.has_no_area()
            || faults.has_backward() && !may_turn_over
        {
            return Ok(());
        }

        for ends in old_edges() {
            uses.entry(sorted(ends)).and_modify(|count| *count -= 1);
            owners.remove(&ends);
        }
        uses.try_reserve(3 * cavity.len())?;
        owners.try_reserve(3 * cavity.len())?;
        for (&triangle, places) in cavity.iter().zip(&optimal.triangles) {
            triangles[triangle] = places.map(|place| ring[place as usize]);
            for ends in sides(triangles[triangle]) {
                *uses.entry(sorted(ends)).or_default() += 1;
                owners.insert(ends, triangle);
            }
        }
        Ok(())
    }
}
