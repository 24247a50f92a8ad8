//! Small numeric helpers.

/// How many 32-bit values the vector code takes at a time.
pub const LANES: usize = 16;

/// The lesser number, or `b` if either is NaN. Unlike `f64::min`, it is one vector instruction.
#[inline]
pub fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater number, or `b` if either is NaN.
#[inline]
pub fn greatest(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Index number `sample` of a golden-ratio sequence below `count`. Such samples are spread evenly,
/// and do not fall into step with the rows of a grid.
pub fn scattered(sample: usize, count: usize) -> usize {
    let golden = (sample as u32).wrapping_mul(0x9e37_79b9).wrapping_add(1 << 31);
    ((u64::from(golden) * count as u64) >> 32) as usize
}
