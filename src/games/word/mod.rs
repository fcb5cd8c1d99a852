//! Word guessing.
