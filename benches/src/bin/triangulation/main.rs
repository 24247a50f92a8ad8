//! Triangulation through the C interface, beside the fastest peer that gets each input right.
//!
//! Each peer runs in a process of its own, so that one that crashes or takes too long drops out.

mod inputs;
mod peers;

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use inputs::{Point, Polygon};
use trireme_benches::{Measured, best_seconds, measure, print_row};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Plain,
    Delaunay,
    /// We limit the length of edges; the peers, the area of triangles.
    Refined {
        length: f64,
        area: f64,
    },
}

/// How our side is called; the names are those of `runner.c`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Together,
    Each,
    Floats,
    InPlace,
    InPlaceEach,
    Execute,
    /// As `Each`, from as many of the program's own threads as the library may use.
    Callers,
}

/// Where our side gets the polygons. The peers always get them in two dimensions.
#[derive(Clone, Copy, PartialEq)]
enum Pose {
    Level,
    /// In a tilted plane, with shared vertices welded.
    Tilted,
    /// The same, with each vertex pushed off the plane by up to a tenth of a unit.
    Bent,
}

/// One row's input. The times of its parts, each against its own best peer, are added up.
struct Case {
    name: String,
    way: Way,
    pose: Pose,
    parts: Box<dyn Fn() -> Vec<Vec<Polygon>>>,
}

pub fn area(corners: &[Point]) -> f64 {
    let from_first = |[x, y]: Point| [x - corners[0][0], y - corners[0][1]];
    let cross = |[x, y]: Point, [u, v]: Point| x * v - y * u;
    corners.windows(2).map(|pair| cross(from_first(pair[0]), from_first(pair[1]))).sum::<f64>()
        / 2.0
}

/// Writes `polygons` in the form that `runner.c` and [`read`] take.
fn write(file: &str, polygons: &[Polygon], pose: Pose) {
    let loops = || polygons.iter().flatten();
    let mut points: Vec<[f64; 3]> = loops().flatten().map(|&[x, y]| [x, y, 0.0]).collect();
    let mut indices = Vec::new();
    if pose != Pose::Level {
        let mut known = std::collections::HashMap::new();
        for [x, y, _] in std::mem::take(&mut points) {
            indices.push(*known.entry([x, y].map(f64::to_bits)).or_insert_with(|| {
                let lift = if pose == Pose::Bent { 0.1 * (1e3 * x * y).sin() } else { 0.0 };
                points.push([0.8 * x - 0.168 * y, 0.96 * y, 0.6 * x + 0.224 * y + lift]);
                points.len() as u32 - 1
            }));
        }
    }
    let sizes: Vec<u32> = loops().map(|corners| corners.len() as u32).collect();
    let counts: Vec<u32> = polygons.iter().map(|loops| loops.len() as u32).collect();
    let header = [points.len(), sizes.len(), counts.len(), indices.len()].map(|count| count as u32);
    let arrays: [&[u32]; 5] = [&header, bytemuck::cast_slice(&points), &sizes, &counts, &indices];
    std::fs::write(file, bytemuck::cast_slice(&arrays.concat())).expect("the input is written");
}

fn read(file: &str) -> Vec<Polygon> {
    let bytes = std::fs::read(file).expect("the input is there");
    let mut words = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
    let mut take = |count: usize| words.by_ref().take(count).collect::<Vec<u32>>();
    let header = take(4);
    let (numbers, sizes, counts) =
        (take(6 * header[0] as usize), take(header[1] as usize), take(header[2] as usize));
    let mut points =
        numbers.as_chunks::<6>().0.iter().map(|&[a, b, c, d, ..]| bytemuck::cast([a, b, c, d]));
    let mut loops = sizes.iter().map(|&size| points.by_ref().take(size as usize).collect());
    counts.iter().map(|&count| loops.by_ref().take(count as usize).collect()).collect()
}

/// In the child process: prints a peer's best time, its triangles and their area.
fn time_peer(file: &str, name: &str, mode: Mode) {
    let polygons = read(file);
    let Some(mut run) = peers::prepare(name, &polygons, mode) else { return };
    let (mut count, mut total, start) = (0usize, 0.0, std::time::Instant::now());
    run(Some(&mut |corners| (count, total) = (count + 1, total + area(&corners).abs())));
    let first = start.elapsed().as_secs_f64();
    // Printed at once, so that it stands if there is no time left to better it.
    println!("{first} {count} {total}");
    let repeats = 1 + 500 / (polygons.iter().flatten().map(Vec::len).sum::<usize>() + 1);
    println!("{}", best_seconds(|| (0..repeats).for_each(|_| run(None))) / repeats as f64);
}

/// The fastest peer whose triangles have the right area, and its time for `triangles` if refining.
fn best_peer(
    file: &str,
    mode: Mode,
    ours: Measured,
    right_area: f64,
) -> Option<(&'static str, f64)> {
    let mut best: Option<(&str, f64)> = None;
    for name in peers::NAMES {
        let time_limit =
            0.5 + best.map_or((100.0 * ours.seconds).min(10.0), |(_, seconds)| 3.0 * seconds);
        let (kind, limit) = match mode {
            Mode::Plain => ("plain", 0.0),
            Mode::Delaunay => ("delaunay", 0.0),
            Mode::Refined { area, .. } => ("refined", area),
        };
        let mut child = Command::new("timeout");
        child.arg(time_limit.to_string()).arg(env::current_exe().ok()?).args([
            file,
            name,
            kind,
            &limit.to_string(),
        ]);
        let text = String::from_utf8(child.stderr(Stdio::null()).output().ok()?.stdout).ok()?;
        let numbers: Vec<f64> =
            text.split_whitespace().map(|word| word.parse().expect("a number")).collect();
        let &[first, count, total, ref later @ ..] = &numbers[..] else { continue };
        let share = if kind == "refined" { ours.extra[0] / count } else { 1.0 };
        let seconds = later.first().unwrap_or(&first) * share;
        // The slack lets through those that round to float or to a grid.
        if (total - right_area).abs() <= 1e-5 * right_area
            && best.is_none_or(|(_, best)| seconds < best)
        {
            best = Some((name, seconds));
        }
    }
    best
}

struct Bench<'a> {
    runner: &'a str,
    file: &'a str,
}

impl Bench<'_> {
    fn ours(&self, way: Way, mode: Mode, threads: usize) -> Measured {
        let limit = if let Mode::Refined { length, .. } = mode { length } else { 0.0 };
        let arguments = [
            self.file,
            &format!("{way:?}"),
            if mode == Mode::Plain { "0" } else { "1" },
            &limit.to_string(),
        ];
        measure(
            Command::new(self.runner).args(arguments).env("TRIREME_THREADS", threads.to_string()),
        )
    }

    /// Writes the input, and returns its area and the mode that `feature` stands for.
    fn load(&self, feature: &str, polygons: &[Polygon]) -> (f64, Mode) {
        write(self.file, polygons, Pose::Level);
        let total = self.ours(Way::InPlace, Mode::Plain, 1).extra[1];
        // Small enough for about ten triangles a corner, or a million in all.
        let corners = polygons.iter().flatten().map(Vec::len).sum::<usize>() as f64;
        let wanted = (10.0 * corners).min(1e6f64.max(2.0 * corners));
        let sides = polygons.iter().flatten().flat_map(|corners| corners.windows(2));
        let perimeter: f64 =
            sides.map(|side| (side[0][0] - side[1][0]).hypot(side[0][1] - side[1][1])).sum();
        let area = 2.0 * total / wanted;
        let refined =
            Mode::Refined { length: (area * 3.5).sqrt().max(2.0 * perimeter / wanted), area };
        (
            total,
            [Mode::Plain, Mode::Delaunay, refined]
                [FEATURES.iter().position(|name| feature.starts_with(name)).unwrap_or(0)],
        )
    }

    fn row(&self, feature: &str, case: &Case) {
        let (mut sum, mut peer_seconds, mut names) = (Measured::default(), 0.0, Vec::new());
        for polygons in (case.parts)() {
            let (area, mode) = self.load(feature, &polygons);
            write(self.file, &polygons, case.pose);
            let ours = self.ours(case.way, mode, 1);
            write(self.file, &polygons, Pose::Level);
            let Some((name, seconds)) = best_peer(self.file, mode, ours, area) else { continue };
            sum.seconds += ours.seconds;
            sum.peak_megabytes = sum.peak_megabytes.max(ours.peak_megabytes);
            peer_seconds += seconds;
            names.push(name);
        }
        names.dedup();
        match names[..] {
            [] => eprintln!("{feature}, {}: no peer got it right in time", case.name),
            [name] => print_row(feature, &case.name, sum, name, peer_seconds),
            _ => print_row(feature, &case.name, sum, "the best for each", peer_seconds),
        }
    }
}

const FEATURES: [&str; 3] = ["plain", "Delaunay", "refined"];

fn case(name: &str, way: Way, make: impl Fn() -> Vec<Polygon> + 'static) -> Case {
    Case { name: name.into(), way, pose: Pose::Level, parts: Box::new(move || vec![make()]) }
}

fn main_cases() -> Vec<Case> {
    let mut cases = vec![
        case("100k footprints, one primitive", Way::Together, || inputs::footprints(100_000)),
        case("100k footprints, one each", Way::Each, || inputs::footprints(100_000)),
        case("plate, 10k holes", Way::Together, || inputs::plate(10_000)),
    ];
    for (size, count) in [("100k", 100_000), ("1M", 1_000_000)] {
        cases.push(case(&format!("star, {size}"), Way::Together, move || inputs::star(count)));
        cases.push(case(&format!("spiral, {size}"), Way::Together, move || inputs::spiral(count)));
        cases.push(case(&format!("comb, {size}"), Way::Together, move || inputs::comb(count, 0.0)));
        cases.push(case(&format!("circle, {size}"), Way::Together, move || inputs::circle(count)));
    }
    let files = env::var_os("TRIREME_POLYGONS")
        .map_or(Vec::new(), |folder| inputs::public(Path::new(&folder)));
    let is_small =
        |file: &inputs::Public| file.polygons.iter().flatten().map(Vec::len).sum::<usize>() < 1000;
    let (small, large): (Vec<_>, Vec<_>) = files.into_iter().partition(is_small);
    cases.extend(
        large
            .into_iter()
            .map(|file| case(&file.name, Way::Together, move || file.polygons.clone())),
    );
    for (kind, is_simple) in [("simple", true), ("tangled", false)] {
        let pool: Vec<_> = small
            .iter()
            .filter(|file| file.is_simple == is_simple)
            .map(|file| file.polygons.clone())
            .collect();
        if !pool.is_empty() {
            let name = format!("{} small {kind} files", pool.len());
            cases.push(Case {
                parts: Box::new(move || pool.clone()),
                ..case(&name, Way::Together, Vec::new)
            });
        }
    }
    cases
}

fn other_cases() -> Vec<Case> {
    let footprints =
        |name: &str, way| case(&format!("footprints, {name}"), way, || inputs::footprints(100_000));
    vec![
        footprints("floats with normals", Way::Floats),
        footprints("no handles", Way::InPlace),
        footprints("no handles, a call each", Way::InPlaceEach),
        footprints("LiExecute", Way::Execute),
        Case { pose: Pose::Tilted, ..footprints("tilted", Way::Together) },
        Case {
            pose: Pose::Tilted,
            ..case("250k quads, tilted and welded", Way::Together, || inputs::quads(250_000))
        },
        Case {
            pose: Pose::Tilted,
            ..case("20k pages on one spine", Way::Together, || inputs::pages(20_000))
        },
        Case {
            pose: Pose::Bent,
            ..case("250k bent quads, welded", Way::Together, || inputs::quads(250_000))
        },
        case("one triangle", Way::Together, || inputs::circle(3)),
        case("one triangle, no handles", Way::InPlace, || inputs::circle(3)),
        case("20k walls with windows", Way::Together, || inputs::walls(20_000)),
        case("20k faces with keyholes", Way::Together, || inputs::keyholes(20_000)),
        case("5k discs", Way::Together, || inputs::discs(5000)),
        case("3k glyphs", Way::Together, || inputs::glyphs(3000)),
        case("comb on its side, 100k", Way::Together, || inputs::comb(100_000, 1.4)),
        case("flower with a hole, 100k", Way::Together, || inputs::flower(100_000)),
        case("square of 100k pieces", Way::Together, || inputs::dense_square(100_000)),
        case("row of 25k holes", Way::Together, || inputs::row_of_holes(25_000)),
    ]
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if let [file, name, kind, area] = &arguments[..] {
        let refined = Mode::Refined { length: 0.0, area: area.parse().expect("an area") };
        return time_peer(
            file,
            name,
            match kind.as_str() {
                "plain" => Mode::Plain,
                "delaunay" => Mode::Delaunay,
                _ => refined,
            },
        );
    }
    let bench = Bench { runner: &arguments[0], file: &arguments[1] };
    let pattern = env::var("MATCH").unwrap_or_default();
    let is_wanted = |feature: &str, name: &str| format!("{feature} {name}").contains(&pattern);
    for (suffix, cases) in
        [(" triangulation", main_cases()), (", other calls and shapes", other_cases())]
    {
        for feature in FEATURES.map(|feature| format!("{feature}{suffix}")) {
            cases
                .iter()
                .filter(|case| is_wanted(&feature, &case.name))
                .for_each(|case| bench.row(&feature, case));
        }
    }
    // Peers take quadratic time and memory on these, so each is set beside ten of a tenth its size.
    let growing: [(_, _, fn(_) -> _, usize); 3] = [
        ("retraced line, 100k", Way::Together, inputs::retraced_line, 100_000),
        ("nested boxes on one side, 10k, floats", Way::Floats, inputs::nested_boxes, 10_000),
        ("starburst, 1k bow ties", Way::Together, inputs::starburst, 1000),
    ];
    for (name, way, make, size) in growing.into_iter().filter(|row| is_wanted("growth", row.0)) {
        let [small, large] = [size / 10, size].map(|size| {
            write(bench.file, &make(size), Pose::Level);
            bench.ours(way, Mode::Plain, 1)
        });
        print_row("growth", name, large, "ten of a tenth the size", 10.0 * small.seconds);
    }
    for feature in FEATURES.into_iter().filter(|feature| is_wanted("second thread", feature)) {
        let (_, mode) = bench.load(feature, &inputs::footprints(100_000));
        let [one, two] = [1, 2].map(|threads| bench.ours(Way::Together, mode, threads));
        print_row(
            "second thread",
            &format!("100k footprints, {feature}"),
            two,
            "one thread",
            one.seconds,
        );
    }
    for feature in FEATURES.into_iter().filter(|feature| is_wanted("many callers", feature)) {
        let (_, mode) = bench.load(feature, &inputs::footprints(100_000));
        let one = bench.ours(Way::Each, mode, 1);
        for callers in [2, 16] {
            let name = format!("100k footprints, one each, {callers} threads, {feature}");
            let many = bench.ours(Way::Callers, mode, callers);
            print_row("many callers", &name, many, "one caller", one.seconds);
        }
    }
}
