//! The one place that picks which vector instructions to use.

use fearless_simd::Level;

/// The widest vector instructions that this processor has. Results never depend on the choice.
#[inline(always)]
pub fn vector_level() -> Level {
    #[cfg(test)]
    if let Some(level) = testing::OVERRIDE.get() {
        return level;
    }
    let level = Level::new();
    // SSE4.2 adds little to the baseline. With this test the compiler drops its copy of each routine.
    #[cfg(target_arch = "x86_64")]
    if level.as_avx2().is_none() {
        return Level::baseline();
    }
    level
}

/// The places of the bits that are set in `word`, such as the true lanes of a mask.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = std::num::NonZero::new(word)?.trailing_zeros();
        word &= word - 1;
        Some(bit as usize)
    })
}

/// Lets the crate's unit tests run code at a narrower width.
#[cfg(test)]
pub mod testing {
    use std::cell::Cell;

    use fearless_simd::Level;

    thread_local! {
        pub(super) static OVERRIDE: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// Runs `work` with [`vector_level`](super::vector_level) giving `level` on this thread only.
    pub fn at_level<T>(level: Level, work: impl FnOnce() -> T) -> T {
        let outer = OVERRIDE.replace(Some(level));
        let result = work();
        OVERRIDE.set(outer);
        result
    }

    /// Every level that is used and that this processor has, narrowest first.
    pub fn supported_levels() -> Vec<Level> {
        let widest = Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            widest.as_sse2().map(Level::Sse2),
            widest.as_avx2().map(Level::Avx2),
            widest.as_avx512().map(Level::Avx512),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [Some(widest)];
        levels.into_iter().flatten().collect()
    }
}
