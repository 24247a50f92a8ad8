//! What the exports of every vendor share: the panic boundary, pointer checks and handles.
//!
//! A new kind of handle takes one of the first two forms:
//!
//! | Form | For | Why |
//! |---|---|---|
//! | a box ([`pointers::give_away`]) | our own results and worlds, GLU's tessellators | One owner; threads can read it at once with no lock. |
//! | a slot of a [`handle_table::HandleTable`] | LightWorks | Stale handles are errors, any thread may change one, and `LiTerminate` must find them all. |
//! | a counted pointer (`native::model`) | models | They are shared within hierarchies, and lent out without a new reference. |
//! | an address in a map (`performer`) | Performer | Its calls take any pointer, and count references to `pfMalloc` arrays that callers use directly. |

pub mod boundary;
pub mod float_mode;
pub mod handle_table;
pub mod jump;
pub mod lazy_array;
pub mod pages;
pub mod pointers;
pub mod polygon_lists;
pub mod status;
pub mod threads;
pub mod triangle_list;
