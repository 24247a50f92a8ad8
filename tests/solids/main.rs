//! The faces of real solids: bent, folded and rounded.

mod check;
mod corpus;
mod generate;
#[allow(dead_code)]
#[path = "../triangulate/shapes.rs"]
mod shapes;

use glam::{DVec2, DVec3};
use rand::{Rng, SeedableRng};
use trireme::topology::{self, Point, Style};
use trireme::triangulate::{Method, Options, Swapping};

use self::check::{Faces, Verdict, check_solid, edges_pair};
use self::generate::Random;
use self::shapes::{Done, Mesh, corners, cube, prism};

/// Runs `check` with `count` seeds, or as many as `SOLIDS` says, and reports all that fail.
fn for_seeds(count: u64, check: impl Fn(Random) -> Verdict) {
    let count = std::env::var("SOLIDS").map_or(count, |count| count.parse().unwrap());
    let faults = (0..count).filter_map(|seed| {
        let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
        check(&mut || random.random()).err().map(|fault| format!("seed {seed}: {fault}"))
    });
    let faults: Vec<_> = faults.collect();
    assert!(
        faults.is_empty(),
        "{} of {count} failed:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n")
    );
}

#[test]
fn twisted_tubes_stay_closed_and_keep_their_volume() {
    for_seeds(20, |random| check_solid(&generate::twisted_tube(random, 0.01), Faces::Any));
}

#[test]
fn noisy_spheres_stay_closed_and_keep_their_volume() {
    for_seeds(20, |random| check_solid(&generate::noisy_sphere(random), Faces::Any));
}

#[test]
fn faces_that_share_several_edges_share_no_diagonal() {
    for_seeds(20, |random| check_solid(&generate::dissolved(random), Faces::Any));
}

#[test]
fn houses_at_map_coordinates_have_no_slivers_that_face_elsewhere() {
    for_seeds(20, |random| check_solid(&generate::house(random), Faces::NearlyFlat));
}

#[test]
fn strips_that_sag_stay_closed_and_face_their_way() {
    for_seeds(10, |random| check_solid(&generate::sagging_strip(random), Faces::NearlyFlat));
}

#[test]
fn folded_faces_with_holes_keep_their_edges() {
    for_seeds(20, |random| check_solid(&generate::warped_plate(random), Faces::Any));
}

/// The face with these loops, each closed by a cone of triangles.
fn coned(loops: Vec<Vec<DVec3>>) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add(loops);
    for corners in mesh.polygons[0].clone() {
        let apex = mesh.points.len() as u32;
        mesh.points.push(DVec3::new(0.37 * f64::from(apex), 0.7, -5.0));
        mesh.polygons.extend(check::sides(&corners).map(|[a, b]| vec![vec![b, a, apex]]));
    }
    mesh
}

/// A plate with `side`² square holes, one of whose corners is folded over.
fn folded_sieve(side: u32) -> Vec<Vec<DVec3>> {
    let far = f64::from(side) + 1.0;
    let outline =
        [[-1., -1., 0.], [far, -1., 0.], [far, far, 0.], [-1.2, far, 0.], [-1., far + 0.2, 0.1]];
    let hole = |rank: u32| {
        let at = DVec3::new(f64::from(rank % side), f64::from(rank / side), 0.0);
        [[0., 0., 0.], [0., 0.5, 0.], [0.5, 0.5, 0.], [0.5, 0., 0.]].map(|to| at + DVec3::from(to))
    };
    let holes = (0..side * side).map(|rank| hole(rank).to_vec());
    [outline.map(DVec3::from).to_vec()].into_iter().chain(holes).collect()
}

#[test]
fn a_fold_leaves_the_holes_of_its_face_open() {
    let mesh = coned(folded_sieve(20));
    let done = mesh.triangulate(&Options::DEFAULT);
    assert_eq!(edges_pair(done.edges()), Ok(()));
    let plate = done.corners().zip(&done.sources).filter(|&(_, &face)| face == 0);
    let area: f64 = plate.map(|([a, b, c], _)| (b - a).cross(c - a).z.abs() / 2.0).sum();
    // The ear that is cut off at the fold has an area of about 2, and may be covered twice more.
    assert!((area - (22.0 * 22.0 - 400.0 * 0.25)).abs() < 7.0, "{area}");
}

#[test]
fn a_hole_that_is_seen_outside_its_bent_face_keeps_its_edges() {
    let apart = [
        [[0.56, 0.14, 0.24], [0.83, 0.31, 0.23], [0.89, 0.63, 0.37]],
        [[0.75, 0.44, 0.94], [0.75, 0.51, 0.43], [0.39, 0.38, 0.94]],
    ];
    let mesh = coned(apart.map(|corners| corners.map(DVec3::from).to_vec()).into());
    assert_eq!(edges_pair(mesh.triangulate(&Options::DEFAULT).edges()), Ok(()));
    for side in [1, 3, 20] {
        let mut loops = folded_sieve(side);
        loops[0].truncate(4);
        loops[1].iter_mut().for_each(|corner| *corner += DVec3::new(-4.0, 0.0, 0.5));
        let mesh = coned(loops);
        let done = mesh.triangulate(&Options::DEFAULT);
        assert_eq!(check::vector_areas_agree(&mesh, &done), Ok(()));
        assert_eq!(edges_pair(done.edges()), Ok(()));
    }
}

#[test]
fn a_tangle_in_space_is_folded_unless_it_is_alone_and_thin() {
    for_seeds(2, |random| {
        let tangle: Vec<_> = (0..300).map(|_| DVec3::new(random(), random(), random())).collect();
        let mesh = coned(vec![tangle]);
        edges_pair(mesh.triangulate(&Options::DEFAULT).edges())?;
        let lone = Mesh { polygons: mesh.polygons[..1].to_vec(), ..mesh };
        assert_eq!(lone.triangulate(&Options::DEFAULT).triangles.len(), 298);
        let thin = lone.moved(|point| point.with_z(1e-4 * point.z));
        assert!(thin.triangulate(&Options::DEFAULT).points.len() > 5000);
        Ok(())
    });
}

#[test]
fn no_diagonal_is_repeated_across_a_bridge() {
    for_seeds(1000, |random| {
        // Three loops of points anywhere, each closed by a cone of its own.
        let mut mesh = Mesh::default();
        let mut point = || DVec3::new(random(), random(), random());
        mesh.add([5, 3, 4].map(|count| (0..count).map(|_| point()).collect::<Vec<_>>()));
        for corners in mesh.polygons[0].clone() {
            let tip = mesh.points.len() as u32;
            mesh.points.push(point());
            mesh.polygons.extend(check::sides(&corners).map(|[a, b]| vec![vec![b, a, tip]]));
        }
        let done = mesh.triangulate(&Options::DEFAULT);
        // A loop that is inside another and runs the same way is a hole, whose edges are reversed.
        let keeps_direction = check::vector_areas_agree(&mesh, &done).is_ok();
        if keeps_direction { edges_pair(done.edges()) } else { check::is_closed_by_position(&done) }
    });
}

#[test]
fn prisms_over_tangled_outlines_stay_closed_by_position() {
    for_seeds(150, |random| {
        let warp = if random() < 0.5 { 0.0 } else { 0.02 };
        let mesh = generate::tangled_prism(random, warp);
        // A prism over one point has nothing to refine.
        let modes =
            check::modes(&mesh).into_iter().filter(|(_, options)| options.max_edge_length > 0.0);
        modes.into_iter().try_for_each(|(mode, options)| {
            check::is_closed_by_position(&mesh.triangulate(&options))
                .map_err(|fault| format!("{mode}: {fault}"))
        })
    });
}

#[test]
fn the_lobes_of_a_flat_bow_tie_in_a_solid_keep_their_directions() {
    let mesh = prism(&[corners(&[[0., 0.], [4., 4.], [4., 0.], [0., 2.]])]);
    assert_eq!(check_solid(&mesh, Faces::Floats), Ok(()));
    // The lobes have areas of 16/3 and 4/3, and the walls' is their perimeter.
    let walls = 6.0 + 32f64.sqrt() + 20f64.sqrt();
    assert!((mesh.triangulate(&Options::DEFAULT).area() - 40.0 / 3.0 - walls).abs() < 1e-12);
}

#[test]
fn a_tie_goes_to_the_larger_volume() {
    // The top's diagonals are mirror images of each other. The higher one adds a sixth of the rise.
    let mut saddle = cube();
    [4, 7].into_iter().for_each(|corner| saddle.points[corner].z += 0.6);
    for (_, mesh) in check::disguises(&saddle) {
        assert_eq!(
            check::has_volume(&mesh, &mesh.triangulate(&Options::DEFAULT), 1.4, 1e-12),
            Ok(())
        );
    }
    for_seeds(10, |random| check_solid(&generate::twisted_tube(random, 0.0), Faces::Tied));
}

#[test]
fn a_lone_face_crosses_itself_only_if_its_edges_nearly_meet() {
    let bow_tie = |miss: f64| {
        let mut mesh = Mesh::default();
        mesh.add([[[0., 0., 0.], [4., 4., 0.], [4., 0., miss], [0., 3., miss]].map(DVec3::from)]);
        mesh.moved(shapes::tilt)
    };
    assert_eq!(bow_tie(0.03).triangulate(&Options::DEFAULT).points.len(), 5);
    let (folded, mut joined) = (bow_tie(0.3), bow_tie(0.03));
    joined.points.push(DVec3::NEG_Z);
    joined.polygons.push(vec![vec![1, 0, 4]]);
    for mesh in [folded, joined] {
        let done = mesh.triangulate(&Options::DEFAULT);
        assert_eq!(
            (done.points.len(), check::vector_areas_agree(&mesh, &done)),
            (mesh.points.len(), Ok(()))
        );
    }
}

#[test]
fn the_two_sides_of_a_flat_sheet_take_different_diagonals() {
    let mut sheet = Mesh::flat(&[shapes::radial(60, |_| 1.0)]).moved(shapes::tilt);
    sheet.polygons.extend(sheet.reversed().polygons);
    let done = sheet.triangulate(&Options::DEFAULT);
    assert_eq!(edges_pair(done.edges()), Ok(()));
    assert_eq!(check::triangles_face_their_way(&sheet, &done), Ok(()));

    // A dart has only one diagonal, so that is repeated.
    let mut dart =
        Mesh::flat(&[corners(&[[0., 0.], [2., 1.], [4., 0.], [2., 4.]])]).moved(shapes::tilt);
    dart.polygons.extend(dart.reversed().polygons);
    assert_eq!(
        check::triangles_face_their_way(&dart, &dart.triangulate(&Options::DEFAULT)),
        Ok(())
    );
}

#[test]
fn a_repeated_corner_keeps_each_faces_own_indices_when_refined() {
    let mesh = prism(&[corners(&[[0., 0.], [4., 0.], [4., 3.], [0., 3.], [0., 0.]])]);
    for triangle_count in 1..100 {
        let done = mesh.triangulate(&Options { triangle_count, ..Options::DEFAULT });
        assert_eq!(check::is_closed_by_position(&done), Ok(()));
        for (corners, &face) in done.triangles.iter().zip(&done.sources) {
            assert!(corners.iter().all(|vertex| *vertex >= 10 || mesh.polygons[face as usize][0].contains(vertex)));
        }
    }
}

#[test]
fn a_crossing_that_lands_on_a_corner_opens_no_crack_when_refined() {
    let mesh =
        prism(&[corners(&[[3., 1.], [3., 0.], [0., 3.], [1., 2.], [3., 2.], [1., 0.], [1., 3.]])]);
    for triangle_count in 50..150 {
        let done = mesh.triangulate(&Options { triangle_count, ..Options::DEFAULT });
        assert_eq!(check::is_closed_by_position(&done), Ok(()));
    }
}

#[test]
fn refining_swaps_unless_it_is_told_not_to() {
    let mut outline: Vec<_> = (0..=100).map(|k| DVec2::new(10.0 * f64::from(k), 0.0)).collect();
    outline.extend([DVec2::new(1000.0, 6.0), DVec2::new(0.0, 6.0)]);
    let flat = Mesh::flat(&[outline]);
    let sagging = flat.moved(|point| point.with_z(1e-8 * point.x * (point.x - 1000.0)));
    let by_length = Options { max_edge_length: 5.0, ..Options::DEFAULT };
    let count = |mesh: &Mesh, options| mesh.triangulate(&options).triangles.len();
    for road in [&flat, &sagging] {
        assert!(
            road.triangulate(&by_length).longest_edge() <= 5.0 + 1e-9
                && count(road, by_length) < 3000
        );
    }
    assert!(count(&flat, Options { swapping: Swapping::None, ..by_length }) > 30_000);
    assert_eq!(count(&flat, Options { method: Method::Simple, ..by_length }), 101);
    assert_eq!(count(&flat, Options { triangle_count: 150, ..by_length }) / 2, 75);
    assert_eq!(count(&flat, Options { pre_split: true, ..by_length }), 402);
}

#[test]
fn a_performer_mesh_cuts_faces_by_the_same_rules() {
    for_seeds(40, |random| {
        let solid = if random() < 0.5 {
            generate::noisy_sphere(random)
        } else {
            generate::twisted_tube(random, 0.01)
        };
        // Two more faces, back to back, which have every diagonal in common.
        let mut sheet = Mesh::flat(&[shapes::radial(7, |_| 9.0)]);
        sheet.polygons.extend(sheet.reversed().polygons);
        let mut mesh = topology::Mesh::default();
        mesh.set_options(topology::Options::TRIANGULATE).unwrap();
        for part in [&solid, &sheet] {
            for loops in &part.polygons {
                let point =
                    |&vertex: &u32| Point::at(part.points[vertex as usize].as_vec3().to_array());
                mesh.add_face(&loops[0].iter().map(point).collect::<Vec<_>>(), Style::default())
                    .unwrap();
            }
        }
        let faces = mesh.faces();
        assert!(faces.iter().all(|face| face.len() == 3));
        edges_pair(faces.iter().flat_map(|face| check::sides(bytemuck::cast_slice(face))))
    });
}

#[test]
fn the_checks_reject_wrong_triangles() {
    let mesh = cube();
    let spoiled = |spoil: fn(&mut Done)| {
        let mut done = mesh.triangulate(&Options::DEFAULT);
        spoil(&mut done);
        [
            edges_pair(done.edges()),
            check::is_closed_by_position(&done),
            check::vector_areas_agree(&mesh, &done),
            check::triangles_face_their_way(&mesh, &done),
            check::has_volume(&mesh, &done, 1.0, 1e-9),
        ]
        .map(|verdict| verdict.is_err())
    };
    assert_eq!(spoiled(|_| {}), [false; 5]);
    assert_eq!(spoiled(|done| done.triangles[2].swap(0, 1)), [true, false, true, true, true]);
    assert_eq!(spoiled(|done| done.triangles[2] = done.triangles[3])[..2], [true, true]);
    assert_eq!(spoiled(|done| done.sources[0] = 1), [false, false, true, true, false]);
    assert_eq!(spoiled(|done| done.points[7].z += 0.5), [false, false, true, true, true]);
}
