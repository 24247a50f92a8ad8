//! The reference-counted objects that models are made of.

use std::hash::BuildHasher;

use triomphe::Arc;

use super::Error;

/// Which of the four kinds an object is. The values are unlikely to lie in memory by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Kind {
    Model = 0x7d3e_a901,
    Geometry,
    Material,
    Texture,
}

/// An object that starts with its kind, so that a handle of unknown type can say what it is.
#[repr(C)]
pub(crate) struct Object<T> {
    pub kind: Kind,
    pub value: T,
}

/// One counted reference to an object.
pub(crate) type Shared<T> = Arc<Object<T>>;

pub(super) fn share<T>(kind: Kind, value: T) -> Result<Shared<T>, Error> {
    Ok(Arc::try_new(Object { kind, value })?)
}

/// A hash of an object's contents, by which equivalent objects find each other.
pub(super) fn fingerprint(contents: impl std::hash::Hash) -> u32 {
    foldhash::fast::FixedState::default().hash_one(contents) as u32
}

/// Makes handles of the type compare, hash and print by the address that their `object()` has.
macro_rules! identified_by_address {
    ($handle:ident) => {
        impl $handle {
            #[inline]
            pub(super) fn address(&self) -> usize {
                std::ptr::from_ref(self.object()).addr()
            }
        }

        /// Whether the two are handles to one object.
        impl PartialEq for $handle {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.address() == other.address()
            }
        }

        impl Eq for $handle {}

        impl std::hash::Hash for $handle {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_usize(self.address());
            }
        }

        impl std::fmt::Debug for $handle {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(out, "{}({:#x})", stringify!($handle), self.address())
            }
        }
    };
}
pub(super) use identified_by_address;
