//! Seeded random polygons, from the tidy to the absurd.

use proptest::collection::vec;
use proptest::prelude::{Strategy, proptest};
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::DVec2;
use trireme::triangulate::{FillRule, Options};

use super::oracle;
use super::poses::{POSES, check, check_named, modes};
use super::shapes::{Loop, radial, rectangle};

/// The seeds of so many `cases`, or of `TRIREME_EFFORT` times as many.
pub fn seeds(cases: u64) -> std::ops::Range<u64> {
    0..cases * std::env::var("TRIREME_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// For a seeded property test of as many cases as [`seeds`] gives.
pub fn config(cases: u64) -> Config {
    let cases = seeds(cases).end as u32;
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Checks some `cases` of polygons, each in one pose and in every mode.
pub fn check_many(cases: u64, make: impl Fn(&mut Pcg64) -> Vec<Loop>) {
    for seed in seeds(cases) {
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

pub fn on_grid(random: &mut Pcg64, size: i32) -> DVec2 {
    DVec2::new(random.random_range(0..=size).into(), random.random_range(0..=size).into())
}

#[test]
fn simple_loops_of_every_small_size() {
    check_many(300, |random| {
        vec![radial(random.random_range(3..80), |_| random.random_range(0.2..1.0))]
    });
}

/// Up to three loops of up to nine corners, on a grid of 3 to 8 points a side.
fn loops_on_a_grid() -> impl Strategy<Value = Vec<Loop>> {
    (2..8).prop_flat_map(|size: i32| {
        let corner = [0..=size, 0..=size].prop_map(|corner| DVec2::from(corner.map(f64::from)));
        vec(vec(corner, 1..10), 1..4)
    })
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn loops_on_a_coarse_grid_that_touch_overlap_and_cross(
        loops in loops_on_a_grid(),
        pose in select(POSES.to_vec()),
        fill_rule in select(vec![FillRule::EvenOdd, FillRule::EvenOdd, FillRule::NonZero]),
        limit in 0.7..4.0,
    ) {
        let area = oracle::area(&loops, fill_rule);
        for options in modes(limit) {
            check(&loops, area, pose, &Options { fill_rule, ..options });
        }
    }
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

/// `loops` under one of several maps of the grid onto itself, with some corners on straight runs left out.
pub fn skewed_and_thinned(random: &mut Pcg64, loops: Vec<Loop>) -> Vec<Loop> {
    let along = DVec2::new(1.0, random.random_range(-1..=1).into());
    let along = if random.random() { along } else { DVec2::X };
    let thin = |corners: Loop| {
        let at = |rank: usize| corners[rank % corners.len()];
        let is_straight = |rank: usize| at(rank + 1) * 2.0 == at(rank) + at(rank + 2);
        let kept = (0..corners.len()).filter(|&rank| !is_straight(rank) || random.random_bool(0.2));
        kept.map(|rank| along.rotate(at(rank + 1))).collect()
    };
    loops.into_iter().map(thin).filter(|corners: &Loop| !corners.is_empty()).collect()
}

#[test]
fn tiles_slits_and_spots_that_touch_but_do_not_cross() {
    check_many(1500, |random| {
        let size = random.random_range(2..9);
        let mut loops = vec![rectangle(0.0, 0.0, f64::from(size + 2), f64::from(size + 2))];
        for _ in 0..random.random_range(1..2 * size) {
            let (origin, reach) = (on_grid(random, size), random.random_range(1.0..3.0f64).floor());
            let square = rectangle(origin.x, origin.y, origin.x + reach, origin.y + reach);
            let mut tile: Loop = square.into_iter().filter(|_| random.random_bool(0.7)).collect();
            if random.random() {
                tile.reverse();
            }
            loops.push(tile);
        }
        let first = random.random_range(0..2);
        skewed_and_thinned(random, loops[first..].to_vec())
    });
}

#[test]
fn skylines_that_come_close() {
    check_many(1000, |random| {
        let (width, mut floors) = (random.random_range(2..12), vec![0; 12]);
        let mut skyline = |least: i32| -> Loop {
            let rise = random.random_range(0..4);
            let roof = |(x, floor): (i32, &mut i32)| {
                *floor = (*floor + least).max(least + random.random_range(0..=rise) + *floor / 2);
                [x, x + 1].map(|x| DVec2::new(x.into(), f64::from(*floor)))
            };
            let mut corners: Loop = (0..width).zip(&mut floors).flat_map(roof).collect();
            corners.dedup();
            corners
        };
        let mut band = |gap: i32, thickness: i32| {
            let under = skyline(gap);
            [under, skyline(thickness).into_iter().rev().collect()].concat()
        };
        let loops = (0..3).map(|rank| band((width + rank) % 3, (width / 3 + rank) % 3)).collect();
        skewed_and_thinned(random, loops)
    });
}

#[test]
fn small_faces_with_holes_and_keyholes() {
    check_many(1500, |random| {
        let mut loops =
            vec![radial(random.random_range(3..24), |_| random.random_range(14.0..30.0))];
        for _ in 0..random.random_range(1..6) {
            let (centre, size) =
                (on_grid(random, 6) * 4.0 - 12.0, [1.0, 1.0, 2.0, 5.0][random.random_range(0..4)]);
            let hole = match random.random() {
                true => rectangle(-1.0, -1.0, 1.0, 1.0),
                false => radial(random.random_range(3..9), |_| random.random_range(0.5..1.5)),
            };
            let mut hole: Loop = hole.into_iter().map(|point| point * size + centre).collect();
            if random.random_bool(0.8) {
                hole.reverse();
            }
            if random.random_bool(0.3) {
                hole.push(hole[0]);
            }
            if random.random_bool(0.4) {
                let at = random.random_range(0..loops[0].len());
                hole.extend([hole[0], loops[0][at]]);
                loops[0].splice(at + 1..at + 1, hole);
            } else {
                loops.push(hole);
            }
        }
        let first = random.random_range(0..loops.len());
        loops.rotate_left(first);
        loops
    });
}

#[test]
fn corners_that_are_a_few_roundings_apart() {
    check_many(300, |random| {
        let mut corners = Loop::new();
        for _ in 0..random.random_range(3..6) {
            let centre = on_grid(random, 8) - 4.0;
            let count = [1, 1, 1, 2, 3][random.random_range(0..5)];
            corners.extend((0..count).map(|_| centre + (on_grid(random, 4) - 2.0) * 1e-15));
        }
        vec![corners]
    });
}
