//! Every set of points gives a closed Delaunay mesh, or a clear refusal.

use std::f64::consts::{FRAC_PI_2, PI};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trireme::geometry::DVec2;
use trireme::world::{Error, MAX_SEAM_POINTS, World, from_longitude_latitude};

use crate::check;
use crate::shapes::{HALF_SIZE, crowd, graticule, grid, landmarks, random, ring};

fn map(points: &[DVec2], seam_points: usize) -> World {
    let world = World::on_map(points, seam_points).unwrap();
    check::map(&world, points);
    world
}

fn globe(points: &[DVec2]) -> World {
    let world = World::on_sphere(points).unwrap();
    check::globe(&world, points);
    world
}

fn both(points: &[DVec2]) -> [World; 2] {
    [map(points, 0), globe(points)]
}

fn degrees<const N: usize>(places: [(f64, f64); N]) -> [DVec2; N] {
    let mut points = places.map(|place| DVec2::from(place) * PI / 180.0);
    from_longitude_latitude(&mut points).unwrap();
    points
}

#[test]
fn the_fewest_points_close_the_map() {
    for seed in 0..40 {
        for count in 0..12 {
            for seam_points in [0, 1, 2, 3, 8, 50] {
                map(&random(seed, count), seam_points);
            }
        }
    }
}

#[test]
fn random_points_of_every_number_close_both() {
    for count in (30..400).step_by(7).chain([1000, 5000, 30_000]) {
        let [on_map, _] = both(&random(count as u64, count));
        let outline = 2.0 + 2.6 * (count as f64).sqrt();
        assert!(on_map.points().len() < count + outline as usize + 24, "too many were added");
    }
}

#[test]
fn a_million_points_close_both() {
    both(&random(1, 1_000_000));
}

#[test]
fn the_outline_has_the_pairs_asked_for() {
    let points: Vec<_> = random(3, 500).iter().map(|point| point * 0.9).collect();
    for pairs in [7, 20, 3000] {
        let world = map(&points, pairs);
        assert_eq!((0..).zip(world.welded()).filter(|(v, first)| v != *first).count(), pairs);
    }
}

#[test]
fn a_coarse_outline_gets_a_pair_beside_each_point_outside_it() {
    let points = random(4, 3000);
    let world = map(&points, 1);
    for point in points.iter().filter(|point| (*point / HALF_SIZE).abs().element_sum() > 1.0) {
        let level = world.points()[points.len()..].iter().filter(|added| added.y == point.y);
        assert_eq!(level.count(), 2);
    }
}

#[test]
fn grids_are_ordinary() {
    for spacing in [1.0, 0.5, 0.3, PI / 8.0, 0.0625, 0.05] {
        both(&grid(spacing));
    }
    for bands in [2, 3, 4, 18, 45, 90] {
        let distinct = (2 * bands * (bands - 1) + 2) as usize;
        for world in both(&graticule(bands)) {
            let given = &world.welded()[..graticule(bands).len()];
            assert_eq!((0..).zip(given).filter(|(v, first)| v == *first).count(), distinct);
        }
    }
}

#[test]
fn a_grid_may_have_repeats_and_points_very_near_others() {
    let points = grid(0.07);
    let twice = map(&points.repeat(2), 1);
    assert!(twice.triangles().iter().flatten().all(|&v| v as usize / points.len() != 1));
    for gap in [1e-15, 1e-12, 1e-10, 1e-8] {
        let beside = points.iter().step_by(50).map(|&point| point * (1.0 - gap));
        map(&[points.clone(), beside.collect(), ring(16, 1.0)].concat(), 0);
    }
}

#[test]
fn repeats_weld_to_the_first_and_only_that_is_used() {
    let once = random(5, 700);
    for world in both(&once.repeat(3)) {
        assert!((0..2100).all(|vertex| world.welded()[vertex] as usize == vertex % 700));
        assert!(world.triangles().iter().flatten().all(|vertex| !(700..2100).contains(vertex)));
    }
    map(&[DVec2::new(0.5, 0.25); 5000], 0);
}

#[test]
fn the_globe_welds_within_its_angle_and_no_further() {
    let spread = random(6, 3000);
    for (gap, welds) in [(0.9e-7, true), (1.1e-7, false)] {
        let mut points = spread.clone();
        trireme::world::to_longitude_latitude(&mut points).unwrap();
        points.extend(points.clone().iter().map(|place| place + DVec2::Y * gap));
        from_longitude_latitude(&mut points).unwrap();
        let world = globe(&points);
        assert!((0..3000).all(|v| (world.welded()[3000 + v] as usize == v) == welds));
    }
}

#[test]
fn lines_are_ordinary() {
    for end in [HALF_SIZE.with_x(0.0), HALF_SIZE.with_y(0.0), DVec2::new(1.0, 1.0)] {
        for steps in [1, 2, 10, 1000] {
            let line: Vec<_> =
                (-steps..=steps).map(|step| end * (f64::from(step) / f64::from(steps))).collect();
            map(&line, 0);
            map(&line, 1);
            globe(&[line, random(1, 30)].concat());
        }
    }
}

#[test]
fn points_on_and_near_the_rim_are_ordinary() {
    for count in [1, 2, 3, 4, 12, 101, 2000] {
        for scale in [1.0 + 1e-15, 1.0, 1.0 - 1e-15, 1.0 - 1e-13, 1.0 - 1e-9, 0.999, 0.5] {
            map(&ring(count, scale), 0);
            map(&ring(count, scale), 5);
            both(&[ring(count, scale), random(2, 40)].concat());
        }
    }
}

#[test]
fn crowds_are_ordinary_wherever_they_are() {
    for centre in landmarks() {
        for size in [1e-2, 1e-5, 1e-7, 1e-10, 1e-13, 1e-15] {
            map(&crowd(7, 200, centre, size), 0);
            both(&[crowd(8, 500, centre, size), random(9, 30)].concat());
        }
    }
}

/// A crowd of any size at a hard place: as it is, mirrored, on the central meridian, or on the rim.
fn hard_points() -> impl Strategy<Value = Vec<DVec2>> {
    let count = prop_oneof![15 => 1..30usize, 1 => 1..600usize];
    let choices = (prop::sample::select(landmarks()), -16.0..0.0, 0..1000u64, count, 0..4);
    choices.prop_map(|(centre, exponent, seed, count, form)| {
        let points = crowd(seed, count, centre, 10f64.powf(exponent)).into_iter();
        match form {
            0 => points.collect(),
            1 => points.flat_map(|p| [p, p.with_x(-p.x)]).collect(),
            2 => points.map(|p| p.with_x(0.0)).collect(),
            _ => points.map(|p| p / (p / HALF_SIZE).length()).collect(),
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mixtures_of_hard_points_close_both(sets in vec(hard_points(), 1..5), seam in 0..6usize) {
        let points = sets.concat();
        let solid = map(&points, seam).to_sphere_mesh().unwrap();
        check::solid(&solid.positions, &solid.triangles);
        match World::on_sphere(&points) {
            Ok(world) => check::globe(&world, &points),
            Err(Error::OneHemisphere | Error::TooFewPoints { .. }) => {}
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn coordinates_too_small_to_multiply_count_as_zero() {
    let points = [crowd(1, 100, DVec2::ZERO, 1e-200), random(1, 50)].concat();
    for world in [World::on_map(&points, 0), World::on_sphere(&points)] {
        assert!(world.unwrap().welded()[..100].iter().all(|&first| first == 0));
    }
}

#[test]
fn the_globe_takes_a_tetrahedron_and_an_octahedron() {
    globe(&degrees([(0.0, 90.0), (0.0, -20.0), (120.0, -20.0), (-120.0, -20.0)]));
    let equator = degrees([(0.0, 0.0), (90.0, 0.0), (180.0, 0.0), (-90.0, 0.0)]);
    globe(&[&equator[..], &degrees([(0.0, 90.0), (0.0, -90.0)])].concat());
    let northern = random(1, 2000).into_iter().map(|point| point.with_y(point.y.abs()));
    globe(&northern.chain(degrees([(10.0, -1.0)])).collect::<Vec<_>>());
}

#[test]
fn four_points_close_the_globe_just_when_they_surround_its_centre() {
    for seed in 0..2000 {
        let points = random(seed, 4);
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| check::on_globe(points[index]));
        let sides = [(a, b, c), (b, a, d), (c, b, d), (a, c, d)].map(|(p, q, r)| p.dot(q.cross(r)));
        if sides.iter().all(|side| side * sides[0] > 0.0) {
            globe(&points);
        } else {
            assert_eq!(World::on_sphere(&points).unwrap_err(), Error::OneHemisphere);
        }
    }
}

#[test]
fn the_globe_refuses_too_few_points_and_one_hemisphere() {
    let refusal = |points: &[DVec2]| World::on_sphere(points).unwrap_err();
    assert_eq!(refusal(&[]), Error::TooFewPoints { distinct: 0 });
    assert_eq!(refusal(&random(1, 3).repeat(9)), Error::TooFewPoints { distinct: 3 });
    let half =
        |keep: fn(&DVec2) -> bool| graticule(18).into_iter().filter(keep).collect::<Vec<_>>();
    for keep in [|p: &DVec2| p.y >= 0.0, |p: &DVec2| p.x >= 0.0, |p: &DVec2| p.y == 0.0] {
        assert_eq!(refusal(&half(keep)), Error::OneHemisphere);
    }
}

#[test]
fn bad_points_are_refused_by_index() {
    let outside = [(PI + 1e-9, 0.0), (0.0, -FRAC_PI_2 - 1e-9), (3.0, 1.5), (f64::INFINITY, 0.0)];
    let outside =
        outside.map(DVec2::from).map(|at| (at, Error::OutsideOval { index: 17, point: at }));
    for (point, error) in
        [(DVec2::new(0.0, f64::NAN), Error::NotANumber { index: 17 })].into_iter().chain(outside)
    {
        let mut points = random(1, 50);
        (points[17], points[30]) = (point, point);
        assert_eq!(World::on_map(&points, 0).unwrap_err(), error);
        assert_eq!(World::on_sphere(&points).unwrap_err(), error);
    }
    let count = MAX_SEAM_POINTS + 1;
    assert_eq!(World::on_map(&[], count).unwrap_err(), Error::TooManySeamPoints { count });
}
