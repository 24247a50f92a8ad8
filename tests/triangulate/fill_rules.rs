//! Every fill rule, from every viewpoint, on every way through the triangulator.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::{DVec2, DVec3};
use trireme::triangulate::{FillRule, Options, Triangulation, Triangulator};

use super::oracle::{self, Flat};
use super::poses::modes;
use super::random::{on_grid, seeds};
use super::shapes::{Done, Loop, Mesh, radial, rectangle};

const RULES: [FillRule; 5] = [
    FillRule::EvenOdd,
    FillRule::NonZero,
    FillRule::Positive,
    FillRule::Negative,
    FillRule::AtLeastTwo,
];

/// Triangulates `loops` as points of two coordinates.
fn in_2d(loops: &[Loop], options: &Options) -> Done {
    let (mesh, mut result) = (Mesh::flat(loops), Triangulation::default());
    let points: Vec<[f64; 2]> = loops.iter().flatten().map(DVec2::to_array).collect();
    mesh.with_polygons(|polygons| {
        Triangulator::default().triangulate(points[..].into(), polygons, options, &mut result)
    })
    .unwrap();
    Done {
        points: [&mesh.points, result.new_points()].concat(),
        triangles: result.triangles().to_vec(),
        sources: result.sources().to_vec(),
    }
}

/// Checks `done` against the region that `rule` gives `loops` as seen from +z, if `side` is 1, or
/// from -z. Returns which way the triangles turn, as seen from +z.
fn check(loops: &[Loop], side: f64, rule: FillRule, done: &Done) -> f64 {
    let mut loops = loops.to_vec();
    if side < 0.0 {
        loops.iter_mut().for_each(|corners| corners.reverse());
    }
    let triangles = done.corners().map(|corners| corners.map(DVec3::truncate)).collect();
    let flat = Flat { loops: &loops, done, triangles, rounding: 1e-12 };
    flat.has_area(oracle::area(&loops, rule));
    flat.covers_once(rule);
    flat.winding()
}

fn check_every_viewpoint(loops: &[Loop], options: &Options) {
    let (mesh, rule) = (Mesh::flat(loops), options.fill_rule);
    let is_tied = options.pre_split && oracle::areas_nearly_cancel(loops);
    let largest = if is_tied { 0.0 } else { oracle::winding(loops) };
    assert!(check(loops, 1.0, rule, &in_2d(loops, options)) * largest >= 0.0);
    for side in [1.0, -1.0] {
        let options = Options { normal: Some(DVec3::Z * side), ..*options };
        assert!(check(loops, side, rule, &in_2d(loops, &options)) * side >= 0.0);
    }
    let summed_area: f64 =
        loops.iter().flat_map(|l| (0..l.len()).map(|k| l[k].perp_dot(l[(k + 1) % l.len()]))).sum();
    if summed_area.abs() > 1e-9 {
        let done = mesh.triangulate(options);
        assert!(check(loops, summed_area.signum(), rule, &done) * largest >= 0.0);
    }
}

fn check_many(cases: u64, make: impl Fn(&mut Pcg64) -> Vec<Loop>) {
    for seed in seeds(cases) {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut loops = make(random);
        loops.iter_mut().filter(|_| random.random()).for_each(|corners| corners.reverse());
        for fill_rule in RULES {
            let options = Options { fill_rule, ..modes(20.0)[[0, 0, 1, 4][seed as usize % 4]] };
            std::panic::catch_unwind(|| check_every_viewpoint(&loops, &options))
                .unwrap_or_else(|_| panic!("seed {seed}, {loops:?}, {options:?}"));
        }
    }
}

#[test]
fn single_rings_of_either_winding() {
    check_many(80, |random| {
        let (count, least) = ([3, 4, 9, 70][random.random_range(0..4)], random.random());
        vec![radial(count, |_| if least { 20.0 } else { random.random_range(10.0..20.0) })]
    });
}

#[test]
fn holes_and_islands_of_either_winding() {
    check_many(120, |random| {
        let mut loops = vec![radial([6, 70][random.random_range(0..2)], |_| 12.0)];
        for place in [0.0, 5.0, 30.0, -30.0].into_iter().filter(|_| random.random()) {
            let size = if f64::abs(place) > 12.0 { 9.0 } else { 2.0 };
            loops.push(rectangle(place - size, -size, place + size, size));
        }
        loops
    });
}

#[test]
fn loops_that_touch_overlap_and_cross() {
    check_many(400, |random| {
        (0..random.random_range(1..4))
            .map(|_| (0..random.random_range(1..8)).map(|_| on_grid(random, 5)).collect())
            .collect()
    });
}

#[test]
fn two_small_loops_outvote_a_larger_one() {
    let mut loops = [(0.0, 4.0), (5.0, 3.0), (9.0, 3.0)].map(|(x, s)| rectangle(x, 0.0, x + s, s));
    loops[0].reverse();
    let area = |fill_rule| {
        Mesh::flat(&loops).triangulate(&Options { fill_rule, ..Options::DEFAULT }).area()
    };
    assert_eq!(RULES.map(area), [34.0, 34.0, 18.0, 16.0, 0.0]);
}
