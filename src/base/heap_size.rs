//! How much memory a scratch structure holds, so that whoever keeps one between calls can cap it.

use std::collections::BinaryHeap;

/// A value that owns memory on the heap.
pub(crate) trait HeapSize {
    /// The bytes that it has allocated, in use or not.
    fn heap_size(&self) -> usize;
}

/// Only `Copy` items, which own no memory themselves.
impl<T: Copy> HeapSize for Vec<T> {
    fn heap_size(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T: Copy> HeapSize for BinaryHeap<T> {
    fn heap_size(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T: HeapSize, const N: usize> HeapSize for [T; N] {
    fn heap_size(&self) -> usize {
        self.iter().map(T::heap_size).sum()
    }
}

impl<T: HeapSize> HeapSize for Option<Box<T>> {
    fn heap_size(&self) -> usize {
        self.as_deref().map_or(0, |value| size_of::<T>() + value.heap_size())
    }
}

/// Implements [`HeapSize`] for a struct: `impl_heap_size!(Name: fields that own memory; the rest)`.
///
/// Every field must be listed and the rest must be `Copy`, so a new array cannot be overlooked.
macro_rules! impl_heap_size {
    ($name:ident $(<$item:ident>)?: $($owner:ident),+ $(; $($plain:ident),+)?) => {
        impl $(<$item: Copy>)? $crate::base::heap_size::HeapSize for $name $(<$item>)? {
            #[inline]
            fn heap_size(&self) -> usize {
                let &Self { $(ref $owner,)+ $($($plain,)+)? } = self;
                $(let _ = ($($plain,)+);)?
                0 $(+ $crate::base::heap_size::HeapSize::heap_size($owner))+
            }
        }
    };
}
pub(crate) use impl_heap_size;
