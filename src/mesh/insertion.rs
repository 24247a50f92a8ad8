//! Delaunay meshes that grow point by point: split the triangle, then flip the edges around it.
//!
//! The flips are Lawson's, "Software for C1 Surface Interpolation" (1977). The order is that of
//! Amenta, Choi and Rote, "Incremental Constructions con BRIO" (2003): ever larger random samples,
//! each along a space-filling curve.
//!
//! One insertion is a chain of loads and of branches that no processor can guess. So a batch of
//! far-apart points goes in at once, sharing one queue of flips that is filled without branching.
//! Only edges that face a new point need a test, as long as the triangle across is an old one.
//! Where two new points' triangles meet, the edge waits until the batch is done.

use std::ops::Range;

use super::site::Site;
use super::walk::{LANES, Place};
use super::{OPEN, TriangleMesh, next, previous};
use crate::memory::{self, Grow, OutOfMemory};

/// Each round of insertion makes the mesh this many times larger.
const GROWTH: usize = 4;

/// The vertices that a mesh needs for each point of a batch, if those are seldom to meet.
const VERTICES_PER_LANE: usize = 8;

/// Rearranges `items`, which follow a curve, into the rounds of [`Delaunay::insert_rounds`].
pub fn deal_into_rounds(mut items: Vec<u32>) -> Result<Vec<u32>, OutOfMemory> {
    let mut rounds = memory::zeroed(items.len())?;
    let (mut count, mut random) = (items.len(), 0u64);
    while count > 0 {
        // One of each group, picked at random, goes on to the earlier rounds.
        let groups = count / GROWTH;
        let (others, odd) = rounds[groups..count].split_at_mut(groups * (GROWTH - 1));
        odd.copy_from_slice(&items[groups * GROWTH..count]);
        for (group, others) in others.chunks_exact_mut(GROWTH - 1).enumerate() {
            random = random.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let (members, picked) = (&items[group * GROWTH..], (random >> 48) as usize % GROWTH);
            for (rank, other) in others.iter_mut().enumerate() {
                *other = members[rank + usize::from(rank >= picked)];
            }
            items[group] = members[picked];
        }
        count = groups;
    }
    Ok(rounds)
}

/// A Delaunay mesh of the sites inserted so far.
pub struct Delaunay<S> {
    /// The triangles, which are clockwise.
    pub mesh: TriangleMesh,
    /// Each vertex that was left out, with the vertex that was already in its place.
    pub repeats: Vec<(u32, u32)>,
    sites: Vec<S>,
    /// Whether each vertex is in the batch that is going in.
    is_new: Vec<bool>,
    /// Room for the queue of edges to flip. Each faces a new vertex.
    flips: Vec<u32>,
    /// Edges between two new vertices' triangles, and those that flipping them has disturbed.
    waiting: Vec<u32>,
    /// Triangles that were set aside for a vertex and not needed.
    spare: Vec<u32>,
}

impl<S: Site> Delaunay<S> {
    /// Starts from `mesh`, which is Delaunay and convex, and has some of `sites` as its vertices.
    pub fn new(sites: Vec<S>, mut mesh: TriangleMesh) -> Result<Self, OutOfMemory> {
        mesh.reserve(2 * sites.capacity())?;
        let mut is_new = memory::with_capacity(sites.capacity())?;
        is_new.resize(sites.len(), false);
        let flips = memory::filled(0, 8 * LANES)?;
        let (repeats, waiting, spare) = Default::default();
        Ok(Self { mesh, repeats, sites, is_new, flips, waiting, spare })
    }

    /// The site of each vertex.
    pub fn sites(&self) -> &[S] {
        &self.sites
    }

    /// The finished mesh, with `names[v]` in place of each vertex `v`.
    pub fn into_mesh(mut self, names: &[u32]) -> TriangleMesh {
        self.mesh.corners.iter_mut().for_each(|vertex| *vertex = names[*vertex as usize]);
        self.mesh
    }

    /// Inserts `vertices`, whose sites are in the order that [`deal_into_rounds`] gives.
    pub fn insert_rounds(&mut self, vertices: Range<usize>) -> Result<(), OutOfMemory> {
        let mut start = vertices.start;
        for earlier in (0..=vertices.len().max(1).ilog(GROWTH)).rev() {
            let end = vertices.start + vertices.len() / GROWTH.pow(earlier);
            self.insert_round(start..end)?;
            start = end;
        }
        Ok(())
    }

    /// Inserts `vertex`, looking for its place from triangle `near`. Returns a triangle beside it.
    ///
    /// Its site is in the mesh, or beyond just one of the open edges.
    pub fn insert(&mut self, vertex: u32, near: u32) -> Result<u32, OutOfMemory> {
        let room = self.make_room(1)?;
        let triangle = self.insert_alone(vertex, near, room)?;
        self.drop_spare_triangles();
        Ok(triangle)
    }

    /// Inserts a vertex at a new `site`, as [`insert`](Self::insert) does.
    pub fn insert_site(&mut self, site: S, near: u32) -> Result<u32, OutOfMemory> {
        self.sites.try_push(site)?;
        self.is_new.try_push(false)?;
        self.insert(self.sites.len() as u32 - 1, near)
    }

    /// Inserts `vertex` in place of `triangle`, whose circle holds it.
    ///
    /// On the sphere this grows a convex hull, whether or not that is round the centre yet.
    pub fn insert_over(&mut self, vertex: u32, triangle: u32) -> Result<(), OutOfMemory> {
        let room = self.make_room(1)?;
        let queued = self.split(vertex, triangle, room, 0);
        self.flip_queued(queued)
    }

    /// Sets aside two triangles for each of `vertices` more, and returns the first.
    fn make_room(&mut self, vertices: usize) -> Result<u32, OutOfMemory> {
        let first = self.mesh.triangle_count();
        self.mesh.reserve(2 * vertices)?;
        self.mesh.corners.resize(3 * first + 6 * vertices, 0);
        self.mesh.twins.resize(3 * first + 6 * vertices, 0);
        Ok(first as u32)
    }

    /// Cuts the round into a stretch for each lane, and takes a vertex of each for every batch.
    fn insert_round(&mut self, vertices: Range<usize>) -> Result<(), OutOfMemory> {
        let lanes = (self.mesh.triangle_count() / (2 * VERTICES_PER_LANE)).clamp(1, LANES);
        // An odd length keeps the lanes from competing for the same few lines of the cache.
        let stretch = vertices.len().div_ceil(lanes) | 1;
        let first_room = self.make_room(vertices.len())?;
        // The triangles are laid out as the vertices are, whatever order they are made in.
        let room = |vertex: usize| first_room + 2 * (vertex - vertices.start) as u32;

        let (mut points, mut triangles, mut near) = ([S::default(); LANES], [0; LANES], 0);
        for (triangle, vertex) in triangles.iter_mut().zip(vertices.clone().step_by(stretch)) {
            near = self.mesh.walk(&self.sites, near, self.sites[vertex]).0;
            *triangle = near;
        }
        for first in vertices.clone().take(stretch) {
            let lanes = (vertices.end - first).div_ceil(stretch);
            let vertex = |lane: usize| first + lane * stretch;
            for (lane, point) in points[..lanes].iter_mut().enumerate() {
                *point = self.sites[vertex(lane)];
                self.is_new[vertex(lane)] = true;
            }
            self.mesh.approach(&self.sites, &points, &mut triangles, lanes);

            let (mut queued, mut left_out) = (0, 0u64);
            for (lane, (point, &triangle)) in points[..lanes].iter().zip(&triangles).enumerate() {
                let [a, b, c] = self.mesh.sites(&self.sites, triangle);
                let is_split = self.is_new[self.mesh.vertices(triangle)[2] as usize];
                if !is_split
                    && point.side(a, b) > 0.0
                    && point.side(b, c) > 0.0
                    && point.side(c, a) > 0.0
                {
                    queued = self.split(vertex(lane) as u32, triangle, room(vertex(lane)), queued);
                } else {
                    left_out |= 1 << lane;
                }
            }
            self.flip_queued(queued)?;
            (0..lanes).for_each(|lane| self.is_new[vertex(lane)] = false);
            self.flip_waiting()?;

            while left_out != 0 {
                let lane = left_out.trailing_zeros() as usize;
                left_out &= left_out - 1;
                triangles[lane] =
                    self.insert_alone(vertex(lane) as u32, triangles[lane], room(vertex(lane)))?;
            }
        }
        self.drop_spare_triangles();
        Ok(())
    }

    /// Inserts `vertex` wherever it falls, with `room` and the next as its new triangles.
    fn insert_alone(&mut self, vertex: u32, near: u32, room: u32) -> Result<u32, OutOfMemory> {
        let (triangle, place) = self.mesh.walk(&self.sites, near, self.sites[vertex as usize]);
        // A vertex on an edge makes a flat triangle, which is then certain to be flipped away.
        let queued = match place {
            Place::Within => self.split(vertex, triangle, room, 0),
            Place::Rim(edge) => {
                self.spare.try_push(room + 1)?;
                let (from, to) = (self.mesh.origin(edge), self.mesh.origin(next(edge)));
                self.mesh.corners.as_chunks_mut().0[room as usize] = [to, from, vertex];
                self.mesh.twins.as_chunks_mut().0[room as usize] = [OPEN; 3];
                self.mesh.join(3 * room, edge);
                self.flips[0] = 3 * room;
                usize::from(self.needs_flip(edge, self.mesh.sites(&self.sites, room)))
            }
            Place::At(present) => {
                self.spare.try_push(room)?;
                self.spare.try_push(room + 1)?;
                if present != vertex {
                    self.repeats.try_push((vertex, present))?;
                }
                0
            }
        };
        self.flip_queued(queued)?;
        Ok(triangle)
    }

    /// Whether the edge from `from` to `to`, which faces `apex` and has `twin`, is not Delaunay.
    #[inline(always)]
    fn needs_flip(&self, twin: u32, [from, to, apex]: [S; 3]) -> bool {
        twin != OPEN
            && apex.is_encircled([to, from, self.sites[self.mesh.origin(previous(twin)) as usize]])
    }

    /// Cuts `triangle` into three round `vertex`, which is the last corner of each. Adds their
    /// edges that need a flip to the `queued` ones, and returns how many there now are.
    #[inline(always)]
    fn split(&mut self, vertex: u32, triangle: u32, room: u32, mut queued: usize) -> usize {
        let [a, b, c] = self.mesh.vertices(triangle);
        let [at_a, at_b, at_c] = self.mesh.sites(&self.sites, triangle);
        let point = self.sites[vertex as usize];
        let outside: [u32; 3] = self.mesh.twins.as_chunks().0[triangle as usize];
        let [ab, bc, ca] = [3 * triangle, 3 * room, 3 * room + 3];

        self.flips[queued] = ab;
        queued += usize::from(self.needs_flip(outside[0], [at_a, at_b, point]));
        self.flips[queued] = bc;
        queued += usize::from(self.needs_flip(outside[1], [at_b, at_c, point]));
        self.flips[queued] = ca;
        queued += usize::from(self.needs_flip(outside[2], [at_c, at_a, point]));

        let (corners, twins) = (&mut self.mesh.corners[..], &mut self.mesh.twins[..]);
        corners[ab as usize + 2] = vertex;
        corners[bc as usize..][..6].copy_from_slice(&[b, c, vertex, c, a, vertex]);
        twins[ab as usize + 1..][..2].copy_from_slice(&[bc + 2, ca + 1]);
        let links = [outside[1], ca + 2, ab + 1, outside[2], ab + 2, bc + 1];
        twins[bc as usize..][..6].copy_from_slice(&links);
        for (twin, edge) in [(outside[1], bc), (outside[2], ca)] {
            if let Some(link) = twins.get_mut(twin as usize) {
                *link = edge;
            }
        }
        queued
    }

    /// Flips the first `queued` edges of the queue, and all that then need it round new vertices.
    #[inline(never)]
    fn flip_queued(&mut self, queued: usize) -> Result<(), OutOfMemory> {
        let (mut head, mut tail) = (0, queued);
        while head < tail {
            if tail + 2 > self.flips.len() {
                self.flips.try_reserve(tail)?;
                self.flips.resize(2 * tail, 0);
            }
            let edge = self.flips[head];
            head += 1;
            let twin = self.mesh.twins[edge as usize];
            let far = self.mesh.origin(previous(twin));
            if self.is_new[far as usize] {
                self.waiting.try_push(edge)?;
                continue;
            }
            let [from, to, apex] = [edge, twin, previous(edge)]
                .map(|edge| self.sites[self.mesh.origin(edge) as usize]);
            let far = self.sites[far as usize];
            let outside = [previous(twin), next(twin)].map(|edge| self.mesh.twins[edge as usize]);
            self.flips[tail] = edge;
            tail += usize::from(self.needs_flip(outside[0], [far, to, apex]));
            self.flips[tail] = next(twin);
            tail += usize::from(self.needs_flip(outside[1], [from, far, apex]));
            self.mesh.flip(edge, twin);
        }
        Ok(())
    }

    /// Makes the waiting edges Delaunay, testing all four sides after each flip.
    fn flip_waiting(&mut self) -> Result<(), OutOfMemory> {
        while let Some(edge) = self.waiting.pop() {
            let twin = self.mesh.twins[edge as usize];
            let corners = [edge, next(edge), previous(edge)].map(|edge| self.mesh.origin(edge));
            if self.needs_flip(twin, corners.map(|vertex| self.sites[vertex as usize])) {
                self.mesh.flip(edge, twin);
                self.waiting.try_reserve(4)?;
                self.waiting.extend([edge, next(edge), twin, next(twin)]);
            }
        }
        Ok(())
    }

    /// Fills each spare triangle's place with the mesh's last triangle.
    fn drop_spare_triangles(&mut self) {
        self.spare.sort_unstable();
        while let Some(spare) = self.spare.pop() {
            let last = self.mesh.corners.len() as u32 - 3;
            if 3 * spare != last {
                for (from, to) in (last..last + 3).zip(3 * spare..) {
                    self.mesh.corners[to as usize] = self.mesh.origin(from);
                    self.mesh.move_links(from, to);
                }
            }
            self.mesh.corners.truncate(last as usize);
            self.mesh.twins.truncate(last as usize);
        }
    }
}
