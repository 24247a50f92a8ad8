//! Closed meshes of bent, folded and rounded faces stay closed, in any mode.

#![no_main]

#[path = "../../tests/solids/check.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod check;
#[path = "../../tests/solids/generate.rs"]
mod generate;
#[path = "../../tests/triangulate/shapes.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod shapes;

use libfuzzer_sys::fuzz_target;
use rand::Rng;
use trireme::triangulate::{Options, Swapping};
use trireme_fuzz::{Tape, pick};

fuzz_target!(|bytes: &[u8]| {
    let tape = &mut Tape::new(bytes);
    let (kind, mode, warp) =
        (tape.random_range(0..7), tape.random_range(0..7), pick(tape, &[0.0, 1e-3, 0.02]));
    // A byte alone would put points exactly on one another, where a mesh is closed only by position.
    let mut jitter = Tape::new(&[]);
    let random = &mut || 0.99 * tape.random::<f64>() + 0.01 * jitter.random::<f64>();
    let mesh = match kind {
        0 => generate::twisted_tube(random, warp),
        1 => generate::noisy_sphere(random),
        2 => generate::dissolved(random),
        3 => generate::house(random),
        4 => generate::sagging_strip(random),
        5 => generate::warped_plate(random),
        _ => generate::tangled_prism(random, warp),
    };
    let (_, options) = check::modes(&mesh)[mode];
    // A prism over one point has nothing to refine.
    if mesh.triangulate(&Options::DEFAULT).triangles.is_empty() {
        return;
    }
    let done = mesh.triangulate(&options);
    if std::env::var_os("SHOW_CASE").is_some() {
        eprintln!("{mesh:?}\n{options:?}\n{done:?}");
    }
    if kind == 6 {
        return check::is_closed_by_position(&done).unwrap();
    }
    check::edges_pair(done.edges()).unwrap();
    if options.swapping != Swapping::All {
        check::vector_areas_agree(&mesh, &done).unwrap();
    }
});
