//! Any sequence of pfMesh's operations agrees with a simple model, or fails and changes nothing.

#![no_main]

#[path = "../../tests/topology/calls.rs"]
mod calls;
#[path = "../../tests/topology/oracle.rs"]
mod oracle;
#[path = "../../tests/topology/pair.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod pair;
#[path = "../../tests/topology/shapes.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod shapes;

use libfuzzer_sys::fuzz_target;
use pair::Pair;
use rand::Rng;
use trireme_fuzz::{Tape, pick};

fuzz_target!(|bytes: &[u8]| {
    let tape = &mut Tape::new(bytes);
    let (step, offset) = (pick(tape, &[1.0, 0.37, 1e-40, 1e30]), pick(tape, &[0.0, 5e5, -2e7]));
    let (size, tamperings) = (pick(tape, &[0, 3, 8, 90]), pick(tape, &[0, 0, 3, 20]));
    // The model measures gaps in doubles, in which 1 is lost beside 1e30.
    let size = if step > 1.0 { 0 } else { size };
    let faces = match tape.random_range(0..4) {
        0 => shapes::book(size, |_| tape.random()),
        1 => shapes::fan(size, tape.random_range(2..100)),
        _ => shapes::soup(size, tape.random_range(3..20), 6, tape),
    };
    let mut pair = Pair::of(&faces, || tape.random_bool(0.1));
    // The end of the tape is kept for the setters.
    while tape.remaining() > 8 * tamperings {
        calls::sound(&mut pair, step, offset, tape);
    }
    pair.check();
    for _ in 0..tamperings {
        calls::after_tampering(&mut pair.mesh, tape);
    }
});
