//! Any triangles, lines and dots, in any view, come out as their own pieces in a right order.

#![no_main]

#[path = "../../tests/depth/rays.rs"]
mod rays;

use glam::{DQuat, DVec3, dvec3};
use libfuzzer_sys::fuzz_target;
use rand::Rng;
use rays::{Judge, Scene};
use trireme::depth::View;
use trireme::triangulate::Options;
use trireme_fuzz::{Tape, pick};

fn on_lattice(tape: &mut Tape, reach: i32) -> DVec3 {
    DVec3::from([(); 3].map(|()| f64::from(tape.random_range(-reach..=reach)))) / f64::from(reach)
}

/// A point that is often one of the `earlier` ones, between two of them, or up to `noise` from one.
fn corner(tape: &mut Tape, earlier: &[DVec3], reach: i32, noise: f64) -> DVec3 {
    match if earlier.is_empty() { 0 } else { tape.random_range(0..32) } {
        0..14 => on_lattice(tape, reach),
        14..18 => on_lattice(tape, reach).with_z(0.0),
        18..25 => pick(tape, earlier),
        25..28 => pick(tape, earlier).lerp(pick(tape, earlier), 0.5),
        _ => pick(tape, earlier) + on_lattice(tape, 8) * noise,
    }
}

fn judge(shapes: &[Vec<DVec3>], view: &View, with_contacts: bool) -> Result<(), String> {
    let mut scene = Scene::default();
    shapes.iter().for_each(|corners| scene.add(&[corners]));
    let painting = scene.paint(&Options::DEFAULT, view).map_err(|error| error.to_string())?;
    let judge = Judge::new(&scene, view, &painting);
    judge.pieces()?;
    judge.order(4 * painting.pieces.len(), with_contacts).map(drop)
}

fuzz_target!(|bytes: &[u8]| {
    let tape = &mut Tape::new(bytes);
    let (reach, noise) = (pick(tape, &[1, 2, 5, 100]), pick(tape, &[0.0, 0.0, 1e-6, 1e-5, 1e-3]));
    let turn = DQuat::from_scaled_axis(on_lattice(tape, 9) * pick(tape, &[0.0, 2.0]));
    let map = dvec3(512_345.67, 6_789_012.34, 120.0);
    let (scale, offset) =
        pick(tape, &[(1.0, DVec3::ZERO), (30.0, map), (1e60, map), (1e-60, DVec3::ZERO)]);
    let place = |point: DVec3| turn * point * scale + offset;
    let eye = place(on_lattice(tape, reach) * pick(tape, &[1.0, 3.0, 6.0, 1e3, 1e9]));
    let forward = turn * on_lattice(tape, 2).try_normalize().unwrap_or(DVec3::Z);
    let view = View { eye: tape.random_bool(0.7).then_some(eye), forward };

    let (mut points, mut shapes) = (Vec::new(), Vec::new());
    while tape.remaining() > 0 {
        let first = points.len();
        for _ in 0..pick(tape, &[1, 2, 2, 3, 3, 3]) {
            points.push(corner(tape, &points, reach, noise));
        }
        shapes.push(points[first..].iter().map(|&point| place(point)).collect::<Vec<_>>());
    }
    // Noise makes stacks of close sheets, in which depth wins over the order given.
    let with_contacts = noise == 0.0;
    let Err(mut fault) = judge(&shapes, &view, with_contacts) else { return };
    // Leaves out the shapes that the fault does not need.
    for at in (0..shapes.len()).rev() {
        let fewer = [&shapes[..at], &shapes[at + 1..]].concat();
        if let Err(smaller) = judge(&fewer, &view, with_contacts) {
            (shapes, fault) = (fewer, smaller);
        }
    }
    panic!("{fault}, of {shapes:?} in {view:?}");
});
