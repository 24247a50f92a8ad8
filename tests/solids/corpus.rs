//! The closed meshes in the folders that `TRIREME_MESHES` lists. Each file is a JSON array of faces,
//! each an array of loops of points.

use std::collections::HashMap;
use std::{env, fs};

use glam::DVec3;
use trireme::triangulate::Options;

use super::check::{Faces, check_solid, edges_pair, sides};
use super::shapes::Mesh;

fn welded(faces: Vec<Vec<Vec<[f64; 3]>>>) -> Mesh {
    let (mut points, mut known) = (Vec::new(), HashMap::new());
    let mut index = |point: &[f64; 3]| {
        *known.entry(point.map(|number| (number + 0.0).to_bits())).or_insert_with(|| {
            points.push(DVec3::from(*point));
            points.len() as u32 - 1
        })
    };
    let mut loops = |loops: &Vec<Vec<_>>| {
        loops.iter().map(|corners| corners.iter().map(&mut index).collect()).collect()
    };
    let polygons = faces.iter().map(&mut loops).collect();
    Mesh { points, polygons }
}

#[test]
#[ignore = "needs the public meshes"]
fn real_closed_meshes_stay_closed() {
    let mut faults = Vec::new();
    for folder in
        env::split_paths(&env::var_os("TRIREME_MESHES").expect("TRIREME_MESHES lists folders"))
    {
        let mut checked = 0;
        for file in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            if file.extension().is_none_or(|ending| ending != "json") {
                continue;
            }
            let mesh = welded(serde_json::from_str(&fs::read_to_string(&file).unwrap()).unwrap());
            let edges = || mesh.polygons.iter().flatten().flat_map(|corners| sides(corners));
            if edges_pair(edges()).is_ok() && edges().all(|[a, b]| a != b) {
                checked += 1;
                // All the modes and poses of the few huge ones would take minutes.
                let verdict = match mesh.polygons.len() {
                    ..10_000 => check_solid(&mesh, Faces::Floats),
                    _ => edges_pair(mesh.triangulate(&Options::DEFAULT).edges()),
                };
                faults.extend(verdict.err().map(|fault| format!("{}: {fault}", file.display())));
            }
        }
        println!("{checked} closed meshes in {}", folder.display());
        assert!(checked > 0);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
