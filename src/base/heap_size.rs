//! The memory that a scratch structure holds, so that whoever keeps one between calls can cap it.

use std::collections::BinaryHeap;

/// A value that owns arrays on the heap.
pub(crate) trait HeapSize {
    /// Calls `visit` with the start and the allocated size in bytes of each array. Their items own
    /// nothing, and so are not read when the value is dropped.
    fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize));

    /// The bytes that its arrays take, in use or not.
    #[inline]
    fn heap_size(&self) -> usize {
        let mut total = 0;
        self.for_each_array(&mut |_, bytes| total += bytes);
        total
    }
}

impl<T: Copy> HeapSize for Vec<T> {
    fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize)) {
        visit(self.as_ptr().cast(), self.capacity() * size_of::<T>());
    }
}

impl<T: Copy> HeapSize for BinaryHeap<T> {
    fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize)) {
        visit(self.as_slice().as_ptr().cast(), self.capacity() * size_of::<T>());
    }
}

impl<T: HeapSize, const N: usize> HeapSize for [T; N] {
    fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize)) {
        self.iter().for_each(|value| value.for_each_array(visit));
    }
}

impl<T: Copy> HeapSize for Option<Vec<T>> {
    fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize)) {
        self.iter().for_each(|value| value.for_each_array(visit));
    }
}

impl<T: HeapSize> HeapSize for Option<Box<T>> {
    fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize)) {
        self.iter().for_each(|value| value.for_each_array(visit));
    }
}

/// Implements [`HeapSize`] for a struct: `impl_heap_size!(Name: fields that own memory; the rest)`.
///
/// Every field must be listed and the rest must be `Copy`, so a new array cannot be overlooked.
macro_rules! impl_heap_size {
    ($name:ident $(<$item:ident>)?: $($owner:ident),+ $(; $($plain:ident),+)?) => {
        impl $(<$item: Copy>)? $crate::base::heap_size::HeapSize for $name $(<$item>)? {
            #[inline]
            fn for_each_array(&self, visit: &mut impl FnMut(*const u8, usize)) {
                let &Self { $(ref $owner,)+ $($($plain,)+)? } = self;
                $(let _ = ($($plain,)+);)?
                $($crate::base::heap_size::HeapSize::for_each_array($owner, visit);)+
            }
        }
    };
}
pub(crate) use impl_heap_size;
