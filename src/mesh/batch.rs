//! The splits and flips that put a batch of far-apart vertices into a Delaunay mesh at once.
//!
//! One insertion is a chain of loads and of branches that no processor can guess. A batch shares
//! one queue of flips, which is filled without branching, so the chains overlap. Only edges that
//! face a new vertex need a test, as long as the triangle across is an old one. Where two new
//! vertices' triangles meet, the edge waits until the rest are done.

use fearless_simd::{Level, Simd, dispatch};
use glam::DVec2;

use super::walk::LANES;
use super::{OPEN, TriangleMesh, next, previous};
use crate::geometry::circle_tests::{GROUP, in_circles, is_in_circle, is_well_inside};
use crate::memory::{self, Grow, OutOfMemory};

/// Stands in for the vertex across an open edge: the filter never finds this in a circle.
const REMOTE: DVec2 = DVec2::splat(1e40);

/// How many edges the queue holds.
const CAPACITY: usize = 8 * LANES;

/// The vertices of a batch, which are evenly spaced, each with two triangles set aside for it.
#[derive(Clone, Copy)]
pub struct Members {
    pub first: u32,
    pub stride: u32,
    pub first_room: u32,
}

impl Members {
    #[inline(always)]
    pub fn vertex(self, lane: usize) -> u32 {
        self.first + lane as u32 * self.stride
    }

    #[inline(always)]
    pub fn room(self, lane: usize) -> u32 {
        self.first_room + 2 * lane as u32 * self.stride
    }
}

/// Edges that face a new vertex and have yet to be tested, in a ring.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Queue {
    /// The sites of each edge's two ends, of the new vertex, and of the vertex across the edge.
    from: [DVec2; CAPACITY],
    to: [DVec2; CAPACITY],
    apex: [DVec2; CAPACITY],
    far: [DVec2; CAPACITY],
    edges: [u32; CAPACITY],
    /// Each edge's twin when it was queued. If that has changed, the other side is queued too.
    twins: [u32; CAPACITY],
}

impl Queue {
    #[inline(always)]
    fn put<const N: usize>(
        &mut self,
        at: usize,
        edges: [u32; N],
        twins: [u32; N],
        ends: [[DVec2; N]; 2],
        apex: DVec2,
    ) {
        self.edges[at..at + N].copy_from_slice(&edges);
        self.twins[at..at + N].copy_from_slice(&twins);
        self.from[at..at + N].copy_from_slice(&ends[0]);
        self.to[at..at + N].copy_from_slice(&ends[1]);
        self.apex[at..at + N].fill(apex);
    }

    /// Tests `count` edges from `start` on. Returns the first of two bits for each that must flip.
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        mesh: &TriangleMesh,
        sites: &[DVec2],
        start: usize,
        count: usize,
    ) -> u64 {
        let mut signs = 0;
        for group in 0..count.div_ceil(GROUP) {
            let at = (start / GROUP + group) % (CAPACITY / GROUP);
            let twins: [u32; GROUP] = self.twins.as_chunks().0[at];
            let corners = &mesh.corners[..];
            let far = [
                across(corners, sites, twins[0]),
                across(corners, sites, twins[1]),
                across(corners, sites, twins[2]),
                across(corners, sites, twins[3]),
            ];
            self.far.as_chunks_mut().0[at] = far;
            let quads = [
                self.from.as_chunks().0[at],
                self.to.as_chunks().0[at],
                far,
                self.apex.as_chunks().0[at],
            ];
            signs |= in_circles(simd, quads) << (2 * GROUP * group);
        }
        let tests = 0x5555_5555_5555_5555 >> (64 - 2 * count);
        let mut illegal = signs & tests;
        for bit in bits(tests & !(signs | signs >> 1)) {
            let edge = self.edges[(start + bit / 2) % CAPACITY];
            illegal |= u64::from(needs_flip(mesh, sites, edge)) << bit;
        }
        illegal
    }
}

/// The places of the bits that are set in `word`.
#[inline(always)]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = std::num::NonZero::new(word)?.trailing_zeros();
        word &= word - 1;
        Some(bit as usize)
    })
}

/// What inserting needs besides the mesh.
pub struct Batch {
    /// Whether each vertex is in the batch.
    pub is_new: Vec<bool>,
    /// Edges that may not be Delaunay, to be flipped the plain way.
    pub waiting: Vec<u32>,
    level: Level,
    queue: Queue,
}

impl Batch {
    pub fn new(vertices: usize) -> Result<Self, OutOfMemory> {
        let (is_new, queue) = (memory::zeroed(vertices)?, bytemuck::Zeroable::zeroed());
        Ok(Self { is_new, waiting: Vec::new(), level: Level::new(), queue })
    }

    /// Inserts each member that is strictly inside its one of `triangles`, and is the first there.
    ///
    /// Returns a bit for each lane that is left out.
    pub fn insert(
        &mut self,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        members: Members,
        triangles: &[u32],
    ) -> Result<u64, OutOfMemory> {
        let (queued, left_out) = dispatch!(self.level, _ => {
            self.split_all::<true>(mesh, sites, members, triangles)
        });
        dispatch!(self.level, simd => self.flip_all(simd, mesh, sites, queued))?;
        (0..triangles.len()).for_each(|lane| self.is_new[members.vertex(lane) as usize] = false);
        self.flip_waiting(mesh, sites)?;
        Ok(left_out)
    }

    /// Inserts `vertex`, which is in `triangle` or on an edge of it that has a twin.
    pub fn insert_one(
        &mut self,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        vertex: u32,
        triangle: u32,
        room: u32,
    ) -> Result<(), OutOfMemory> {
        let members = Members { first: vertex, stride: 0, first_room: room };
        let (queued, _) = self.split_all::<false>(mesh, sites, members, &[triangle]);
        dispatch!(self.level, simd => self.flip_all(simd, mesh, sites, queued))?;
        self.flip_waiting(mesh, sites)
    }

    /// Cuts each of `triangles` into three, whose last corner is its member, and queues their edges.
    ///
    /// If `WARY`, it leaves out any that is already cut or does not hold its member. Returns how
    /// many edges are queued, and a bit for each lane left out.
    #[inline(always)]
    fn split_all<const WARY: bool>(
        &mut self,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        members: Members,
        triangles: &[u32],
    ) -> (usize, u64) {
        let is_new = &mut self.is_new[..sites.len()];
        let corners = &mut mesh.corners[..];
        let twins = &mut mesh.twins[..corners.len()];
        let (mut queued, mut left_out) = (0, 0);
        for (lane, &triangle) in triangles.iter().enumerate() {
            let (vertex, ab) = (members.vertex(lane), 3 * triangle as usize);
            let [c, b, a] = [corners[ab + 2], corners[ab + 1], corners[ab]];
            let outside = [twins[ab], twins[ab + 1], twins[ab + 2]];
            let [at_a, at_b, at_c] = [sites[a as usize], sites[b as usize], sites[c as usize]];
            let point = sites[vertex as usize];
            if WARY {
                if is_new[c as usize] || !is_well_inside([at_a, at_b, at_c], point) {
                    left_out |= 1 << lane;
                    continue;
                }
                is_new[vertex as usize] = true;
            }

            let (ab, bc) = (ab as u32, 3 * members.room(lane));
            let ca = bc + 3;
            corners[ab as usize + 2] = vertex;
            corners[bc as usize..bc as usize + 6].copy_from_slice(&[b, c, vertex, c, a, vertex]);
            (twins[ab as usize + 1], twins[ab as usize + 2]) = (bc + 2, ca + 1);
            let links = [outside[1], ca + 2, ab + 1, outside[2], ab + 2, bc + 1];
            twins[bc as usize..bc as usize + 6].copy_from_slice(&links);
            relink(twins, outside[1], bc);
            relink(twins, outside[2], ca);

            let ends = [[at_a, at_b, at_c], [at_b, at_c, at_a]];
            self.queue.put(queued, [ab, bc, ca], outside, ends, point);
            queued += 3;
        }
        (queued, left_out)
    }

    /// Tests the first `queued` edges, flips those that need it, and goes on with the new sides.
    #[inline(always)]
    fn flip_all<S: Simd>(
        &mut self,
        simd: S,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        queued: usize,
    ) -> Result<(), OutOfMemory> {
        let (queue, is_new) = (&mut self.queue, &self.is_new[..]);
        // Flips add edges in pairs, which must not straddle the ring's end: pad with a legal edge.
        let (mut head, mut tail) = (0, queued);
        if queued % 2 == 1 {
            queue.put(queued, [0], [OPEN], [[DVec2::X], [DVec2::NEG_Y]], DVec2::ZERO);
            tail += 1;
        }
        while head < tail {
            let (start, count) = (head, (tail - head).min(32));
            let illegal = queue.test(simd, mesh, sites, start, count);
            head += count.next_multiple_of(GROUP);
            tail = tail.max(head);

            let corners = &mut mesh.corners[..];
            let twins = &mut mesh.twins[..corners.len()];
            let mut postponed = 0;
            for bit in bits(illegal) {
                let at = (start + bit / 2) % CAPACITY;
                let edge = queue.edges[at];
                let twin = twins[edge as usize];
                let (before_edge, before_twin, after_twin) =
                    (previous(edge), previous(twin), next(twin));
                let far = corners[before_twin as usize];
                if is_new[far as usize] || tail - start >= CAPACITY {
                    postponed |= 1 << bit;
                    continue;
                }
                let outside = [twins[before_twin as usize], twins[after_twin as usize]];
                let (apex, spoke) = (corners[before_edge as usize], twins[before_edge as usize]);
                (corners[edge as usize], corners[twin as usize]) = (far, apex);
                (twins[edge as usize], twins[twin as usize]) = (outside[0], spoke);
                (twins[before_edge as usize], twins[before_twin as usize]) =
                    (before_twin, before_edge);
                relink(twins, outside[0], edge);
                relink(twins, spoke, twin);

                let ends = [[queue.far[at], queue.from[at]], [queue.to[at], queue.far[at]]];
                queue.put(tail & (CAPACITY - 2), [edge, after_twin], outside, ends, queue.apex[at]);
                tail += 2;
            }
            for bit in bits(postponed) {
                self.waiting.try_push(queue.edges[(start + bit / 2) % CAPACITY])?;
            }
        }
        Ok(())
    }

    /// Makes the waiting edges Delaunay, testing all four sides after each flip.
    pub fn flip_waiting(
        &mut self,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
    ) -> Result<(), OutOfMemory> {
        while let Some(edge) = self.waiting.pop() {
            if needs_flip(mesh, sites, edge) {
                let twin = mesh.twins[edge as usize];
                mesh.flip(edge, twin);
                self.waiting.try_reserve(4)?;
                self.waiting.extend([edge, next(edge), twin, next(twin)]);
            }
        }
        Ok(())
    }
}

/// The site that faces `twin`, which may be [`OPEN`].
#[inline(always)]
fn across(corners: &[u32], sites: &[DVec2], twin: u32) -> DVec2 {
    const _: () = assert!(OPEN.is_multiple_of(3));
    let before = if twin.is_multiple_of(3) { twin as usize + 2 } else { twin as usize - 1 };
    *corners.get(before).map_or(&REMOTE, |&vertex| &sites[vertex as usize])
}

/// Points `twin`, which may be [`OPEN`], at `edge`.
#[inline(always)]
fn relink(twins: &mut [u32], twin: u32, edge: u32) {
    if let Some(link) = twins.get_mut(twin as usize) {
        *link = edge;
    }
}

/// Whether `edge` is not Delaunay.
#[inline(never)]
fn needs_flip(mesh: &TriangleMesh, sites: &[DVec2], edge: u32) -> bool {
    let site = |edge: u32| sites[mesh.origin(edge) as usize];
    mesh.free_twin(edge).is_some_and(|twin| {
        is_in_circle([site(edge), site(twin), site(previous(twin))], site(previous(edge)))
    })
}
