//! Many polygons in one call, which are taken side by side. `poses::check` puts a batch with one
//! polygon before the oracle; these show that its companions make no difference.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::{DVec2, DVec3};
use trireme::threads::Threads;
use trireme::triangulate::{FillRule, Options, Triangulation, Triangulator};

use super::poses::BATCH;
use super::random::{on_grid, seeds};
use super::shapes::{Loop, Mesh, corners, radial, rectangle, subdivided, tilt};

/// A loop of either winding. Unless it `is_tidy`, it may be closed, rounded, holed or scribbled.
fn polygon(random: &mut Pcg64, count: usize, is_tidy: bool) -> Vec<Loop> {
    let mut outline = radial(count, |_| random.random_range(3.0..9.0));
    if random.random() {
        outline.reverse();
    }
    match random.random_range(0..10) {
        _ if is_tidy => vec![outline],
        0 => vec![[&outline[..], &outline[..1]].concat()],
        1 => vec![outline.into_iter().map(DVec2::round).collect()],
        2 => vec![outline, rectangle(-0.5, -0.5, 0.5, 0.5)],
        3 => vec![(0..count).map(|_| on_grid(random, 5)).collect()],
        _ => vec![outline],
    }
}

fn batch(random: &mut Pcg64, count: usize, place: fn(DVec3) -> DVec3) -> Mesh {
    // The unused point makes it indexed, as a part of it is. Indexed polygons may take other ways.
    let mut mesh = Mesh { points: vec![DVec3::ZERO], ..Mesh::default() };
    for rank in 0..count {
        // Quads go side by side only in long runs.
        let corners = if rank % 200 < 50 { 4 } else { random.random_range(3..30) };
        let (loops, centre) = (polygon(random, corners, rank % 200 < 40), on_grid(random, 1000));
        let corner = |point: &DVec2| place((*point + centre).extend(0.0));
        mesh.add(loops.iter().map(|corners| corners.iter().map(corner)));
    }
    mesh
}

#[test]
fn a_polygon_has_the_same_triangles_whatever_else_is_in_its_batch() {
    for seed in seeds(6) {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mesh = batch(random, 300, [|point| point, tilt][seed as usize % 2]);
        let fill_rule = [FillRule::EvenOdd, FillRule::NonZero, FillRule::Positive];
        let options = Options { fill_rule: fill_rule[seed as usize % 3], ..Options::DEFAULT };
        let together = mesh.triangulate(&options);
        for (number, polygon) in (0..).zip(&mesh.polygons) {
            let mut alone = Mesh { points: mesh.points.clone(), polygons: vec![polygon.clone()] };
            alone.polygons.resize(BATCH, Vec::new());
            let own =
                together.corners().zip(&together.sources).filter(|(_, from)| **from == number);
            assert!(
                own.map(|(corners, _)| corners).eq(alone.triangulate(&options).corners()),
                "seed {seed}, polygon {number}"
            );
        }
    }
}

#[test]
fn straight_sides_in_floats_far_from_the_origin_make_no_slivers() {
    let triangle = corners(&[[0.0, 0.0], [3.0, 0.0], [10.0, 0.0], [1.0, 7.0]]);
    let boxes = [2, 3, 5, 6, 9].map(|pieces| subdivided(&rectangle(0.0, 0.0, 9.0, 7.0), pieces));
    for outline in boxes.into_iter().chain([triangle]) {
        for (angle, polygons) in (0..200).flat_map(|angle| [(angle, 1), (angle, BATCH)]) {
            let turn = glam::DQuat::from_rotation_z(f64::from(angle));
            let place = [|point| point, tilt][angle as usize % 2];
            let mut mesh =
                Mesh::flat(std::slice::from_ref(&outline)).moved(|point| place(turn * point) + 1e4);
            mesh.polygons.resize(polygons, Vec::new());
            let floats: Vec<_> = mesh.points.iter().map(|point| point.as_vec3()).collect();
            let mut result = Triangulation::default();
            mesh.with_polygons(|polygons| {
                let points = floats[..].into();
                Triangulator::default().triangulate(
                    points,
                    polygons,
                    &Options::DEFAULT,
                    &mut result,
                )
            })
            .unwrap();
            assert_eq!(result.triangles().len(), outline.len() - 2);
            for corners in result.triangles() {
                let [a, b, c] = corners.map(|corner| outline[corner as usize]);
                assert!(
                    (b - a).perp_dot(c - a) > 0.1,
                    "{} at {angle} of {polygons}",
                    outline.len()
                );
            }
        }
    }
}

#[test]
fn threads_that_share_out_a_batch_change_nothing() {
    let mesh = batch(&mut Pcg64::seed_from_u64(1), 20_000, tilt);
    let on =
        |count| mesh.triangulate(&Options { threads: Threads::at_most(count), ..Options::DEFAULT });
    assert!(on(1) == on(3));
}
