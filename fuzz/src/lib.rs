//! What the fuzz targets share.

use rand::{Rng, RngCore, SeedableRng, rand_core::impls};
use rand_pcg::Pcg32;

/// Random numbers that the fuzzer dictates, so that it steers the tests' own generators.
///
/// Each draw takes one byte. Once those run out, the draws are seeded ones.
pub struct Tape<'a> {
    bytes: &'a [u8],
    after: Pcg32,
}

impl<'a> Tape<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, after: Pcg32::seed_from_u64(bytes.len() as u64) }
    }

    /// How many more draws the fuzzer dictates.
    pub fn remaining(&self) -> usize {
        self.bytes.len()
    }
}

impl RngCore for Tape<'_> {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        match self.bytes.split_off_first() {
            Some(&byte) => u64::from_ne_bytes([byte; 8]),
            None => self.after.next_u64(),
        }
    }

    fn fill_bytes(&mut self, target: &mut [u8]) {
        impls::fill_bytes_via_next(self, target);
    }
}

/// One of `choices`.
pub fn pick<T: Copy>(tape: &mut Tape, choices: &[T]) -> T {
    choices[tape.random_range(0..choices.len())]
}
