//! The Delaunay mesh of points in the plane, by insertion: walk to each point, split the triangle
//! there or extend the hull, then flip.
//!
//! Invariant: between batches, the mesh is Delaunay and covers the convex hull of the points so far.
//! After Guibas, Knuth and Sharir, "Randomized incremental construction of Delaunay and Voronoi
//! diagrams" (1992).

use std::ops::Range;

use fearless_simd::dispatch;
use glam::DVec2;

use super::batch::{BatchInserter, BatchVertices};
use super::flip::{Retest, flip_stacked, illegal_twin};
use super::links::Links;
use super::rounds::{USUAL_EXTRAS, rounds};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::{bits, vector_level};
use crate::base::sort::sort_compactly;
use crate::mesh::site::Site;
use crate::mesh::walk::{LANES, Place};
use crate::mesh::{OPEN, TriangleMesh, next};

/// A round goes in by sections of this many vertices, whose triangles fit the cache.
const SECTION: usize = 1 << 13;

/// A batch has at most one lane for this many vertices of the mesh, so that lanes seldom collide.
const VERTICES_PER_LANE: usize = 8;

/// The first three of `sites` that are not on a line, counter-clockwise.
fn first_triangle(sites: &[DVec2]) -> Option<[u32; 3]> {
    let second = sites.iter().position(|&site| site != sites[0])?;
    let side = |third: usize| sites[third].side(sites[0], sites[second]);
    let third = (second + 1..sites.len()).find(|&third| side(third) != 0.0)?;
    Some(if side(third) > 0.0 { [0, second, third] } else { [0, third, second] }.map(|v| v as u32))
}

/// A Delaunay mesh, in the plane, of the sites inserted so far.
pub struct Delaunay {
    /// The triangles, which cover the sites' convex hull.
    pub mesh: TriangleMesh,
    /// Each vertex that was left out, with the vertex that was already in its place.
    pub repeats: Vec<(u32, u32)>,
    sites: Vec<DVec2>,
    /// Edges that may not be Delaunay.
    suspects: Vec<u32>,
    /// Triangles that were set aside for a vertex and not needed.
    spare: Vec<u32>,
}

impl Delaunay {
    /// The mesh of `sites`, or `None` if they are all on a line.
    ///
    /// The first `framing` of them go in first. It is quickest if they, and the rest, are each in
    /// [rounds](super::rounds).
    pub fn of(sites: Vec<DVec2>, framing: usize) -> Result<Option<Self>, OutOfMemory> {
        let (mesh, repeats, suspects, spare) = Default::default();
        let mut delaunay = Self { mesh, repeats, sites, suspects, spare };
        let Self { mesh, sites, .. } = &mut delaunay;
        let Some(corners) = first_triangle(sites) else { return Ok(None) };
        mesh.corners = memory::with_capacity(6 * (sites.len() + USUAL_EXTRAS))?;
        mesh.twins = memory::with_capacity(6 * (sites.len() + USUAL_EXTRAS))?;
        mesh.corners.extend(corners);
        mesh.twins.extend([OPEN; 3]);
        let (mut batch, count) = (BatchInserter::new(sites.len())?, sites.len());
        delaunay.insert_rounds(0..framing, &mut batch)?;
        delaunay.insert_rounds(framing..count, &mut batch)?;
        debug_assert_eq!(delaunay.mesh.check_delaunay(&delaunay.sites), Ok(()));
        Ok(Some(delaunay))
    }

    /// The site of each vertex.
    pub fn sites(&self) -> &[DVec2] {
        &self.sites
    }

    /// The mesh, and the vector of its sites.
    pub fn into_parts(self) -> (TriangleMesh, Vec<DVec2>) {
        (self.mesh, self.sites)
    }

    /// Flips the suspects, and whatever that puts in doubt.
    #[inline]
    fn flip_suspects(&mut self, retest: Retest) -> Result<(), OutOfMemory> {
        let Self { mesh, sites, suspects, .. } = self;
        flip_stacked(mesh, suspects, retest, |mesh, edge| Ok(illegal_twin(mesh, sites, edge)))
    }

    /// Inserts `vertices`, round by round.
    fn insert_rounds(
        &mut self,
        vertices: Range<usize>,
        batch: &mut BatchInserter,
    ) -> Result<(), OutOfMemory> {
        for round in rounds(vertices) {
            let mut near = 0;
            for first in round.clone().step_by(SECTION) {
                near = self.insert_section(first..round.end.min(first + SECTION), near, batch)?;
            }
        }
        Ok(())
    }

    /// Inserts a vertex at `site`, looking from triangle `near`. Returns a triangle beside it.
    pub fn insert(&mut self, site: DVec2, near: u32) -> Result<u32, OutOfMemory> {
        self.sites.try_push(site)?;
        let room = self.make_room(1)?;
        let triangle = self.insert_alone(self.sites.len() as u32 - 1, near, room)?;
        self.drop_spare_triangles();
        Ok(triangle)
    }

    /// Sets aside two triangles for each of `vertices` more, and returns the first.
    fn make_room(&mut self, vertices: usize) -> Result<u32, OutOfMemory> {
        let first = self.mesh.triangle_count();
        self.mesh.reserve(2 * vertices)?;
        self.mesh.corners.resize(3 * first + 6 * vertices, 0);
        self.mesh.twins.resize(3 * first + 6 * vertices, 0);
        Ok(first as u32)
    }

    /// Cuts `vertices` into a run for each lane. Each batch takes the next vertex of every run, so its
    /// vertices are far apart, and each is near the one before it in its lane.
    ///
    /// Looks for the first from triangle `near`, and returns a triangle near the last.
    fn insert_section(
        &mut self,
        vertices: Range<usize>,
        mut near: u32,
        batch: &mut BatchInserter,
    ) -> Result<u32, OutOfMemory> {
        let lanes = (self.mesh.triangle_count() / (2 * VERTICES_PER_LANE)).clamp(1, LANES);
        // An odd length keeps the lanes from competing for the same few lines of the cache.
        let stretch = vertices.len().div_ceil(lanes) | 1;
        let (first_room, level) = (self.make_room(vertices.len())?, vector_level());

        let (mut points, mut triangles) = ([DVec2::ZERO; LANES], [0; LANES]);
        for (triangle, vertex) in triangles.iter_mut().zip(vertices.clone().step_by(stretch)) {
            near = self.mesh.walk(&self.sites, near, self.sites[vertex]).0;
            *triangle = near;
        }
        for first in vertices.clone().take(stretch) {
            let lanes = (vertices.end - first).div_ceil(stretch);
            let members = BatchVertices {
                first: first as u32,
                stride: stretch as u32,
                // Triangles are stored in the order of their vertices, which keeps neighbours near.
                first_room: first_room + 2 * (first - vertices.start) as u32,
            };
            for (lane, point) in points[..lanes].iter_mut().enumerate() {
                *point = self.sites[members.vertex(lane) as usize];
            }
            dispatch!(level, _ => self.mesh.approach(&self.sites, &points, &mut triangles, lanes));
            let Self { mesh, sites, suspects, .. } = self;
            let left_out = batch.insert(mesh, sites, members, &triangles[..lanes], suspects)?;
            self.flip_suspects(Retest::AllSides)?;
            for lane in bits(left_out) {
                triangles[lane] =
                    self.insert_alone(members.vertex(lane), triangles[lane], members.room(lane))?;
            }
        }
        self.drop_spare_triangles();
        Ok(near.min(self.mesh.triangle_count() as u32 - 1))
    }

    /// Inserts `vertex` wherever it falls, with `room` and the next triangle set aside for it.
    fn insert_alone(&mut self, vertex: u32, near: u32, room: u32) -> Result<u32, OutOfMemory> {
        let (triangle, place) = self.mesh.walk(&self.sites, near, self.sites[vertex as usize]);
        // A vertex on an edge makes a flat triangle, which is then certain to be flipped away.
        match place {
            Place::Within => {
                let [edges, _] = Links::of(&mut self.mesh).split(triangle, vertex, room);
                self.suspects.try_extend(edges.into_iter())?;
            }
            Place::Boundary(edge) => self.widen_hull(vertex, edge, room)?,
            Place::At(present) => {
                self.spare.try_push(room)?;
                self.spare.try_push(room + 1)?;
                if present != vertex {
                    self.repeats.try_push((vertex, present))?;
                }
            }
        }
        self.flip_suspects(Retest::FacingApex)?;
        Ok(triangle)
    }

    /// Joins `vertex` to the open `edge` that it is on or beyond, and to all others that face it.
    fn widen_hull(&mut self, vertex: u32, mut edge: u32, room: u32) -> Result<(), OutOfMemory> {
        let point = self.sites[vertex as usize];
        let faces = |mesh: &TriangleMesh, edge: u32| {
            let [from, to] = [edge, next(edge)].map(|edge| self.sites[mesh.origin(edge) as usize]);
            point.side(from, to) < 0.0
        };
        let mesh = &mut self.mesh;
        while faces(mesh, mesh.open_edge_before(edge)) {
            edge = mesh.open_edge_before(edge);
        }
        self.spare.try_push(room + 1)?;
        let (mut triangle, mut last_side) = (room, None);
        loop {
            let following = mesh.open_edge_after(edge);
            let corners = [mesh.origin(next(edge)), mesh.origin(edge), vertex];
            mesh.corners.as_chunks_mut().0[triangle as usize] = corners;
            mesh.twins.as_chunks_mut().0[triangle as usize] = [OPEN; 3];
            mesh.join(3 * triangle, edge);
            if let Some(last_side) = last_side {
                mesh.join(3 * triangle + 1, last_side);
            }
            self.suspects.try_push(3 * triangle)?;
            if !faces(mesh, following) {
                return Ok(());
            }
            (edge, last_side) = (following, Some(3 * triangle + 2));
            triangle = match self.spare.pop() {
                Some(spare) => spare,
                None => {
                    mesh.reserve(1)?;
                    mesh.corners.extend([0; 3]);
                    mesh.twins.extend([0; 3]);
                    mesh.triangle_count() as u32 - 1
                }
            };
        }
    }

    /// Fills each spare triangle's place with the mesh's last triangle.
    fn drop_spare_triangles(&mut self) {
        sort_compactly(&mut self.spare);
        while let Some(spare) = self.spare.pop() {
            let last = self.mesh.corners.len() as u32 - 3;
            if 3 * spare != last {
                self.mesh.move_triangle(last / 3, spare);
            }
            self.mesh.corners.truncate(last as usize);
            self.mesh.twins.truncate(last as usize);
        }
    }
}
