//! Triangulation through the C interface, beside the fastest peer that gets each input right.
//!
//! Each peer runs in a process of its own, so that one that crashes or takes too long drops out.

mod inputs;
mod peers;

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use inputs::{Point, Polygon};
use trireme_benches::{Measured, best_seconds, print_row};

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
    /// As `Each`, and refined to [`TRIANGLE_COUNT`] instead of a length.
    EachToCount,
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
    /// The same, and rounded to thousandths, as city models are to the millimetre.
    Rounded,
    /// As `Tilted`, with each vertex pushed off the plane by up to a tenth of a unit.
    Bent,
}

/// One row's input.
struct Case {
    name: String,
    way: Way,
    pose: Pose,
    /// Makes the batches of polygons. A run takes each once, and each is set against its own best peer.
    batches: Box<dyn Fn() -> Vec<Vec<Polygon>>>,
}

const TRIANGLE_COUNT: u32 = 40;

/// A processor learns the branches that a smaller input takes, if that is run again and again.
const TOO_LARGE_TO_LEARN: usize = 100_000;

fn corner_count(polygons: &[Polygon]) -> usize {
    polygons.iter().flatten().map(Vec::len).sum()
}

pub fn area(corners: &[Point]) -> f64 {
    let from_first = |[x, y]: Point| [x - corners[0][0], y - corners[0][1]];
    let cross = |[x, y]: Point, [u, v]: Point| x * v - y * u;
    corners.windows(2).map(|pair| cross(from_first(pair[0]), from_first(pair[1]))).sum::<f64>()
        / 2.0
}

/// Writes `batches` in the form that `runner.c` and [`read`] take.
fn write(file: &str, batches: &[Vec<Polygon>], pose: Pose) {
    let words: Vec<u32> = batches.iter().flat_map(|polygons| encode(polygons, pose)).collect();
    std::fs::write(file, bytemuck::cast_slice(&words)).expect("the input is written");
}

fn encode(polygons: &[Polygon], pose: Pose) -> Vec<u32> {
    let loops = || polygons.iter().flatten();
    let mut points: Vec<[f64; 3]> = loops().flatten().map(|&[x, y]| [x, y, 0.0]).collect();
    let mut indices = Vec::new();
    if pose != Pose::Level {
        let mut known = std::collections::HashMap::new();
        for [x, y, _] in std::mem::take(&mut points) {
            indices.push(*known.entry([x, y].map(f64::to_bits)).or_insert_with(|| {
                let lift = if pose == Pose::Bent { 0.1 * (1e3 * x * y).sin() } else { 0.0 };
                let point = [0.8 * x - 0.168 * y, 0.96 * y, 0.6 * x + 0.224 * y + lift];
                let rounded = point.map(|value| (1e3 * value).round() / 1e3);
                points.push(if pose == Pose::Rounded { rounded } else { point });
                points.len() as u32 - 1
            }));
        }
    }
    let sizes: Vec<u32> = loops().map(|corners| corners.len() as u32).collect();
    let counts: Vec<u32> = polygons.iter().map(|loops| loops.len() as u32).collect();
    let header = [points.len(), sizes.len(), counts.len(), indices.len()].map(|count| count as u32);
    let arrays: [&[u32]; 5] = [&header, bytemuck::cast_slice(&points), &sizes, &counts, &indices];
    arrays.concat()
}

/// Reads a file of level batches.
fn read(file: &str) -> Vec<Vec<Polygon>> {
    let bytes = std::fs::read(file).expect("the input is there");
    let mut words = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
    let mut take = |count: u32| words.by_ref().take(count as usize).collect::<Vec<u32>>();
    let batch = || {
        let [vertices, loops, polygons, _] = take(4)[..] else { return None };
        let (numbers, sizes, counts) = (take(6 * vertices), take(loops), take(polygons));
        let mut points =
            numbers.as_chunks::<6>().0.iter().map(|&[a, b, c, d, ..]| bytemuck::cast([a, b, c, d]));
        let mut loops = sizes.iter().map(|&size| points.by_ref().take(size as usize).collect());
        Some(counts.iter().map(|&count| loops.by_ref().take(count as usize).collect()).collect())
    };
    std::iter::from_fn(batch).collect()
}

/// What one side made of one batch. Each side prints these as lines of four numbers.
#[derive(Clone, Copy, Default)]
struct Timed {
    seconds: f64,
    peak_megabytes: f64,
    triangles: f64,
    area: f64,
}

/// Runs `command`, and reads the lines that it prints.
fn timings(command: &mut Command) -> Vec<Timed> {
    let text = String::from_utf8(command.output().expect("it starts").stdout).expect("text");
    let numbers: Vec<f64> =
        text.split_whitespace().map(|word| word.parse().expect("a number")).collect();
    let timed = |&[seconds, peak_megabytes, triangles, area]: &[f64; 4]| Timed {
        seconds,
        peak_megabytes,
        triangles,
        area,
    };
    numbers.as_chunks().0.iter().map(timed).collect()
}

/// In the child process: times a peer on each batch. Those that are `skipped`, or that make it panic,
/// get no area.
fn time_peer(file: &str, name: &str, mode: Mode, skipped: &[String]) {
    let (batches, mut runs) = (read(file), Vec::new());
    let print = |timed: &Timed| println!("{} 0 {} {}", timed.seconds, timed.triangles, timed.area);
    for (rank, polygons) in batches.iter().enumerate() {
        let mut run = peers::prepare(name, polygons, mode);
        let (mut timed, start) = (Timed::default(), Instant::now());
        let mut witness = |corners: [Point; 3]| {
            (timed.triangles, timed.area) =
                (timed.triangles + 1.0, timed.area + area(&corners).abs());
        };
        let works = !skipped.contains(&rank.to_string())
            && catch_unwind(AssertUnwindSafe(|| run(Some(&mut witness)))).is_ok();
        timed = if works {
            Timed { seconds: start.elapsed().as_secs_f64(), ..timed }
        } else {
            Timed::default()
        };
        // Printed at once, so that it stands if there is no time left to better it.
        print(&timed);
        runs.push((timed, works.then_some(run)));
    }
    best_seconds(|| {
        for (timed, run) in &mut runs {
            let start = Instant::now();
            run.iter_mut().for_each(|run| run(None));
            timed.seconds = timed.seconds.min(start.elapsed().as_secs_f64());
        }
    });
    runs.iter().for_each(|(timed, _)| print(timed));
}

/// For each batch, the fastest peer whose triangles have the right area, and its time. When refining,
/// that is its time for as many triangles as `ours`.
fn best_peers(file: &str, mode: Mode, ours: &[Timed]) -> Vec<Option<(&'static str, f64)>> {
    let (kind, limit) = match mode {
        Mode::Plain => ("plain", 0.0),
        Mode::Delaunay => ("delaunay", 0.0),
        Mode::Refined { area, .. } => ("refined", area),
    };
    let mut best: Vec<Option<(&str, f64)>> = vec![None; ours.len()];
    for name in peers::names(mode) {
        let worth_waiting = |(best, ours): (&Option<(_, f64)>, &Timed)| {
            best.map_or(100.0 * ours.seconds, |(_, seconds)| 3.0 * seconds)
        };
        let time_limit = 0.5 + best.iter().zip(ours).map(worth_waiting).sum::<f64>().min(10.0);
        let run = |seconds: f64, skipped: &[String]| {
            let mut child = Command::new("timeout");
            child.arg(seconds.to_string()).arg(env::current_exe().expect("this program"));
            timings(child.args([file, name, kind, &limit.to_string()]).args(skipped))
        };
        let (mut theirs, mut skipped) = (run(time_limit, &[]), Vec::new());
        // A batch on which it hangs or crashes must not cost it the others.
        while ours.len() > 1 && theirs.len() < ours.len() {
            skipped.push(theirs.len().to_string());
            theirs = run(time_limit, &skipped);
        }
        // Only its first run fitted, and that was on fresh memory.
        if theirs.len() == ours.len() {
            theirs.extend(run(2.0 + 3.0 * time_limit, &skipped));
        }
        for (timed, batch) in theirs.iter().zip((0..ours.len()).cycle()) {
            let Timed { triangles, area, .. } = ours[batch];
            let share = if kind == "refined" { triangles / timed.triangles } else { 1.0 };
            let seconds = timed.seconds * share;
            // The slack lets through those that round to float or to a grid.
            if (timed.area - area).abs() <= 1e-5 * area
                && best[batch].is_none_or(|(_, best)| seconds < best)
            {
                best[batch] = Some((name, seconds));
            }
        }
    }
    best
}

struct Bench<'a> {
    runner: &'a str,
    file: &'a str,
}

impl Bench<'_> {
    fn ours(&self, way: Way, mode: Mode, threads: usize) -> Vec<Timed> {
        let (length, count) = match mode {
            _ if way == Way::EachToCount => (0.0, TRIANGLE_COUNT),
            Mode::Refined { length, .. } => (length, 0),
            _ => (0.0, 0),
        };
        let arguments = [
            self.file,
            &format!("{:?}", if count > 0 { Way::Each } else { way }),
            if mode == Mode::Plain { "0" } else { "1" },
            &length.to_string(),
            &count.to_string(),
        ];
        let mut runner = Command::new(self.runner);
        runner.args(arguments).env("TRIREME_THREADS", threads.to_string()).stderr(Stdio::inherit());
        let timed = timings(&mut runner);
        assert!(!timed.is_empty(), "the runner failed");
        timed
    }

    /// As `ours`, for an input of one batch.
    fn measure(&self, way: Way, mode: Mode, threads: usize) -> Measured {
        let Timed { seconds, peak_megabytes, .. } = self.ours(way, mode, threads)[0];
        Measured { seconds, peak_megabytes, ..Measured::default() }
    }

    /// Writes the input, and returns the area of each batch and the mode that `feature` stands for.
    fn load(&self, feature: &str, batches: &[Vec<Polygon>]) -> (Vec<f64>, Mode) {
        write(self.file, batches, Pose::Level);
        let areas: Vec<f64> =
            self.ours(Way::InPlace, Mode::Plain, 1).iter().map(|timed| timed.area).collect();
        let (total, polygons) = (areas.iter().sum::<f64>(), &batches.concat());
        // Small enough for about ten triangles a corner, or a million in a batch.
        let corners = corner_count(polygons) as f64;
        let wanted = (10.0 * corners).min((1e6 * batches.len() as f64).max(2.0 * corners));
        let sides = polygons.iter().flatten().flat_map(|corners| corners.windows(2));
        let perimeter: f64 =
            sides.map(|side| (side[0][0] - side[1][0]).hypot(side[0][1] - side[1][1])).sum();
        let area = 2.0 * total / wanted;
        let refined =
            Mode::Refined { length: (area * 3.5).sqrt().max(2.0 * perimeter / wanted), area };
        (
            areas,
            [Mode::Plain, Mode::Delaunay, refined]
                [FEATURES.iter().position(|name| feature.starts_with(name)).unwrap_or(0)],
        )
    }

    fn row(&self, feature: &str, case: &Case) {
        let batches = (case.batches)();
        let (areas, mut mode) = self.load(feature, &batches);
        let posed = format!("{}.posed", self.file);
        write(&posed, &batches, case.pose);
        let mut ours = Bench { file: &posed, ..*self }.ours(case.way, mode, 1);
        ours.iter_mut().zip(&areas).for_each(|(timed, &area)| timed.area = area);
        if case.way == Way::EachToCount {
            mode = Mode::Refined { length: 0.0, area: 2.0 * ours[0].area / ours[0].triangles };
        }
        let (mut sum, mut peer_seconds, mut names) = (Measured::default(), 0.0, Vec::new());
        let share = 1.0 / batches.len().min(inputs::SYMMETRIES) as f64;
        for (peer, ours) in best_peers(self.file, mode, &ours).into_iter().zip(&ours) {
            let Some((name, seconds)) = peer else { continue };
            (sum.seconds, sum.peak_megabytes) =
                (sum.seconds + share * ours.seconds, ours.peak_megabytes);
            peer_seconds += share * seconds;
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
    let batches = move || match make() {
        polygons if corner_count(&polygons) < TOO_LARGE_TO_LEARN => inputs::symmetries(&[polygons]),
        polygons => vec![polygons],
    };
    Case { name: name.into(), way, pose: Pose::Level, batches: Box::new(batches) }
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
    let (small, large): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| corner_count(&file.polygons) < 1000);
    cases.extend(
        large
            .into_iter()
            .map(|file| case(&file.name, Way::Together, move || file.polygons.clone())),
    );
    for (kind, is_simple) in [("simple", true), ("touching or crossing", false)] {
        let files = small.iter().filter(|file| file.is_simple == is_simple);
        let pool: Vec<_> = files.map(|file| inputs::of_unit_area(&file.polygons)).collect();
        if !pool.is_empty() {
            let name = format!("{} small files, {kind}", pool.len());
            let batches = Box::new(move || inputs::symmetries(&pool));
            cases.push(Case { batches, ..case(&name, Way::Together, Vec::new) });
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
        Case { pose: Pose::Rounded, ..footprints("tilted, to the millimetre", Way::Together) },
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
    if let [file, name, kind, area, skipped @ ..] = &arguments[..] {
        let refined = Mode::Refined { length: 0.0, area: area.parse().expect("an area") };
        return time_peer(
            file,
            name,
            match kind.as_str() {
                "plain" => Mode::Plain,
                "delaunay" => Mode::Delaunay,
                _ => refined,
            },
            skipped,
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
    let (feature, name) = ("refined, other calls and shapes", "footprints, one each, to a count");
    if is_wanted(feature, name) {
        bench.row(feature, &case(name, Way::EachToCount, || inputs::footprints(20_000)));
    }
    // Peers take quadratic time and memory on these, so each is set beside ten of a tenth its size.
    type Generator = fn(usize) -> Vec<Polygon>;
    let growing: [(_, _, Generator, usize); 3] = [
        ("retraced line, 100k", Way::Together, inputs::retraced_line, 100_000),
        ("nested boxes on one side, 10k, floats", Way::Floats, inputs::nested_boxes, 10_000),
        ("starburst, 1k bow ties", Way::Together, inputs::starburst, 1000),
    ];
    for (name, way, make, size) in growing.into_iter().filter(|row| is_wanted("growth", row.0)) {
        let [small, large] = [size / 10, size].map(|size| {
            write(bench.file, &[make(size)], Pose::Level);
            bench.measure(way, Mode::Plain, 1)
        });
        print_row("growth", name, large, "ten of a tenth the size", 10.0 * small.seconds);
    }
    for feature in FEATURES.into_iter().filter(|feature| is_wanted("second thread", feature)) {
        let (_, mode) = bench.load(feature, &[inputs::footprints(100_000)]);
        let [one, two] = [1, 2].map(|threads| bench.measure(Way::Together, mode, threads));
        print_row(
            "second thread",
            &format!("100k footprints, {feature}"),
            two,
            "one thread",
            one.seconds,
        );
    }
    for feature in FEATURES.into_iter().filter(|feature| is_wanted("many callers", feature)) {
        let (_, mode) = bench.load(feature, &[inputs::footprints(100_000)]);
        let one = bench.measure(Way::Each, mode, 1);
        for callers in [2, 16] {
            let name = format!("100k footprints, one each, {callers} threads, {feature}");
            let many = bench.measure(Way::Callers, mode, callers);
            print_row("many callers", &name, many, "one caller", one.seconds);
        }
    }
}
