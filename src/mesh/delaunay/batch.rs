//! Inserts a batch of far-apart vertices into a Delaunay mesh at once.
//!
//! One insertion is a chain of dependent loads and unpredictable branches. The insertions of a batch
//! share one queue of edges, so their chains overlap and their circle tests run in vector registers.
//! That is why this has a flip loop of its own, which makes the benchmark row "World on the map, 1e5
//! random points" 1.6 times as fast.
//!
//! Invariant: an edge is flipped here only if it faces a new vertex and has an old vertex across it.
//! Where the triangles of two new vertices meet, the edge is left to the caller's ordinary flips.

use fearless_simd::{Simd, dispatch};
use glam::DVec2;

use super::flip::illegal_twin;
use super::links::Links;
use super::ties;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::{bits, vector_level};
use crate::geometry::circle_tests::{GROUP, in_circles, is_well_inside};
use crate::mesh::site::Site;
use crate::mesh::walk::LANES;
use crate::mesh::{OPEN, TriangleMesh};

/// How many edges the queue holds.
const CAPACITY: usize = 8 * LANES;

/// Stands in for the vertex across an open edge. While the sites are below 1e20, the vector test never
/// finds this in a circle.
const REMOTE: DVec2 = DVec2::splat(1e40);

/// The site of the apex of `twin`, which may be [`OPEN`].
#[inline(always)]
fn across(corners: &[u32], sites: &[DVec2], twin: u32) -> DVec2 {
    // As a `usize`, the edge before an open one is out of range too.
    let before = if twin.is_multiple_of(3) { twin as usize + 2 } else { twin as usize - 1 };
    *corners.get(before).map_or(&REMOTE, |&vertex| &sites[vertex as usize])
}

/// The vertices of a batch, one for each lane. Each has two unused triangles set aside: its room.
#[derive(Clone, Copy)]
pub struct BatchVertices {
    /// The vertex of lane 0.
    pub first: u32,
    /// The step from one lane's vertex to the next.
    pub stride: u32,
    /// The first triangle of the room of lane 0.
    pub first_room: u32,
}

impl BatchVertices {
    #[inline]
    pub fn vertex(self, lane: usize) -> u32 {
        self.first + lane as u32 * self.stride
    }

    #[inline]
    pub fn room(self, lane: usize) -> u32 {
        self.first_room + 2 * lane as u32 * self.stride
    }
}

/// Edges that face a new vertex and have yet to be tested, in a ring.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct EdgeQueue {
    /// The sites of each edge's two ends, of the new vertex, and of the vertex across the edge.
    from: [DVec2; CAPACITY],
    to: [DVec2; CAPACITY],
    apex: [DVec2; CAPACITY],
    far: [DVec2; CAPACITY],
    edges: [u32; CAPACITY],
    /// Each edge's twin when it was queued. If that has changed, the other side is queued too.
    twins: [u32; CAPACITY],
}

impl EdgeQueue {
    #[inline(always)]
    fn put<const N: usize>(
        &mut self,
        at: usize,
        [edges, twins]: [[u32; N]; 2],
        [from, to]: [[DVec2; N]; 2],
        apex: DVec2,
    ) {
        self.edges[at..at + N].copy_from_slice(&edges);
        self.twins[at..at + N].copy_from_slice(&twins);
        self.from[at..at + N].copy_from_slice(&from);
        self.to[at..at + N].copy_from_slice(&to);
        self.apex[at..at + N].fill(apex);
    }

    /// The circle tests of one group of edges: their ends, the `far` vertices, and the new ones.
    #[inline(always)]
    fn quads(&self, group: usize, far: [DVec2; GROUP]) -> [[DVec2; GROUP]; 4] {
        let of = |sites: &[DVec2; CAPACITY]| sites.as_chunks().0[group];
        [of(&self.to), of(&self.from), far, of(&self.apex)]
    }

    /// Tests up to 32 edges from `start` on. Sets bit `2 * k` if edge `k` of those is illegal.
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        mesh: &TriangleMesh,
        sites: &[DVec2],
        start: usize,
        count: usize,
    ) -> u64 {
        let groups =
            (start / GROUP..(start + count).div_ceil(GROUP)).map(|at| at % (CAPACITY / GROUP));
        let mut signs = 0;
        for (rank, at) in groups.clone().enumerate() {
            let mut far = [REMOTE; GROUP];
            for (far, &twin) in far.iter_mut().zip(&self.twins.as_chunks::<GROUP>().0[at]) {
                *far = across(&mesh.corners, sites, twin);
            }
            self.far.as_chunks_mut().0[at] = far;
            signs |= in_circles(simd, self.quads(at, far)) << (2 * GROUP * rank);
        }
        let tests = 0x5555_5555_5555_5555 >> (64 - 2 * count);
        let (mut illegal, mut in_doubt) = (signs & tests, tests & !(signs | signs >> 1));
        if in_doubt != 0 {
            for (rank, at) in groups.enumerate() {
                let quads = self.quads(at, self.far.as_chunks().0[at]);
                in_doubt &= !(ties::rectangles(simd, quads) << (2 * GROUP * rank));
            }
        }
        for bit in bits(in_doubt) {
            let at = (start + bit / 2) % CAPACITY;
            let is_illegal =
                ties::is_in_circle([self.to[at], self.from[at], self.far[at]], self.apex[at])
                    .unwrap_or_else(|| illegal_twin(mesh, sites, self.edges[at]).is_some());
            illegal |= u64::from(is_illegal) << bit;
        }
        illegal
    }
}

/// Whether `point` is in `triangle`, or on one edge that has an old triangle across it.
///
/// A point on an edge makes a flat triangle. Flipping removes that, unless the triangle across is flat
/// too, which only a new one can be.
#[cold]
fn is_barely_inside(
    links: &Links,
    sites: &[DVec2],
    is_new: &[bool],
    triangle: u32,
    point: DVec2,
) -> bool {
    let [a, b, c] = links.vertices(triangle).map(|vertex| sites[vertex as usize]);
    let sides = [point.side(a, b), point.side(b, c), point.side(c, a)];
    let corner = match sides.map(|side| side > 0.0) {
        [true, true, true] => return true,
        [false, true, true] => 0,
        [true, false, true] => 1,
        [true, true, false] => 2,
        _ => return false,
    };
    let far = links.vertex_across(3 * triangle + corner);
    sides[corner as usize] == 0.0 && far.is_some_and(|far| !is_new[far as usize])
}

/// The scratch memory for inserting batches.
pub struct BatchInserter {
    /// Whether each vertex is in the batch.
    is_new: Vec<bool>,
    queue: EdgeQueue,
}

impl BatchInserter {
    pub fn new(vertices: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { is_new: memory::zeroed(vertices)?, queue: bytemuck::Zeroable::zeroed() })
    }

    /// Inserts each member that lies in its lane's entry of `triangles`, unless another member has
    /// just split that triangle.
    ///
    /// Adds the edges that may not be Delaunay to `suspects`. Returns a bit for each lane left out.
    pub fn insert(
        &mut self,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        members: BatchVertices,
        triangles: &[u32],
        suspects: &mut Vec<u32>,
    ) -> Result<u64, OutOfMemory> {
        let level = vector_level();
        let left_out = dispatch!(level, _ => self.split_all(mesh, sites, members, triangles));
        let queued = 3 * (triangles.len() - left_out.count_ones() as usize);
        dispatch!(level, simd => self.flip_all(simd, mesh, sites, queued, suspects))?;
        (0..triangles.len()).for_each(|lane| self.is_new[members.vertex(lane) as usize] = false);
        Ok(left_out)
    }

    /// Splits the members' triangles and queues their edges. Returns the lanes left out.
    #[inline(always)]
    fn split_all(
        &mut self,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        members: BatchVertices,
        triangles: &[u32],
    ) -> u64 {
        let (mut links, is_new) = (Links::of(mesh), &mut self.is_new[..sites.len()]);
        let (mut queued, mut left_out) = (0, 0);
        for (lane, &triangle) in triangles.iter().enumerate() {
            let (vertex, [a, b, c]) = (members.vertex(lane), links.vertices(triangle));
            let [at_a, at_b, at_c] = [sites[a as usize], sites[b as usize], sites[c as usize]];
            let point = sites[vertex as usize];
            let is_inside = is_well_inside([at_a, at_b, at_c], point)
                || is_barely_inside(&links, sites, is_new, triangle, point);
            // A split leaves its new vertex as the last corner.
            if is_new[c as usize] || !is_inside {
                left_out |= 1 << lane;
                continue;
            }
            is_new[vertex as usize] = true;
            let sides = links.split(triangle, vertex, members.room(lane));
            self.queue.put(queued, sides, [[at_a, at_b, at_c], [at_b, at_c, at_a]], point);
            queued += 3;
        }
        left_out
    }

    /// Tests the first `queued` edges, flips those that need it, and goes on with the new sides.
    #[inline(always)]
    fn flip_all<S: Simd>(
        &mut self,
        simd: S,
        mesh: &mut TriangleMesh,
        sites: &[DVec2],
        queued: usize,
        suspects: &mut Vec<u32>,
    ) -> Result<(), OutOfMemory> {
        let (queue, is_new) = (&mut self.queue, &self.is_new[..]);
        // Flips add edges in pairs, which must not straddle the ring's end: pad with a legal edge.
        queue.put(queued, [[0], [OPEN]], [[DVec2::X], [DVec2::Y]], DVec2::ZERO);
        let (mut head, mut tail) = (0, queued.next_multiple_of(2));
        while head < tail {
            let (start, count) = (head, (tail - head).min(32));
            let illegal = queue.test(simd, mesh, sites, start, count);
            head += count.next_multiple_of(GROUP);
            tail = tail.max(head);

            let (mut links, mut postponed) = (Links::of(mesh), 0);
            for bit in bits(illegal) {
                let at = (start + bit / 2) % CAPACITY;
                let is_free = |far: u32| !is_new[far as usize] && tail - start < CAPACITY;
                let Some(sides) = links.flip_if(queue.edges[at], queue.twins[at], is_free) else {
                    postponed |= 1 << bit;
                    continue;
                };
                let ends = [[queue.far[at], queue.from[at]], [queue.to[at], queue.far[at]]];
                queue.put(tail & (CAPACITY - 2), sides, ends, queue.apex[at]);
                tail += 2;
            }
            for bit in bits(postponed) {
                suspects.try_push(queue.edges[(start + bit / 2) % CAPACITY])?;
            }
        }
        Ok(())
    }
}
