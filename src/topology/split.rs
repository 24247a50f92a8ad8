//! Splits each non-manifold vertex, whose ring has several loops, into one vertex for each loop.
//!
//! Every slot that starts or ends at such a vertex is first matched to the edge of a face that it
//! stands for. The faces' corners are then renumbered, and the slots copy the new numbers from them.
//! Only rings and corners are read, so this also works on a mesh built through the setters. Nothing
//! changes until all of it has been checked and all memory reserved.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashMap;

use super::records::{Slot, Vertex};
use super::{Error, Mesh, in_range, out_of_range};
use crate::base::memory::{self, Grow, OutOfMemory};

/// A vertex to split.
struct NonManifoldVertex {
    vertex: usize,
    /// For each slot, the number of its loop: at first as found, then by earliest corner.
    loop_of: Vec<u16>,
    /// For each loop as found, its earliest corner as a face and a place in it.
    earliest: Vec<(i32, u32)>,
    /// The vertex that the second loop gets; later loops get the following ones.
    first_copy: usize,
}

impl NonManifoldVertex {
    fn vertex_of_loop(&self, number: usize) -> usize {
        if number == 0 { self.vertex } else { self.first_copy + number - 1 }
    }
}

/// An edge of a face, as one of its ends sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    vertex: i32,
    neighbor: i32,
    face: i32,
    /// Whether the face runs from `neighbor` to `vertex`.
    arrives: bool,
}

/// A slot, with the places in its face of the vertex that has it and of the one that it names.
struct SlotMatch {
    edge: HalfEdge,
    slot: usize,
    near: u32,
    far: u32,
}

/// The vertices to split.
struct NonManifoldVertices {
    list: Vec<NonManifoldVertex>,
    /// For each of them, its index in `list`.
    ranks: HashMap<i32, usize>,
}

impl Mesh {
    /// Gives each loop of each vertex in `range` a vertex of its own, at the same place.
    ///
    /// The loop with the earliest corner keeps the index; the others are appended in that order.
    pub fn split(&mut self, range: Range<usize>) -> Result<(), Error> {
        let count = self.vertices.len();
        if let Some(bound) =
            [range.start, range.end].into_iter().find(|&at| at > range.end.min(count))
        {
            return Err(out_of_range("vertex", bound, count));
        }
        self.link()?;
        let mut to_split = self.find_non_manifold(range)?;
        if to_split.list.is_empty() {
            return Ok(());
        }
        let matches = self.match_slots(&to_split)?;
        let total = to_split.number_loops(&matches, count)?;

        let longest =
            to_split.list.iter().map(|original| original.loop_of.len()).max().unwrap_or(0);
        let (mut order, mut ring) =
            (memory::with_capacity(longest)?, memory::with_capacity(longest)?);
        let mut new_places = memory::filled(0, longest)?;
        self.rings
            .slots
            .reserve(to_split.list.iter().map(|original| original.loop_of.len()).sum())?;
        self.vertices.reserve(total)?;
        self.vertices.flags.first_mut(total)?;
        self.vertices.next_copies.first_mut(total)?;
        self.rings.resize(total)?;

        self.rename(&to_split, &matches)?;
        for original in &to_split.list {
            self.copy_vertex(original);
            self.distribute_slots(original, &mut order, &mut new_places, &mut ring);
        }
        Ok(())
    }

    fn find_non_manifold(&self, range: Range<usize>) -> Result<NonManifoldVertices, Error> {
        let mut to_split = NonManifoldVertices { list: Vec::new(), ranks: HashMap::new() };
        for vertex in range {
            self.rings.check(vertex, self.faces.len())?;
            let ring = self.rings.ring(vertex)?;
            if ring.is_empty() || walk(ring, 0).count() == ring.len() {
                continue;
            }
            let (mut loop_of, mut loops) = (memory::filled(u16::MAX, ring.len())?, 0);
            for first in 0..ring.len() {
                if loop_of[first] == u16::MAX {
                    walk(ring, first).for_each(|slot| loop_of[slot] = loops);
                    loops += 1;
                }
            }
            let earliest = memory::filled((i32::MAX, 0), loops.into())?;
            to_split.ranks.try_reserve(1).map_err(|_| OutOfMemory)?;
            to_split.ranks.insert(vertex as i32, to_split.list.len());
            to_split.list.try_push(NonManifoldVertex {
                vertex,
                loop_of,
                earliest,
                first_copy: 0,
            })?;
        }
        Ok(to_split)
    }

    /// Matches each slot that has a vertex to split at either end to its edge.
    fn match_slots(&self, to_split: &NonManifoldVertices) -> Result<Vec<SlotMatch>, Error> {
        let is_split = |vertex: i32| to_split.ranks.contains_key(&vertex);
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for original in &to_split.list {
            vertices.try_push(original.vertex as i32)?;
            for slot in self.rings.ring(original.vertex)? {
                vertices.try_push(slot.vertex)?;
                faces.try_push(slot.face)?;
            }
        }
        for list in [&mut vertices, &mut faces] {
            list.sort_unstable();
            list.dedup();
        }

        let mut matches = Vec::new();
        for vertex in vertices {
            self.rings.check(vertex as usize, self.faces.len())?;
            let all = is_split(vertex);
            for (place, slot) in self.rings.ring(vertex as usize)?.iter().enumerate() {
                if all || is_split(slot.vertex) {
                    let arrives = slot.kind == Slot::RIGHT_ONLY;
                    let edge = HalfEdge { vertex, neighbor: slot.vertex, face: slot.face, arrives };
                    matches.try_push(SlotMatch { edge, slot: place, near: 0, far: 0 })?;
                }
            }
        }
        let mut edges = Vec::new();
        for face in faces {
            let corners = self.faces.corners(face as usize)?;
            for (start, &from) in corners.iter().enumerate() {
                in_range("vertex", from as usize, self.vertices.len())?;
                let end = (start + 1) % corners.len();
                let to = corners[end];
                if is_split(from) || is_split(to) {
                    let places = Reverse((start as u32, end as u32));
                    edges.try_push((
                        HalfEdge { vertex: from, neighbor: to, face, arrives: false },
                        places,
                    ))?;
                    edges.try_push((
                        HalfEdge { vertex: to, neighbor: from, face, arrives: true },
                        places,
                    ))?;
                }
            }
        }

        // Where a face has one edge several times, its slots come in the same order, and those
        // left unpaired are the last. So both lists are matched from the back.
        matches.sort_unstable_by_key(|found| (found.edge, Reverse(found.slot)));
        edges.sort_unstable();
        let mut edges = edges.into_iter();
        for found in &mut matches {
            let HalfEdge { vertex, face, arrives, .. } = found.edge;
            let (_, Reverse((start, end))) = edges
                .find(|edge| edge.0 == found.edge)
                .ok_or(Error::MissingEdge { vertex: vertex as usize, face: face as usize })?;
            (found.near, found.far) = if arrives { (end, start) } else { (start, end) };
        }
        Ok(matches)
    }

    /// Renumbers the faces' corners, and then the slots that name them.
    fn rename(
        &mut self,
        to_split: &NonManifoldVertices,
        matches: &[SlotMatch],
    ) -> Result<(), Error> {
        for found in matches {
            if let Some(&rank) = to_split.ranks.get(&found.edge.vertex) {
                let original = &to_split.list[rank];
                let corners = self.faces.corners_mut(found.edge.face as usize)?;
                corners[found.near as usize] =
                    original.vertex_of_loop(original.loop_of[found.slot].into()) as i32;
            }
        }
        for found in matches {
            let (vertex, face) = (found.edge.vertex as usize, found.edge.face as usize);
            let neighbor = self.faces.corners_mut(face)?[found.far as usize];
            let slot = Slot { vertex: neighbor, ..self.rings.ring(vertex)?[found.slot] };
            self.rings.set_slot(vertex, found.slot, slot)?;
        }
        Ok(())
    }

    /// Appends the copies of a vertex, and links them into its `next_copy` list.
    fn copy_vertex(&mut self, original: &NonManifoldVertex) {
        let vertex = original.vertex;
        let copies = original.first_copy..original.vertex_of_loop(original.earliest.len());
        copies.clone().for_each(|_| self.vertices.push_unwelded(Some(vertex)));
        let flags = self.vertices.flags.listed_mut();
        flags[vertex] |= Vertex::SPLIT;
        let copied = flags[vertex];
        flags[copies.clone()].fill(copied);
        let next = self.vertices.next_copies.listed_mut();
        let after_last = std::mem::replace(&mut next[vertex], copies.start as i32);
        copies.clone().for_each(|copy| next[copy] = copy as i32 + 1);
        next[copies.end - 1] = if after_last < 0 { vertex as i32 } else { after_last };
    }

    /// Gives each copy of a vertex the slots of its loop, in their old order. The buffers must
    /// already be large enough.
    fn distribute_slots(
        &mut self,
        original: &NonManifoldVertex,
        order: &mut Vec<usize>,
        new_places: &mut [i16],
        ring: &mut Vec<Slot>,
    ) {
        let old = self.rings.runs[original.vertex];
        order.clear();
        order.extend(0..original.loop_of.len());
        order.sort_unstable_by_key(|&slot| (original.loop_of[slot], slot));
        for (number, members) in
            order.chunk_by(|&a, &b| original.loop_of[a] == original.loop_of[b]).enumerate()
        {
            for (place, &slot) in members.iter().enumerate() {
                new_places[slot] = place as i16;
            }
            let slots = self.rings.slots.get(old);
            ring.clear();
            ring.extend(members.iter().map(|&slot| slots[slot]).map(|slot| Slot {
                next: new_places[slot.next as usize],
                previous: new_places[slot.previous as usize],
                ..slot
            }));
            let vertex = original.vertex_of_loop(number);
            self.rings.runs[vertex] = self.rings.slots.store(ring);
            self.rings.ring_was_rewritten(vertex);
        }
        self.rings.slots.release(old);
    }
}

impl NonManifoldVertices {
    /// Orders each vertex's loops, and gives them vertices from `count` on. Returns the new count.
    fn number_loops(&mut self, matches: &[SlotMatch], mut count: usize) -> Result<usize, Error> {
        for found in matches {
            if let Some(&rank) = self.ranks.get(&found.edge.vertex) {
                let original = &mut self.list[rank];
                let earliest = &mut original.earliest[usize::from(original.loop_of[found.slot])];
                *earliest = (found.edge.face, found.near).min(*earliest);
            }
        }
        let mut sorted = Vec::new();
        for original in &mut self.list {
            sorted.clear();
            sorted.try_reserve(original.earliest.len())?;
            sorted.extend(original.earliest.iter().copied().zip(0u16..));
            sorted.sort_unstable();
            for number in &mut original.loop_of {
                let found = (original.earliest[usize::from(*number)], *number);
                *number = sorted.partition_point(|&other| other < found) as u16;
            }
            original.first_copy = count;
            count += original.earliest.len() - 1;
        }
        Ok(count)
    }
}

/// The slots of the loop through `first`, in a ring that has been checked.
fn walk(ring: &[Slot], first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), move |&slot| {
        Some(ring[slot].next as usize).filter(|&next| next != first)
    })
}
