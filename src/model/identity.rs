//! What the four kinds of reference-counted object have in common: identity and fingerprints.

use std::hash::BuildHasher;

/// A hash of an object's contents, by which equivalent objects find each other.
pub(super) fn fingerprint(contents: impl std::hash::Hash) -> u32 {
    foldhash::fast::FixedState::default().hash_one(contents) as u32
}

/// Makes handles of the type compare, hash and print by their `address()`.
macro_rules! identified_by_address {
    ($handle:ident) => {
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
