//! Keeps the caller's floating-point environment and ours apart.
//!
//! A caller may trap exceptions, round another way or flush denormals, while the core needs the
//! default mode. The core compares NaNs and divides by zero on purpose, while a caller may test the
//! exception flags afterwards, as gfortran's `STOP` does.
//!
//! Threads that the core starts need nothing more: they inherit the default mode (Linux) or begin in
//! it (Windows), and their flags end with them.

/// Runs `work` in the default floating-point mode, and then restores the caller's mode and exception
/// flags. Only "inexact" may be left raised.
///
/// Every export does all its floating-point arithmetic, comparison and conversion in here.
#[inline]
pub fn with_default_float_mode<T>(work: impl FnOnce() -> T) -> T {
    // The compiler takes arithmetic to have no effects, and so would move it across a change of
    // mode. It cannot move it out of a call that is not inlined and has an effect.
    #[inline(never)]
    fn barrier<T>(work: impl FnOnce() -> T) -> T {
        std::hint::black_box(());
        work()
    }
    #[cfg(all(target_arch = "x86_64", windows))]
    let _x87 = x87::Saved::enter_default_mode();
    let _callers = Saved::enter_default_mode();
    barrier(work)
}

#[cfg(target_arch = "aarch64")]
use aarch64::Saved;
#[cfg(target_arch = "x86_64")]
use sse::Saved;

/// On x86-64, one register, MXCSR, holds both the mode and the flags.
#[cfg(target_arch = "x86_64")]
mod sse {
    use std::arch::asm;

    /// Every exception masked, rounding to nearest, and denormals kept.
    const DEFAULT_MODE: u32 = 0x1f80;
    const FLAGS: u32 = 0x3f;
    const INEXACT: u32 = 0x20;

    /// The caller's MXCSR, which is restored on drop. It is written only if it must be, as that is slow.
    pub struct Saved(u32);

    impl Saved {
        #[inline]
        pub fn enter_default_mode() -> Self {
            let callers = read();
            if callers & !FLAGS != DEFAULT_MODE {
                write(DEFAULT_MODE);
            }
            Self(callers)
        }
    }

    impl Drop for Saved {
        #[inline]
        fn drop(&mut self) {
            if (read() ^ self.0) & !INEXACT != 0 {
                write(self.0);
            }
        }
    }

    #[inline]
    fn read() -> u32 {
        let mut value = 0;
        // SAFETY: this stores four bytes into a local of that size.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack, preserves_flags)) };
        value
    }

    #[inline]
    fn write(value: u32) {
        // SAFETY: the value is the default mode, or the one that the caller gets back on return.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

/// MinGW's maths library runs on the x87 unit, which has a mode and flags of its own.
#[cfg(all(target_arch = "x86_64", windows))]
mod x87 {
    use std::arch::asm;

    /// The caller's x87 environment, which is restored on drop.
    pub struct Saved([u32; 7]);

    impl Saved {
        pub fn enter_default_mode() -> Self {
            let mut callers = [0; 7];
            // SAFETY: `fnstenv` stores 28 bytes. Rust keeps no values in the x87 registers that
            // `fninit` empties.
            unsafe { asm!("fnstenv [{}]", "fninit", in(reg) &raw mut callers, options(nostack)) };
            Self(callers)
        }
    }

    impl Drop for Saved {
        fn drop(&mut self) {
            // SAFETY: this is what `fnstenv` stored.
            unsafe { asm!("fldenv [{}]", in(reg) &raw const self.0, options(nostack)) };
        }
    }
}

/// On AArch64, FPCR holds the mode and FPSR the flags.
#[cfg(target_arch = "aarch64")]
mod aarch64 {
    use std::arch::asm;

    /// No traps, rounding to nearest, and denormals kept.
    const DEFAULT_MODE: u64 = 0;

    /// The caller's registers, which are restored on drop.
    pub struct Saved {
        mode: u64,
        flags: u64,
    }

    impl Saved {
        #[inline]
        pub fn enter_default_mode() -> Self {
            let (mode, flags): (u64, u64);
            // SAFETY: reading these registers has no effect.
            unsafe {
                asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) mode, out(reg) flags, options(nostack));
            }
            if mode != DEFAULT_MODE {
                set_mode(DEFAULT_MODE);
            }
            Self { mode, flags }
        }
    }

    impl Drop for Saved {
        #[inline]
        fn drop(&mut self) {
            // SAFETY: without `preserves_flags`, the compiler expects FPSR to change.
            unsafe { asm!("msr fpsr, {}", in(reg) self.flags, options(nostack)) };
            if self.mode != DEFAULT_MODE {
                set_mode(self.mode);
            }
        }
    }

    #[inline]
    fn set_mode(mode: u64) {
        // SAFETY: it is the default mode, or the one that the caller gets back on return.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}
