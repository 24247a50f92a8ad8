//! Prepares a map's seam for closing: pairs off the edges of the outline, left with right.
//!
//! Closing welds each corner of the outline to its mirror image. Near the poles, or in a coarse
//! mesh, that could give two edges the same ends (a *clash*), or one edge the same vertex at both
//! ends. Such edges are removed by inserting vertices inside the outline, so the mesh stays
//! Delaunay and the outline does not change.

use glam::DVec2;

use super::error::Error;
use super::outline::MapOutline;
use super::projection::flushed;
use super::sites::mirrored;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::predicates::in_circle;
use crate::mesh::delaunay::insertion::Delaunay;
use crate::mesh::walk::Place;
use crate::mesh::{TriangleMesh, next, previous};

/// The right-hand and left-hand edge of each side of the outline, from south to north.
pub(super) type Seam = Vec<[u32; 2]>;

/// An edge and the ends that it had, to tell whether an insertion has since removed it.
#[derive(Clone, Copy)]
struct EdgeSnapshot {
    edge: u32,
    ends: [u32; 2],
}

impl EdgeSnapshot {
    fn of(mesh: &TriangleMesh, edge: u32) -> Self {
        Self { edge, ends: [mesh.origin(edge), mesh.origin(next(edge))] }
    }

    fn still_exists(self, mesh: &TriangleMesh) -> bool {
        Self::of(mesh, self.edge).ends == self.ends
    }

    fn length_squared(self, sites: &[DVec2]) -> f64 {
        sites[self.ends[0] as usize].distance_squared(sites[self.ends[1] as usize])
    }
}

/// Adds vertices until welding the seam would give no edge the same ends as another, nor the same
/// vertex at both ends. Returns the edges to join.
///
/// The first vertices are the outline's corners, which have `ranks`.
pub(super) fn prepare(
    delaunay: &mut Delaunay,
    outline: &MapOutline,
    ranks: &[u32],
) -> Result<Seam, Error> {
    let weld = |vertex: u32| {
        ranks.get(vertex as usize).map_or(vertex as usize, |&rank| outline.level(rank))
    };
    loop {
        let seam = trace(delaunay, outline)?;
        let mut clashes = clashes(delaunay, &seam, weld)?;
        if clashes.is_empty() {
            return Ok(seam);
        }
        // A vertex that breaks a long edge breaks many of the shorter ones too.
        let length = |clash: &[EdgeSnapshot; 2]| clash[0].length_squared(delaunay.sites());
        clashes.sort_unstable_by(|a, b| length(b).total_cmp(&length(a)));
        for clash in clashes {
            if clash.iter().all(|snapshot| snapshot.still_exists(&delaunay.mesh)) {
                break_edge(delaunay, outline, clash[0])?;
            }
        }
    }
}

/// Lists the open edges, which are the sides of the outline.
fn trace(delaunay: &Delaunay, outline: &MapOutline) -> Result<Seam, OutOfMemory> {
    let (mesh, sites) = (&delaunay.mesh, delaunay.sites());
    let (triangle, Place::At(south)) = mesh.walk(sites, 0, outline.corner(0)) else {
        unreachable!("the south pole is a vertex");
    };
    let mut edge = 3 * triangle;
    while mesh.origin(edge) != south {
        edge += 1;
    }
    edge = mesh.open_edge_after(previous(edge));
    // Counter-clockwise from the south pole: up the right-hand sides and down the left.
    let mut seam = memory::filled([0; 2], outline.side_count())?;
    let rights = (0..seam.len()).map(|side| (side, 0));
    for (side, hand) in rights.chain((0..seam.len()).rev().map(|side| (side, 1))) {
        edge = mesh.open_edge_before(edge);
        seam[side][hand] = edge;
    }
    Ok(seam)
}

/// Pairs of edges that welding would give the same ends, the longer one first.
fn clashes(
    delaunay: &Delaunay,
    seam: &Seam,
    weld: impl Fn(u32) -> usize,
) -> Result<Vec<[EdgeSnapshot; 2]>, OutOfMemory> {
    let (mesh, sites) = (&delaunay.mesh, delaunay.sites());
    // For each welded vertex, one more than the last edge that was seen to end there.
    let mut arrivals: Vec<u32> = memory::zeroed(sites.len())?;
    let mut clashes = Vec::new();
    for level in 1..seam.len() {
        for edge in mesh.fan(seam[level - 1][0]).chain(mesh.fan(seam[level][1])) {
            let end = weld(mesh.origin(next(edge)));
            let earlier = std::mem::replace(&mut arrivals[end], edge + 1).checked_sub(1);
            // The two directions of an edge from one copy to the other clash in the same way.
            if let Some(earlier) = earlier.filter(|&other| weld(mesh.origin(other)) == level) {
                let [a, b] = [earlier, edge].map(|edge| EdgeSnapshot::of(mesh, edge));
                let is_open = |snapshot: EdgeSnapshot| mesh.free_twin(snapshot.edge).is_none();
                let is_longer = a.length_squared(sites) >= b.length_squared(sites);
                let a_goes = is_open(b) || is_longer && !is_open(a);
                clashes.try_push(if a_goes { [a, b] } else { [b, a] })?;
            }
        }
    }
    Ok(clashes)
}

/// Inserts a vertex that removes an edge. Also inserts its mirror image, if there is room, so that
/// new edges stay on their own half of the map.
fn break_edge(
    delaunay: &mut Delaunay,
    outline: &MapOutline,
    EdgeSnapshot { edge, ends }: EdgeSnapshot,
) -> Result<(), Error> {
    let (mesh, sites) = (&delaunay.mesh, delaunay.sites());
    let triangles = [edge, mesh.twins[edge as usize]].map(|edge| mesh.sites(sites, edge / 3));
    let breaks = |point: DVec2| {
        outline.surrounds(point)
            && triangles.iter().all(|&[a, b, c]| in_circle(a, b, c, point) > 0.0)
    };
    // The edge is removed if the point is in both triangles' circumcircles. A point half way from
    // the edge to where that stops being true is well clear of every other vertex. The side towards
    // the centre of the map is tried first.
    let [from, to] = ends.map(|vertex| sites[vertex as usize]);
    let (middle, across) = (from.midpoint(to), (to - from).perp().normalize());
    let inwards = if across.dot(middle) > 0.0 { -across } else { across };
    let offsets = std::iter::successors(Some(1.0), |offset| Some(0.5 * offset)).take(60);
    let point = offsets
        .flat_map(|offset| [offset * inwards, -offset * inwards])
        .map(|step| [middle + 2.0 * step, middle + step].map(flushed))
        .find(|points| points.iter().all(|&point| breaks(point)))
        .map(|[_, point]| point)
        .ok_or(Error::NoRoomAtSeam { point: mirrored(from) })?;
    let near = delaunay.insert(point, edge / 3)?;
    let image = mirrored(point);
    let (near, _) = delaunay.mesh.walk(delaunay.sites(), near, image);
    let is_clear = |other: DVec2| 16.0 * image.distance(other) > from.distance(to);
    if delaunay.mesh.sites(delaunay.sites(), near).into_iter().all(is_clear) {
        delaunay.insert(image, near)?;
    }
    Ok(())
}
