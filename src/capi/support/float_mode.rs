//! The floating-point control register: callers may trap exceptions or flush denormals.

/// Runs `work` in the floating-point mode that the compiler assumes, whatever the caller's is.
///
/// Every export that does floating-point arithmetic, comparison or conversion does it in here.
#[inline]
pub fn with_default_float_mode<T>(work: impl FnOnce() -> T) -> T {
    // Out of line and with an effect, so that no arithmetic can be moved across the change of mode.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        std::hint::black_box(());
        work()
    }
    let _mode = DefaultFloatMode::enter();
    apart(work)
}

/// Keeps the default mode in force while it lives, and then restores the caller's.
struct DefaultFloatMode(Option<register::Value>);

impl DefaultFloatMode {
    #[inline(always)]
    fn enter() -> Self {
        let callers = register::read();
        if callers & register::CONTROL_BITS == register::DEFAULT {
            return Self(None);
        }
        register::write(register::DEFAULT);
        Self(Some(callers))
    }
}

impl Drop for DefaultFloatMode {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(callers) = self.0 {
            register::write(callers);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Value = u32;
    /// MXCSR with every exception masked, rounding to nearest and denormals kept.
    pub const DEFAULT: Value = 0x1f80;
    /// The low six bits only record what has happened.
    pub const CONTROL_BITS: Value = !0x3f;

    #[inline(always)]
    pub fn read() -> Value {
        let mut value = 0;
        // SAFETY: this stores four bytes into a local of that size.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack, preserves_flags)) };
        value
    }

    #[inline(always)]
    pub fn write(value: Value) {
        // SAFETY: the value is the default mode, or the one that the caller gets back on return.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Value = u64;
    /// FPCR with no traps, rounding to nearest and denormals kept.
    pub const DEFAULT: Value = 0;
    pub const CONTROL_BITS: Value = !0;

    #[inline(always)]
    pub fn read() -> Value {
        let value;
        // SAFETY: reading FPCR has no effect.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack, preserves_flags)) };
        value
    }

    #[inline(always)]
    pub fn write(value: Value) {
        // SAFETY: the value is the default mode, or the one that the caller gets back on return.
        unsafe { asm!("msr fpcr, {}", in(reg) value, options(nostack)) };
    }
}
