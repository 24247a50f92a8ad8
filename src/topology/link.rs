//! Puts the faces that were added since the last read into the rings of their vertices.
//!
//! A vertex sees both directions of each of its edges, so its ring follows from its own corners alone.
//! The corners are therefore grouped by vertex: by a comparison sort if they are few, and by a counting
//! sort if they are many (benchmark rows "pfMesh, real models" and "pfMesh, large").
//!
//! Invariants: the slots come out the same however the faces were divided into batches, and all memory
//! is reserved before any ring changes.

use hashbrown::HashMap;

use super::build_ring::RingBuilder;
use super::faces::Faces;
use super::pool::Run;
use super::records::Slot;
use super::rings::Rings;
use super::unlinked::{FaceCorner, for_each_corner};
use super::{Error, MAX_NEIGHBORS};
use crate::base::memory::{self, OutOfMemory};
use crate::base::sort::CountingSort;

impl Rings {
    /// Whether every ring is sure to stay within `MAX_NEIGHBORS`, even with `corners` more corners.
    #[inline]
    pub(super) fn has_room(&self, corners: usize) -> bool {
        self.longest + 2 * (self.unlinked.most as usize + corners) <= MAX_NEIGHBORS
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

        self.unlinked.remove(faces, first);
        let linked = self.link(vertex_count, faces, first);
        faces.for_each(first..faces.len(), |_, vertices| self.unlinked.add(vertices));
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
        match self.long_rings.get(&vertex).and_then(|long| long.index(ring)) {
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
        let mut sorted = std::mem::take(&mut self.sorted_corners);
        let mut corners = std::mem::take(&mut self.corners_of_one);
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
        self.slots.reserve(
            groups().map(|(at, group)| self.runs[at].room_to_gain(2 * group.len())).sum(),
        )?;
        for (vertex, group) in groups() {
            corners.clear();
            corners.extend(group.iter().map(|&(_, corner)| corner));
            self.extend(vertex, &corners, faces);
            self.unlinked.counts[vertex] = 0;
        }
        (self.sorted_corners, self.corners_of_one) = (sorted, corners);
        Ok(())
    }

    /// Sorts the corners into one block of slots. A closed ring has as many slots as corners, so
    /// it is then written over its own corners.
    #[inline(never)]
    fn link_many(&mut self, faces: &Faces, end: usize) -> Result<(), Error> {
        let (vertex_count, total) = (self.runs.len(), self.unlinked.total);
        let (mut growth, mut most) = (0, 0);
        for (&run, &count) in self.runs.iter().zip(&self.unlinked.counts) {
            growth += if count == 0 { 0 } else { run.room_to_gain(2 * count as usize) };
            most = most.max(count as usize);
        }
        let mut corners: Vec<FaceCorner> = memory::with_capacity(most)?;
        let mut builder = RingBuilder::new(vertex_count, most)?;
        self.slots.reserve(growth)?;
        let chunk = self.slots.add_chunk(memory::zeroed(total)?)?;

        let mut counts = std::mem::take(&mut self.unlinked.counts);
        let ends = &mut counts[..vertex_count];
        let grouped: &mut [FaceCorner] = bytemuck::cast_slice_mut(self.slots.chunk_mut(chunk));
        let mut sort = CountingSort::new(ends, grouped);
        let range = self.unlinked.first_face..end;
        for_each_corner(faces, range.clone(), |vertex, corner| sort.place(vertex as usize, corner));
        let style = |face: i32| faces.styles.get(face as usize);
        let has_creases = !faces.styles.is_uniform_from(range.start);

        let mut start = 0;
        for (vertex, end) in ends.iter_mut().enumerate() {
            let count = (*end - start) as u16;
            let home = Run { chunk, start, len: count, room: count };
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
