//! Model hierarchies: simplify and flatten.
