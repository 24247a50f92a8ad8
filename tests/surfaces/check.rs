//! Measures of a list that do not depend on how it was made.

use std::collections::HashMap;

use trireme::geometry::DVec3;
use trireme::surfaces::Triangle;

/// Twice the area, along the normal.
pub fn vector_area(triangle: &Triangle) -> DVec3 {
    let [a, b, c] = triangle.corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}

/// Twice the total area.
pub fn area(triangles: &[Triangle]) -> f64 {
    triangles.iter().map(|triangle| vector_area(triangle).length()).sum()
}

/// What a closed surface encloses; negative if it is inside out.
pub fn volume(triangles: &[Triangle]) -> f64 {
    triangles
        .iter()
        .map(|triangle| vector_area(triangle).dot(triangle.corners[0].as_dvec3()) / 6.0)
        .sum()
}

/// How often each directed edge occurs, by the bits of its ends.
pub fn edges(triangles: &[Triangle]) -> HashMap<[[u32; 3]; 2], usize> {
    let mut uses = HashMap::new();
    for triangle in triangles {
        let [a, b, c] =
            triangle.corners.map(|corner| corner.to_array().map(|x| (x + 0.0).to_bits()));
        for edge in [[a, b], [b, c], [c, a]] {
            *uses.entry(edge).or_default() += 1;
        }
    }
    uses
}

/// Whether each edge is used equally often in both directions.
pub fn is_closed(triangles: &[Triangle]) -> bool {
    let uses = edges(triangles);
    uses.iter().all(|(&[from, to], count)| uses.get(&[to, from]) == Some(count))
}
