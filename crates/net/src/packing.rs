//! Deflate, within a bound on how much a few bytes can grow.

use miniz_oxide::{deflate, inflate};

const EFFORT: u8 = 6;
/// Bytes grow at most this many times, so that a server cannot fill a client's memory with a few.
/// What packs smaller is padded.
const MOST_GROWTH: usize = 32;

pub fn deflated(plain: &[u8]) -> Vec<u8> {
    let mut bytes = deflate::compress_to_vec(plain, EFFORT);
    bytes.resize(bytes.len().max(plain.len().div_ceil(MOST_GROWTH)), 0);
    bytes
}

/// `None` if they are damaged, or grow to more than they may.
pub fn inflated(bytes: &[u8], most: usize) -> Option<Vec<u8>> {
    let most = bytes.len().saturating_mul(MOST_GROWTH).min(most);
    inflate::decompress_to_vec_with_limit(bytes, most).ok()
}
