//! Model hierarchies.
