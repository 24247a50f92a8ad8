//! Random input that is aimed at the shortcuts: lane counts, contacts, and edges of many faces.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::{DVec2, DVec3};
use trireme::triangulate::{FillRule, Method, Options, Swapping};

use super::oracle::{self, Flat};
use super::poses::modes;
use super::random::{check_many, on_grid, seeds, skewed_and_thinned};
use super::shapes::{Done, Loop, Mesh, prism, radial, rectangle, tilt};

/// A plate with holes and keyholes, with about as many corners as one, two or four vectors have lanes.
fn plate_near_a_limit(random: &mut Pcg64) -> Vec<Loop> {
    let wanted: usize = [16, 32, 64][random.random_range(0..3)] + random.random_range(0..9) - 6;
    let mut holes: Vec<Loop> = Vec::new();
    for cell in 0..9 {
        let (size, centre) =
            (random.random_range(3..7), DVec2::new((cell % 3).into(), (cell / 3).into()));
        if random.random_bool(0.4) && holes.concat().len() + 2 * holes.len() + size + 7 < wanted {
            let hole = radial(size, |_| random.random_range(1.5..4.4));
            holes.push(hole.into_iter().rev().map(|point| point + (centre - 1.0) * 8.0).collect());
        }
    }
    let rest = wanted - holes.concat().len() - random.random_range(0..=2) * holes.len();
    let mut loops = vec![radial(rest, |_| random.random_range(20.0..40.0))];
    for mut hole in holes {
        if random.random_bool(0.1) {
            hole.reverse();
        }
        if random.random_bool(0.3) {
            let host = random.random_range(0..loops.len());
            let at = random.random_range(0..loops[host].len());
            hole.extend([hole[0], loops[host][at]]);
            loops[host].splice(at + 1..at + 1, hole);
        } else {
            loops.push(hole);
        }
    }
    let (rounds, first) = (random.random_bool(0.5), random.random_range(0..loops.len()));
    for corners in &mut loops {
        let first = random.random_range(0..corners.len());
        corners.rotate_left(first);
        if rounds {
            corners.iter_mut().for_each(|point| *point = point.round());
        }
        if random.random_bool(0.1) {
            corners.push(corners[0]);
        }
    }
    loops.rotate_left(first);
    loops
}

/// Bands between long chains that touch now and then, with spots and small holes that stop the sweep.
fn strata(random: &mut Pcg64) -> Vec<Loop> {
    let (width, closeness) = (random.random_range(3..14), random.random_range(0.0..0.3));
    let (mut heights, mut loops) = (vec![0.0; width], Vec::new());
    for _ in 0..random.random_range(2..5) {
        let from = random.random_range(0..=width / 3);
        let to = width - random.random_range(0..=width / 3);
        let mut chain = |random: &mut Pcg64| -> Loop {
            for height in &mut heights {
                if !random.random_bool(closeness) {
                    *height += f64::from(4 * random.random_range(1..3));
                }
            }
            (from..to).map(|x| DVec2::new(4.0 * x as f64, heights[x])).collect()
        };
        let (under, over) = (chain(random), chain(random));
        for (low, high) in under.iter().zip(&over).skip(1).take((to - from).saturating_sub(2)) {
            if random.random_bool(0.15) {
                let middle = (low + high) / 2.0;
                let hole = [middle, middle + DVec2::new(0.25, 1.0), middle + DVec2::new(0.5, 0.5)];
                loops.push(hole[..random.random_range(1..4)].to_vec());
            }
        }
        loops.push(under.into_iter().chain(over.into_iter().rev()).collect());
    }
    skewed_and_thinned(random, loops)
}

/// The outlines of random pixels, which go either way where two touch at a corner.
fn traced(random: &mut Pcg64) -> Vec<Loop> {
    let (size, density) = (random.random_range(2..9), random.random_range(0.3..0.9));
    let mut sides: Vec<[DVec2; 2]> = Vec::new();
    for cell in 0..size * size {
        if random.random_bool(density) {
            let (x, y) = (f64::from(cell % size), f64::from(cell / size));
            let square = rectangle(x, y, x + 1.0, y + 1.0);
            for (from, to) in (0..4).map(|k| (square[k], square[(k + 1) % 4])) {
                match sides.iter().position(|&side| side == [to, from]) {
                    Some(at) if random.random_bool(0.95) => _ = sides.swap_remove(at),
                    _ => sides.push([from, to]),
                }
            }
        }
    }
    let mut loops = vec![vec![on_grid(random, size)]];
    while let Some([first, mut at]) = sides.pop() {
        let mut corners = vec![first];
        while let Some(next) = sides.iter().position(|side| side[0] == at) {
            corners.push(std::mem::replace(&mut at, sides.swap_remove(next)[1]));
        }
        loops.push(corners);
    }
    skewed_and_thinned(random, loops)
}

fn any_kind(random: &mut Pcg64) -> Vec<Loop> {
    [plate_near_a_limit, strata, traced][random.random_range(0..3)](random)
}

#[test]
fn plates_that_fill_their_vectors() {
    check_many(150, plate_near_a_limit);
}

#[test]
fn strata_that_touch_behind_the_sweep() {
    check_many(300, strata);
}

#[test]
fn traced_images() {
    check_many(150, traced);
}

#[test]
fn rough_faces_are_filled_as_seen_along_a_given_normal() {
    for seed in seeds(150) {
        let random = &mut Pcg64::seed_from_u64(seed);
        let loops = any_kind(random);
        let fill_rule = if seed % 3 == 0 { FillRule::NonZero } else { FillRule::EvenOdd };
        let (area, way) = (oracle::area(&loops, fill_rule), if seed % 2 == 0 { 1.0 } else { -1.0 });
        let mut mesh = Mesh::flat(&loops);
        mesh.points.iter_mut().for_each(|point| point.z = random.random_range(0.0..0.1));
        for swapping in [Swapping::None, Swapping::New] {
            let options =
                Options { normal: Some(DVec3::Z * way), fill_rule, swapping, ..Options::DEFAULT };
            std::panic::catch_unwind(|| {
                let done = &mesh.triangulate(&options);
                let triangles =
                    done.corners().map(|corners| corners.map(DVec3::truncate)).collect();
                let flat = Flat { loops: &loops, done, triangles, rounding: 1e-12 };
                assert!(flat.winding() * way >= 0.0);
                flat.has_area(area);
                flat.covers_once(fill_rule);
                flat.has_no_t_junction();
                if swapping == Swapping::New {
                    flat.is_delaunay();
                }
            })
            .unwrap_or_else(|_| panic!("seed {seed}, {loops:?}, {options:?}"));
        }
    }
}

/// An edge that has an odd number of faces, going by position.
fn crack(done: &Done) -> Option<[[i64; 3]; 2]> {
    let mut faces = HashMap::new();
    for ends in done.edges() {
        let [a, b] = ends
            .map(|end| (done.points[end as usize] * 1e7 + 0.123).round().as_i64vec3().to_array());
        *faces.entry([a.min(b), a.max(b)]).or_insert(0) += i32::from(a != b);
    }
    faces.into_iter().filter(|(_, count)| count % 2 == 1).map(|(ends, _)| ends).min()
}

#[test]
fn solids_over_outlines_that_touch_stay_closed() {
    for seed in seeds(100) {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut loops = any_kind(random);
        loops.retain(|corners| corners.len() > 2);
        let mut solid = prism(&loops);
        if seed % 2 == 0 {
            let first = |point| solid.points.iter().position(|&other| other == point).unwrap();
            for vertex in solid.polygons.iter_mut().flatten().flatten() {
                *vertex = first(solid.points[*vertex as usize]) as u32;
            }
        }
        let solid = match seed % 3 {
            0 => solid.moved(tilt),
            1 => solid.moved(|point| point + DVec3::Z * 0.02 * (point.x * 3.0 + point.y).sin()),
            _ => solid,
        };
        for options in modes(6.3) {
            assert_eq!(crack(&solid.triangulate(&options)), None, "seed {seed}, {options:?}");
        }
    }
}

fn tetrahedron([a, b, c, d]: [u32; 4]) -> [Vec<Vec<u32>>; 4] {
    [[a, b, c], [b, a, d], [a, c, d], [c, b, d]].map(|face| vec![face.to_vec()])
}

#[test]
fn tetrahedra_round_shared_edges_stay_closed() {
    for seed in seeds(40) {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut solid =
            Mesh { points: vec![DVec3::ZERO, DVec3::Z * 3.0, DVec3::X * 2.0], ..Mesh::default() };
        for _ in 0..random.random_range(3..14) {
            let (a, b, c) =
                (0, if random.random_bool(0.8) { 1 } else { 2 }, solid.points.len() as u32);
            let size = if random.random() { 0.3 } else { 3.0 };
            solid.points.extend([0; 2].map(|_| DVec3::from_array(random.random()) * size));
            solid.polygons.extend(tetrahedron([a, b, c, c + 1]));
        }
        let triangle_count = random.random_range(10..600);
        for options in modes(random.random_range(0.3..2.0)) {
            for options in
                [options, Options { method: Method::TriangleCount, triangle_count, ..options }]
            {
                let done = solid.triangulate(&options);
                std::panic::catch_unwind(|| {
                    oracle::is_closed(&done);
                    assert!(
                        (done.volume() - solid.triangulate(&Options::DEFAULT).volume()).abs()
                            < 1e-2
                    );
                    match options.method {
                        Method::MaxEdgeLength => {
                            assert!(done.longest_edge() <= options.max_edge_length * (1.0 + 2e-12))
                        }
                        Method::TriangleCount => {
                            assert!(done.triangles.len() >= triangle_count as usize)
                        }
                        Method::Simple | Method::Implied => {}
                    }
                })
                .unwrap_or_else(|_| panic!("seed {seed}, {options:?}"));
            }
        }
    }
}

#[test]
fn a_sliver_on_an_edge_of_many_faces_leaves_no_crack() {
    for seed in 0..100 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut points: Vec<_> = (0..12).map(|_| DVec3::from_array(random.random())).collect();
        points[1] += 1.0;
        points[2] = points[0] + (points[1] - points[0]) * random.random_range(0.1..0.9);
        let faces = (2..12).step_by(2).flat_map(|c| tetrahedron([0, 1, c, c + 1]));
        let solid = Mesh { points, polygons: faces.collect() };
        for options in modes(0.8) {
            assert_eq!(crack(&solid.triangulate(&options)), None, "seed {seed}, {options:?}");
        }
    }
}

#[test]
fn spikes_that_meet_only_to_rounding_have_no_area() {
    let random = &mut Pcg64::seed_from_u64(7);
    for _ in 0..2000 {
        let mut point = || DVec3::from_array([0; 3].map(|_| f64::from(random.random_range(1..6))));
        let (hub, tips) = (point(), [point(), point()]);
        let mut beside = hub;
        beside[random.random_range(0..3)] *= 1.0 + f64::EPSILON;
        let mut corners = [hub, tips[0], beside, tips[1]];
        corners.rotate_left(random.random_range(0..4));
        let mut mesh = Mesh::default();
        mesh.add([corners]);
        for swapping in [Swapping::None, Swapping::New] {
            let area = mesh.triangulate(&Options { swapping, ..Options::DEFAULT }).area();
            assert!(area < 1e-12, "{corners:?} has the area {area}");
        }
    }
}
