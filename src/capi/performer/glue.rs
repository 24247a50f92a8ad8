//! The way into `glue.c` and back, each by one jump, which leaves the arguments as they are.
//!
//! A Rust shared library exports every `no_mangle` item and nothing else. So `pfNotify` must be
//! such an item, though its body is C, and the function that the body calls must not be one.

use std::arch::{global_asm, naked_asm};

use crate::capi::support::jump::jump;

unsafe extern "C" {
    fn trireme_notify_variadic();
    fn trireme_notify_formatted();
}

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn pfNotify() {
    naked_asm!(jump!(), to = sym trireme_notify_variadic);
}

global_asm!(
    ".text",
    ".p2align 2",
    ".globl {name}",
    "{name}:",
    jump!(),
    name = sym trireme_notify_formatted,
    to = sym super::notify::notify_formatted,
);
