//! Tests that each part gives the same bits at every vector width that the processor has.
//!
//! These are unit tests because only those can override the width. All run on one thread, as the
//! override does not reach others.

use std::fmt::Debug;

use glam::{DVec2, DVec3, Vec3, vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::base::simd::testing::{at_level, supported_levels};
use crate::base::threads::Threads;
use crate::depth::camera::{Camera, Conventions, Pose};
use crate::depth::{self, distance};
use crate::meshing::{self, Breaklines};
use crate::model::{Arrays, Batch, DAffine3, Geometry, Model, ModelFlags, Part, Primitive};
use crate::surfaces::{self, Axis, Field, Marker, Solid, Triangle, TriangleList};
use crate::triangulate::{Method, Options, Polygons, Swapping, Triangulation, Triangulator};
use crate::world::{self, World};

/// Runs `work` at each width with the same random numbers. Results are compared as `Debug` text,
/// which tells any two numbers apart, even 0 and -0.
fn assert_same_at_each_width<T: Debug>(work: impl Fn(&mut Pcg32) -> T) {
    let run = |level| at_level(level, || format!("{:?}", work(&mut Pcg32::seed_from_u64(1))));
    let levels = supported_levels();
    let expected = run(levels[0]);
    for &level in &levels[1..] {
        assert!(run(level) == expected, "{level:?} differs from {:?}", levels[0]);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_result_that_depends_on_the_width_is_noticed() {
    let check = || assert_same_at_each_width(|_| crate::base::simd::vector_level());
    assert_eq!(std::panic::catch_unwind(check).is_err(), supported_levels().len() > 1);
}

/// A loop around the origin, whose radii are within `roughness` of `radius`.
fn ring(random: &mut Pcg32, corners: u32, radius: f64, roughness: f64) -> Vec<DVec2> {
    let direction =
        |k| DVec2::from_angle(std::f64::consts::TAU * f64::from(k) / f64::from(corners));
    (0..corners).map(|k| direction(k) * (radius + roughness * random.random::<f64>())).collect()
}

/// Convex, star-shaped, holed, self-crossing and degenerate polygons, as lists of loops.
fn polygons(random: &mut Pcg32) -> Vec<Vec<Vec<DVec2>>> {
    let mut polygons = Vec::new();
    for corners in (3..=70).chain([200, 1500]) {
        polygons.push(vec![ring(random, corners, 2.0, 0.0)]);
        polygons.push(vec![ring(random, corners, 2.0, 2.0)]);
        polygons.push(vec![ring(random, corners, 2.0, 1.0), ring(random, 5, 0.3, 0.3)]);
        let scribble: Vec<_> =
            (0..corners.min(40)).map(|_| DVec2::from(random.random::<[f64; 2]>()) * 4.0).collect();
        polygons.push(vec![scribble.iter().map(|point| point.floor()).collect()]);
        polygons.push(vec![scribble]);
    }
    polygons
}

#[test]
fn triangulation() {
    let delaunay = Options { swapping: Swapping::New, ..Options::default() };
    let refined = Options { method: Method::MaxEdgeLength, max_edge_length: 1.5, ..delaunay };
    assert_same_at_each_width(|random| {
        let mut results = Vec::new();
        for (rank, loops) in polygons(random).iter().enumerate() {
            let slope = (rank % 3) as f64 * 0.7;
            let points: Vec<_> = loops.concat().iter().map(|at| at.extend(slope * at.x)).collect();
            let sizes: Vec<_> = loops.iter().map(|corners| corners.len() as u32).collect();
            let counts = [sizes.len() as u32];
            let polygon = Polygons::new(None, &sizes, Some(&counts)).unwrap();
            for options in [Options::default(), delaunay, refined] {
                let mut result = Triangulation::default();
                let mut triangulator = Triangulator::default();
                triangulator
                    .triangulate(points[..].into(), polygon, &options, &mut result)
                    .unwrap();
                results.push((result.triangles().to_vec(), result.new_points().to_vec()));
            }
        }
        results
    });
}

#[test]
fn a_batch_of_polygons() {
    assert_same_at_each_width(|random| {
        let mut loops = polygons(random).concat();
        loops.extend((0..100).map(|rank| ring(random, 4 + rank / 50, 2.0, 2.0)));
        let points: Vec<_> = loops.concat().iter().map(|at| at.extend(0.7 * at.x)).collect();
        let sizes: Vec<_> = loops.iter().map(|corners| corners.len() as u32).collect();
        let polygons = Polygons::new(None, &sizes, None).unwrap();
        let options = Options { threads: Threads::ONE, ..Options::DEFAULT };
        let mut result = Triangulation::default();
        Triangulator::default()
            .triangulate(points[..].into(), polygons, &options, &mut result)
            .unwrap();
        result.triangles().to_vec()
    });
}

/// A rough height field, an isosurface and a trail of markers, which all cross, cut by a plane.
fn scene(random: &mut Pcg32, list: &mut TriangleList) {
    const SIDE: usize = 19;
    let axis: [f32; SIDE] = std::array::from_fn(|k| k as f32 / 9.0 - 1.0);
    let heights: Vec<f32> = (0..SIDE * SIDE).map(|_| random.random_range(-0.2..0.2)).collect();
    surfaces::height_field(list, [&axis, &axis], &heights, SIDE, 1.0).unwrap();

    let node = |k: usize| vec3(axis[k % SIDE], axis[k / SIDE % SIDE], axis[k / SIDE / SIDE]);
    let values: Vec<_> = (0..SIDE.pow(3)).map(|k| node(k).length_squared()).collect();
    let field = Field { axes: [&axis; 3], values: &values, row_length: SIDE, rows: SIDE };
    surfaces::isosurface(list, &field, 0.5, 2.0, Threads::ONE).unwrap();

    let marker = Marker { solid: Solid::Cube, radius: 0.06, style: 3.0, clip: None };
    surfaces::trail(list, &marker, [&axis, &heights[..SIDE], &axis], 0.1).unwrap();
    surfaces::cut(list, Axis::W, 0.05);
}

const LIST_LENGTH: usize = 20_000;

#[test]
fn surfaces() {
    assert_same_at_each_width(|random| {
        let mut records = vec![Triangle::default(); LIST_LENGTH];
        let mut list = TriangleList::new(&mut records, 0);
        scene(random, &mut list);
        assert!((2000..LIST_LENGTH).contains(&list.triangles().len()));
        list.triangles().to_vec()
    });
}

#[test]
fn depth_orders() {
    let eye = vec3(4.0, 3.0, 5.0);
    let pose = Pose { midpoint: eye, target: Vec3::ZERO, above: Vec3::Z, eye_offset: 0.0 };
    let camera = Camera::new(&pose, Conventions::default());
    assert_same_at_each_width(|random| {
        let mut records = vec![Triangle::default(); LIST_LENGTH];
        let mut list = TriangleList::new(&mut records, 0);
        scene(random, &mut list);

        let count = list.triangles().len();
        let mut keys = [(); 3].map(|()| vec![0.0; count]);
        let [centroids, farthest, nearest] = &mut keys;
        distance::to_centroids(list.triangles(), eye, centroids, Threads::ONE);
        distance::to_corners(list.triangles(), eye, [farthest, nearest], Threads::ONE);
        let mut by_distance = vec![0; count];
        distance::by_value(centroids, distance::First::Least, &mut by_distance).unwrap();

        let mut exact = vec![0; LIST_LENGTH];
        depth::exactly(&mut list, &camera, &mut exact, Threads::ONE).unwrap();
        assert!(list.triangles().len() > count, "nothing was cut");
        (keys, by_distance, exact, list.triangles().to_vec())
    });
}

#[test]
fn painting_orders() {
    assert_same_at_each_width(|random| {
        let sizes: Vec<u32> = (0..1500).map(|_| random.random_range(1..=3)).collect();
        let mut points = Vec::new();
        for &size in &sizes {
            let mut point = || DVec3::from(random.random::<[f64; 3]>());
            let centre = 6.0 * point();
            points.extend((0..size).map(|_| (centre + point()).max(DVec3::Z * 2.0)));
        }
        let polygons = Polygons::new(None, &sizes, None).unwrap();
        let view = depth::View { eye: None, forward: DVec3::new(1.0, 2.0, -3.0) };
        let result =
            depth::paint_order(points[..].into(), polygons, &Options::DEFAULT, &view).unwrap();
        assert!(!result.new_points().is_empty(), "nothing was cut");
        result
    });
}

#[test]
fn meshes() {
    assert_same_at_each_width(|random| {
        // A plot, a line that crosses itself, scattered points, and grids full of ties and near ties.
        let mut points = ring(random, 40, 30.0, 5.0);
        points.extend((0..2000).map(|_| DVec2::from(random.random::<[f64; 2]>()) * 40.0 - 20.0));
        for (corner, spacing) in [(20.0, 0.25), (-24.0, 0.1)] {
            let node = |k: u32| DVec2::new((k % 30).into(), (k / 30).into()) * spacing + corner;
            points.extend((0..900).map(node));
        }
        let points: Vec<_> = points.iter().map(|at| at.extend(at.x * at.y)).collect();
        let (plot, line) = (Polygons::new(None, &[40], None).ok(), Vec::from_iter(40..60));
        let line = Breaklines::new(Some(&line), &[20]).unwrap();
        let fine = meshing::Options { min_angle: 25.0, max_area: 1.0, ..Default::default() };
        [(None, Breaklines::default(), Default::default()), (plot, line, fine)].map(
            |(region, lines, options)| {
                meshing::mesh(points[..].into(), region, lines, &options).unwrap()
            },
        )
    });
}

#[test]
fn worlds() {
    assert_same_at_each_width(|_| {
        let points: Vec<_> = world::random_points(7).take(5000).collect();
        let queries: Vec<_> = world::random_points(8).take(1000).collect();
        [World::on_map(&points, 50), World::on_sphere(&points)].map(|world| {
            let world = world.unwrap();
            let (mut areas, mut found) = (vec![0.0; world.triangles().len()], vec![0; 1000]);
            world.measure(Some(&mut areas), None, Threads::ONE).unwrap();
            world.locate(&queries, &mut found, Threads::ONE).unwrap();
            (world.triangles().to_vec(), areas, found)
        })
    });
}

#[test]
fn flattened_models() {
    assert_same_at_each_width(|random| {
        let scene = Model::new("scene", ModelFlags::empty(), 1.0).unwrap();
        for triangles in 1..30 {
            let mut vectors = || (0..3 * triangles).map(|_| random.random()).collect::<Vec<_>>();
            let (positions, normals) = (&vectors(), &vectors());
            let geometry = Geometry::new(&Arrays { positions, normals, ..Arrays::default() });
            let batch = Batch::vertices(Primitive::Triangles, 0, 3 * triangles);
            let child = Model::new("", ModelFlags::empty(), 1.0).unwrap();
            child.add_part(Part::new(&geometry.unwrap(), batch)).unwrap();
            // Any affine map, so that some mirror and all shear.
            let transform = DAffine3::from_cols_array(&random.random())
                * DAffine3::from_translation(DVec3::splat(-0.5));
            scene.add_child(&child, transform).unwrap();
        }
        let flat = scene.flatten(Threads::ONE).unwrap();
        let geometry = flat.read().parts()[0].geometry.clone().unwrap();
        let Arrays { positions, normals, .. } = geometry.arrays();
        assert_eq!(positions.len(), 3 * (1..30).sum::<usize>());
        (positions.to_vec(), normals.to_vec())
    });
}
