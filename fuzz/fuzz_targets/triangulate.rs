//! Any loops, in any pose and mode, are covered once by triangles that keep every promise.

#![no_main]

#[path = "../../tests/triangulate/oracle.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod oracle;
#[path = "../../tests/triangulate/poses.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod poses;
#[path = "../../tests/triangulate/shapes.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod shapes;

use libfuzzer_sys::fuzz_target;
use rand::Rng;
use shapes::Loop;
use trireme::geometry::DVec2;
use trireme::triangulate::{FillRule, Options};
use trireme_fuzz::{Tape, pick};

fn on_grid(tape: &mut Tape, size: i32) -> DVec2 {
    DVec2::from([(); 2].map(|()| f64::from(tape.random_range(-size..=size))))
}

/// A point that is often one of the `earlier` ones, or all but on the line through two of them.
fn corner(tape: &mut Tape, earlier: &[DVec2], size: i32) -> DVec2 {
    match if earlier.is_empty() { 0 } else { tape.random_range(0..16) } {
        0..11 => on_grid(tape, size),
        11..13 => pick(tape, earlier),
        13..15 => pick(tape, earlier).lerp(pick(tape, earlier), pick(tape, &[0.5, 0.3, 0.9])),
        _ => pick(tape, earlier) + on_grid(tape, 2) * pick(tape, &[1e-15, 1e-12, 1e-8, 1e-3]),
    }
}

/// A loop that is simple, or nearly so, as most real ones are.
fn star(tape: &mut Tape, size: i32) -> Loop {
    let (centre, radius) = (on_grid(tape, size / 2), f64::from(tape.random_range(1..=size)));
    let (count, least) = (tape.random_range(3..70), pick(tape, &[0.2, 0.8, 1.0]));
    let is_rounded = tape.random();
    let corners = shapes::radial(count, |_| radius * tape.random_range(least..=1.0));
    corners.into_iter().map(|at| centre + if is_rounded { at.round() } else { at }).collect()
}

fuzz_target!(|bytes: &[u8]| {
    let tape = &mut Tape::new(bytes);
    let (size, pose) = (pick(tape, &[1, 2, 4, 20, 100]), pick(tape, &poses::POSES));
    let fill_rule = pick(tape, &[FillRule::EvenOdd, FillRule::EvenOdd, FillRule::NonZero]);
    let modes = poses::modes(f64::from(size) * tape.random_range(0.3..2.0));
    let options = Options { fill_rule, ..pick(tape, &modes) };

    let (mut loops, mut corners) = (Vec::new(), Vec::new());
    while loops.is_empty() || tape.remaining() > 0 {
        let start = corners.len();
        if tape.random_bool(0.2) {
            corners.extend(star(tape, size));
        } else {
            (0..tape.random_range(1..16)).for_each(|_| corners.push(corner(tape, &corners, size)));
        }
        if tape.random() {
            corners[start..].reverse();
        }
        loops.push(corners[start..].to_vec());
    }
    // A fuzzer stops at the first panic, so the case is named beforehand, and only on request.
    if std::env::var_os("SHOW_CASE").is_some() {
        eprintln!("{loops:?}\n{pose:?}, {options:?}");
    }
    poses::check(&loops, oracle::area(&loops, fill_rule), pose, &options);
});
