//! Closed meshes of the oval map and the globe.
