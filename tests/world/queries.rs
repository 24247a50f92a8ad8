//! Random points, coordinates, point location and outlines.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, PI};

use trireme::geometry::DVec2;
use trireme::threads::Threads;
use trireme::world::{
    Error, NOWHERE, World, from_longitude_latitude, to_longitude_latitude, to_sphere,
};

use crate::check::{ends, on_globe, turn};
use crate::shapes::{HALF_SIZE, crowd, graticule, grid, landmarks, random, ring};

fn locate(world: &World, points: &[DVec2], threads: usize) -> Vec<u32> {
    let mut triangles = vec![0; points.len()];
    world.locate(points, &mut triangles, Threads::at_most(threads)).unwrap();
    triangles
}

fn edges_of(world: &World, triangle: u32) -> [(DVec2, DVec2); 3] {
    let [a, b, c] = world.triangles()[triangle as usize].map(|v| world.points()[v as usize]);
    [(a, b), (b, c), (c, a)]
}

/// Sets of points to mesh, each with points to look for.
fn searches() -> impl Iterator<Item = (Vec<DVec2>, Vec<DVec2>)> {
    let crowds = landmarks().into_iter().step_by(2).map(|centre| {
        ([crowd(1, 600, centre, 1e-4), random(2, 40)].concat(), crowd(3, 100, centre, 2e-4))
    });
    let others = [random(4, 30), random(5, 700), grid(0.25), graticule(12)];
    crowds.chain(others.map(|points| (points, grid(0.375)))).map(|(points, near)| {
        let rims = [ring(48, 1.0), ring(50, 0.995), landmarks()].concat();
        let queries = [near, rims, random(6, 100), points[..30].to_vec()].concat();
        (points, queries)
    })
}

#[test]
fn random_points_never_change() {
    // From a separate program, written from the description of PCG XSL RR 128/64.
    assert_eq!(
        random(42, 2),
        [
            DVec2::new(1.5466538783336718, 1.2346129530824401),
            DVec2::new(0.6748626366789299, -1.5336463598265218)
        ]
    );
}

#[test]
fn random_points_are_uniform_on_the_globe() {
    let mut counts = [0.0f64; 100];
    for position in random(1, 100_000).into_iter().map(on_globe) {
        let (band, sector) =
            (5.0 * position.z + 5.0, 5.0 * position.y.atan2(position.x) / PI + 5.0);
        counts[10 * band as usize + sector as usize] += 1.0;
    }
    let chi_squared: f64 = counts.iter().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
    assert!((55.0..150.0).contains(&chi_squared), "{chi_squared}");
}

#[test]
fn coordinates_follow_mollweide_both_ways() {
    let points =
        [random(1, 5000), ring(360, 1.0), crowd(1, 99, HALF_SIZE.with_x(0.0), 1e-9)].concat();
    let mut places = points.clone();
    to_longitude_latitude(&mut places).unwrap();
    for (point, place) in points.iter().zip(&places) {
        assert!(to_sphere(*point).distance(on_globe(*point)) < 1e-13);
        assert!((to_sphere(*point).length_squared() - 1.0).abs() < 3e-15);
        let theta = (point.y / FRAC_PI_2).asin();
        let latitude = ((2.0 * theta + (2.0 * theta).sin()) / PI).asin();
        let textbook = DVec2::new(point.x / theta.cos(), latitude);
        assert!(point.y.abs() > 1.56 || place.distance(textbook) < 1e-12, "{place} {textbook}");
    }
    from_longitude_latitude(&mut places).unwrap();
    for (point, back) in points.iter().zip(&places) {
        assert!((point.y - back.y).abs() < 2e-15, "{point} {back}");
        assert!(point.y.abs() > 1.57 || (point.x - back.x).abs() < 1e-13, "{point} {back}");
    }
}

#[test]
fn longitudes_wrap_and_latitudes_do_not() {
    let mut places = [DVec2::new(1.5 * PI, 0.0), DVec2::new(-PI, 0.0), DVec2::new(2.0, FRAC_PI_2)];
    from_longitude_latitude(&mut places).unwrap();
    assert!(places[0].distance(DVec2::new(-FRAC_PI_2, 0.0)) < 1e-15);
    assert_eq!(places[1..], [DVec2::new(-PI, 0.0), DVec2::new(0.0, FRAC_PI_2)]);

    let given = [DVec2::ONE, DVec2::new(0.0, 1.6)];
    let mut places = given;
    let error = from_longitude_latitude(&mut places);
    assert_eq!((error, places), (Err(Error::OffGlobe { index: 1, place: given[1] }), given));
}

#[test]
fn locating_on_the_map_agrees_with_a_search_of_all_triangles() {
    for (points, queries) in searches() {
        let world = World::on_map(&points, 0).unwrap();
        for (&query, found) in queries.iter().zip(locate(&world, &queries, 1)) {
            let holds = |t| edges_of(&world, t).iter().all(|&(a, b)| turn(a, b, query) <= 0);
            if (0..world.triangles().len() as u32).any(holds) {
                assert!(holds(found), "{query}");
                let other = (found + 1) % world.triangles().len() as u32;
                assert_eq!(world.contains(other, query), Ok(holds(other)));
            } else {
                let faces_it = (3 * found..).zip(edges_of(&world, found)).any(|(edge, (a, b))| {
                    let twin = world.twins()[edge as usize];
                    let is_seam = edges_of(&world, twin / 3)[twin as usize % 3] != (b, a);
                    is_seam && turn(a, b, query) > 0
                });
                assert!(faces_it, "{query}");
            }
            assert_eq!(world.contains(found, query), Ok(true));
        }
    }
}

#[test]
fn locating_on_the_globe_finds_a_triangle_that_holds_the_point() {
    for (points, queries) in searches() {
        let world = World::on_sphere(&points).unwrap();
        for (&query, found) in queries.iter().zip(locate(&world, &queries, 1)) {
            for (a, b) in edges_of(&world, found) {
                let (a, b, p) = (on_globe(a), on_globe(b), on_globe(query));
                assert!(a.cross(b - a).normalize().dot(p - a) < 1e-12, "{query}");
            }
            assert_eq!(world.contains(found, query), Ok(true));
            let mut far = [query];
            to_longitude_latitude(&mut far).unwrap();
            far[0] = DVec2::new(far[0].x + PI, -far[0].y);
            from_longitude_latitude(&mut far).unwrap();
            assert_eq!(world.contains(found, far[0]), Ok(false), "it holds the antipode too");
        }
    }
}

#[test]
fn points_are_found_among_thousands_of_thin_triangles() {
    let along = (0..20_000).map(|rank| f64::from(rank) / 10_000.0 - 1.0);
    let line = along.clone().map(|t| DVec2::new(2.0 * t, 0.1 + 0.3 * t)).collect();
    let circle = along.map(|t| DVec2::from_angle(PI * t)).collect();
    for curve in [line, circle] {
        let points = [random(1, 20), curve].concat();
        let queries = [random(2, 9000), points.iter().step_by(20).copied().collect()].concat();
        for world in [World::on_map(&points, 0).unwrap(), World::on_sphere(&points).unwrap()] {
            let found = locate(&world, &queries, 1);
            assert!(found.iter().zip(&queries).all(|(&t, &q)| world.contains(t, q) == Ok(true)));
            assert_eq!(locate(&world, &queries, 2), found);
        }
    }
}

#[test]
fn points_outside_the_oval_are_nowhere_and_threads_change_nothing() {
    let points = random(1, 5000);
    for world in [World::on_map(&points, 0).unwrap(), World::on_sphere(&points).unwrap()] {
        let outside = [ring(9, 1.000001), vec![DVec2::NAN, DVec2::INFINITY]].concat();
        assert_eq!(locate(&world, &outside, 1), [NOWHERE; 11]);
        let queries = random(2, 50_000);
        assert_eq!(locate(&world, &queries, 1), locate(&world, &queries, 3));
    }
}

/// How many loops go round `region`, after checking that they are closed and complete.
fn loop_count(world: &World, region: &[u32]) -> usize {
    let loops = world.outline(region).unwrap();
    for edges in loops.iter() {
        for (&edge, &after) in edges.iter().zip(edges.iter().cycle().skip(1)) {
            let welded = |edge| ends(world.triangles(), edge).map(|v| world.welded()[v as usize]);
            assert_eq!(welded(edge)[1], welded(after)[0]);
        }
    }
    let members: BTreeSet<u32> = region.iter().copied().collect();
    let own = members.iter().flat_map(|triangle| 3 * triangle..3 * triangle + 3);
    let border = own.filter(|&edge| !members.contains(&(world.twins()[edge as usize] / 3)));
    let mut traced = loops.edges.clone();
    traced.sort_unstable();
    assert_eq!(traced, border.collect::<Vec<_>>());
    loops.iter().len()
}

#[test]
fn outlines_go_round_holes_and_across_the_seam() {
    let points = random(1, 4000);
    for world in [World::on_map(&points, 0).unwrap(), World::on_sphere(&points).unwrap()] {
        let all = 0..world.triangles().len() as u32;
        // The triangles that have a corner where the globe's x is in a range; the seam is at -1.
        let zone = |range: std::ops::Range<f64>| -> Vec<u32> {
            let is_in = |t| edges_of(&world, t).iter().any(|e| range.contains(&on_globe(e.0).x));
            all.clone().filter(|&triangle| is_in(triangle)).collect()
        };
        assert_eq!(loop_count(&world, &zone(-2.0..-0.8)), 1);
        assert_eq!(loop_count(&world, &zone(-0.9..-0.5).repeat(2)), 2);
        assert_eq!(loop_count(&world, &zone(-2.0..2.0)), 0);
        assert_eq!(loop_count(&world, &[]), 0);
        assert!(loop_count(&world, &all.clone().step_by(3).collect::<Vec<_>>()) > 100);
        let (triangle, count) = (all.end, all.len());
        assert_eq!(world.outline(&[0, triangle]), Err(Error::NoSuchTriangle { triangle, count }));
    }
}

#[test]
fn the_poles_and_the_seam_may_be_given_in_float() {
    let half_turn = f64::from(std::f32::consts::PI);
    let mut places = [DVec2::new(1.0, -half_turn / 2.0), DVec2::new(half_turn, 0.0)];
    from_longitude_latitude(&mut places).unwrap();
    assert_eq!(
        places,
        [DVec2::new(0.0, -std::f64::consts::FRAC_PI_2), DVec2::new(std::f64::consts::PI, 0.0)]
    );
}
