//! Any points, loops and breaklines, in any mode, give a mesh that keeps every promise.

#![no_main]

#[path = "../../tests/meshing/cases.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod cases;
#[path = "../../tests/meshing/check.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod check;

use libfuzzer_sys::fuzz_target;
use trireme_fuzz::Tape;

fuzz_target!(|bytes: &[u8]| {
    let mut case = cases::awkward(&mut Tape::new(bytes), 1 + bytes.len() / 32);
    case.options.triangle_limit = 20_000;
    if std::env::var_os("SHOW_CASE").is_some() {
        eprintln!("{case:?}");
    }
    if let Err(fault) = cases::check_awkward(&case) {
        panic!("{fault}\n{case:?}");
    }
});
