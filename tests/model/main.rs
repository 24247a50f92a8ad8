//! Model hierarchies.

mod checker;
mod flatten;
mod properties;
mod random;
mod rejections;
mod scale;
mod shapes;
mod steps;
