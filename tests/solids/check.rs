//! What the triangles of a solid must satisfy. Nothing here uses the library's own geometry.

use std::collections::HashMap;

use glam::{DQuat, DVec3};
use trireme::triangulate::{Method, Options, Swapping};

use super::shapes::{Done, Mesh};

pub type Verdict = Result<(), String>;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

pub fn sides(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..corners.len()).map(|k| [corners[k], corners[(k + 1) % corners.len()]])
}

/// Every directed edge occurs once each way.
pub fn edges_pair(edges: impl Iterator<Item = [u32; 2]>) -> Verdict {
    let mut counts = HashMap::<_, u32>::new();
    edges.for_each(|edge| *counts.entry(edge).or_default() += 1);
    counts.iter().try_for_each(|(&[a, b], &count)| {
        let opposed = counts.get(&[b, a]).copied().unwrap_or(0);
        require((count, opposed) == (1, 1), || {
            format!("edge {a}-{b} occurs {count} and {opposed} times")
        })
    })
}

/// Every edge has an even number of triangles, once points that all but coincide are one.
pub fn is_closed_by_position(done: &Done) -> Verdict {
    let near = 1e-12 * done.points.iter().map(|point| point.length()).fold(0.0, f64::max);
    let first = |&point: &DVec3| done.points.iter().position(|other| other.distance(point) <= near);
    let welded: Vec<_> = done.points.iter().map(first).collect();
    let mut is_odd = HashMap::<_, bool>::new();
    for [a, b] in
        done.edges().map(|ends| ends.map(|end| welded[end as usize])).filter(|[a, b]| a != b)
    {
        *is_odd.entry([a.min(b), a.max(b)]).or_default() ^= true;
    }
    is_odd
        .iter()
        .try_for_each(|(edge, &is_odd)| require(!is_odd, || format!("edge {edge:?} is open")))
}

/// Twice the vector area of a face, and its size.
fn newell(mesh: &Mesh, face: usize) -> (DVec3, f64) {
    let loops = &mesh.polygons[face];
    let at = |vertex: u32| mesh.points[vertex as usize] - mesh.points[loops[0][0] as usize];
    let area =
        loops.iter().flat_map(|corners| sides(corners)).map(|[a, b]| at(a).cross(at(b))).sum();
    (area, loops.iter().flatten().map(|&vertex| at(vertex).length()).fold(0.0, f64::max))
}

/// Each face's triangles add up to its vector area, as they do if they keep its edges and their direction.
pub fn vector_areas_agree(mesh: &Mesh, done: &Done) -> Verdict {
    let mut sums = vec![DVec3::ZERO; mesh.polygons.len()];
    for ([a, b, c], &face) in done.corners().zip(&done.sources) {
        sums[face as usize] += (b - a).cross(c - a);
    }
    sums.iter().enumerate().try_for_each(|(face, sum)| {
        let (area, size) = newell(mesh, face);
        let rounding = 1e-13 * mesh.points[mesh.polygons[face][0][0] as usize].length();
        require(sum.distance(area) <= size * (1e-10 * size + rounding), || {
            format!("face {face} has area {sum}, not {area}")
        })
    })
}

/// No triangle is more than 20° from its face. For meshes whose faces are all nearly flat.
pub fn triangles_face_their_way(mesh: &Mesh, done: &Done) -> Verdict {
    let normals: Vec<_> =
        (0..mesh.polygons.len()).map(|face| newell(mesh, face).0.normalize()).collect();
    done.corners().zip(&done.sources).try_for_each(|([a, b, c], &face)| {
        let cosine = (b - a).cross(c - a).normalize().dot(normals[face as usize]);
        require(cosine >= 20f64.to_radians().cos(), || {
            format!("a triangle of face {face} is {}° off", cosine.acos().to_degrees())
        })
    })
}

fn volume(done: &Done) -> f64 {
    let origin = done.points[done.triangles[0][0] as usize];
    done.corners().map(|[a, b, c]| (a - origin).dot((b - a).cross(c - a)) / 6.0).sum()
}

fn box_diagonal(mesh: &Mesh) -> f64 {
    let (low, high) = mesh
        .points
        .iter()
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
    low.distance(high)
}

/// The same solid turned, mirrored, with other first corners, and with its vertices renumbered.
pub fn disguises(mesh: &Mesh) -> [(&'static str, Mesh); 5] {
    let turned = |angle: f64| {
        let turn = DQuat::from_axis_angle(DVec3::new(angle, -1.0, 2.0).normalize(), angle);
        mesh.moved(|point| turn * (point - mesh.points[0]))
    };
    let (mut shifted, mut renumbered) = (mesh.clone(), mesh.clone());
    for (rank, corners) in shifted.polygons.iter_mut().flatten().enumerate() {
        let places = 1 + rank % (corners.len() - 1);
        corners.rotate_left(places);
    }
    renumbered.points.reverse();
    renumbered
        .polygons
        .iter_mut()
        .flatten()
        .flatten()
        .for_each(|vertex| *vertex = mesh.points.len() as u32 - 1 - *vertex);
    [
        ("turned", turned(0.9)),
        ("turned again", turned(2.3)),
        ("mirrored", mesh.moved(|point| point * DVec3::new(-1.0, 1.0, 1.0)).reversed()),
        ("with other first corners", shifted),
        ("renumbered", renumbered),
    ]
}

/// Plain, swapped, pre-split, and refined to a length, with and without swapping, and to a count.
pub fn modes(mesh: &Mesh) -> [(&'static str, Options); 7] {
    let edges = || mesh.polygons.iter().flatten().flat_map(|corners| sides(corners));
    let lengths = edges().map(|[a, b]| mesh.points[a as usize].distance(mesh.points[b as usize]));
    let corners = edges().count();
    // Not a round share, so that no edge is a whole number of pieces to within rounding.
    let max_edge_length = 0.6137 * lengths.sum::<f64>() / corners as f64;
    let plain = Options::DEFAULT;
    let refined =
        Options { method: Method::MaxEdgeLength, max_edge_length: 1.5 * max_edge_length, ..plain };
    [
        ("plain", plain),
        ("swapped", Options { swapping: Swapping::New, ..plain }),
        ("pre-split", Options { pre_split: true, max_edge_length, ..plain }),
        ("refined", refined),
        (
            "refined with no swaps",
            Options { swapping: Swapping::None, max_edge_length: 3.0 * max_edge_length, ..refined },
        ),
        ("refined to a count", Options { triangle_count: 2 * corners as u32, ..plain }),
        ("swapped across faces", Options { swapping: Swapping::All, ..plain }),
    ]
}

/// Volumes agree to within `share` of the cube on the solid's size.
pub fn has_volume(mesh: &Mesh, done: &Done, expected: f64, share: f64) -> Verdict {
    let found = volume(done);
    require((found - expected).abs() <= share * box_diagonal(mesh).powi(3), || {
        format!("the volume is {found}, not {expected}")
    })
}

/// What is known of a solid beyond its being closed.
#[derive(Clone, Copy, PartialEq)]
pub enum Faces {
    Any,
    NearlyFlat,
    /// Ties on faces that are flat but for their rounding to float may move the surface by that rounding.
    Floats,
    /// Its choices may be exact ties, so its surface may depend on its pose.
    Tied,
}

/// Checks the triangles of a closed `mesh` in each mode and disguise.
pub fn check_solid(mesh: &Mesh, faces: Faces) -> Verdict {
    let mut plain_volume = 0.0;
    let rounding = if faces == Faces::Floats { f32::EPSILON.into() } else { 1e-9 };
    for (mode, options) in modes(mesh) {
        let mut own_volume = None;
        for (disguise, mesh) in [("as given", mesh.clone())].into_iter().chain(disguises(mesh)) {
            let done =
                mesh.try_triangulate(&options).map_err(|error| format!("{mode}: {error}"))?;
            let expected = *own_volume.get_or_insert(volume(&done));
            let mut check = || {
                edges_pair(done.edges())?;
                if options.swapping == Swapping::All {
                    return Ok(());
                }
                vector_areas_agree(&mesh, &done)?;
                if faces == Faces::NearlyFlat {
                    triangles_face_their_way(&mesh, &done)?;
                }
                match mode {
                    "plain" => {
                        plain_volume = expected;
                        // Only the real meshes have flat faces that cross themselves.
                        require(
                            faces == Faces::Floats || done.points.len() == mesh.points.len(),
                            || "it has a new vertex".into(),
                        )?;
                    }
                    _ if faces == Faces::Tied => {}
                    "refined with no swaps" => has_volume(&mesh, &done, plain_volume, rounding)?,
                    // Thin triangles that lie nearly flat are swapped, which moves the surface a little.
                    "refined" | "refined to a count" => {
                        return has_volume(&mesh, &done, plain_volume, 1e-3);
                    }
                    _ => {}
                }
                if faces == Faces::Tied {
                    Ok(())
                } else {
                    has_volume(&mesh, &done, expected, rounding)
                }
            };
            check().map_err(|fault| format!("{mode}, {disguise}: {fault}"))?;
        }
    }
    Ok(())
}
