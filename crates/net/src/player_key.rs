//! How a player who returns shows who they are.
//!
//! They sign a value that only this one connection has (Ed25519). So a server learns nothing with which
//! it could pose as them, and a save holds no secret.

use crate::keys::Tag;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use renetcode2::generate_random_bytes;
use serde::{Deserialize, Serialize};

/// A player's secret. Whoever joins with it gets that player's body back, on any server that has one.
#[derive(Clone)]
pub struct PlayerKey([u8; 32]);

/// What a server knows a player by.
pub type PublicKey = [u8; 32];

/// A public key, and its signature of a connection's binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim(PublicKey, [[u8; 32]; 2]);

fn message(binding: &Tag) -> Vec<u8> {
    [b"farlands player", &binding[..]].concat()
}

impl PlayerKey {
    /// A new one, from the system's randomness.
    pub fn random() -> Self {
        Self(generate_random_bytes())
    }

    /// One that was stored.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// What to store, where only the player can read it.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0
    }

    pub(crate) fn claim(&self, binding: &Tag) -> Claim {
        let key = SigningKey::from_bytes(&self.0);
        let signature = key.sign(&message(binding));
        Claim(
            key.verifying_key().to_bytes(),
            [*signature.r_bytes(), *signature.s_bytes()],
        )
    }
}

impl Claim {
    /// Its key, if it was made for this connection by one who has the secret.
    pub fn proved(&self, binding: &Tag) -> Option<PublicKey> {
        let Self(key, [r, s]) = *self;
        let signature = Signature::from_components(r, s);
        let verdict = VerifyingKey::from_bytes(&key)
            .ok()?
            .verify_strict(&message(binding), &signature);
        verdict.ok().map(|()| key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_good_only_for_its_own_connection_and_key() {
        let [ada, eve] = [1, 2].map(|byte| PlayerKey::from_bytes([byte; 32]).claim(&[7; 16]));
        assert_eq!(
            (ada.proved(&[7; 16]), ada.proved(&[8; 16])),
            (Some(ada.0), None)
        );
        assert_eq!(Claim(ada.0, eve.1).proved(&[7; 16]), None);
    }
}
