//! Welding and vertex neighbour rings for polygon meshes.
