//! Model hierarchies.
#![allow(non_camel_case_types)]

mod constants;
mod geometry;
mod handles;
mod hierarchy;
mod material;
mod operations;
