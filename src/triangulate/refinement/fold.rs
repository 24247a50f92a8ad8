//! Whether to swap an edge between triangles that need not lie in one plane.
//!
//! An edge is swapped only if that raises the smallest angle, and its triangles are near enough to one
//! plane that the surface hardly moves. Otherwise it is a fold, and stays.

use glam::DVec3;

/// How far two triangles may be from flat.
#[derive(Clone, Copy)]
pub struct Flatness {
    /// In radians.
    tolerance: f64,
    rounded_to_float: bool,
}

impl Flatness {
    /// For the triangles of one bent polygon, whose surface is a matter of choice anyway.
    pub const WITHIN_A_FACE: Self = Self { tolerance: 20f64.to_radians(), rounded_to_float: false };

    /// Allows `degrees` between two normals, or more if coordinates `rounded_to_float` explain it.
    pub fn new(degrees: f64, rounded_to_float: bool) -> Self {
        Self { tolerance: degrees.to_radians(), rounded_to_float }
    }

    /// `Some` if the edge from `a` to `b`, with `c` on its left and `d` on its right, should give way
    /// to the other diagonal. If one triangle is too thin to have a plane, says which is the other.
    pub fn swap(&self, [a, b, c, d]: [DVec3; 4]) -> Option<Option<usize>> {
        // A swap can only help if one of the angles that face the edge is obtuse.
        if (a - c).dot(b - c) >= 0.0 && (a - d).dot(b - d) >= 0.0 {
            return None;
        }
        let (old, new) = ([[a, b, c], [b, a, d]], [[a, d, c], [d, b, c]]);
        let normal = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
        let ([left, right], [near, far]) = (old.map(normal), new.map(normal));
        let least_sine = |triangles: [[DVec3; 3]; 2], normals: [DVec3; 2]| {
            smallest_sine(triangles[0], normals[0]).min(smallest_sine(triangles[1], normals[1]))
        };
        // The margin is above the rounding of a sine, so that no run of swaps can come full circle.
        let improves = least_sine(new, [near, far]) > least_sine(old, [left, right]) + 1e-14;
        let is_convex = near.dot(left + right) > 0.0 && far.dot(left + right) > 0.0;
        if !(improves && is_convex) {
            return None;
        }

        let size = a.abs().max(b.abs()).max(c.abs()).max(d.abs()).max_element();
        let is_sliver =
            |normal: DVec3| normal.length() <= 4.0 * f64::EPSILON * size * a.distance(b);
        if let Some(sliver) = [left, right].into_iter().position(is_sliver) {
            return Some(Some(1 - sliver));
        }
        let angle = libm::atan2(left.cross(right).length(), left.dot(right));
        // The quad's thickness is its volume over its largest cross-section.
        let sections = [
            left,
            right,
            near,
            far,
            (b - a).cross(d - c),
            (c - a).cross(d - b),
            (d - a).cross(c - b),
        ];
        let thickness =
            || left.dot(d - a).abs() / sections.map(DVec3::length).into_iter().fold(0.0, f64::max);
        let is_rounding = || {
            self.rounded_to_float
                && angle <= 5f64.to_radians()
                && thickness() / 2.0 <= size / f64::from(1 << 22)
        };
        (angle <= self.tolerance || is_rounding()).then_some(None)
    }
}

/// Whether refinement may swap the diagonal from `a` to `b` of a bent polygon, which has `c` on its left
/// and `d` on its right. Diagonals stay, so that the surface does, unless one lies nearly flat beside a
/// thin triangle, which refining would otherwise cut into very many.
pub fn may_swap_diagonal([a, b, c, d]: [DVec3; 4]) -> bool {
    const THIN_SINE: f64 = 0.1;
    let [left, right] = [(b - a).cross(c - a), (a - b).cross(d - b)];
    smallest_sine([a, b, c], left).min(smallest_sine([b, a, d], right)) < THIN_SINE
        && libm::atan2(left.cross(right).length(), left.dot(right))
            <= Flatness::WITHIN_A_FACE.tolerance
}

/// The sine of the angle between the two longer sides of a triangle.
fn smallest_sine([a, b, c]: [DVec3; 3], normal: DVec3) -> f64 {
    let [ab, bc, ca] = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
    (normal.length_squared() / (ab * bc).max(bc * ca).max(ca * ab)).sqrt()
}
