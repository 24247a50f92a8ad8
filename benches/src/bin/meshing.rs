//! Meshing against Triangle, spade and delaunator: `meshing OUR_RUNNER TRIANGLE_RUNNER SCRATCH_FILE`.
//!
//! Each row names the fastest peer. A row with an angle also gives our triangles over Triangle's.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use spade::{AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters};
use trireme_benches::{Measured, best_seconds, measure, print_row};

type Point = [f64; 2];

/// A generated row is the mean of this many different inputs.
const SEEDS: u32 = 3;

/// The input of one call. Peers need its points to be distinct.
#[derive(Default)]
struct Job {
    points: Vec<Point>,
    loops: Vec<Vec<usize>>,
    lines: Vec<Vec<usize>>,
    lines_cross: bool,
}

impl Job {
    fn scattered(seed: u32, count: usize) -> Self {
        let mut random = Pcg64::seed_from_u64(seed.into());
        Self { points: (0..count).map(|_| random.random()).collect(), ..Self::default() }
    }

    fn grid(side: u32) -> Self {
        let point = |n: u32| [n % side, n / side].map(f64::from);
        Self { points: (0..side * side).map(point).collect(), ..Self::default() }
    }

    /// Adds lines from side to side, in random order. Those that cross each meet about fifty others.
    fn with_long_lines(mut self, seed: u32, count: u32, lines_cross: bool) -> Self {
        let mut random = Pcg64::seed_from_u64((!seed).into());
        for rank in 0..count {
            let left = (f64::from(rank * 617 % count) + 0.5) / f64::from(count);
            let rise = if lines_cross { 0.075 } else { 0.4 / f64::from(count) };
            self.lines.push(vec![self.points.len(), self.points.len() + 1]);
            self.points.extend([[0.0, left], [1.0, left + random.random_range(-rise..rise)]]);
        }
        Self { lines_cross, ..self }
    }

    /// The closed contour lines of a lobed hill.
    fn contours(seed: u32, count: u32) -> Self {
        let mut job = Self::default();
        for level in (1..=count).map(f64::from) {
            let twist = f64::from(seed) + 0.02 * level;
            let radius = |angle: f64| level * (1.0 + 0.2 * (5.0 * angle + twist).sin());
            let first = job.points.len();
            job.points.extend(ring(17 * level as u32 + 8, [0.0; 2], radius));
            job.lines.push((first..job.points.len()).chain([first]).collect());
        }
        job
    }

    fn polygon(loops: Vec<Vec<Point>>) -> Self {
        let (mut job, mut indices) = (Self::default(), HashMap::new());
        for corners in loops {
            let index = |point: Point| {
                *indices.entry(point.map(f64::to_bits)).or_insert_with(|| {
                    job.points.push(point);
                    job.points.len() - 1
                })
            };
            let mut corners: Vec<_> = corners.into_iter().map(index).collect();
            corners.dedup();
            corners.truncate(corners.len() - usize::from(corners.first() == corners.last()));
            job.loops.push(corners);
        }
        job
    }

    fn plate(seed: u32, side: u32) -> Self {
        let (mut random, size) = (Pcg64::seed_from_u64(seed.into()), f64::from(side));
        let mut loops = vec![vec![[0.0, 0.0], [size, 0.0], [size, size], [0.0, size]]];
        for hole in 0..side * side {
            let centre = [hole / side, hole % side].map(|cell| f64::from(cell) + 0.5);
            let radius = random.random_range(0.15..0.35);
            loops.push(ring(32, centre, |_| radius));
        }
        Self::polygon(loops)
    }

    /// The centroid of the largest triangle of a loop, by which Triangle is told that it is a hole.
    fn point_inside(&self, corners: &[usize]) -> Point {
        let points: Vec<_> = corners.iter().map(|&corner| self.points[corner]).collect();
        let mut triangles = Vec::<usize>::new();
        earcut::Earcut::new().earcut(points.iter().copied(), &[], &mut triangles);
        let area = |[a, b, c]: &[Point; 3]| {
            ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs()
        };
        let triangles = triangles.chunks(3).map(|corners| [0, 1, 2].map(|k| points[corners[k]]));
        let [a, b, c] = triangles.max_by(|one, other| area(one).total_cmp(&area(other))).unwrap();
        [0, 1].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0)
    }

    /// The job as `runner.c` reads it.
    fn encoded(&self) -> impl Iterator<Item = f64> {
        let sizes = |chains: &[Vec<usize>]| chains.iter().map(|chain| chain.len() as f64).collect();
        let arrays: [Vec<f64>; 5] = [
            self.points.concat(),
            self.loops.iter().skip(1).flat_map(|hole| self.point_inside(hole)).collect(),
            sizes(&self.loops),
            sizes(&self.lines),
            self.loops.iter().chain(&self.lines).flatten().map(|&index| index as f64).collect(),
        ];
        arrays.into_iter().flat_map(|array| [array.len() as f64].into_iter().chain(array))
    }

    fn edges(&self) -> Vec<[usize; 2]> {
        let open = self.loops.iter().chain(&self.lines).flat_map(|chain| chain.windows(2));
        let closing = self.loops.iter().map(|corners| [corners[corners.len() - 1], corners[0]]);
        open.map(|pair| [pair[0], pair[1]]).chain(closing).collect()
    }
}

fn ring(count: u32, [x, y]: Point, radius: impl Fn(f64) -> f64) -> Vec<Point> {
    let angles = (0..count).map(|k| TAU * f64::from(k) / f64::from(count));
    angles.map(|at| [x + radius(at) * at.cos(), y + radius(at) * at.sin()]).collect()
}

fn public(folder: &Path, name: &str) -> Vec<Job> {
    let text = std::fs::read_to_string(folder.join(format!("natural-earth/{name}.json"))).unwrap();
    let polygons: Vec<Vec<Vec<Point>>> = serde_json::from_str(&text).unwrap();
    polygons.into_iter().map(Job::polygon).collect()
}

/// Spade's bulk loading does not take crossing edges, and its angles are safe only up to 30°.
fn spade_seconds(jobs: &[Job], angle: f64) -> Option<f64> {
    let points = |job: &Job| job.points.iter().map(|&[x, y]| Point2::new(x, y)).collect();
    let inputs: Vec<(Vec<_>, _)> = jobs.iter().map(|job| (points(job), job.edges())).collect();
    let mesh = |(points, edges)| {
        let mut mesh =
            ConstrainedDelaunayTriangulation::<Point2<f64>>::bulk_load_cdt(points, edges).unwrap();
        if angle > 0.0 {
            let limits = RefinementParameters::new().with_angle_limit(AngleLimit::from_deg(angle));
            mesh.refine(limits.exclude_outer_faces(true).with_max_additional_vertices(1 << 22));
        }
        black_box(mesh);
    };
    let is_able = angle <= 30.0 && !jobs[0].lines_cross;
    is_able.then(|| best_seconds(|| inputs.iter().cloned().for_each(mesh)))
}

fn delaunator_seconds(jobs: &[Job]) -> Option<f64> {
    let points = |job: &Job| job.points.iter().map(|&[x, y]| delaunator::Point { x, y }).collect();
    let inputs: Vec<Vec<_>> = jobs.iter().map(points).collect();
    let mesh = |points: &Vec<_>| drop(black_box(delaunator::triangulate(points)));
    jobs[0].edges().is_empty().then(|| best_seconds(|| inputs.iter().for_each(mesh)))
}

fn main() -> std::io::Result<()> {
    let [_, our_runner, triangle_runner, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: meshing OUR_RUNNER TRIANGLE_RUNNER SCRATCH_FILE");
    };
    let seeded = |make: &dyn Fn(u32) -> Job| (0..SEEDS).map(make).collect::<Vec<_>>();
    let with_lines = |lines_cross| {
        seeded(&|seed| Job::scattered(seed, 100_000).with_long_lines(seed, 1000, lines_cross))
    };
    // Each has a name, its jobs, how many inputs those are, and the angles to ask for.
    let mut inputs: Vec<(_, _, _, &[f64])> = vec![
        ("1e5 points", seeded(&|seed| Job::scattered(seed, 100_000)), SEEDS, &[0.0]),
        ("1e6 points", seeded(&|seed| Job::scattered(seed, 1_000_000)), SEEDS, &[0.0]),
        ("1e5 grid points", seeded(&|seed| Job::grid(315 + seed)), SEEDS, &[0.0]),
        ("1e5 points, 1000 long lines", with_lines(false), SEEDS, &[0.0]),
        ("1e5 points, 1000 crossing lines", with_lines(true), SEEDS, &[0.0]),
        ("contours of 194k points", seeded(&|seed| Job::contours(seed, 150)), SEEDS, &[0.0]),
        ("plate with 400 holes", seeded(&|seed| Job::plate(seed, 20)), SEEDS, &[28.0]),
    ];
    if let Some(folder) = std::env::var_os("TRIREME_POLYGONS") {
        for (name, angles) in
            [("lakes-50m", &[20.0, 33.0][..]), ("largest-land-10m", &[20.0, 28.0, 33.0])]
        {
            inputs.push((name, public(folder.as_ref(), name), 1, angles));
        }
    }
    let wanted = std::env::var("MATCH").unwrap_or_default();
    for (name, jobs, count, angles) in inputs.iter().filter(|input| input.0.contains(&wanted)) {
        let encoded: Vec<f64> = jobs.iter().flat_map(Job::encoded).collect();
        std::fs::write(file, bytemuck::cast_slice(&encoded))?;
        for &angle in *angles {
            let [ours, triangle] = [our_runner, triangle_runner]
                .map(|runner| measure(Command::new(runner).args([file, &angle.to_string()])));
            let peers = [
                ("Triangle", Some(triangle.seconds)),
                ("spade", spade_seconds(jobs, angle)),
                ("delaunator", delaunator_seconds(jobs)),
            ];
            let peers = peers.into_iter().filter_map(|(peer, seconds)| Some((peer, seconds?)));
            let (peer, seconds) = peers.min_by(|one, other| one.1.total_cmp(&other.1)).unwrap();
            let share = ours.extra[0] / triangle.extra[0];
            let input = match angle > 0.0 {
                true => format!("{name} at {angle}° ({share:.2} of Triangle's triangles)"),
                false => name.to_string(),
            };
            let count = f64::from(*count);
            let ours = Measured { seconds: ours.seconds / count, ..ours };
            print_row("Mesh", &input, ours, peer, seconds / count);
        }
    }
    std::fs::remove_file(file)
}
