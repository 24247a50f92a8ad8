//! The triangulator, through its Rust interface.

mod aimed;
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
mod random;
mod shapes;
