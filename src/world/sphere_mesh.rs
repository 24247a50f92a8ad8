//! A world as a solid: triangles on the unit sphere that all face outward.
//!
//! The map's projection bends straight lines, so a triangle that is right on the map may be inside
//! out on the sphere. Three remedies are tried in turn, each changing more triangles than the one
//! before:
//!
//! 1. Flip the concave edges of such triangles. This mends the slivers, which are nearly all of them.
//! 2. Replace the patches round those that remain, mostly at the poles, by the same patches of the
//!    Delaunay mesh of the sphere. That is a convex hull, so all of it faces outward.
//! 3. Take the whole of that mesh.
//!
//! Triangles are clockwise from outside, as in a [`World`], until the result is written.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use hashbrown::HashMap;

use super::closed_mesh::{Domain, World};
use super::error::Error;
use super::globe;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::predicates_in_space::orient_in_space;
use crate::mesh::{TriangleMesh, next, previous};

/// A triangle that is lower than this, in radians, may seem to face either way by rounding.
const LEAST_HEIGHT: f64 = 1e-14;

/// The longitudes of four points of the equator that, with the poles, surround the centre of the globe.
const EQUATOR: [f64; 4] = [-0.75 * PI, -0.25 * PI, 0.25 * PI, 0.75 * PI];

/// A closed mesh on the unit sphere. North is +z, and longitude 0 is +x.
#[derive(Clone, Debug)]
pub struct SphereMesh {
    /// Where each vertex is. The world's vertices keep their indices.
    pub positions: Vec<DVec3>,
    /// The welded corners of each triangle, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl World {
    /// This world on the unit sphere, with every triangle facing outward.
    ///
    /// A world that was made on the sphere keeps its triangles and their indices. One that was made on
    /// the map has edges flipped around the triangles that would face inward, and keeps the others. If
    /// that is not enough, it gets the triangles that [`on_sphere`](Self::on_sphere) makes of its
    /// vertices, with four more vertices if its own are all in one hemisphere.
    pub fn to_sphere_mesh(&self) -> Result<SphereMesh, Error> {
        let (positions, mut mesh) = (self.positions()?, self.welded_mesh()?);
        if matches!(self.domain, Domain::Map { .. }) {
            flip_inward_triangles(&mut mesh, &positions)?;
            if !covers_sphere_once(&mesh.corners, &positions) {
                let hull = self.remeshed_on_sphere()?;
                let is_mended = hull.points().len() == positions.len()
                    && replace_inward_patches(&mut mesh, &hull.welded_mesh()?, &positions)?
                    && covers_sphere_once(&mesh.corners, &positions);
                if !is_mended {
                    return hull.to_sphere_mesh();
                }
            }
        }
        let mut triangles = memory::with_capacity(mesh.triangle_count())?;
        triangles.extend(mesh.corners.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]));
        Ok(SphereMesh { positions, triangles })
    }

    fn welded_mesh(&self) -> Result<TriangleMesh, OutOfMemory> {
        let mut corners = memory::copied(self.triangles().as_flattened())?;
        corners.iter_mut().for_each(|vertex| *vertex = self.welded()[*vertex as usize]);
        Ok(TriangleMesh { corners, twins: memory::copied(self.twins())? })
    }

    fn remeshed_on_sphere(&self) -> Result<Self, Error> {
        match globe::build(self.points()) {
            Err(Error::OneHemisphere | Error::TooFewPoints { .. }) => {
                let mut points = memory::copied(self.points())?;
                points.try_extend(EQUATOR.into_iter().map(|x| DVec2::new(x, 0.0)))?;
                globe::build(&points)
            }
            outcome => outcome,
        }
    }
}

fn triangle_at(corners: &[u32], positions: &[DVec3], triangle: u32) -> [DVec3; 3] {
    [0, 1, 2].map(|corner| positions[corners[3 * triangle as usize + corner] as usize])
}

/// Whether a triangle is clockwise from outside, by more than rounding.
fn faces_outward([a, b, c]: [DVec3; 3]) -> bool {
    let (to_b, to_c) = (b - a, c - a);
    a.dot(to_c.cross(to_b)) > LEAST_HEIGHT * (to_b.abs() + to_c.abs()).element_sum()
}

/// Whether all triangles face outward, and just one covers a test point. Then none overlaps another.
fn covers_sphere_once(corners: &[u32], positions: &[DVec3]) -> bool {
    let triangles = (0..corners.len() as u32 / 3).map(|at| triangle_at(corners, positions, at));
    let probe = triangle_at(corners, positions, 0).iter().sum();
    let is_inside = |&(from, to): &(_, _)| orient_in_space(DVec3::ZERO, from, to, probe) >= 0.0;
    let covers_probe = |&[a, b, c]: &[DVec3; 3]| [(a, b), (b, c), (c, a)].iter().all(is_inside);
    triangles.clone().all(faces_outward) && triangles.filter(covers_probe).count() == 1
}

/// Flips concave edges of the triangles that face inward. Each flip adds a tetrahedron to the solid, so
/// none is undone. There are at most as many flips as triangles, which keeps the time linear.
fn flip_inward_triangles(mesh: &mut TriangleMesh, positions: &[DVec3]) -> Result<(), OutOfMemory> {
    let (mut flips_left, mut pending) = (mesh.triangle_count(), Vec::new());
    for first in 0..mesh.triangle_count() as u32 {
        pending.try_push(first)?;
        while flips_left > 0
            && let Some(triangle) = pending.pop()
        {
            let corners @ [a, b, c] = triangle_at(&mesh.corners, positions, triangle);
            if faces_outward(corners) {
                continue;
            }
            let is_concave = |edge: &u32| {
                let across = mesh.origin(previous(mesh.twins[*edge as usize]));
                orient_in_space(a, b, c, positions[across as usize]) > 0.0
            };
            let Some(edge) = (3 * triangle..3 * triangle + 3).find(is_concave) else { continue };
            let twin = mesh.twins[edge as usize];
            mesh.flip(edge, twin);
            flips_left -= 1;
            // The neighbours of the two new triangles include each other.
            for start in [edge, twin].map(|edge| edge as usize / 3 * 3) {
                pending.try_extend(mesh.twins[start..start + 3].iter().map(|twin| twin / 3))?;
            }
        }
    }
    Ok(())
}

/// Gives the patches of `mesh` that have an inward triangle the corners of the same patches of `hull`.
///
/// A patch is bounded by edges that both meshes have, so the result is closed, though its twins are out of
/// date. Returns false if the two meshes have different numbers of triangles there.
fn replace_inward_patches(
    mesh: &mut TriangleMesh,
    hull: &TriangleMesh,
    positions: &[DVec3],
) -> Result<bool, OutOfMemory> {
    let meshes = [&*mesh, hull];
    let common = common_edges(meshes)?;
    // For each of the two meshes: the triangles in the patches, as marks and as a list.
    let mut is_taken = [
        memory::filled(false, mesh.triangle_count())?,
        memory::filled(false, hull.triangle_count())?,
    ];
    let (mut taken, mut pending) = ([Vec::new(), Vec::new()], Vec::new());
    for triangle in 0..mesh.triangle_count() as u32 {
        if !faces_outward(triangle_at(&mesh.corners, positions, triangle)) {
            pending.try_push((0, triangle as usize))?;
        }
    }
    while let Some((side, triangle)) = pending.pop() {
        if std::mem::replace(&mut is_taken[side][triangle], true) {
            continue;
        }
        taken[side].try_push(triangle)?;
        let edges = 3 * triangle..3 * triangle + 3;
        for (same, &twin) in common[side][edges.clone()].iter().zip(&meshes[side].twins[edges]) {
            // A patch spreads across an edge of only one mesh, and into the other mesh at an edge of both.
            pending.try_push(match *same {
                Some(same) => (1 - side, same as usize / 3),
                None => (side, twin as usize / 3),
            })?;
        }
    }
    for (&old, &new) in taken[0].iter().zip(&taken[1]) {
        mesh.corners[3 * old..][..3].copy_from_slice(&hull.corners[3 * new..][..3]);
    }
    Ok(taken[0].len() == taken[1].len())
}

/// For each directed edge of each mesh, the edge of the other mesh that has the same ends.
fn common_edges([first, second]: [&TriangleMesh; 2]) -> Result<[Vec<Option<u32>>; 2], OutOfMemory> {
    /// One direction of each edge, with its ends.
    fn ascending(mesh: &TriangleMesh) -> impl Iterator<Item = ([u32; 2], u32)> {
        let with_ends = |edge| ([mesh.origin(edge), mesh.origin(next(edge))], edge);
        (0..mesh.twins.len() as u32).map(with_ends).filter(|([from, to], _)| from < to)
    }
    let mut by_ends = HashMap::new();
    by_ends.try_reserve(second.twins.len() / 2)?;
    by_ends.extend(ascending(second));
    let mut common =
        [memory::filled(None, first.twins.len())?, memory::filled(None, second.twins.len())?];
    for (ends, edge) in ascending(first) {
        let Some(same) = by_ends.remove(&ends) else { continue };
        for (ours, theirs) in
            [(edge, same), (first.twins[edge as usize], second.twins[same as usize])]
        {
            (common[0][ours as usize], common[1][theirs as usize]) = (Some(theirs), Some(ours));
        }
    }
    Ok(common)
}
