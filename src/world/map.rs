//! The Delaunay mesh of the flat map, closed along its outline.

use glam::DVec2;

use super::outline::{Outline, site};
use super::{Error, Surface, World, seam};
use crate::geometry::hilbert;
use crate::memory::{self, OutOfMemory};
use crate::mesh::insertion::{Delaunay, deal_into_rounds};

/// The name of a site that is none of the caller's points.
const ADDED: u32 = u32::MAX;

/// Room for the vertices that the seam usually needs, so that adding them moves nothing.
const USUAL_EXTRAS: usize = 32;

pub(super) fn build(points: &[DVec2], seam_points: usize) -> Result<World, Error> {
    // This many make the outline's sides half as long again as the distance between points.
    let suitable = || (1.3 * (points.len() as f64).sqrt()).max(3.0) as usize;
    let outline = Outline::around(points, if seam_points == 0 { suitable() } else { seam_points })?;
    let order = deal_into_rounds(hilbert::order(points)?)?;

    let corners = outline.vertex_count();
    let mut sites = memory::with_capacity(corners + points.len() + USUAL_EXTRAS)?;
    sites.extend(outline.sites());
    sites.extend(order.iter().map(|&index| site(points[index as usize])));
    let mut delaunay = fill_outline(sites, corners)?;
    delaunay.insert_rounds(corners..corners + points.len())?;
    let seam = seam::prepare(&mut delaunay, &outline)?;

    let mut names = memory::with_capacity(delaunay.sites().len())?;
    names.resize(corners, ADDED);
    names.extend_from_slice(&order);
    names.resize(delaunay.sites().len(), ADDED);
    drop(order);
    let (added, welded) = name_vertices(&delaunay, corners, points, &mut names)?;
    // The sites' memory is reused, as fresh pages cost more than all of the copying.
    let (mut mesh, mut vertices) = delaunay.into_parts();
    vertices.clear();
    vertices.extend_from_slice(points);
    vertices.extend_from_slice(&added);
    seam.iter().for_each(|&[right, left]| mesh.join(right, left));
    Ok(World::new(vertices, welded, mesh, &names, Surface::Map { outline, seam }))
}

/// The mesh of the first `corners` of `sites`, which are the outline's.
fn fill_outline(sites: Vec<DVec2>, corners: usize) -> Result<Delaunay, OutOfMemory> {
    let north = corners as u32 - 1;
    let mut delaunay = Delaunay::new(sites, [0, north, 1])?;
    let mut others = memory::with_capacity(corners)?;
    others.extend((3..north).step_by(2).chain((2..north).rev().step_by(2)));
    deal_into_rounds(others)?
        .into_iter()
        .try_fold(0, |near, corner| delaunay.insert(corner, near))?;
    Ok(delaunay)
}

/// Gives each site the index of the caller's first point there, or else a new one.
///
/// Returns the points that are added, and the welded index of each vertex.
fn name_vertices(
    delaunay: &Delaunay,
    corners: usize,
    given: &[DVec2],
    names: &mut [u32],
) -> Result<(Vec<DVec2>, Vec<u32>), OutOfMemory> {
    let sites = delaunay.sites();
    for &(repeat, present) in &delaunay.repeats {
        if names[repeat as usize] < names[present as usize] {
            names.swap(repeat as usize, present as usize);
        }
    }
    let mut added = memory::with_capacity(sites.len() - given.len())?;
    let mut welded = memory::with_capacity(sites.len())?;
    welded.extend(0..given.len() as u32);
    for vertex in (0..corners).chain(corners + given.len()..sites.len()) {
        let name = names[vertex];
        // A point that is only within rounding of a pole cannot stand in for it.
        let is_pole = vertex == 0 || vertex == corners - 1;
        if name == ADDED || is_pole && given[name as usize] != sites[vertex] {
            names[vertex] = welded.len() as u32;
            welded.push(name.min(names[vertex]));
            added.push(sites[vertex]);
        }
    }
    for &[right, left] in names[1..corners].as_chunks().0 {
        welded[right.max(left) as usize] = right.min(left);
    }
    for &(repeat, present) in &delaunay.repeats {
        if names[repeat as usize] != ADDED {
            welded[names[repeat as usize] as usize] = welded[names[present as usize] as usize];
        }
    }
    Ok((added, welded))
}
