//! Builds the Delaunay mesh of the globe, which is the convex hull of the points.
//!
//! A stereographic projection maps circles to circles, so the mesh is the planar Delaunay mesh of
//! the projected points. The first point is the projection's pole. It is left out of that mesh, and
//! then joined to each edge of its hull. After Brown, "Voronoi diagrams from convex hulls" (1979).

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::closed_mesh::{Domain, World};
use super::error::{Error, check_count};
use super::limits::WELD_ANGLE;
use super::projection::{check_all, fill_positions, flushed, half_width, to_sphere};
use super::weld::BloomFilter;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::hilbert;
use crate::mesh::delaunay::insertion::Delaunay;
use crate::mesh::delaunay::rounds::deal_into_rounds;
use crate::mesh::site::Site;
use crate::mesh::walk::Place;
use crate::mesh::{TriangleMesh, next};

/// The point to project from. As the first, it is welded to no other.
const POLE: u32 = 0;

impl World {
    /// The Delaunay mesh of `points` on the globe: at least four, not all in one hemisphere.
    pub fn on_sphere(points: &[DVec2]) -> Result<Self, Error> {
        check_count(points.len())?;
        build(points)
    }
}

pub(super) fn build(points: &[DVec2]) -> Result<World, Error> {
    check_all(points)?;
    let mut order = hilbert::order(points)?;
    let (mut projected, welded) = project_and_weld(points)?;
    order.retain(|&index| index != POLE);
    if !welded.iter().copied().eq(0..points.len() as u32) {
        order.retain(|&index| welded[index as usize] == index);
    }
    if order.len() < 3 {
        return Err(Error::TooFewPoints { distinct: order.len() + points.len().min(1) });
    }
    let mut order = deal_into_rounds(order)?;
    let mut sites = memory::with_capacity(order.len())?;
    sites.extend(order.iter().map(|&index| projected[index as usize]));

    let delaunay = Delaunay::of(sites, 0)?.ok_or(Error::OneHemisphere)?;
    let mesh = close(delaunay, order.len() as u32)?;
    order.try_push(POLE)?;

    projected.copy_from_slice(points);
    let world =
        World::new(projected, welded, mesh, &order, Domain::Globe { locator: OnceLock::new() });
    let vertices = order.iter().map(|&index| points[index as usize]);
    if fill_all_octants(vertices) || surrounds_centre(&world)? {
        Ok(world)
    } else {
        Err(Error::OneHemisphere)
    }
}

/// Each point as seen from the pole, so that clockwise becomes counter-clockwise, and what it is welded to.
fn project_and_weld(points: &[DVec2]) -> Result<(Vec<DVec2>, Vec<u32>), OutOfMemory> {
    let pole = to_sphere(points.get(POLE as usize).copied().unwrap_or_default());
    let (right, up) = pole.any_orthonormal_pair();
    let mut projected = memory::with_capacity(points.len())?;
    let mut filter = BloomFilter::new(points.len())?;
    let mut positions = [DVec3::ZERO; 128];
    for points in points.chunks(positions.len()) {
        let positions = &mut positions[..points.len()];
        fill_positions(positions, points);
        filter.add(positions);
        projected.extend(positions.iter().map(|&position| {
            let chord = position - pole;
            flushed(DVec2::new(chord.dot(right), chord.dot(up)) / chord.length_squared())
        }));
    }
    Ok((projected, filter.weld(points)?))
}

/// Joins each open edge to the vertex `pole`.
fn close(delaunay: Delaunay, pole: u32) -> Result<TriangleMesh, OutOfMemory> {
    // No site is further out than the reciprocal of the weld angle.
    let outside = DVec2::new(10.0 / WELD_ANGLE, 0.0);
    let (_, Place::Boundary(start)) = delaunay.mesh.walk(delaunay.sites(), 0, outside) else {
        unreachable!("the hull holds a point beyond all of its sites");
    };
    let mut mesh = delaunay.mesh;
    let (first, mut edge) = (mesh.corners.len() as u32, start);
    // A closed mesh of V vertices has 2V - 4 triangles.
    let end = 3 * (2 * pole - 2);
    mesh.reserve((end - first) as usize / 3)?;
    for twin in (first..end).step_by(3) {
        let following = mesh.open_edge_after(edge);
        let before = if twin == first { end } else { twin } - 1;
        let after = if twin + 3 == end { first } else { twin + 3 } + 1;
        mesh.corners.extend([mesh.origin(next(edge)), mesh.origin(edge), pole]);
        mesh.twins.extend([edge, before, after]);
        edge = following;
    }
    (first..end).step_by(3).for_each(|twin| mesh.join(twin, mesh.twins[twin as usize]));
    Ok(mesh)
}

/// Whether each octant has a point well inside it. That proves that no hemisphere holds them all,
/// usually after a few dozen points, and spares a pass over every triangle. That makes the benchmark
/// row "World on the globe, 1e6 random points" 1.6 times as fast.
fn fill_all_octants(mut points: impl Iterator<Item = DVec2>) -> bool {
    let mut filled = 0u8;
    points.any(|point| {
        // The longitude, in right angles.
        let east = 2.0 * point.x.abs() / half_width(point.y);
        let is_clear = (east.fract() - 0.5).abs() < 0.49 && (0.01..1.5).contains(&point.y.abs());
        filled |= u8::from(is_clear) << (point.is_negative_bitmask() + 4 * u32::from(east > 1.0));
        filled == u8::MAX
    })
}

/// Whether the centre of the globe is behind every face, by more than the weld angle.
fn surrounds_centre(world: &World) -> Result<bool, OutOfMemory> {
    let positions = world.positions()?;
    Ok(world.triangles().iter().all(|corners| {
        let [a, b, c] = corners.map(|vertex| positions[vertex as usize]);
        c.side(a, b) > WELD_ANGLE * (b - a).cross(c - a).length()
    }))
}
