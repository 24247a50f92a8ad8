//! Meshing, held to its promises by an independent checker.

mod cases;
mod check;
mod clusters;
mod corpus;
mod promises;
mod refusals;
mod rejections;
