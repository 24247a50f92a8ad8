//! Triangles made from fields, paths and markers, and cut by planes.
