//! Polygons that share edges.

use std::collections::{HashMap, HashSet};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::DVec3;
use trireme::primitive::Primitive;
use trireme::threads::Threads;
use trireme::triangulate::{Method, Options, Polygons, Swapping};

use super::oracle::{Flat, is_closed};
use super::poses::modes;
use super::shapes::{Done, Mesh, corners, cube, grid, prism, radial, rectangle, tilt};

const SWAP_ALL: Options = Options { swapping: Swapping::All, ..Options::DEFAULT };
const SWAP_NEW: Options = Options { swapping: Swapping::New, ..Options::DEFAULT };

fn by_length(max_edge_length: f64, options: Options) -> Options {
    Options { method: Method::MaxEdgeLength, max_edge_length, ..options }
}

fn by_count(triangle_count: u32, options: Options) -> Options {
    Options { method: Method::TriangleCount, triangle_count, ..options }
}

fn all_modes(limit: f64) -> impl Iterator<Item = Options> {
    let others = [
        SWAP_NEW,
        by_length(limit, SWAP_NEW),
        by_count(300, SWAP_ALL),
        by_count(300, Options::DEFAULT),
    ];
    modes(limit).into_iter().chain(others)
}

fn shadow(done: &Done) -> Flat<'_> {
    Flat {
        loops: &[],
        done,
        triangles: done.corners().map(|corners| corners.map(DVec3::truncate)).collect(),
        rounding: 0.0,
    }
}

/// Two triangles on the long diagonal, 0 to 1, of a kite whose corner 3 is raised by `lift`.
fn kite(lift: f64) -> Mesh {
    let points = [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, lift]];
    Mesh {
        points: points.map(DVec3::from).to_vec(),
        polygons: vec![vec![vec![0, 1, 2]], vec![vec![1, 0, 3]]],
    }
}

#[test]
fn solids_stay_closed_and_keep_their_volume() {
    let ell = corners(&[[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [2.0, 2.0], [2.0, 4.0], [0.0, 4.0]]);
    let touching_hole = corners(&[[1.0, 0.0], [0.5, 1.0], [1.5, 1.0]]);
    for (solid, volume) in [(cube(), 1.0), (prism(&[ell, touching_hole]), 11.5)] {
        for solid in [solid.moved(tilt), solid] {
            for options in all_modes(0.3) {
                let done = solid.triangulate(&options);
                is_closed(&done);
                assert!((done.volume() - volume).abs() < 1e-12, "{options:?}");
                assert!(
                    options.method != Method::MaxEdgeLength || done.longest_edge() <= 0.3 + 1e-12
                );
            }
        }
    }
}

#[test]
fn solids_over_tangled_outlines_stay_closed() {
    for seed in 0..300 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let outline = radial(random.random_range(4..10), |_| random.random_range(-2.0..4.0));
        let solid = prism(&[outline.into_iter().map(|point| point.round()).collect()]);
        let solid = if seed % 2 == 0 { solid } else { solid.moved(tilt) };
        // Even-odd turns some lobes round, so what is promised is an even number of faces on each edge.
        for options in modes(1.3) {
            let done = solid.triangulate(&options);
            let mut faces = HashMap::new();
            for ends in done.edges() {
                let [a, b] = ends
                    .map(|end| (done.points[end as usize] * 1e9).round().as_i64vec3().to_array());
                *faces.entry([a.min(b), a.max(b)]).or_insert(0) += i32::from(a != b);
            }
            assert!(faces.values().all(|count| count % 2 == 0), "seed {seed}, {options:?}");
        }
    }
}

#[test]
fn pre_split_points_that_should_coincide_do() {
    let solid = prism(&[corners(&[[1.0, 0.0], [1.0, 2.0], [4.0, 1.0], [4.0, 2.0]])]);
    let done =
        solid.triangulate(&Options { pre_split: true, max_edge_length: 1.3, ..Options::DEFAULT });
    let at_crossing: Vec<_> =
        done.points.iter().filter(|p| p.distance(DVec3::new(3.0, 1.3, 0.0)) < 0.1).collect();
    assert_eq!(at_crossing, [&DVec3::new(3.0, 4.0 / 3.0, 0.0); 2]);
}

#[test]
fn a_flat_triangle_gives_its_middle_corner_to_its_neighbour() {
    let mut solid = cube();
    solid.points.push(DVec3::new(0.25, 0.0, 0.0));
    solid.polygons[2] = vec![vec![0, 8, 1, 5, 4]];
    solid.polygons.push(vec![vec![0, 1, 8]]);
    let done = solid.triangulate(&Options::DEFAULT);
    is_closed(&done);
    assert_eq!(done.triangles.len(), 14);
}

#[test]
fn a_step_that_the_projection_hides_leaves_no_gap() {
    let points = [
        [0.0, 0.0, 0.0],
        [4.0, 0.0, 0.0],
        [4.0, 4.0, 0.0],
        [4.0, 4.0, 0.01],
        [0.0, 4.0, 0.0],
        [2.0, 1.0, -3.0],
    ];
    let sides = (0..5).map(|k| vec![vec![(k + 1) % 5, k, 5]]);
    let pyramid = Mesh {
        points: points.map(DVec3::from).to_vec(),
        polygons: sides.chain([vec![(0..5).collect()]]).collect(),
    };
    all_modes(1.0)
        .filter(|options| !options.pre_split)
        .for_each(|options| is_closed(&pyramid.triangulate(&options)));
}

#[test]
fn swapping_all_makes_a_flat_mesh_delaunay() {
    let random = &mut Pcg64::seed_from_u64(5);
    let mesh =
        grid(12, |x, y| DVec3::new(x + 0.9 * y + random.random_range(0.0..0.2), y / 2.0, 7.0));
    let area = mesh.triangulate(&Options::DEFAULT).area();
    for options in [SWAP_ALL, by_length(0.4, SWAP_ALL), by_count(900, SWAP_ALL)] {
        let done = mesh.triangulate(&options);
        shadow(&done).is_delaunay();
        shadow(&done).has_no_t_junction();
        assert!((done.area() - area).abs() < 1e-10);
        let tilted = mesh.moved(tilt).triangulate(&options);
        let points = tilted
            .points
            .iter()
            .map(|p| DVec3::new(p.dot(tilt(DVec3::X)), p.dot(tilt(DVec3::Y)), 0.0));
        let flat = Done { points: points.collect(), ..tilted };
        shadow(&flat).is_delaunay_to_rounding();
    }
}

#[test]
fn a_second_call_swaps_fans_into_a_delaunay_mesh() {
    let flower = radial(4000, |k| 1.0 + 0.3 * (k as f64 * 0.011).sin());
    let mut mesh = Mesh::flat(&[flower.clone(), radial(900, |_| 0.2)]);
    mesh.add([flower.iter().map(|point| (*point + 5.0).extend(0.0))]);
    let plain = mesh.triangulate(&Options::DEFAULT);
    let done = plain.again().triangulate(&SWAP_ALL);
    shadow(&done).is_delaunay();
    assert_eq!(done.triangles.len(), plain.triangles.len());
    assert!((done.area() - plain.area()).abs() < 1e-12);
    for (corners, &source) in done.corners().zip(&done.sources) {
        assert_eq!(plain.sources[source as usize], u32::from(corners[0].x > 2.5));
    }
    let tilted = plain.again().moved(tilt).triangulate(&SWAP_ALL);
    let flat = Done { points: plain.points, ..tilted };
    Flat { rounding: 1e-14, ..shadow(&flat) }.is_delaunay_to_rounding();
}

#[test]
fn swapping_new_nests_each_mesh_in_the_last() {
    let coarse =
        Mesh::flat(&[radial(9, |k| 3.0 + (k % 2) as f64)]).triangulate(&by_length(2.0, SWAP_NEW));
    assert_eq!(coarse.again().triangulate(&SWAP_NEW).triangles, coarse.triangles);
    let fine = coarse.again().triangulate(&by_length(0.4, SWAP_NEW));
    let parents: Vec<_> = coarse.corners().collect();
    for (corners, &source) in fine.corners().zip(&fine.sources) {
        let [a, b, c] = parents[source as usize];
        for point in corners {
            assert!(
                [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|&(from, to)| (to - from).cross(point - from).z > -1e-12)
            );
        }
    }
    assert!((fine.area() - coarse.area()).abs() < 1e-11 && fine.longest_edge() <= 0.4 + 1e-12);
}

#[test]
fn only_flat_edges_are_swapped() {
    let swapped = kite(0.0).triangulate(&SWAP_ALL);
    assert!(swapped.has_edge(2, 3));
    assert_eq!(swapped.sources, [0, 0]);
    assert!(kite(0.0).triangulate(&SWAP_NEW).has_edge(0, 1));
    assert!(kite(0.09f64.to_radians()).triangulate(&SWAP_ALL).has_edge(2, 3));
    let folded = kite(0.11f64.to_radians());
    assert!(folded.triangulate(&SWAP_ALL).has_edge(0, 1));
    assert!(folded.triangulate(&Options { angle_tolerance: 0.2, ..SWAP_ALL }).has_edge(2, 3));
}

#[test]
fn a_later_swap_gives_the_lower_of_the_first_numbers() {
    // The first call halves the far side of polygon 0, which puts its second triangle last.
    let points = [[0.0, 0.0], [4.0, 0.0], [10.0, 1.0], [2.0, -0.2]];
    let polygons = Polygons::new(Some(&[0, 1, 2, 1, 0, 3]), &[3, 3], None).unwrap();
    let mut primitive = Primitive::new(points[..].into(), polygons).unwrap();
    for options in [by_count(3, Options::DEFAULT), SWAP_ALL] {
        primitive.triangulate(&options, &mut Default::default(), &mut Default::default()).unwrap();
    }
    assert_eq!(primitive.sources().unwrap(), [0; 3]);
}

#[test]
fn rounding_to_float_does_not_make_a_fold() {
    let far = kite(1.0 / 128.0).moved(|point| point + 65536.0);
    assert!(far.triangulate(&SWAP_ALL).has_edge(2, 3));
    assert!(far.moved(|point| point + 1e-6).triangulate(&SWAP_ALL).has_edge(0, 1));
}

#[test]
fn edges_that_are_not_between_two_like_faces_stay() {
    let mut opposed = kite(0.0);
    opposed.polygons[1][0].reverse();
    let mut fin = kite(0.0);
    fin.points.push(DVec3::Z);
    fin.polygons.push(vec![vec![0, 1, 4]]);
    let mut seam = kite(0.0);
    seam.points.extend_from_within(..2);
    seam.polygons[1] = vec![vec![5, 4, 3]];
    let mut taken = kite(0.0);
    taken.points.push(DVec3::Z);
    taken.polygons.push(vec![vec![2, 3, 4]]);
    for mesh in [&opposed, &fin, &seam, &taken] {
        assert_eq!(
            mesh.triangulate(&SWAP_ALL).triangles,
            mesh.triangulate(&Options::DEFAULT).triangles
        );
    }
    for (mesh, faces) in [(opposed, 2), (fin, 3)] {
        let done = mesh.triangulate(&by_length(1.1, SWAP_ALL));
        let on_spine = |ends: &[u32; 2]| {
            ends.iter()
                .all(|&end| done.points[end as usize] * DVec3::new(0.0, 1.0, 1.0) == DVec3::ZERO)
        };
        let pieces: Vec<_> =
            done.edges().filter(on_spine).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        assert_eq!((pieces.len(), pieces.iter().collect::<HashSet<_>>().len()), (4 * faces, 4));
    }
}

#[test]
fn every_face_of_a_crowded_edge_gets_its_vertices() {
    // Wedges round one edge, as in an orange.
    for wedges in [3, 5, 40] {
        let rim = radial(2 * wedges, |_| 0.9).into_iter().map(|point| point.extend(0.1));
        let points = [DVec3::Z, DVec3::NEG_Z].into_iter().chain(rim).collect();
        let faces = |a: u32| [[0, 1, a], [1, 0, a + 1], [0, a, a + 1], [1, a + 1, a]];
        let faces = (1..=wedges as u32).flat_map(|wedge| faces(2 * wedge));
        let orange = Mesh { points, polygons: faces.map(|face| vec![face.to_vec()]).collect() };
        let plain = orange.triangulate(&Options::DEFAULT);
        let one_more = by_count(4 * wedges as u32 + 1, SWAP_NEW);
        assert_eq!(orange.triangulate(&one_more).triangles.len(), 6 * wedges);
        for options in all_modes(0.3).chain([one_more]) {
            let done = orange.moved(tilt).triangulate(&options);
            let mut faces = HashMap::<_, usize>::new();
            done.edges().for_each(|ends| *faces.entry(ends).or_default() += 1);
            let is_on_axis = |end: u32| {
                (done.points[end as usize] - tilt(DVec3::Z))
                    .cross(tilt(DVec3::NEG_Z) - tilt(DVec3::Z))
                    .length()
                    < 1e-9
            };
            for (&[a, b], &count) in &faces {
                assert_eq!(count, if is_on_axis(a) && is_on_axis(b) { wedges } else { 1 });
                assert_eq!(faces.get(&[b, a]), Some(&count));
            }
            assert!((done.area() - plain.area()).abs() < 1e-9);
            assert!(options.method != Method::MaxEdgeLength || done.longest_edge() <= 0.3 + 1e-9);
        }
    }
}

#[test]
fn counting_halves_the_longest_edge_first() {
    let mesh = grid(3, |x, y| DVec3::new(x * x, y * 2.0, x * y));
    let mut earlier = mesh.triangulate(&by_count(1, SWAP_NEW));
    for _ in 0..150 {
        let length = |[a, b]: [u32; 2]| {
            earlier.points[a as usize].distance_squared(earlier.points[b as usize])
        };
        let edges = earlier.edges().map(|[a, b]| [a.min(b), a.max(b)]);
        let [a, b] = edges
            .min_by(|&one, &other| length(other).total_cmp(&length(one)).then(one.cmp(&other)))
            .unwrap();
        let later = mesh.triangulate(&by_count(earlier.triangles.len() as u32 + 1, SWAP_NEW));
        assert_eq!(
            later.points[earlier.points.len()..],
            [(earlier.points[a as usize] + earlier.points[b as usize]) / 2.0]
        );
        earlier = later;
    }
}

#[test]
fn threads_change_nothing() {
    let random = &mut Pcg64::seed_from_u64(9);
    let mut mesh = Mesh::default();
    for k in 0..6000 {
        let outline = radial(random.random_range(3..14), |_| random.random_range(-0.1..1.0));
        mesh.add([outline.into_iter().map(|point| point.extend(f64::from(k)))]);
    }
    let mut walls =
        prism(&[radial(12_000, |k| 50.0 + (k % 2) as f64), rectangle(-1.0, -1.0, 60.0, 1.0)]);
    walls.polygons.swap(0, 9000);
    let cases =
        modes(0.8).map(|options| (&mesh, options)).into_iter().chain([(&walls, Options::DEFAULT)]);
    for (mesh, options) in cases {
        assert!(
            mesh.triangulate(&options)
                == mesh.triangulate(&Options { threads: Threads::at_most(3), ..options })
        );
    }
}
