//! Outlines whose edges cross many times, or only by rounding.

use std::f64::consts::PI;

use proptest::collection::vec;
use proptest::prelude::{Strategy, prop_oneof, proptest};
use proptest::sample::select;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::{DVec2, DVec3};
use trireme::triangulate::{Error, FillRule, Options, Triangulation, Triangulator};

use super::oracle::{self, Flat};
use super::random::config;
use super::shapes::{Done, Loop, Mesh, prism, rectangle};

/// `count` thin bow ties of radius 1 whose edges all cross at `centre`.
fn starburst(count: usize, centre: DVec2) -> Vec<Loop> {
    let bow_tie = |rank: usize| {
        let [t, u] = [0.0, 0.5].map(|part| PI * (rank as f64 + part) / count as f64);
        [t, t + PI, u + PI, u].map(|angle| centre + DVec2::from_angle(angle)).to_vec()
    };
    (0..count).map(bow_tie).collect()
}

/// Rectangles inside one another, that all stand on the x axis.
fn nested_boxes(count: usize) -> Vec<Loop> {
    (1..=count).map(|size| size as f64).map(|size| rectangle(-size, 0.0, size, size)).collect()
}

/// A path from (30, 60) that goes back and forth along the x axis, and returns.
fn retraced_line(count: usize) -> Vec<Loop> {
    let random = &mut Pcg64::seed_from_u64(1);
    let along = (0..count).map(|_| DVec2::X * random.random_range(0.0..100.0));
    vec![
        [DVec2::new(30.0, 60.0), DVec2::ZERO]
            .into_iter()
            .chain(along)
            .chain([DVec2::X * 70.0])
            .collect(),
    ]
}

/// Triangulates `loops` as doubles or as floats, and checks that their region has this `area`.
fn check(loops: &[Loop], as_floats: bool, fill_rule: FillRule, area: f64) -> Done {
    let round = |point: &DVec2| if as_floats { point.as_vec2().as_dvec2() } else { *point };
    let loops: Vec<Loop> =
        loops.iter().map(|corners| corners.iter().map(round).collect()).collect();
    let (mesh, mut result) = (Mesh::flat(&loops), Triangulation::default());
    let floats: Vec<[f32; 3]> = mesh.points.iter().map(|point| point.as_vec3().into()).collect();
    let points = if as_floats { floats[..].into() } else { mesh.points[..].into() };
    let options = Options { fill_rule, ..Options::DEFAULT };
    mesh.with_polygons(|polygons| {
        Triangulator::default().triangulate(points, polygons, &options, &mut result)
    })
    .unwrap();
    let done = Done {
        points: [&mesh.points, result.new_points()].concat(),
        triangles: result.triangles().to_vec(),
        sources: result.sources().to_vec(),
    };
    let size = mesh.points.iter().map(|point| point.length()).fold(0.0, f64::max);
    let rounding =
        size * if as_floats { 8.0 * f64::from(f32::EPSILON) } else { 64.0 * f64::EPSILON };
    let triangles = done.corners().map(|corners| corners.map(DVec3::truncate)).collect();
    let flat = Flat { loops: &loops, done: &done, triangles, rounding };
    flat.winding();
    flat.has_area(area);
    flat.covers_once(fill_rule);
    flat.has_no_t_junction();
    done
}

/// `loops` turned in two steps, so that rounding leaves noise even along an axis, and then moved.
fn turned(loops: &[Loop], angle: f64, offset: f64) -> Vec<Loop> {
    let [first, second] = [0.7, angle - 0.7].map(DVec2::from_angle);
    let place = |&point: &DVec2| second.rotate(first.rotate(point)) + offset;
    loops.iter().map(|corners| corners.iter().map(place).collect()).collect()
}

const ANGLES: [f64; 5] = [0.3, 2.0, 0.0, PI / 2.0, PI / 2.0 + 1e-5];

#[test]
fn starbursts_settle() {
    for count in [3, 31, 127, 150, 720] {
        for centre in [DVec2::ZERO, DVec2::new(0.3, 0.0), DVec2::new(1e3, -0.7)] {
            let area = count as f64 * (PI / 2.0 / count as f64).sin();
            for rule in [FillRule::EvenOdd, FillRule::NonZero] {
                let done = check(&starburst(count, centre), false, rule, area);
                assert!(done.triangles.len() <= 6 * count, "{} triangles", done.triangles.len());
            }
        }
    }
}

#[test]
fn sides_that_overlap_to_within_rounding_do_not_cross() {
    let count = 300;
    for (angle, offset) in ANGLES.into_iter().flat_map(|angle| [(angle, 0.0), (angle, 500.0)]) {
        let (loops, size) = (turned(&nested_boxes(count), angle, offset), count as f64);
        for as_floats in [false, true] {
            for (rule, area) in
                [(FillRule::EvenOdd, size * (size + 1.0)), (FillRule::NonZero, 2.0 * size * size)]
            {
                let done = check(&loops, as_floats, rule, area);
                assert_eq!(done.points.len(), 4 * count, "new points at {angle}, {offset}");
            }
        }
    }
}

#[test]
fn a_retraced_line_bounds_no_more_than_a_line() {
    let count = 3000;
    for (angle, offset) in ANGLES.into_iter().flat_map(|angle| [(angle, 0.0), (angle, 500.0)]) {
        let loops = turned(&retraced_line(count), angle, offset);
        for as_floats in [false, true] {
            for rule in [FillRule::EvenOdd, FillRule::NonZero] {
                let done = check(&loops, as_floats, rule, 2100.0);
                assert!(done.triangles.len() <= count + 3, "{angle}, {offset}");
            }
        }
    }
}

#[test]
fn a_face_that_shares_one_of_many_overlapping_edges_gets_its_vertices() {
    // All pairs of an edge and a vertex on it would take gigabytes.
    let mut mesh = Mesh::flat(&turned(&retraced_line(30_000), 0.3, 0.0));
    let (count, apex) = (mesh.points.len(), mesh.points.len() as u32);
    let [from, to] = [1, 2].map(|vertex| mesh.points[vertex].length());
    mesh.points.push(DVec3::new(0.0, 0.0, -50.0));
    mesh.polygons.push(vec![vec![2, 1, apex]]);
    let done = mesh.triangulate(&Options::DEFAULT);
    let is_between = |point: &&DVec3| from < point.length() && point.length() < to;
    let between = mesh.points[1..count].iter().filter(is_between).count();
    assert!(between > 100);
    assert_eq!(done.sources.iter().filter(|&&source| source == 1).count(), between + 1);
}

#[test]
fn solids_over_sides_that_overlap_to_within_rounding_stay_closed() {
    // The walls of a hole must face into it.
    let mut boxes = nested_boxes(40);
    boxes.iter_mut().step_by(2).for_each(|hole| hole.reverse());
    for loops in [boxes, retraced_line(150)] {
        oracle::is_closed(&prism(&turned(&loops, 0.3, 0.0)).triangulate(&Options::DEFAULT));
    }
}

#[test]
fn a_polygon_with_too_many_crossings_is_refused() {
    let bars = (0..1001).map(|rank| f64::from(2 * rank)).flat_map(|at| {
        [rectangle(at, -1.0, at + 1.0, 2002.0), rectangle(-1.0, at, 2002.0, at + 1.0)]
    });
    let outcome = Mesh::flat(&bars.collect::<Vec<_>>()).try_triangulate(&Options::DEFAULT);
    assert_eq!(outcome.err(), Some(Error::TooManyCrossings { polygon: 0, limit: 4_000_000 }));
}

/// A small whole number or, one time in three, a number of a very different size.
fn wild_coordinate() -> impl Strategy<Value = f64> {
    let wild = select(vec![1e150, -1e150, 1e-300, 5e-324, 1.0 + 1e-15, 0.1, 1e-120, 1e20]);
    prop_oneof![2 => (0..=5).prop_map(f64::from), 1 => wild]
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn coordinates_of_wildly_different_sizes_settle(
        loops in vec(vec([wild_coordinate(), wild_coordinate()].prop_map(DVec2::from), 3..8), 1..3),
        fill_rule in select(vec![FillRule::EvenOdd, FillRule::NonZero]),
    ) {
        let options = Options { fill_rule, normal: Some(DVec3::Z), ..Options::DEFAULT };
        let done = Mesh::flat(&loops).triangulate(&options);
        // The oracle's own products must not overflow.
        let size = loops.iter().flatten().map(|point| point.abs().max_element()).fold(1.0, f64::max);
        let scaled = |corners: &Loop| corners.iter().map(|point| point / size).collect();
        let loops: Vec<Loop> = loops.iter().map(scaled).collect();
        let triangles = done.corners().map(|corners| corners.map(|p| p.truncate() / size)).collect();
        let flat = Flat { loops: &loops, done: &done, triangles, rounding: 64.0 * f64::EPSILON };
        flat.covers_once(fill_rule);
    }
}
