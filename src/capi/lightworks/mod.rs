//! LightWorks' triangulation.
