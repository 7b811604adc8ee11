//! `.CMP` files: a header, then the base, columns, blocks, objects, routes, locations and zones.

mod read;
mod write;

const VERSION: usize = 331;
const BLOCK_BYTES: usize = 8;
const OBJECT_BYTES: usize = 14;
const NAME_BYTES: usize = 30;
const ZONE_BYTES: usize = 5 + NAME_BYTES;
