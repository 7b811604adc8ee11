//! A universe as it travels: its plan in postcard, deflated, and named by its SHA-256.

use crate::error::{ClientError, ServerError};
use crate::packing::{deflated, inflated};
use farlands_sim::{Plan, Universe};
use sha2::{Digest, Sha256};

/// Of a plan before compression, and so after it too.
pub const MOST_BYTES: usize = 1 << 30;
/// Follows the layout of [`Plan`].
const FORMAT: u8 = 2;

/// A universe that has been downloaded. A client that is given it need not download it again.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) hash: [u8; 32],
    pub(crate) universe: Universe,
}

pub struct Packed {
    pub hash: [u8; 32],
    pub bytes: Vec<u8>,
}

pub fn pack(universe: &Universe) -> Result<Packed, ServerError> {
    let plain = postcard::to_extend(universe.plan(), vec![FORMAT]).unwrap_or_default();
    if plain.len() > MOST_BYTES {
        return Err(ServerError::TooLarge(plain.len()));
    }
    let bytes = deflated(&plain);
    Ok(Packed {
        hash: Sha256::digest(&bytes).into(),
        bytes,
    })
}

/// `bind` gives the plan the game's own code.
pub fn unpack(
    bytes: &[u8],
    hash: [u8; 32],
    bind: impl FnOnce(&mut Plan),
) -> Result<World, ClientError> {
    let fault = |why: &str| ClientError::World(why.into());
    if Sha256::digest(bytes)[..] != hash {
        return Err(fault("it does not match its hash; join again"));
    }
    let plain = inflated(bytes, MOST_BYTES)
        .ok_or_else(|| fault("it is damaged, or unpacks to more than a world may"))?;
    let plan = plain
        .strip_prefix(&[FORMAT])
        .and_then(|rest| postcard::take_from_bytes::<Plan>(rest).ok());
    let Some((mut plan, [])) = plan else {
        return Err(fault(
            "it is in another format; run the same release at both ends",
        ));
    };
    bind(&mut plan);
    let universe =
        Universe::new(plan).map_err(|error| fault(&crate::text::tame(&error.to_string(), 200)))?;
    Ok(World { hash, universe })
}

#[cfg(test)]
mod tests {
    use super::*;
    use farlands_sim::Planet;
    use miniz_oxide::{deflate, inflate};

    fn unpack(bytes: &[u8], hash: [u8; 32]) -> Result<World, ClientError> {
        super::unpack(bytes, hash, |_| {})
    }

    #[test]
    fn a_world_that_packs_very_small_is_taken_only_with_its_padding() {
        for length in 99_990..100_030 {
            let mut plan = Plan::default();
            plan.planets
                .push(Planet::new("a".repeat(length), 500.0, 1e16));
            let Packed { hash, bytes } = pack(&Universe::new(plan).unwrap()).unwrap();
            assert!(unpack(&bytes, hash).is_ok(), "{length}");
            let bare = &bytes[..1000];
            assert!(unpack(bare, Sha256::digest(bare).into()).is_err());
        }
    }

    #[test]
    fn a_damaged_world_is_refused_by_its_hash_and_a_forged_one_never_panics() {
        let mut plan = Plan::default();
        plan.planets.push(Planet::new("home", 500.0, 1e16));
        let Packed { hash, bytes } = pack(&Universe::new(plan).unwrap()).unwrap();
        assert_eq!(
            unpack(&bytes, hash).unwrap().universe.plan().planets[0].name,
            "home"
        );
        let plain = inflate::decompress_to_vec(&bytes).unwrap();
        let (mut random, mut refused) = (fastrand::Rng::with_seed(4), 0);
        for _ in 0..300 {
            let mut forged = plain.clone();
            forged[random.usize(..plain.len())] ^= random.u8(1..);
            let forged = deflate::compress_to_vec(&forged, 1);
            assert!(
                unpack(&forged, hash)
                    .unwrap_err()
                    .to_string()
                    .contains("hash")
            );
            refused += usize::from(unpack(&forged, Sha256::digest(&forged).into()).is_err());
        }
        assert!(refused > 50, "{refused}");
    }
}
