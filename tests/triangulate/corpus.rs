//! The public polygons in the folder that `TRIREME_POLYGONS` names, against the areas published there.

use std::fs;
use std::path::{Path, PathBuf};

use trireme::geometry::DVec3;
use trireme::triangulate::{FillRule, Method, Options, Swapping};

use super::oracle;
use super::poses::{POSES, Pose, check_named, modes};
use super::shapes::{Loop, Mesh};

fn folder() -> PathBuf {
    std::env::var_os("TRIREME_POLYGONS").expect("TRIREME_POLYGONS names the corpus").into()
}

/// The cells of the rows of the table in `page` that start with a name in backticks.
fn rows(page: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(page).unwrap();
    let rows = text.lines().filter(|line| line.starts_with("| `"));
    rows.map(|row| row.split('|').skip(1).map(|cell| cell.trim().replace('`', "")).collect())
        .collect()
}

fn read(file: &Path) -> Vec<Vec<Vec<DVec3>>> {
    let polygons: Vec<Vec<Vec<Vec<f64>>>> =
        serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    let point = |numbers: &Vec<f64>| {
        DVec3::new(numbers[0], numbers[1], numbers.get(2).copied().unwrap_or_default())
    };
    polygons
        .iter()
        .map(|loops| loops.iter().map(|corners| corners.iter().map(point).collect()).collect())
        .collect()
}

fn flat(loops: &[Vec<DVec3>]) -> Vec<Loop> {
    loops.iter().map(|corners| corners.iter().map(|point| point.truncate()).collect()).collect()
}

fn check_everywhere(name: &str, loops: &[Loop], area: f64) {
    let points = || loops.iter().flatten();
    let span = points().map(|point| point.distance(loops[0][0])).fold(0.0, f64::max);
    let by_count = Options {
        method: Method::TriangleCount,
        triangle_count: points().count() as u32 * 3 / 2,
        swapping: Swapping::New,
        ..Options::DEFAULT
    };
    for pose in POSES {
        // Moving rounds a polygon this small to a few distinct points.
        let is_blurred = pose == Pose::Moved && span < 1e-4;
        for options in
            modes(span / 7.0).iter().chain((area > 1e-9 * span * span).then_some(&by_count))
        {
            if !is_blurred || options.method == Method::Implied {
                check_named(&name, loops, area, pose, options);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn public_polygons_are_right_in_every_pose() {
    let files: Vec<_> = rows(&folder().join("SOURCES.md"))
        .into_iter()
        .filter(|row| !row[0].ends_with('/'))
        .collect();
    assert_eq!(files.len(), 102);
    trireme::threads::Threads::available().map(files, |row| {
        let (polygons, area) =
            (read(&folder().join(format!("{}.json", row[0]))), row[4].parse::<f64>().unwrap());
        let mut whole = Mesh::default();
        polygons.iter().for_each(|loops| whole.add(loops.clone()));
        let done = whole.triangulate(&Options::DEFAULT);
        assert!(
            (done.area() - area).abs() <= 1e-11 * area + 1e-13,
            "{}: {} is not {area}",
            row[0],
            done.area()
        );
        // Only the sum is published, so where there are many polygons each is held to its share of that.
        let mut areas = vec![0.0; polygons.len()];
        for ([a, b, c], &source) in done.corners().zip(&done.sources) {
            areas[source as usize] += (b - a).cross(c - a).length() / 2.0;
        }
        polygons
            .iter()
            .zip(areas)
            .for_each(|(loops, area)| check_everywhere(&row[0], &flat(loops), area));
    });
}

#[test]
#[ignore = "needs the corpus"]
fn hard_polygons_have_their_counts() {
    let files = rows(&folder().join("hard/README.md"));
    assert_eq!(files.len(), 12);
    for row in files {
        let loops = &read(&folder().join("hard").join(&row[0]))[0];
        let mut mesh = Mesh::default();
        mesh.add(loops.clone());
        let area = match row[2].split_whitespace().next().unwrap().split_once('/') {
            Some((over, under)) => over.parse::<f64>().unwrap() / under.parse::<f64>().unwrap(),
            None => row[2].split_whitespace().next().unwrap().parse().unwrap(),
        };
        for swapping in [Swapping::None, Swapping::All] {
            let mut done = mesh.triangulate(&Options { swapping, ..Options::DEFAULT });
            assert_eq!(done.triangles.len().to_string(), row[3], "triangles of {}", row[0]);
            assert_eq!(
                (done.points.len() - mesh.points.len()).to_string(),
                row[4],
                "new vertices of {}",
                row[0]
            );
            if row[0] == "non-planar.json" {
                done.points.iter_mut().for_each(|point| point.z = 0.0);
            }
            assert!(
                (done.area() - area).abs() <= 1e-13 * area,
                "{}: {} is not {area}",
                row[0],
                done.area()
            );
        }
        let mut shadow = flat(loops);
        if row[0] == "vertical-wall.json" {
            shadow = loops
                .iter()
                .map(|corners| corners.iter().map(|p| (p.x, p.z).into()).collect())
                .collect();
        }
        check_everywhere(&row[0], &shadow, oracle::area(&shadow, FillRule::EvenOdd));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn other_triangulators_polygons_are_right_in_every_pose() {
    let more = folder().with_file_name("more-polygons");
    let files = [
        "manifold/corpus",
        "manifold/sponge",
        "libtessdotnet/clipper",
        "libtessdotnet/redbook-winding",
    ];
    trireme::threads::Threads::available().map(files, |name| {
        for loops in read(&more.join(name).with_extension("json")).iter().map(|loops| flat(loops)) {
            check_everywhere(name, &loops, oracle::area(&loops, FillRule::EvenOdd));
        }
    });
}
