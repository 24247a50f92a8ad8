//! Which points make which loops and polygons.

use fearless_simd::dispatch;

use super::{Error, MAX_COUNT};
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;

/// Polygons, each of any number of loops, each of any number of corners.
#[derive(Clone, Copy, Debug)]
pub struct Polygons<'a> {
    /// The vertex at each corner, loop after loop. `None` means 0, 1, 2, ...
    indices: Option<&'a [u32]>,
    /// `None` means that all are triangles.
    loop_sizes: Option<&'a [u32]>,
    /// `None` means one loop each.
    loop_counts: Option<&'a [u32]>,
    count: usize,
    corner_count: usize,
}

/// One of [`Polygons`].
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a> {
    /// Its place among the polygons.
    pub number: u32,
    /// The number of corners of each loop.
    pub loop_sizes: &'a [u32],
    /// The corners of all its loops.
    pub corners: Corners<'a>,
}

/// A run of corners.
#[derive(Clone, Copy, Debug)]
pub struct Corners<'a> {
    indices: Option<&'a [u32]>,
    start: u32,
    count: u32,
}

/// The polygons from some place on.
#[derive(Clone, Debug)]
pub struct PolygonIter<'a> {
    polygons: Polygons<'a>,
    number: usize,
    first_loop: usize,
    first_corner: u32,
}

/// The sum of `counts`, if that is within the limit.
#[inline(always)]
pub fn total(counts: &[u32]) -> Result<usize, Error> {
    let total = match *counts {
        [count] => u64::from(count),
        _ => counts.iter().map(|&count| u64::from(count)).sum(),
    };
    if total.max(counts.len() as u64) > MAX_COUNT as u64 {
        Err(Error::TooLarge)
    } else {
        Ok(total as usize)
    }
}

/// Whether `indices` are 0, 1, 2, ...
#[inline(never)]
fn counts_up(indices: &[u32]) -> bool {
    // Within a batch there is no early exit, so that the compiler can use vectors.
    indices.chunks(64).zip((0..).step_by(64)).all(|(batch, first): (_, u32)| {
        batch.iter().zip(first..).fold(true, |all, (&index, place)| all & (index == place))
    })
}

impl<'a> Polygons<'a> {
    /// Loops of `loop_sizes` corners, grouped into polygons of `loop_counts` loops (one each if
    /// `None`), whose corners are at the vertices `indices` (0, 1, 2, ... if `None`).
    #[inline]
    pub fn new(
        indices: Option<&'a [u32]>,
        loop_sizes: &'a [u32],
        loop_counts: Option<&'a [u32]>,
    ) -> Result<Self, Error> {
        let corner_count = total(loop_sizes)?;
        let loops = loop_counts.map_or(Ok(loop_sizes.len()), total)?;
        if loops != loop_sizes.len() || indices.is_some_and(|list| list.len() != corner_count) {
            return Err(Error::Mismatched);
        }
        Ok(Self::trusted(indices, loop_sizes, loop_counts, corner_count))
    }

    /// As [`Polygons::new`], for arrays that are known to agree.
    #[inline]
    pub(crate) fn trusted(
        indices: Option<&'a [u32]>,
        loop_sizes: &'a [u32],
        loop_counts: Option<&'a [u32]>,
        corner_count: usize,
    ) -> Self {
        let count = loop_counts.unwrap_or(loop_sizes).len();
        Self { indices, loop_sizes: Some(loop_sizes), loop_counts, count, corner_count }
    }

    /// One polygon for each of `triangles`.
    #[inline]
    pub fn triangles(triangles: &'a [[u32; 3]]) -> Self {
        let (indices, count) = (Some(triangles.as_flattened()), triangles.len());
        Self { indices, loop_sizes: None, loop_counts: None, count, corner_count: 3 * count }
    }

    /// `count` triangles, at the vertices 0, 1, 2, then 3, 4, 5, and so on.
    #[inline]
    pub fn consecutive_triangles(count: usize) -> Self {
        Self {
            indices: None,
            loop_sizes: None,
            loop_counts: None,
            count,
            corner_count: count.saturating_mul(3),
        }
    }

    /// How many polygons there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many corners they have together.
    #[inline]
    pub fn corner_count(&self) -> usize {
        self.corner_count
    }

    /// The vertex at each corner, unless that is just 0, 1, 2, ...
    #[inline]
    pub fn indices(&self) -> Option<&'a [u32]> {
        self.indices
    }

    #[inline]
    pub(crate) fn loop_sizes(&self) -> Option<&'a [u32]> {
        self.loop_sizes
    }

    #[inline]
    pub(crate) fn loop_counts(&self) -> Option<&'a [u32]> {
        self.loop_counts
    }

    /// Whether there is just one polygon, of one loop.
    #[inline(always)]
    pub(crate) fn is_one_loop(&self) -> bool {
        self.count == 1 && self.loop_sizes.is_none_or(|sizes| sizes.len() == 1)
    }

    /// All of them, in order.
    #[inline]
    pub fn iter(&self) -> PolygonIter<'a> {
        PolygonIter { polygons: *self, number: 0, first_loop: 0, first_corner: 0 }
    }

    /// The same polygons, without their indices if those only count up from 0. It is then plain that
    /// no vertex is shared, which spares the steps for solids (benchmark row "footprints, tilted").
    #[inline(always)]
    pub(crate) fn without_implied_indices(self) -> Self {
        Self { indices: self.indices.filter(|indices| !counts_up(indices)), ..self }
    }

    /// Checks that every corner is at one of `vertices`.
    #[inline(always)]
    pub(crate) fn check_range(self, vertices: usize) -> Result<(), Error> {
        if self.indices.is_none() && (self.corner_count..=MAX_COUNT).contains(&vertices) {
            return Ok(());
        }
        self.check_each_corner(vertices)
    }

    #[inline(never)]
    fn check_each_corner(self, vertices: usize) -> Result<(), Error> {
        let highest = |indices: &[u32]| dispatch!(vector_level(), _simd => indices.iter().fold(0, |top: u32, &index| top.max(index)));
        if vertices > MAX_COUNT {
            return Err(Error::TooLarge);
        }
        if self.indices.is_some_and(|indices| (highest(indices) as usize) < vertices) {
            return Ok(());
        }
        self.first_use(|index| index as usize >= vertices).map_or(Ok(()), |(polygon, index)| {
            Err(Error::IndexOutOfRange { polygon, index, vertices: vertices as u32 })
        })
    }

    /// The error that blames the first polygon that uses a `bad` vertex, or else the first such vertex.
    #[cold]
    pub(crate) fn not_finite(&self, vertices: usize, bad: impl Fn(u32) -> bool) -> Error {
        match self.first_use(&bad) {
            Some((polygon, vertex)) => Error::PolygonNotFinite { polygon, vertex },
            None => Error::VertexNotFinite {
                vertex: (0..vertices as u32).find(|&vertex| bad(vertex)).unwrap_or_default(),
            },
        }
    }

    #[cold]
    fn first_use(&self, wanted: impl Fn(u32) -> bool) -> Option<(u32, u32)> {
        self.iter().find_map(|polygon| {
            Some((polygon.number, polygon.corners.iter().find(|&vertex| wanted(vertex))?))
        })
    }

    /// Whether two polygons might have a vertex in common.
    #[inline]
    pub(crate) fn may_share_vertices(&self) -> bool {
        self.indices.is_some() && self.count > 1
    }

    /// Whether two polygons have one of `vertices` in common.
    pub(crate) fn share_vertices(&self, vertices: usize) -> Result<bool, OutOfMemory> {
        if !self.may_share_vertices() {
            return Ok(false);
        }
        let mut users = memory::zeroed::<u32>(vertices)?;
        Ok(self.iter().any(|Polygon { number, corners, .. }| {
            corners.iter().any(|vertex| {
                let earlier = std::mem::replace(&mut users[vertex as usize], number + 1);
                earlier != 0 && earlier != number + 1
            })
        }))
    }

    /// The polygons in `parts` runs of about as many corners, each found only when it is wanted.
    pub(crate) fn runs(
        &self,
        parts: usize,
    ) -> impl ExactSizeIterator<Item = PolygonIter<'a>> + use<'a> {
        let share = self.corner_count.div_ceil(parts).max(1);
        let mut rest = self.iter();
        (1..parts + 1).map(move |rank| {
            let mut run = rest.clone();
            let end = if rank == parts { usize::MAX } else { rank * share };
            while (rest.first_corner as usize) < end && rest.next().is_some() {}
            (run.polygons.count, run.polygons.corner_count) =
                (rest.number, rest.first_corner as usize);
            run
        })
    }
}

impl<'a> PolygonIter<'a> {
    /// The vertices of the next `N` polygons, if each is one loop of four corners.
    #[inline(always)]
    pub(crate) fn peek_quads<const N: usize>(&self) -> Option<[[u32; 4]; N]> {
        let Polygons { indices, loop_sizes, loop_counts, count, .. } = self.polygons;
        let start_with = |list: &[u32], value| list.first_chunk() == Some(&[value; N]);
        let are_quads = self.number + N <= count
            && start_with(&loop_sizes?[self.first_loop..], 4)
            && loop_counts.is_none_or(|counts| start_with(&counts[self.number..], 1));
        if !are_quads {
            return None;
        }
        let mut quads = [[0; 4]; N];
        match indices {
            Some(indices) => quads
                .as_flattened_mut()
                .copy_from_slice(&indices[self.first_corner as usize..][..4 * N]),
            None => (quads.as_flattened_mut().iter_mut().zip(self.first_corner..))
                .for_each(|(vertex, corner)| *vertex = corner),
        }
        Some(quads)
    }

    /// Passes over `count` polygons, each of which is one loop of four corners.
    #[inline(always)]
    pub(crate) fn skip_quads(&mut self, count: usize) {
        self.number += count;
        self.first_loop += count;
        self.first_corner += 4 * count as u32;
    }

    /// How many triangles those still to come make, if each is a simple loop round simple holes.
    pub(crate) fn triangles_if_simple(&self) -> usize {
        let Polygons { loop_counts, count, corner_count, .. } = self.polygons;
        let loops = loop_counts
            .map_or(self.len(), |counts| counts[self.number..count].iter().sum::<u32>() as usize);
        (corner_count - self.first_corner as usize + 2 * loops).saturating_sub(4 * self.len())
    }
}

impl ExactSizeIterator for PolygonIter<'_> {}

impl<'a> Iterator for PolygonIter<'a> {
    type Item = Polygon<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Polygon<'a>> {
        let Polygons { indices, loop_sizes, loop_counts, count, .. } = self.polygons;
        if self.number == count {
            return None;
        }
        let loops = loop_counts.map_or(1, |counts| counts[self.number] as usize);
        let loop_sizes = loop_sizes.map_or(&[3][..], |sizes| &sizes[self.first_loop..][..loops]);
        let count = if let [size] = loop_sizes { *size } else { loop_sizes.iter().sum() };
        let corners = Corners { indices, start: self.first_corner, count };
        let number = self.number as u32;
        self.number += 1;
        self.first_loop += loops;
        self.first_corner += count;
        Some(Polygon { number, loop_sizes, corners })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.polygons.count - self.number;
        (left, Some(left))
    }
}

impl<'a> Polygon<'a> {
    /// The corners of each loop.
    #[inline]
    pub fn loops(&self) -> impl Iterator<Item = Corners<'a>> + Clone + use<'a> {
        let Corners { indices, mut start, .. } = self.corners;
        self.loop_sizes.iter().map(move |&count| {
            start += count;
            Corners { indices, start: start - count, count }
        })
    }

    /// The ends of each edge of each loop.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a> {
        self.loops().flat_map(Corners::edges)
    }
}

impl<'a> Corners<'a> {
    /// How many there are.
    #[inline]
    pub fn count(self) -> usize {
        self.count as usize
    }

    /// The vertex at the corner `place` after the first.
    #[inline(always)]
    pub fn vertex(self, place: u32) -> u32 {
        let corner = self.start + place;
        self.indices.map_or(corner, |indices| indices[corner as usize])
    }

    /// The vertex at each corner.
    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        (0..self.count).map(move |place| self.vertex(place))
    }

    /// Appends the vertex at each corner to `vertices`.
    #[inline(always)]
    pub(crate) fn append_to(self, vertices: &mut Vec<u32>) {
        match self.indices {
            Some(indices) => {
                vertices.extend_from_slice(&indices[self.start as usize..][..self.count()])
            }
            None => vertices.extend(self.start..self.start + self.count),
        }
    }

    /// The ends of each edge of the loop through these corners.
    pub fn edges(self) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a> {
        let after = move |place| if place + 1 == self.count { 0 } else { place + 1 };
        (0..self.count).map(move |place| [self.vertex(place), self.vertex(after(place))])
    }
}
