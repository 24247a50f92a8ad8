//! What the benchmarks of Rust peers share. Our own side is always a C program on the shared library.

use std::process::Command;
use std::time::Instant;

/// The best time of `work` in seconds, by the same rule as `best_seconds` in `bench.h`.
pub fn best_seconds(mut work: impl FnMut()) -> f64 {
    let (began, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    while began.elapsed().as_secs_f64() < if runs < 3 { 2.0 } else { 0.15 } {
        let start = Instant::now();
        work();
        best = best.min(start.elapsed().as_secs_f64());
        runs += 1;
    }
    best
}

/// What a C runner measured.
#[derive(Clone, Copy, Default)]
pub struct Measured {
    pub seconds: f64,
    pub peak_megabytes: f64,
    /// What else it printed, if anything.
    pub extra: [f64; 2],
}

/// Runs a C program that prints its best time in seconds and its peak memory in megabytes.
pub fn measure(runner: &mut Command) -> Measured {
    let output = runner.output().expect("the runner starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let mut numbers = text.split_whitespace().map(|word| word.parse().expect("a number"));
    let mut next = || numbers.next().expect("a time and a size");
    let (seconds, peak_megabytes) = (next(), next());
    Measured { seconds, peak_megabytes, extra: [0; 2].map(|_| numbers.next().unwrap_or_default()) }
}

/// Prints one row of the table, as `print_row` in `bench.h` does.
pub fn print_row(feature: &str, input: &str, ours: Measured, peer: &str, peer_seconds: f64) {
    println!(
        "{feature}\t{input}\t{}\t{}\t{peer}\t{peer_seconds}",
        ours.seconds, ours.peak_megabytes
    );
}
