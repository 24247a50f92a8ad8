//! Builds the Delaunay mesh of the flat map, closed along its outline.
//!
//! 1. Find a convex `outline` that holds every point.
//! 2. Triangulate its corners and the points, in insertion order. These are the mesh's *sites*.
//! 3. Add vertices until the `seam`, the meridian at the map's left and right rim, can be closed, and
//!    join its two sides.
//! 4. Renumber the sites so that the caller's points keep their indices.
//!
//! A world's triangles are clockwise and those of `mesh` are not, so sites are points `mirrored` in x.
//! Vertices that are one place on the globe, such as a pair on the seam, share a *welded* index: the
//! lowest of theirs.

use std::sync::OnceLock;

use glam::DVec2;

use super::closed_mesh::{Domain, World};
use super::error::{Error, check_count};
use super::limits::MAX_SEAM_POINTS;
use super::outline::{MapOutline, site};
use super::seam::{self, Seam};
use super::sites::mirrored;
use crate::base::memory::{self, OutOfMemory};
use crate::geometry::hilbert;
use crate::mesh::delaunay::insertion::Delaunay;
use crate::mesh::delaunay::rounds::{USUAL_EXTRAS, deal_into_rounds};

/// The vertex index, for now, of a site that is none of the caller's points.
const ADDED: u32 = u32::MAX;

impl World {
    /// The Delaunay mesh of `points` on the flat map, inside an outline of the two poles and
    /// `seam_points` mirrored pairs; 0 picks a number that suits the points.
    ///
    /// More vertices are added where a point would be outside, or where closing the seam would join
    /// two vertices by more than one edge.
    pub fn on_map(points: &[DVec2], seam_points: usize) -> Result<Self, Error> {
        check_count(points.len())?;
        if seam_points > MAX_SEAM_POINTS {
            return Err(Error::TooManySeamPoints { count: seam_points });
        }
        build(points, seam_points)
    }
}

fn build(points: &[DVec2], seam_points: usize) -> Result<World, Error> {
    // This many make the outline's sides about half as long again as the distance between points.
    let suitable = || (1.3 * (points.len() as f64).sqrt() - 2.0).max(3.0) as usize;
    let outline =
        MapOutline::around(points, if seam_points == 0 { suitable() } else { seam_points })?;
    let order = deal_into_rounds(hilbert::order(points)?)?;
    let corners = outline.corner_count();
    // The outline's corners, by their number along it, in the order in which they are inserted.
    let mut ranks = memory::with_capacity(corners)?;
    ranks.extend(0..corners as u32);
    let ranks = deal_into_rounds(ranks)?;

    let mut sites = memory::with_capacity(corners + points.len() + USUAL_EXTRAS)?;
    sites.extend(ranks.iter().map(|&rank| mirrored(outline.corner(rank))));
    sites.extend(order.iter().map(|&index| mirrored(site(points[index as usize]))));
    let mut delaunay = Delaunay::of(sites, corners)?.expect("the outline has an area");
    let seam = seam::prepare(&mut delaunay, &outline, &ranks)?;

    let mut vertex_of = memory::with_capacity(delaunay.sites().len())?;
    vertex_of.resize(corners, ADDED);
    vertex_of.extend_from_slice(&order);
    vertex_of.resize(delaunay.sites().len(), ADDED);
    drop(order);
    let (added, welded) = number_vertices(&delaunay, &seam, points, &mut vertex_of)?;
    // Reusing the sites' memory saves faulting in fresh pages.
    let (mut mesh, mut vertices) = delaunay.into_parts();
    vertices.clear();
    vertices.extend_from_slice(points);
    vertices.extend_from_slice(&added);
    seam.iter().for_each(|&[right, left]| mesh.join(right, left));
    Ok(World::new(
        vertices,
        welded,
        mesh,
        &vertex_of,
        Domain::Map { outline, seam, locator: OnceLock::new() },
    ))
}

/// Sets each site's entry in `vertex_of` to the index of the caller's first point there, or else to
/// a new index.
///
/// Returns the points that are added, and the welded index of each vertex.
fn number_vertices(
    delaunay: &Delaunay,
    seam: &Seam,
    given: &[DVec2],
    vertex_of: &mut [u32],
) -> Result<(Vec<DVec2>, Vec<u32>), OutOfMemory> {
    let (sites, corners) = (delaunay.sites(), 2 * seam.len());
    for &(repeat, present) in &delaunay.repeats {
        if vertex_of[repeat as usize] < vertex_of[present as usize] {
            vertex_of.swap(repeat as usize, present as usize);
        }
    }
    let mut added = memory::with_capacity(sites.len() - given.len())?;
    let mut welded = memory::with_capacity(sites.len())?;
    welded.extend(0..given.len() as u32);
    for vertex in (0..corners).chain(corners + given.len()..sites.len()) {
        let index = vertex_of[vertex];
        // A point that is only within rounding of a pole cannot stand in for it.
        let is_pole = sites[vertex].x == 0.0;
        if index == ADDED || is_pole && given[index as usize] != sites[vertex] {
            vertex_of[vertex] = welded.len() as u32;
            welded.push(index.min(vertex_of[vertex]));
            added.push(mirrored(sites[vertex]));
        }
    }
    for sides in seam.windows(2) {
        let [right, left] =
            [sides[0][0], sides[1][1]].map(|edge| vertex_of[delaunay.mesh.origin(edge) as usize]);
        welded[right.max(left) as usize] = right.min(left);
    }
    for &(repeat, present) in &delaunay.repeats {
        if vertex_of[repeat as usize] != ADDED {
            welded[vertex_of[repeat as usize] as usize] =
                welded[vertex_of[present as usize] as usize];
        }
    }
    Ok((added, welded))
}
