//! An independent check of a world: big integers on the map, and textbook formulas on the globe.

use std::collections::HashSet;
use std::f64::consts::{FRAC_PI_2, PI};

use num_bigint::BigInt;
use trireme::geometry::{DVec2, DVec3};
use trireme::threads::Threads;
use trireme::world::World;

/// Points as integers, all scaled by one power of two.
fn integers<const N: usize>(points: [DVec2; N]) -> [[BigInt; 2]; N] {
    let parts = points.map(|point| {
        point.to_array().map(|x| {
            let exponent = x.to_bits() >> 52 & 0x7ff;
            let digits = (x.to_bits() & ((1 << 52) - 1) | exponent.min(1) << 52) as i64;
            (if x < 0.0 { -digits } else { digits }, exponent.max(1))
        })
    });
    let least = parts.iter().flatten().filter(|part| part.0 != 0).map(|part| part.1).min();
    let shift = |exponent: u64| exponent.saturating_sub(least.unwrap_or(0));
    parts.map(|point| point.map(|(digits, exponent)| BigInt::from(digits) << shift(exponent)))
}

/// 1 for a left turn, -1 for a right turn, 0 for a straight line.
pub fn turn(a: DVec2, b: DVec2, c: DVec2) -> i32 {
    let (u, v) = (b - a, c - a);
    if u.perp_dot(v).abs() > 1e-12 * u.length() * v.length() {
        return u.perp_dot(v).signum() as i32;
    }
    let [[ax, ay], [bx, by], [cx, cy]] = integers([a, b, c]);
    ((bx - &ax) * (cy - &ay)).cmp(&((by - ay) * (cx - ax))) as i32
}

/// Whether `d` is strictly inside the circle through the clockwise `corners`.
fn encircles([a, b, c]: [DVec2; 3], d: DVec2) -> bool {
    let [p, q, r] = [a, b, c].map(|corner| (corner - d).extend(corner.distance_squared(d)));
    let (volume, longest) = (p.dot(q.cross(r)), p.z.max(q.z).max(r.z));
    if volume.abs() > 1e-12 * longest * longest {
        return volume < 0.0;
    }
    let [a, b, c, [dx, dy]] = integers([a, b, c, d]);
    let rows = [a, b, c].map(|[x, y]| (x - &dx, y - &dy));
    let term = |k: usize| {
        let [p, q, r] = [0, 1, 2].map(|step| &rows[(k + step) % 3]);
        (&p.0 * &p.0 + &p.1 * &p.1) * (&q.0 * &r.1 - &q.1 * &r.0)
    };
    term(0) + term(1) + term(2) < BigInt::ZERO
}

/// Mollweide's formulas, by the angle from the pole so that they stay precise there.
pub fn on_globe(point: DVec2) -> DVec3 {
    let angle = 4.0 * ((FRAC_PI_2 - point.y.abs()).max(0.0) / PI).sqrt().asin();
    let series = |x: f64| x.powi(3) / 6.0 * (1.0 - x * x / 20.0 * (1.0 - x * x / 42.0));
    let depth = if angle < 0.03 { series(angle) } else { angle - angle.sin() } / PI;
    let longitude = (point.x / (0.5 * angle).sin().max(1e-300)).clamp(-PI, PI);
    let around = DVec2::from_angle(longitude) * (depth * (2.0 - depth)).sqrt();
    around.extend((1.0 - depth).copysign(point.y))
}

/// A copy of all that a world says of itself, which a test can spoil.
#[derive(Clone)]
pub struct Arrays {
    pub points: Vec<DVec2>,
    pub welded: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    pub twins: Vec<u32>,
    pub areas: Vec<f64>,
    pub lengths: Vec<f64>,
}

impl Arrays {
    pub fn of(world: &World) -> Self {
        let count = world.triangles().len();
        let (mut areas, mut lengths) = (vec![-1.0; count], vec![[-1.0; 3]; count]);
        world.measure(Some(&mut areas), Some(&mut lengths), Threads::at_most(2)).unwrap();
        Self {
            points: world.points().to_vec(),
            welded: world.welded().to_vec(),
            triangles: world.triangles().to_vec(),
            twins: world.twins().to_vec(),
            areas,
            lengths: lengths.into_flattened(),
        }
    }
}

/// The vertices at which `edge` starts and ends.
pub fn ends(triangles: &[[u32; 3]], edge: u32) -> [u32; 2] {
    let corners = triangles[edge as usize / 3];
    [corners[edge as usize % 3], corners[(edge as usize + 1) % 3]]
}

/// Each edge, with the corners of its triangle and the vertex across it.
fn quads(world: &Arrays) -> impl Iterator<Item = (u32, [u32; 3], u32)> {
    (0..).zip(&world.twins).map(|(edge, &twin)| {
        let across = world.triangles[twin as usize / 3][(twin as usize + 2) % 3];
        (edge, world.triangles[edge as usize / 3], across)
    })
}

/// Through `welded`, the mesh is a simple triangulated sphere that has all of `given`.
fn simple_sphere(world: &Arrays, given: &[DVec2]) {
    let (welded, twins) = (&world.welded, &world.twins);
    assert_eq!(&world.points[..given.len()], given, "the given points have changed");
    assert!(world.areas.iter().all(|&area| area > 0.0), "an area is not positive");
    let is_first =
        |(vertex, &first): (u32, &u32)| first <= vertex && welded[first as usize] == first;
    assert!((0..).zip(welded).all(is_first), "a vertex is not welded to the first at its place");
    assert_eq!((welded.len(), twins.len()), (world.points.len(), 3 * world.triangles.len()));
    let mut edges: Vec<_> = (0..twins.len() as u32)
        .map(|edge| ends(&world.triangles, edge).map(|vertex| welded[vertex as usize]))
        .collect();
    let (mut degrees, mut leaving) = (vec![0; welded.len()], vec![0; welded.len()]);
    for (edge, &[from, to]) in edges.iter().enumerate() {
        assert_ne!(from, to, "an edge is a loop");
        assert_eq!(twins[twins[edge] as usize] as usize, edge, "twins do not pair");
        assert_eq!(edges[twins[edge] as usize], [to, from], "an edge's twin is not opposed");
        degrees[from as usize] += 1;
        leaving[from as usize] = edge as u32;
    }
    edges.sort_unstable();
    assert!(edges.windows(2).all(|pair| pair[0] != pair[1]), "two edges have the same ends");

    let mut vertices = 0;
    for (vertex, &first) in welded.iter().enumerate() {
        if first as usize == vertex {
            vertices += 1;
            let turn = |edge: u32| twins[edge as usize] / 3 * 3 + (twins[edge as usize] + 1) % 3;
            let fan = std::iter::successors(Some(leaving[vertex]), |&edge| {
                Some(turn(edge)).filter(|&edge| edge != leaving[vertex])
            });
            assert_eq!(fan.count(), degrees[vertex], "vertex {vertex} is unused or pinched");
        }
    }
    assert_eq!(2 * vertices, world.triangles.len() + 4, "V - E + F is not 2");
}

/// Everything that is promised of the mesh of `given` on the map.
pub fn map(world: &World, given: &[DVec2]) {
    map_arrays(&Arrays::of(world), given);
}

/// Triangles are clockwise, and no circumcircle holds a vertex across an edge that is not the seam.
pub fn delaunay_on_map(world: &Arrays) {
    let at = |vertex: u32| world.points[vertex as usize];
    for (edge, corners, across) in quads(world) {
        let ([a, b, c], [from, to]) = (corners.map(at), ends(&world.triangles, edge).map(at));
        assert_eq!(turn(a, b, c), -1, "not clockwise: {a} {b} {c}");
        if ends(&world.triangles, world.twins[edge as usize]).map(at) == [to, from] {
            assert!(!encircles([a, b, c], at(across)), "not Delaunay: {a} {b} {c}");
        }
    }
}

pub fn map_arrays(world: &Arrays, given: &[DVec2]) {
    simple_sphere(world, given);
    delaunay_on_map(world);
    let at = |vertex: u32| world.points[vertex as usize];
    let on_ellipse = |p: DVec2| ((p.x / PI).hypot(p.y / FRAC_PI_2) - 1.0).abs() < 1e-12;
    for (vertex, &first) in (0..).zip(&world.welded) {
        let (a, b) = (at(vertex), at(first));
        let is_pole = a.y.abs().min(b.y.abs()) >= FRAC_PI_2 && a.y * b.y > 0.0;
        assert!(a == b || is_pole || a == b.with_x(-b.x) && on_ellipse(a), "{a} is not {b}");
    }
    let (areas, lengths, mut outline_area) = (&world.areas, &world.lengths, 0.0);
    for (edge, corners, _) in quads(world) {
        let ([a, b, c], [from, to]) = (corners.map(at), ends(&world.triangles, edge).map(at));
        assert!(
            (areas[edge as usize / 3] - 0.5 * (c - a).perp_dot(b - a)).abs() < 1e-14,
            "a wrong area"
        );
        assert!(
            (lengths[edge as usize] - (from.x - to.x).hypot(from.y - to.y)).abs() < 1e-14,
            "a wrong length"
        );
        let opposed = ends(&world.triangles, world.twins[edge as usize]).map(at);
        if opposed != [to, from] {
            assert_eq!(opposed, [to, from].map(|end| end.with_x(-end.x)));
            assert!(on_ellipse(from));
            outline_area += 0.5 * to.perp_dot(from);
        }
    }
    assert!((areas.iter().sum::<f64>() - outline_area).abs() < 1e-9);
}

/// Everything that is promised of the mesh of `given` on the globe.
pub fn globe(world: &World, given: &[DVec2]) {
    globe_arrays(&Arrays::of(world), given);
}

/// Triangles are clockwise and the solid is convex at every edge, to within rounding.
pub fn delaunay_on_globe(world: &Arrays) {
    let positions: Vec<_> = world.points.iter().copied().map(on_globe).collect();
    for (_, corners, across) in quads(world) {
        let ([a, b, c], d) = (corners.map(|v| positions[v as usize]), positions[across as usize]);
        let (outwards, size) = ((c - a).cross(b - a), a.distance(b) + a.distance(c));
        let (reach, slack) = (size + a.distance(d), 1e-13);
        assert!(outwards.dot(a) > -slack * size, "not clockwise: {a} {b} {c}");
        assert!(outwards.dot(d - a) < slack * reach * reach, "not Delaunay: {a} {b} {c}");
    }
}

pub fn globe_arrays(world: &Arrays, given: &[DVec2]) {
    simple_sphere(world, given);
    delaunay_on_globe(world);
    assert_eq!(world.points.len(), given.len());
    let positions: Vec<_> = given.iter().copied().map(on_globe).collect();
    let at = |vertex: u32| positions[vertex as usize];
    assert!((0..).zip(&world.welded).all(|(v, &first)| at(v).distance(at(first)) < 1.001e-7));
    for (edge, reported) in (0..).zip(&world.lengths) {
        let [from, to] = ends(&world.triangles, edge).map(at);
        let length = from.cross(to).length().atan2(from.dot(to));
        assert!(length > 0.999e-7, "{from} and {to} are not welded");
        assert!((reported - length).abs() < 1e-12, "a wrong length");
    }
    assert!((world.areas.iter().sum::<f64>() - 4.0 * PI).abs() < 1e-8, "a wrong total area");
}

/// The triangles are closed, face away from the centre, and cover the unit sphere once.
pub fn solid(positions: &[DVec3], triangles: &[[u32; 3]]) {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: HashSet<[u32; 2]> = sides.collect();
    assert_eq!(edges.len(), 3 * triangles.len(), "two edges have the same ends");
    assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])), "an edge is open");
    let mut area = 0.0;
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| positions[vertex as usize]);
        let volume = a.dot((b - a).cross(c - a));
        assert!(volume > 0.0, "a triangle faces inward: {a} {b} {c}");
        area += 2.0 * volume.atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a));
    }
    assert!((area - 4.0 * PI).abs() < 1e-6, "the area is {area}");
}
