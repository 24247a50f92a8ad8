//! Many polygons in one call, which are taken side by side. `poses::check` puts a batch with one
//! polygon before the oracle; these show that its companions make no difference.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::geometry::{DVec2, DVec3};
use trireme::threads::Threads;
use trireme::triangulate::{FillRule, Options};

use super::poses::BATCH;
use super::random::{on_grid, seeds};
use super::shapes::{Loop, Mesh, radial, rectangle, tilt};

/// Mostly a simple loop, of either winding. Some are closed, rounded, holed or scribbled.
fn polygon(random: &mut Pcg64) -> Vec<Loop> {
    let count = random.random_range(3..30);
    let mut outline = radial(count, |_| random.random_range(3.0..9.0));
    if random.random() {
        outline.reverse();
    }
    match random.random_range(0..10) {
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
    for _ in 0..count {
        let (loops, centre) = (polygon(random), on_grid(random, 1000));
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
fn threads_that_share_out_a_batch_change_nothing() {
    let mesh = batch(&mut Pcg64::seed_from_u64(1), 20_000, tilt);
    let on =
        |count| mesh.triangulate(&Options { threads: Threads::at_most(count), ..Options::DEFAULT });
    assert!(on(1) == on(3));
}
