//! World meshes against delaunator: `world RUNNER SCRATCH_FILE`.
//!
//! The peer gets only the caller's points, with no outline to add. For the globe it gets them
//! already in stereographic projection, while our side's clock includes the way to the sphere.

use std::f64::consts::{FRAC_PI_2, PI};
use std::hint::black_box;
use std::process::Command;

use delaunator::Point;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme_benches::{best_seconds, measure, print_row};

fn is_in_oval([x, y]: &[f64; 2]) -> bool {
    (x / PI).hypot(y / FRAC_PI_2) < 1.0
}

fn random(seed: u64, count: usize) -> Vec<[f64; 2]> {
    let mut dice = Pcg64::seed_from_u64(seed);
    let point = || [dice.random_range(-PI..PI), dice.random_range(-FRAC_PI_2..FRAC_PI_2)];
    std::iter::repeat_with(point).filter(is_in_oval).take(count).collect()
}

/// Nine tenths of the points are in ten towns, each densest at its centre.
fn clustered(seed: u64, count: usize) -> Vec<[f64; 2]> {
    let (towns, mut points) = (random(!seed, 10), random(seed, count));
    for (rank, [x, y]) in points.iter_mut().enumerate().skip(count / 10) {
        let ([town_x, town_y], scale) = (towns[rank % 10], 0.01 * x.hypot(*y));
        [*x, *y] = [0.9 * town_x + scale * *x, 0.9 * town_y + scale * *y];
    }
    points
}

/// A square grid, whose spacing depends on `seed`. It fills the oval, but for its last few rows.
fn grid(seed: u64, count: usize) -> Vec<[f64; 2]> {
    let spacing = (PI * PI * FRAC_PI_2 / count as f64).sqrt() * (0.999 - 0.0003 * seed as f64);
    let steps = -(PI / spacing) as i32..=(PI / spacing) as i32;
    let row = |y| steps.clone().map(move |x| [x, y].map(|step| spacing * f64::from(step)));
    steps.clone().flat_map(row).filter(is_in_oval).take(count).collect()
}

fn flat(&[x, y]: &[f64; 2]) -> Point {
    Point { x, y }
}

fn stereographic(&[x, y]: &[f64; 2]) -> Point {
    let theta = (y / FRAC_PI_2).asin();
    let (longitude, z) = (x / theta.cos(), (2.0 * theta + (2.0 * theta).sin()) / PI);
    let radius = ((1.0 + z) / (1.0 - z)).sqrt();
    Point { x: radius * longitude.cos(), y: radius * longitude.sin() }
}

fn main() -> std::io::Result<()> {
    let [_, runner, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: world RUNNER SCRATCH_FILE");
    };
    let sets_of = |make: fn(u64, usize) -> Vec<[f64; 2]>, count: usize| {
        // Small sets come in numbers, or the processor would learn every branch of them.
        let sets = (100_000 / count).max(if count < 1_000_000 { 3 } else { 2 });
        (sets, (0..sets as u64).flat_map(|seed| make(seed, count)).collect::<Vec<_>>())
    };
    let inputs = [
        ("100 random points", sets_of(random, 100)),
        ("1000 random points", sets_of(random, 1000)),
        ("1e4 random points", sets_of(random, 10_000)),
        ("1e5 random points", sets_of(random, 100_000)),
        ("1e6 random points", sets_of(random, 1_000_000)),
        ("1e5 clustered points", sets_of(clustered, 100_000)),
        ("1e5 grid points", sets_of(grid, 100_000)),
    ];
    let wanted = std::env::var("MATCH").unwrap_or_default();
    for (surface, project) in [("map", flat as fn(&_) -> _), ("globe", stereographic)] {
        for (name, (sets, points)) in inputs.iter().filter(|input| input.0.contains(&wanted)) {
            std::fs::write(file, bytemuck::cast_slice(points))?;
            let ours = measure(Command::new(runner).args([surface, file, &sets.to_string()]));
            let points: Vec<Point> = points.iter().map(project).collect();
            let all_sets = best_seconds(|| {
                for set in points.chunks(points.len() / sets) {
                    black_box(delaunator::triangulate(set));
                }
            });
            let feature = format!("World on the {surface}");
            print_row(&feature, name, ours, "delaunator", all_sets / *sets as f64);
        }
    }
    std::fs::remove_file(file)
}
