//! Tiled's shapes, offsets and properties.
