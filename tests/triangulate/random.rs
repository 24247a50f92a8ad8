//! Seeded random polygons, from the tidy to the absurd.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::DVec2;
use trireme::triangulate::{FillRule, Options};

use super::oracle;
use super::poses::{POSES, check_named, modes};
use super::shapes::{Loop, radial, rectangle};

/// Checks `cases` polygons, or `TRIREME_EFFORT` times as many, each in one pose and in every mode.
fn check_many(cases: u64, make: impl Fn(&mut Pcg64) -> Vec<Loop>) {
    let effort = std::env::var("TRIREME_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    for seed in 0..cases * effort {
        let random = &mut Pcg64::seed_from_u64(seed);
        let loops = make(random);
        let fill_rule = if seed % 4 == 3 { FillRule::NonZero } else { FillRule::EvenOdd };
        let span =
            loops.iter().flatten().map(|point| point.distance(loops[0][0])).fold(1.0, f64::max);
        let (area, limit) = (oracle::area(&loops, fill_rule), span * random.random_range(0.1..0.6));
        for options in modes(limit) {
            check_named(
                &(seed, &loops),
                &loops,
                area,
                POSES[seed as usize % POSES.len()],
                &Options { fill_rule, ..options },
            );
        }
    }
}

fn on_grid(random: &mut Pcg64, size: i32) -> DVec2 {
    DVec2::new(random.random_range(0..=size).into(), random.random_range(0..=size).into())
}

#[test]
fn simple_loops_of_every_small_size() {
    check_many(300, |random| {
        vec![radial(random.random_range(3..80), |_| random.random_range(0.2..1.0))]
    });
}

#[test]
fn loops_on_a_coarse_grid_that_touch_overlap_and_cross() {
    check_many(1500, |random| {
        let size = random.random_range(2..8);
        (0..random.random_range(1..4))
            .map(|_| (0..random.random_range(1..10)).map(|_| on_grid(random, size)).collect())
            .collect()
    });
}

#[test]
fn nearly_simple_loops_rounded_to_a_grid() {
    check_many(500, |random| {
        let size = random.random_range(3.0..30.0);
        vec![
            radial(random.random_range(5..70), |_| size * random.random_range(0.6..1.0))
                .into_iter()
                .map(DVec2::round)
                .collect(),
        ]
    });
}

#[test]
fn plates_with_holes_that_seldom_meet() {
    check_many(300, |random| {
        let mut loops =
            vec![radial(random.random_range(4..20), |_| random.random_range(25.0..30.0))];
        for _ in 0..random.random_range(1..8) {
            let centre = on_grid(random, 30) - 15.0;
            let hole = radial(random.random_range(3..9), |_| random.random_range(1.0..4.0));
            let mut hole: Loop = hole.into_iter().map(|point| (point + centre).round()).collect();
            if random.random_bool(0.8) {
                hole.reverse();
            }
            loops.push(hole);
        }
        loops
    });
}

#[test]
fn boxes_that_share_sides() {
    check_many(400, |random| {
        let corners =
            (0..random.random_range(1..7)).map(|_| (on_grid(random, 6), on_grid(random, 6)));
        corners.map(|(a, b)| rectangle(a.x, a.y, b.x, b.y)).collect()
    });
}

#[test]
fn lines_that_all_but_meet_in_one_point() {
    check_many(150, |random| {
        let centre = DVec2::new(random.random(), random.random());
        let spokes = (0..random.random_range(3..12))
            .map(|_| DVec2::from_angle(random.random_range(0.0..3.0)));
        vec![spokes.flat_map(|spoke| [centre + spoke, centre - spoke]).collect()]
    });
}

#[test]
fn edges_that_all_but_lie_on_one_line() {
    check_many(200, |random| {
        let along = DVec2::from_angle(random.random_range(0.0..7.0));
        let mut corners: Loop = (0..random.random_range(3..25))
            .map(|_| along * random.random_range(1.0..2.0))
            .collect();
        corners.push(along.perp());
        vec![corners]
    });
}
