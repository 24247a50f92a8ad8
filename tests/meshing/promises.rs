//! Generated input of each kind that users bring.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::{Strategy, TestCaseError, any, proptest};
use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::{DVec2, DVec3};
use trireme::meshing::Options;
use trireme::triangulate::NO_EDGE;

use super::cases::{MAP_OFFSET, PointChoices, awkward, check_awkward, modes, square};
use super::check::{Case, check};

/// Checks `case` in every mode: as it is, turned, and turned at map coordinates.
fn check_everywhere(case: &Case, max_area: f64) {
    for (angle, offset) in [(0.0, DVec2::ZERO), (0.3, DVec2::ZERO), (1.1, MAP_OFFSET)] {
        for options in modes(max_area) {
            case.with(options).posed(angle, offset).checked();
        }
    }
}

fn scattered(random: &mut Pcg64, count: usize, size: f64) -> Vec<[f64; 2]> {
    (0..count).map(|_| [(); 2].map(|()| random.random_range(0.0..size))).collect()
}

fn grid(side: u32, spacing: f64) -> impl Iterator<Item = [f64; 2]> {
    (0..side * side).map(move |n| [n % side, n / side].map(|step| spacing * f64::from(step)))
}

#[test]
fn awkward_input_keeps_every_promise() {
    let cases = std::env::var("MESH_CASES").map_or(1500, |count| count.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let (parts, meshed) =
        (vec((any::<u8>(), vec(any::<PointChoices>(), 0..8)), 1..6), Cell::new(0));
    let strategy = (any::<[u8; 7]>(), parts).prop_map(|(choices, parts)| awkward(choices, &parts));
    proptest!(config, |(case in strategy)| {
        meshed.set(meshed.get() + u32::from(check_awkward(&case).map_err(TestCaseError::fail)?));
    });
    assert!(meshed.get() >= cases - cases / 100, "only {meshed:?} were within the triangle limit");
}

#[test]
fn bare_points_fill_their_hull() {
    let random = &mut Pcg64::seed_from_u64(1);
    check_everywhere(&Case::default().with_points(scattered(random, 100, 100.0)), 40.0);
    let many = Case::default().with_points(square(1.0)).with_points(scattered(random, 20_000, 1.0));
    assert_eq!(many.checked().triangles.len(), 2 * 20_000 + 2);
}

#[test]
fn lines_may_cross_each_other_and_the_boundary() {
    let random = &mut Pcg64::seed_from_u64(2);
    let plot = [[10.0, 10.0], [90.0, 20.0], [50.0, 50.0], [80.0, 90.0], [5.0, 80.0]];
    let mut case = Case::default().with_loop(plot).with_points(scattered(random, 30, 100.0));
    for _ in 0..4 {
        case = case.with_line(scattered(random, 3, 100.0));
    }
    check_everywhere(&case, 50.0);
    for _ in 0..150 {
        case = case.with_line(scattered(random, 2, 100.0));
    }
    assert!(case.checked().parents.len() > 1000);
}

#[test]
fn lines_may_run_through_a_grid_that_rounding_has_disturbed() {
    let case = Case::default()
        .with_points(grid(11, 0.1))
        .with_line([[0.0, 0.1], [0.9, 1.0]])
        .with_line([[0.1, 0.0], [0.4, 0.9], [1.0, 0.3], [0.0, 0.3]]);
    check_everywhere(&case, 0.003);
}

#[test]
fn overlapping_edges_go_by_the_lowest_number() {
    let case = Case::default()
        .with_loop(square(6.0))
        .with_line([[-2.0, 0.0], [4.0, 0.0]])
        .with_line([[0.0, 1.0], [6.0, 3.0]])
        .with_line([[1.0, 5.0], [2.0, -1.0]])
        .with_line([[9.0, 4.0], [-3.0, 0.0]]);
    check_everywhere(&case, 1.0);
    let mut sources = case.checked().source_edges;
    sources.sort_unstable();
    sources.dedup();
    assert_eq!(sources, [0, 1, 2, 3, 6, 8, NO_EDGE]);
}

#[test]
fn a_keyhole_and_a_wall_between_two_materials_are_kept() {
    let keyhole = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0], [3, 2], [3, 6], [6, 6], [3, 2]];
    let case = Case::default().with_loop(keyhole.map(|point| point.map(f64::from))).with_loop([
        [9.0, 0.0],
        [15.0, 4.0],
        [9.0, 9.0],
    ]);
    check_everywhere(&case, 2.0);
    let mesh = case.checked();
    assert_eq!(mesh.area(), 81.0 - 6.0 + 27.0);
    assert!(mesh.source_edges.contains(&4) && mesh.source_edges.contains(&1));
}

#[test]
fn corners_of_a_tenth_of_a_degree_end() {
    let ray = |degrees: f64, length: f64| DVec2::from_angle(degrees.to_radians()) * length;
    let spike = Case::default().with_loop([DVec2::ZERO, ray(0.0, 100.0), ray(0.1, 70.0)]);
    check_everywhere(&spike, 1.0);
    let mut fan = Case::default().with_loop(square(200.0).map(|at| DVec2::from(at) - 100.0));
    for (degrees, length) in [(0.0, 90.0), (0.1, 61.0), (3.0, 75.0), (25.0, 80.0), (70.0, 33.0)] {
        fan = fan.with_line([DVec2::ZERO, ray(degrees, length)]);
    }
    check_everywhere(&fan, 500.0);
}

#[test]
fn many_lines_may_meet_at_one_point() {
    let mut star = Case::default();
    let mut diameters = Case::default();
    for rank in 0..100 {
        let tip = DVec2::from_angle(0.031 * f64::from(rank));
        star = star.with_line([DVec2::ZERO, tip]);
        diameters = diameters.with_line([0.1 + tip, 0.1 - tip]);
    }
    assert!(star.checked().parents.is_empty());
    diameters.checked();
}

#[test]
fn a_plane_slope_stays_plane_and_a_crossing_is_midway() {
    let mut slope = Case::default().with_loop(square(10.0)).with_line([[1.0, 1.0], [8.0, 3.0]]);
    slope.points.iter_mut().for_each(|point| point.z = 2.0 * point.x - point.y);
    let fine =
        slope.with(Options { min_angle: 28.0, max_area: 0.1, ..Options::default() }).checked();
    assert!(fine.points.len() > 500);
    assert!(fine.points.iter().all(|point| (point.z - 2.0 * point.x + point.y).abs() < 1e-12));

    let heights = [[0.0, 0.0, 1.0], [4.0, 4.0, 5.0], [2.0, 0.0, 10.0], [0.0, 2.0, 20.0]];
    let lines = vec![vec![0, 1], vec![2, 3]];
    let crossed = Case { points: heights.map(DVec3::from).to_vec(), lines, ..Case::default() };
    assert_eq!(crossed.checked().points[4..], [DVec3::new(1.0, 1.0, 8.5)]);
}

#[test]
fn a_far_point_outside_the_region_does_not_excuse_thin_triangles() {
    let plot = Case::default().with_loop(square(1.0)).with_points([[0.3, 0.01], [0.31, 0.01]]);
    for far in [1e9, 1e15, f32::MAX.into()] {
        let options = Options { min_angle: 28.0, ..Options::default() };
        plot.with(options).with_points([[far, -far]]).checked();
        plot.with(options).with_line([[0.5, 0.5], [far, far / 3.0]]).checked();
    }
}

#[test]
fn any_view_and_any_scale_give_a_sound_mesh() {
    let options = Options { min_angle: 28.0, max_area: 2.0, ..Options::default() };
    let mut flat = Case::default().with_loop(square(9.0)).with_line([[1.0, 2.0], [12.0, 4.0]]);
    flat.points.iter_mut().zip(0..).for_each(|(point, rank)| point.z = f64::from(rank));
    let (flat, [x, y, z]) = (flat.with(options), DVec3::AXES);
    let oblique =
        [[2.0, 2.0, -1.0], [-1.0, 2.0, 2.0], [2.0, -1.0, 2.0]].map(|v| DVec3::from(v) / 3.0);
    for (axes, scale) in [
        ([y, z, x], 1.0),
        ([y, x, -z], 2f64.powi(500)),
        ([x, y, z], 2f64.powi(-500)),
        (oblique, 1.0),
    ] {
        let mut posed = flat.with(Options { normal: 7.0 * axes[2], ..options });
        posed.options.max_area *= scale * scale;
        for point in &mut posed.points {
            *point = (axes[0] * point.x + axes[1] * point.y + axes[2] * point.z) * scale;
        }
        let mut mesh = posed.mesh().unwrap();
        for point in &mut mesh.points {
            *point = DVec3::from(axes.map(|axis| axis.dot(*point))) / scale;
        }
        if axes == oblique {
            // Only what holds to rounding can be asked of it.
            assert!((mesh.area() - 81.0).abs() < 1e-12);
            assert!(mesh.corners().all(|[a, b, c]| (0.01..4.0).contains(&(b - a).perp_dot(c - a))));
        } else {
            assert_eq!(check(&flat, &mesh), Ok(()));
        }
    }
}

#[test]
fn no_area_gives_no_triangles() {
    let on_a_line = [[0.0, 0.0], [1.0, 1.0], [3.0, 3.0], [1.0, 1.0]];
    let empty = Case::default();
    let cases = [
        empty.clone().with_points([[1.0, 2.0]; 3]),
        empty.clone().with_line(on_a_line),
        empty.clone().with_loop(on_a_line).with_points([[5.0, 0.0]]),
        empty,
    ];
    for case in cases {
        assert!(modes(1.0).all(|options| case.with(options).checked().triangles.is_empty()));
    }
}
