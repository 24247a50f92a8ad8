//! Puts the faces that were added since the last read into the rings of their vertices.
//!
//! A vertex sees both directions of each of its edges, so its ring follows from its own corners alone.
//! The corners are therefore grouped by vertex: by a comparison sort if they are few, and by a counting
//! sort if they are many (benchmark rows "pfMesh, real models" and "pfMesh, large").
//!
//! Invariants: the slots come out the same however the faces were divided into batches, and all memory
//! is reserved before any ring changes.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;

use super::build_ring::RingBuilder;
use super::faces::Faces;
use super::pool::Run;
use super::records::Slot;
use super::rings::Rings;
use super::{Error, MAX_NEIGHBORS};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::CountingSort;

/// One corner of a face, seen from its vertex. It has the size of a slot, so that corners can be
/// sorted in the memory that their ring will take.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// The vertex that the face goes on to.
    pub to: i32,
    /// The vertex that it came from.
    pub from: i32,
    /// The index of the face.
    pub face: i32,
    /// Its position in the face.
    pub place: u32,
}

/// The faces that are not yet in the rings.
#[derive(Default)]
pub struct UnlinkedFaces {
    /// The first of them.
    pub first_face: usize,
    /// How many corners they have at each vertex.
    counts: Vec<u32>,
    /// How many corners they have in all.
    total: usize,
    /// An upper bound on `counts`.
    most: u32,
    /// Scratch buffers of `link_few`.
    sorted: Vec<(i32, Corner)>,
    corners: Vec<Corner>,
}

/// Calls `visit` with each corner of the faces in `range`, and its vertex.
#[inline]
fn for_each_corner(
    faces: &Faces,
    range: std::ops::Range<usize>,
    mut visit: impl FnMut(i32, Corner),
) {
    for (face, record) in (range.start as i32..).zip(faces.records.slices(range).flatten()) {
        match *faces.corners(record) {
            [a, b, c] => {
                visit(a, Corner { to: b, from: c, face, place: 0 });
                visit(b, Corner { to: c, from: a, face, place: 1 });
                visit(c, Corner { to: a, from: b, face, place: 2 });
            }
            ref vertices @ [first, .., mut from] => {
                for (place, &vertex) in vertices.iter().enumerate() {
                    let to = vertices.get(place + 1).copied().unwrap_or(first);
                    visit(vertex, Corner { to, from, face, place: place as u32 });
                    from = vertex;
                }
            }
            _ => {}
        }
    }
}

impl Rings {
    /// Makes room to count the corners of at least `count` vertices.
    pub(super) fn reserve_counts(&mut self, count: usize) -> Result<(), OutOfMemory> {
        self.unlinked.counts.try_fill_to(0, count)
    }

    /// Reads the counts of those of `vertices` that exist, to bring them into the cache.
    #[inline]
    pub(super) fn preload_counts(&self, vertices: &[u32]) -> u32 {
        let counts = &self.unlinked.counts;
        vertices
            .iter()
            .fold(0, |sum, &vertex| sum ^ counts[(vertex as usize).min(counts.len() - 1)])
    }

    /// Checks the rings of a new face's `vertices`, so that linking it later cannot meet a broken one.
    /// A vertex that already has unlinked corners has been checked.
    #[inline]
    pub(super) fn check_before_add(&mut self, vertices: &[i32]) -> Result<(), Error> {
        if !*self.needs_checks.get_mut() {
            return Ok(());
        }
        for &vertex in vertices {
            if (vertex as usize) < self.runs.len() && self.unlinked.counts[vertex as usize] == 0 {
                self.recheck(vertex as usize, self.unlinked.first_face)?;
            }
        }
        Ok(())
    }

    /// Counts a new, unlinked face with these `vertices`.
    #[inline]
    pub(super) fn enqueue(&mut self, vertices: &[i32]) {
        let unlinked = &mut self.unlinked;
        let mut most = unlinked.most;
        for &vertex in vertices {
            let count = &mut unlinked.counts[vertex as usize];
            *count += 1;
            most = most.max(*count);
        }
        unlinked.total += vertices.len();
        unlinked.most = most;
    }

    /// Whether every ring is sure to stay within `MAX_NEIGHBORS`, even with `corners` more corners.
    #[inline]
    pub(super) fn has_room(&self, corners: usize) -> bool {
        self.longest + 2 * (self.unlinked.most as usize + corners) <= MAX_NEIGHBORS
    }

    /// Undoes [`Self::enqueue`] for the faces from `first` on.
    pub(super) fn withdraw(&mut self, faces: &Faces, first: usize) {
        for_each_corner(faces, first..faces.len(), |vertex, _| {
            self.unlinked.counts[vertex as usize] -= 1;
            self.unlinked.total -= 1;
        });
    }

    /// Checks exactly that the faces from `first` on take no ring past `MAX_NEIGHBORS`.
    /// Earlier faces may be linked in order to tell.
    #[cold]
    pub(super) fn check_degrees(
        &mut self,
        vertex_count: usize,
        faces: &Faces,
        first: usize,
    ) -> Result<(), Error> {
        // For each edge at a vertex near the limit, how often these faces leave and arrive by it.
        let mut uses: HashMap<(usize, i32), [usize; 2]> = HashMap::new();
        let mut has_memory = true;
        for_each_corner(faces, first..faces.len(), |vertex, corner| {
            let vertex = vertex as usize;
            let count = self.unlinked.counts[vertex] as usize;
            if self.degree(vertex).unwrap_or(0) + 2 * count > MAX_NEIGHBORS {
                has_memory &= uses.try_reserve(2).is_ok();
                if has_memory {
                    uses.entry((vertex, corner.to)).or_default()[0] += 1;
                    uses.entry((vertex, corner.from)).or_default()[1] += 1;
                }
            }
        });
        if !has_memory {
            return Err(OutOfMemory.into());
        } else if uses.is_empty() {
            return Ok(());
        }

        self.withdraw(faces, first);
        let linked = self.link(vertex_count, faces, first);
        faces
            .records
            .slices(first..faces.len())
            .flatten()
            .for_each(|face| self.enqueue(faces.corners(face)));
        linked?;

        let mut degrees: HashMap<usize, usize> = HashMap::new();
        for (&(vertex, neighbor), &[leaving, arriving]) in &uses {
            let unpaired =
                |count, kind| count - self.count_boundaries(vertex, neighbor, kind, count);
            degrees.try_reserve(1).map_err(|_| OutOfMemory)?;
            *degrees.entry(vertex).or_insert(self.degree(vertex).unwrap_or(0)) +=
                unpaired(leaving, Slot::RIGHT_ONLY).max(unpaired(arriving, Slot::LEFT_ONLY));
        }
        let overfull = degrees.into_iter().filter(|&(_, degree)| degree > MAX_NEIGHBORS).min();
        overfull.map_or(Ok(()), |(vertex, _)| Err(Error::TooManyNeighbors(vertex)))
    }

    /// How many boundaries of this `kind`, up to `most`, lead from `vertex` to `neighbor`.
    fn count_boundaries(&self, vertex: usize, neighbor: i32, kind: i16, most: usize) -> usize {
        let ring = self.ring(vertex).unwrap_or_default();
        match self.long_rings.get(&vertex).and_then(|hub| hub.index(ring)) {
            Some(index) => index.boundaries(neighbor, kind).take(most).count(),
            None => {
                ring.iter().filter(|s| (s.vertex, s.kind) == (neighbor, kind)).take(most).count()
            }
        }
    }

    /// Links the unlinked faces, which end before face `end`.
    #[inline]
    pub(crate) fn link(
        &mut self,
        vertex_count: usize,
        faces: &Faces,
        end: usize,
    ) -> Result<(), Error> {
        if self.unlinked.total == 0 {
            return Ok(());
        }
        self.resize(vertex_count)?;
        // Grouping by counting visits every vertex, so it pays only for a large share of them.
        if self.unlinked.total > 16.max(vertex_count / 8) {
            self.link_many(faces, end)?;
        } else {
            self.link_few(faces, end)?;
        }
        (self.unlinked.first_face, self.unlinked.total, self.unlinked.most) = (end, 0, 0);
        Ok(())
    }

    /// Links in time that depends only on the number of new corners.
    fn link_few(&mut self, faces: &Faces, end: usize) -> Result<(), Error> {
        let mut sorted = std::mem::take(&mut self.unlinked.sorted);
        let mut corners = std::mem::take(&mut self.unlinked.corners);
        sorted.clear();
        corners.clear();
        sorted.try_reserve(self.unlinked.total)?;
        corners.try_reserve(self.unlinked.total)?;
        for_each_corner(faces, self.unlinked.first_face..end, |vertex, corner| {
            sorted.push((vertex, corner));
        });
        sorted.sort_unstable_by_key(|&(vertex, corner)| (vertex, corner.face, corner.place));
        let groups =
            || sorted.chunk_by(|a, b| a.0 == b.0).map(|group| (group[0].0 as usize, group));
        self.slots
            .reserve(groups().map(|(at, group)| room_for(self.runs[at], group.len())).sum())?;
        for (vertex, group) in groups() {
            corners.clear();
            corners.extend(group.iter().map(|&(_, corner)| corner));
            self.extend(vertex, &corners, faces);
            self.unlinked.counts[vertex] = 0;
        }
        (self.unlinked.sorted, self.unlinked.corners) = (sorted, corners);
        Ok(())
    }

    /// Sorts the corners into one block of slots. A closed ring has as many slots as corners, so
    /// it is then written over its own corners.
    #[inline(never)]
    fn link_many(&mut self, faces: &Faces, end: usize) -> Result<(), Error> {
        let (vertex_count, total) = (self.runs.len(), self.unlinked.total);
        let (mut growth, mut most) = (0, 0);
        for (&run, &count) in self.runs.iter().zip(&self.unlinked.counts) {
            growth += if count == 0 { 0 } else { room_for(run, count as usize) };
            most = most.max(count as usize);
        }
        let mut corners: Vec<Corner> = memory::with_capacity(most)?;
        let mut builder = RingBuilder::new(vertex_count, most)?;
        self.slots.reserve(total + growth)?;
        let block = self.slots.take(total);

        let mut counts = std::mem::take(&mut self.unlinked.counts);
        let ends = &mut counts[..vertex_count];
        let grouped: &mut [Corner] = bytemuck::cast_slice_mut(self.slots.get_mut(block));
        let mut sort = CountingSort::new(ends, grouped);
        let range = self.unlinked.first_face..end;
        for_each_corner(faces, range.clone(), |vertex, corner| sort.place(vertex as usize, corner));
        let style = |face: i32| faces.records[face as usize].style;
        let first_style = style(range.start as i32);
        let has_creases = faces
            .records
            .slices(range)
            .flatten()
            .any(|face| self.creases.edge_between(face.style, first_style) == Slot::CREASE);

        let mut start = 0;
        for (vertex, end) in ends.iter_mut().enumerate() {
            let count = *end - start;
            let home = Run { start: block.start + start, len: count, room: count, ..block };
            start = std::mem::take(end);
            if count == 0 {
                continue;
            }
            let waiting = bytemuck::cast_slice(self.slots.get(home));
            if self.runs[vertex].room == 0
                && let Some(ring) = builder.build_ring(waiting)
            {
                if has_creases {
                    RingBuilder::mark_creases(ring, |a, b| {
                        self.creases.edge_between(style(a), style(b))
                    });
                }
                self.runs[vertex] = if ring.len() == count as usize {
                    self.slots.get_mut(home).copy_from_slice(ring);
                    home
                } else {
                    self.slots.store(ring)
                };
                self.note_length(vertex, ring.len());
            } else {
                corners.clear();
                corners.extend_from_slice(waiting);
                self.extend(vertex, &corners, faces);
            }
        }
        self.unlinked.counts = counts;
        Ok(())
    }
}

/// The room that a ring moves to if it overflows while it gains `corners`.
#[inline]
pub(super) fn room_for(run: Run, corners: usize) -> usize {
    (run.len as usize + 2 * corners).next_power_of_two().max(8)
}
