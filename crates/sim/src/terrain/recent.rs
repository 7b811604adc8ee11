//! The vertices that a thread has lately worked out. Bodies ask for the same few, tick after tick.

use glam::DVec3;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

/// A thread has room for 2¹⁸ vertices: 10 MB, which the system gives only as they are used.
const BITS: u32 = 18;

thread_local! {
    /// Two words of a key, and a vertex's bits.
    static RECENT: RefCell<Vec<[u64; 5]>> = RefCell::new(vec![[0; 5]; 1 << BITS]);
}

/// A number that no other call gives, and never 0.
pub fn new_stamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

#[inline]
pub fn vertex(stamp: u64, face: u8, [x, y]: [i64; 2], work_out: impl FnOnce() -> DVec3) -> DVec3 {
    let (ground, [x, y]) = (
        stamp << 3 | u64::from(face),
        [x as u32 as u64, y as u32 as u64],
    );
    // The vertices of a block of 4 × 4 lie together in memory.
    let block = (ground ^ (x >> 2) << 16 ^ (y >> 2) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let slot = ((block >> (64 - BITS)) + (y & 3) * 4 + (x & 3)) as usize % (1 << BITS);
    RECENT.with_borrow_mut(|recent| {
        let (own, place) = (&mut recent[slot], x << 32 | y);
        if own[0] != ground || own[1] != place {
            let DVec3 { x, y, z } = work_out();
            *own = [ground, place, x.to_bits(), y.to_bits(), z.to_bits()];
        }
        DVec3::new(
            f64::from_bits(own[2]),
            f64::from_bits(own[3]),
            f64::from_bits(own[4]),
        )
    })
}
