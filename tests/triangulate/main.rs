//! The triangulator, through its Rust interface.

mod aimed;
mod batches;
mod connectivity;
mod corpus;
mod crossings;
mod fill_rules;
mod limits;
mod meshes;
mod oracle;
mod oracle_rejects;
mod polygons;
mod poses;
mod primitives;
mod random;
mod shapes;
