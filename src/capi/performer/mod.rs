//! OpenGL Performer's pfMesh.
