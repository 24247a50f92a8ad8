//! The orientation of four points in space, filtered and exact like those in
//! [`predicates`](super::predicates), and under the same assumptions.

use glam::DVec3;

/// Shewchuk's factor is just over 7 roundoffs, which is 3.5 of these.
const ERROR: f64 = 4.0 * f64::EPSILON;

/// Positive if `d` is on the side from which `a`, `b`, `c` run clockwise; zero if coplanar.
#[inline(always)]
pub fn orient_in_space(a: DVec3, b: DVec3, c: DVec3, d: DVec3) -> f64 {
    let (p, q, r) = (a - d, b - d, c - d);
    let determinant = p.dot(q.cross(r));
    // This product has the determinant's six terms among its own.
    if determinant.abs() >= ERROR * (p.abs() + q.abs() + r.abs()).element_product() {
        determinant
    } else {
        orient_exactly(a, b, c, d)
    }
}

#[cold]
#[inline(never)]
fn orient_exactly(a: DVec3, b: DVec3, c: DVec3, d: DVec3) -> f64 {
    let [a, b, c, d] = [a, b, c, d].map(|p| robust::Coord3D { x: p.x, y: p.y, z: p.z });
    robust::orient3d(a, b, c, d)
}
