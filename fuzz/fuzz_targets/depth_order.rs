//! Any triangles, seen from anywhere, are cut into their own pieces and painted in a right order.

#![no_main]

#[path = "../../tests/depth/check.rs"]
mod check;

use glam::{Quat, Vec3, vec3};
use libfuzzer_sys::fuzz_target;
use rand::Rng;
use trireme::depth;
use trireme::depth::camera::{Camera, Conventions, Pose};
use trireme::surfaces::{Triangle, TriangleList};
use trireme::threads::Threads;
use trireme_fuzz::{Tape, pick};

fn on_lattice(tape: &mut Tape, reach: i32) -> Vec3 {
    Vec3::from([(); 3].map(|()| tape.random_range(-reach..=reach) as f32)) / reach as f32
}

/// A point that is often one of the `earlier` ones, or between two of them, or very near one.
fn corner(tape: &mut Tape, earlier: &[Vec3], reach: i32) -> Vec3 {
    const ODD: [f32; 6] = [f32::NAN, f32::INFINITY, f32::MAX, 9.97e36, -1e20, -9999.0];
    match if earlier.is_empty() { 0 } else { tape.random_range(0..32) } {
        0..18 => on_lattice(tape, reach),
        18..25 => pick(tape, earlier),
        25..28 => pick(tape, earlier).lerp(pick(tape, earlier), pick(tape, &[0.5, 0.3, 2.0])),
        28..31 => pick(tape, earlier) + on_lattice(tape, 2) * pick(tape, &[1e-7, 1e-6, 1e-5, 1e-3]),
        _ => on_lattice(tape, reach).with_z(pick(tape, &ODD)),
    }
}

/// The corners of a small surface, as TDSTRI lists them.
fn height_field(tape: &mut Tape, reach: i32) -> Vec<Vec3> {
    let nodes: [[Vec3; 3]; 3] =
        [-1.0, 0.0, 1.0].map(|u| [-1.0, 0.0, 1.0].map(|v| vec3(u, v, on_lattice(tape, reach).z)));
    let cells = nodes.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
    cells.flat_map(|(low, high)| [low[1], low[0], high[0], high[0], high[1], low[1]]).collect()
}

fn judge(shape: &[[Vec3; 3]], camera: &Camera, room: usize) -> Result<(), String> {
    let numbered = |(index, &corners)| Triangle { corners, style: index as f32 };
    let given: Vec<_> = shape.iter().enumerate().map(numbered).collect();
    let mut records = given.clone();
    records.resize(given.len() + room, Triangle::default());
    let mut order = vec![u32::MAX; records.len()];
    let mut list = TriangleList::new(&mut records, given.len());
    depth::exactly(&mut list, camera, &mut order, Threads::ONE).unwrap();
    let (cut, is_full) = (list.triangles(), list.triangles().len() == order.len());
    check::pieces(&given, cut, &order[..cut.len()]);
    if is_full {
        Ok(())
    } else {
        check::order(cut, &order[..cut.len()], camera, |piece| given[piece.style as usize])
    }
}

fuzz_target!(|bytes: &[u8]| {
    let tape = &mut Tape::new(bytes);
    let (reach, room) = (pick(tape, &[1, 2, 5, 100]), pick(tape, &[0, 1, 2, 7, 600, 600, 600]));
    let turn = Quat::from_scaled_axis(on_lattice(tape, 9) * pick(tape, &[0.0, 0.0, 2.0]));
    let frames = [(1.0, 0.0), (1.0, 0.0), (1e10, 0.0), (1e36, 0.0), (1e-36, 0.0), (1.0, 1e4)];
    let (scale, offset) = pick(tape, &frames);
    let place = |point: Vec3| turn * point * scale + offset;

    let midpoint = place(on_lattice(tape, reach) * pick(tape, &[1.0, 3.0, 6.0, 1e3, 1e7]));
    let (target, above) = (place(on_lattice(tape, reach)), place(vec3(0.1, 0.2, 9.0)));
    let pose = Pose { midpoint, target, above, eye_offset: 0.0 };
    let camera = Camera::new(&pose, Conventions::default());

    let mut corners = if tape.random_bool(0.1) { height_field(tape, reach) } else { Vec::new() };
    while tape.remaining() > 0 {
        corners.push(corner(tape, &corners, reach));
    }
    let mut shape: Vec<_> = corners.as_chunks().0.iter().map(|three| three.map(place)).collect();
    let Err(mut fault) = judge(&shape, &camera, room) else { return };
    // Leaves out the triangles that the fault does not need.
    for at in (0..shape.len()).rev() {
        let fewer = [&shape[..at], &shape[at + 1..]].concat();
        if let Err(smaller) = judge(&fewer, &camera, room) {
            (shape, fault) = (fewer, smaller);
        }
    }
    panic!("{fault}, of {shape:?} with room for {room}, in {pose:?}");
});
