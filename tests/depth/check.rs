//! An independent judge of the exact order: every pair for the order, and areas for the pieces.

use glam::DVec3;
use trireme::depth::camera::Camera;
use trireme::surfaces::Triangle;

type Corners = [DVec3; 3];

fn corners(triangle: &Triangle) -> Corners {
    triangle.corners.map(|corner| corner.as_dvec3())
}

fn is_finite(triangle: &Triangle) -> bool {
    triangle.corners.iter().all(|corner| corner.is_finite())
}

/// How far rounding may move a point of this triangle.
fn allowance(corners: Corners) -> f64 {
    let largest = corners.iter().map(|corner| corner.abs().max_element()).fold(0.0, f64::max);
    4.0 * f64::from(f32::EPSILON) * largest.max(f64::from(f32::MIN_POSITIVE))
}

/// Twice the vector area.
fn area([a, b, c]: Corners) -> DVec3 {
    (b - a).cross(c - a)
}

fn edges([a, b, c]: Corners) -> [(DVec3, DVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

fn distance(point: DVec3, triangle: Corners) -> f64 {
    let normal = area(triangle);
    if edges(triangle).iter().all(|&(from, to)| area([from, to, point]).dot(normal) > 0.0) {
        return (point - triangle[0]).dot(normal.normalize()).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, if along > 0.0 { along.min(1.0) } else { 0.0 }))
    };
    edges(triangle).map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
}

/// `order` is a permutation, and `cut` is `given` in pieces. Each given style is its own index.
pub fn pieces(given: &[Triangle], cut: &[Triangle], order: &[u32]) {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(0..cut.len() as u32), "the order is no permutation");
    let mut families = vec![Vec::new(); given.len()];
    for piece in cut {
        families[piece.style as usize].push(corners(piece));
    }
    for (index, (parent, family)) in given.iter().zip(families).enumerate() {
        assert_eq!(cut[index].style, parent.style, "record {index} went to another triangle");
        if family.len() == 1 {
            assert_eq!(bytemuck::bytes_of(parent), bytemuck::bytes_of(&cut[index]));
            continue;
        }
        assert!(is_finite(parent), "triangle {index} is not finite, but was cut");
        let whole = corners(parent);
        let (normal, play) = (area(whole), allowance(whole));
        let (mut covered, mut boundary) = (0.0, 0.0);
        let offset =
            |corners: Corners| corners.iter().map(|corner| *corner - whole[0]).sum::<DVec3>();
        let mut moment = offset(whole) * normal.length();
        for &piece in &family {
            assert!(piece.iter().all(|&corner| distance(corner, whole) <= play), "{index} strays");
            let share = area(piece).dot(normal.normalize_or_zero());
            assert!(share >= -1e-12 * normal.length(), "a piece of {index} is turned over");
            (covered, moment) = (covered + share, moment - offset(piece) * share);
            boundary += edges(piece).iter().map(|(from, to)| from.distance(*to)).sum::<f64>();
        }
        assert!((covered - normal.length()).abs() <= play * boundary, "{index} changed its area");
        let reach: f64 = edges(whole).iter().map(|(from, to)| from.distance(*to)).sum();
        assert!(moment.length() <= 3.0 * reach * play * boundary, "{index} moved its centroid");
    }
}

/// Whether some point of `front` ahead of the eye is further than rounding inside the tetrahedron
/// of the eye and `back`. That is a linear program in two unknowns, so its vertices are all tried.
fn hides(front: Corners, back: Corners, play: f64, camera: &Camera) -> bool {
    let (eye, sight) = (camera.eye.as_dvec3(), camera.sight.normal.as_dvec3());
    let sign = area(back).dot(eye - back[0]).signum();
    let sides = edges(back).map(|(from, to)| (area([from, to, eye]) * -sign, from, play));
    let walls =
        [sides[0], sides[1], sides[2], (area(back) * sign, back[0], play), (sight, eye, play)];

    // Each limit is a s + b t + c >= 0, for the point at (s, t) of `front`.
    let mut limits = vec![DVec3::X, DVec3::Y, DVec3::new(-1.0, -1.0, 1.0)];
    for (normal, point, margin) in walls {
        let Some(unit) = normal.try_normalize() else { return false };
        let [a, b, c] = front.map(|corner| unit.dot(corner - point) - margin);
        if a.max(b).max(c) <= 0.0 {
            return false;
        }
        limits.push(DVec3::new(b - a, c - a, a));
    }
    let holds = |limit: &DVec3, at: DVec3| limit.dot(at) >= -1e-14 * limit.abs().dot(at.abs());
    let reaches = (0..limits.len()).flat_map(|i| (0..i).map(move |j| (i, j))).any(|(i, j)| {
        let meeting = limits[i].cross(limits[j]);
        let at = meeting / meeting.z;
        at.is_finite() && limits.iter().all(|limit| holds(limit, at))
    });
    // It is also enough to move `back` to the near side of `front`.
    let away = area(front).normalize_or_zero() * area(front).dot(front[0] - eye).signum();
    // A triangle that is seen edge-on covers nothing.
    let covers = away.dot(front[0] - eye) > 1e-6 * play + 1e-13 * eye.distance(front[0]);
    reaches && covers && back.iter().any(|&corner| away.dot(corner - front[0]) > play)
}

/// No triangle is painted before one that it hides. Every pair is tried.
///
/// Each is allowed the rounding of its `source`: itself, or the triangle that it was cut from.
pub fn order(
    triangles: &[Triangle],
    order: &[u32],
    camera: &Camera,
    source: impl Fn(Triangle) -> Triangle,
) -> Result<(), String> {
    let painted = order.iter().map(|&index| triangles[index as usize]).filter(is_finite);
    let painted: Vec<_> =
        painted.map(|piece| (corners(&piece), allowance(corners(&source(piece))))).collect();
    for (at, &(earlier, play)) in painted.iter().enumerate() {
        for &(later, its_play) in &painted[at + 1..] {
            if hides(earlier, later, play.max(its_play), camera) {
                return Err(format!("{earlier:?} hides {later:?}"));
            }
        }
    }
    Ok(())
}
