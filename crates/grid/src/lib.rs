//! Grid worlds: their files, a software raycaster, and brushes.
