//! The public polygons in the folder that `TRIREME_POLYGONS` names.

use std::fs;
use std::path::PathBuf;

use trireme::threads::Threads;

use super::cases::modes;
use super::check::{Case, check};

#[test]
#[ignore = "needs the corpus"]
fn public_polygons_are_meshed_in_every_mode() {
    let folder: PathBuf = std::env::var_os("TRIREME_POLYGONS").expect("names the corpus").into();
    let page = fs::read_to_string(folder.join("SOURCES.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let rows = rows.map(|row| row.split('|').map(|cell| cell.trim().trim_matches('`')).collect());
    let files: Vec<Vec<&str>> = rows.filter(|row: &Vec<&str>| !row[1].ends_with('/')).collect();
    assert_eq!(files.len(), 102);
    Threads::available().map(files, |row| {
        let (name, published_area) = (row[1], row[5].parse::<f64>().unwrap());
        let text = fs::read_to_string(folder.join(format!("{name}.json"))).unwrap();
        let polygons: Vec<Vec<Vec<Vec<f64>>>> = serde_json::from_str(&text).unwrap();
        let mut total = 0.0;
        for (number, loops) in polygons.iter().enumerate() {
            let case = loops
                .iter()
                .fold(Case { loops: Some(Vec::new()), ..Case::default() }, |case, corners| {
                    case.with_loop(corners.iter().map(|point| [point[0], point[1]]))
                });
            let area = case.checked().area();
            total += area;
            // The largest files take each angle once, and between them each other option.
            let is_wanted = |mode: &usize| text.len() < 500_000 || [1, 3, 4, 14].contains(mode);
            let modes = modes((area / 50.0).max(1e-12)).enumerate().skip(1);
            for (_, options) in modes.filter(|(mode, _)| is_wanted(mode)) {
                let case = case.with(options);
                let verdict =
                    case.mesh().map_err(|e| e.to_string()).and_then(|mesh| check(&case, &mesh));
                assert_eq!(verdict, Ok(()), "polygon {number} of {name}, {options:?}");
            }
        }
        assert!((total - published_area).abs() <= 1e-11 * total + 1e-13, "{name}: {total}");
    });
}
