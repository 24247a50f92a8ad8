//! The C library's allocator: `malloc` for small blocks, and whole huge pages for large ones.
//!
//! Faults and misses of small pages can cost a large mesh half of its time. Large blocks are mapped
//! here because `malloc` does not align them, and `memalign` leaves gaps that triple the heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::ptr::null_mut;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE};

const HUGE_PAGE: usize = 2 << 20;

/// No system has smaller pages, so every mapping is aligned to this.
const SMALL_PAGE: usize = 4096;

/// Work that frees no block of this size does not make the heap shrink.
const SIZEABLE: usize = 32 << 10;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The length of a block's own mapping, if it has one. Linux aligns such a length to a huge page.
#[inline(always)]
fn mapped_length(layout: Layout) -> Option<usize> {
    (layout.size() >= HUGE_PAGE / 2 && layout.align() <= SMALL_PAGE)
        .then(|| layout.size().next_multiple_of(HUGE_PAGE))
}

/// Has `malloc` keep 16 MB of freed heap for the next call, unless the program has set that amount.
///
/// glibc keeps twice the largest block that it has seen freed, and it sees none of our large ones.
#[cold]
fn keep_heap() {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    if !IS_DONE.swap(true, Relaxed) {
        // SAFETY: the block, or null, is freed at once.
        unsafe { libc::free(black_box(libc::malloc(4 * HUGE_PAGE))) };
    }
}

/// A new mapping of zeros, or null.
#[cold]
fn map(length: usize) -> *mut u8 {
    let (access, kind) = (PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
    // SAFETY: the system picks an unused address, and the advice changes no contents.
    unsafe {
        let block = libc::mmap(null_mut(), length, access, kind, -1, 0);
        if block == MAP_FAILED {
            return null_mut();
        }
        libc::madvise(block, length, libc::MADV_HUGEPAGE);
        block.cast()
    }
}

/// `realloc`, where the block has or gets a mapping.
///
/// # Safety
/// `block` is live, and has the `old` layout.
#[cold]
unsafe fn resize_large(block: *mut u8, old: Layout, new: Layout) -> *mut u8 {
    // SAFETY: the caller's promise; a new block is apart from it, and both hold what is copied.
    unsafe {
        if let (Some(from), Some(to)) = (mapped_length(old), mapped_length(new)) {
            let moved = libc::mremap(block.cast(), from, to, libc::MREMAP_MAYMOVE);
            return if moved == MAP_FAILED { null_mut() } else { moved.cast() };
        }
        let moved = ALLOCATOR.alloc(new);
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(block, old.size().min(new.size()));
            ALLOCATOR.dealloc(block, old);
        }
        moved
    }
}

// SAFETY: a block's layout alone says whether it is a mapping or the system allocator's.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        mapped_length(layout).map_or_else(|| unsafe { System.alloc(layout) }, map)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        mapped_length(layout).map_or_else(|| unsafe { System.alloc_zeroed(layout) }, map)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise, which includes that `size` makes a valid layout.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, layout.align());
            match mapped_length(layout).or(mapped_length(new)) {
                Some(_) => resize_large(block, layout, new),
                None => System.realloc(block, layout, size),
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe {
            match mapped_length(layout) {
                Some(length) => _ = libc::munmap(block.cast(), length),
                None => System.dealloc(block, layout),
            }
        }
        if layout.size() >= SIZEABLE {
            keep_heap();
        }
    }
}
