//! The Delaunay mesh of the globe, which is the convex hull of its points.

use glam::{DVec2, DVec3};

use super::projection::{all_to_sphere, check_all};
use super::weld::weld;
use super::{Error, Surface, WELD_ANGLE, World};
use crate::geometry::hilbert;
use crate::memory;
use crate::mesh::TriangleMesh;
use crate::mesh::insertion::{Delaunay, deal_into_rounds};

/// The first few sites are spread over all the rest, so they are nearly always enough to start.
const SAMPLE: usize = 16;

pub(super) fn build(points: &[DVec2]) -> Result<World, Error> {
    check_all(points)?;
    let positions = all_to_sphere(points)?;
    let welded = weld(&positions)?;
    let mut order = hilbert::order(points)?;
    if !welded.iter().copied().eq(0..points.len() as u32) {
        order.retain(|&index| welded[index as usize] == index);
    }
    if order.len() < 4 {
        return Err(Error::TooFewPoints { distinct: order.len() });
    }
    let order = deal_into_rounds(order)?;
    let mut sites = memory::with_capacity(order.len())?;
    sites.extend(order.iter().map(|&index| positions[index as usize]));
    drop(positions);

    let mut delaunay = surround_centre(sites)?;
    delaunay.insert_rounds(0..order.len())?;
    let mesh = delaunay.into_mesh(&order);
    Ok(World::new(memory::copied(points)?, welded, mesh, Surface::Globe))
}

/// The hull of a few of `sites` that has the centre inside, so that its faces cover the globe.
fn surround_centre(sites: Vec<DVec3>) -> Result<Delaunay<DVec3>, Error> {
    let both_faces =
        TriangleMesh { corners: vec![0, 1, 2, 0, 2, 1], twins: vec![5, 4, 3, 2, 1, 0] };
    let mut hull = Delaunay::new(sites, both_faces)?;
    loop {
        let sites = hull.sites();
        let faces = (0..hull.mesh.triangle_count() as u32).map(|face| {
            let [a, b, c] = hull.mesh.sites(sites, face);
            let outwards = (c - a).cross(b - a).normalize();
            (face, outwards, outwards.dot(a))
        });
        let lowest = faces.min_by(|a, b| a.2.total_cmp(&b.2));
        let Some((face, outwards, _)) = lowest.filter(|face| face.2 < WELD_ANGLE) else {
            return Ok(hull);
        };
        let furthest = |sites: &[DVec3]| {
            let heights = sites.iter().map(|site| site.dot(outwards)).zip(0..);
            heights.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 2.0 * WELD_ANGLE)
        };
        let (_, vertex) = furthest(&sites[..sites.len().min(SAMPLE)])
            .or_else(|| furthest(sites))
            .ok_or(Error::OneHemisphere)?;
        hull.insert_over(vertex, face)?;
    }
}
