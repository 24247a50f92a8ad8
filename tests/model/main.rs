//! Model hierarchies.

mod checker;
mod flatten;
mod properties;
mod random;
mod scale;
mod shapes;
mod steps;
