//! What the exports of every vendor share: the panic boundary, pointer checks and handles.

pub mod boundary;
pub mod float_mode;
pub mod handle_table;
pub mod jump;
pub mod pages;
pub mod pointers;
pub mod polygon_lists;
pub mod status;
pub mod threads;
pub mod triangle_list;
