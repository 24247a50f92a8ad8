//! The one instruction of assembly that gives a function another symbol.

/// A jump to the operand `to`, which leaves the arguments and the return address as they are.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
macro_rules! jump {
    () => {
        "jmp {to}"
    };
}

#[cfg(any(target_arch = "arm", target_arch = "aarch64"))]
macro_rules! jump {
    () => {
        "b {to}"
    };
}

pub(crate) use jump;
