//! Any points, loops and breaklines, in any mode, give a mesh that keeps every promise.

#![no_main]

#[path = "../../tests/meshing/cases.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod cases;
#[path = "../../tests/meshing/check.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod check;

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let Some((&choices, mut rest)) = bytes.as_chunks::<7>().0.split_first() else { return };
    let mut parts = Vec::new();
    while let Some(&[kind, count, ..]) = rest.split_off_first() {
        let points = rest.split_off(..rest.len().min(usize::from(count % 8))).unwrap();
        parts.push((kind, points.to_vec()));
    }
    let mut case = cases::awkward(choices, &parts);
    case.options.triangle_limit = 20_000;
    if std::env::var_os("SHOW_CASE").is_some() {
        eprintln!("{case:?}");
    }
    if let Err(fault) = cases::check_awkward(&case) {
        panic!("{fault}\n{case:?}");
    }
});
