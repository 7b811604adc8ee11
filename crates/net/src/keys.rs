//! How two ends agree on a secret that is theirs alone, and what they do with it.
//!
//! The exchange is SPAKE2, a password-authenticated key exchange. Its secret rests on the password and
//! on a number that each end draws and never sends, so a recording yields nothing even with the
//! password, and an end that takes part tests one guess.

use crate::version::VERSION;
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use hmac::{Hmac, Mac};
use renetcode2::{NETCODE_KEY_BYTES, generate_random_bytes};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use spake2::{Ed25519Group, Identity, Password, Spake2};

pub type Tag = [u8; 16];

/// A key for HMAC-SHA-256.
pub struct Key([u8; 32]);

impl Key {
    pub fn random() -> Self {
        Self(generate_random_bytes())
    }

    fn mac(&self, message: &[u8]) -> Hmac<Sha256> {
        <Hmac<Sha256> as Mac>::new_from_slice(&self.0)
            .expect("HMAC takes a key of any length")
            .chain_update(message)
    }

    pub fn sign(&self, message: &[u8]) -> Tag {
        let whole = self.mac(message).finalize().into_bytes();
        std::array::from_fn(|index| whole[index])
    }

    /// Takes the same time wherever the two differ.
    pub fn has_signed(&self, message: &[u8], tag: &Tag) -> bool {
        self.mac(message).verify_truncated_left(tag).is_ok()
    }
}

#[derive(Clone, Copy)]
pub enum Side {
    Client,
    Server,
}

/// What one end sends of an exchange: its side, and a point on the curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share(u8, [u8; 32]);

/// One end's half of an exchange.
pub struct Exchange(Spake2<Ed25519Group>);

impl Exchange {
    /// Without a password the secret is as fresh, but shows nothing of who the other end is.
    pub fn start(side: Side, game: &str, password: Option<&str>) -> (Self, Share) {
        // Ends that were told different terms get different secrets.
        let terms = format!("{VERSION} {} {game}", password.is_some());
        let [client, server] = ["client", "server"]
            .map(|role| Identity::new(format!("farlands {role} {terms}").as_bytes()));
        let password = Password::new(password.unwrap_or_default());
        let (half, message) = match side {
            Side::Client => Spake2::start_a(&password, &client, &server),
            Side::Server => Spake2::start_b(&password, &client, &server),
        };
        let point = std::array::from_fn(|index| message[1 + index]);
        (Self(half), Share(message[0], point))
    }

    /// Fails if the share is no point, or of this end's own side. A wrong password does not fail
    /// here: it gives another secret.
    pub fn finish(self, Share(side, point): Share) -> Option<Secret> {
        let secret = self.0.finish(&[&[side][..], &point].concat()).ok()?;
        Some(Secret(Key(secret.try_into().ok()?)))
    }
}

/// Netcode's keys for one connection.
#[derive(Debug, PartialEq)]
pub struct TrafficKeys {
    pub to_server: [u8; NETCODE_KEY_BYTES],
    pub to_client: [u8; NETCODE_KEY_BYTES],
}

/// [`TrafficKeys`], sealed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    nonce: [u8; 12],
    sealed: Vec<u8>,
}

/// What an exchange agrees on.
pub struct Secret(Key);

impl Secret {
    const PROOF: &[u8] = b"client's proof";
    const ENVELOPE: &[u8] = b"server's envelope";

    /// Shows the server that the client has the secret.
    pub fn proof(&self) -> Tag {
        self.0.sign(Self::PROOF)
    }

    /// Names this connection. As both ends had a part in it, neither can give another the same.
    pub fn binding(&self) -> Tag {
        self.0.sign(b"binding")
    }

    pub fn is_proved_by(&self, proof: &Tag) -> bool {
        self.0.has_signed(Self::PROOF, proof)
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new(&self.0.mac(Self::ENVELOPE).finalize().into_bytes())
    }

    /// Shows the client that the server has the secret. The seal covers `beside` too.
    pub fn seal(&self, keys: &TrafficKeys, beside: &[u8]) -> Envelope {
        let nonce: [u8; 12] = generate_random_bytes();
        let payload = Payload {
            msg: &[keys.to_server, keys.to_client].concat(),
            aad: beside,
        };
        let sealed = self.cipher().encrypt(&nonce.into(), payload);
        Envelope {
            nonce,
            sealed: sealed.expect("only gigabytes are too long to seal"),
        }
    }

    pub fn open(&self, envelope: &Envelope, beside: &[u8]) -> Option<TrafficKeys> {
        let payload = Payload {
            msg: &envelope.sealed,
            aad: beside,
        };
        let keys = self.cipher().decrypt(&envelope.nonce.into(), payload);
        let (&to_server, to_client) = keys.as_deref().ok()?.split_first_chunk()?;
        Some(TrafficKeys {
            to_server,
            to_client: to_client.try_into().ok()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: TrafficKeys = TrafficKeys {
        to_server: [1; 32],
        to_client: [2; 32],
    };

    /// A game and a password.
    type Terms = (&'static str, Option<&'static str>);

    fn agree(client: Terms, server: Terms) -> ([Secret; 2], [Share; 2]) {
        let (client, asked) = Exchange::start(Side::Client, client.0, client.1);
        let (server, answered) = Exchange::start(Side::Server, server.0, server.1);
        let secrets = [client.finish(answered), server.finish(asked)];
        (secrets.map(Option::unwrap), [asked, answered])
    }

    #[test]
    fn two_ends_convince_each_other_only_on_the_same_terms() {
        let all = [
            ("a", Some("sesame")),
            ("a", Some("Sesame")),
            ("b", Some("sesame")),
            ("a", Some("")),
            ("a", None),
        ];
        for (ours, theirs) in all.iter().flat_map(|&ours| all.map(|it| (ours, it))) {
            let ([client, server], _) = agree(ours, theirs);
            let envelope = server.seal(&KEYS, b"beside");
            assert_eq!(
                (
                    server.is_proved_by(&client.proof()),
                    client.open(&envelope, b"beside")
                ),
                (ours == theirs, (ours == theirs).then_some(KEYS)),
                "{ours:?} and {theirs:?}"
            );
            assert_eq!(client.open(&envelope, b"Beside"), None);
        }
    }

    #[test]
    fn the_password_and_both_shares_do_not_give_the_secret() {
        for terms in [("a", Some("sesame")), ("a", None)] {
            let ([client, server], [asked, answered]) = agree(terms, terms);
            for (side, share) in [(Side::Client, answered), (Side::Server, asked)] {
                let (listener, _) = Exchange::start(side, terms.0, terms.1);
                let secret = listener.finish(share).unwrap();
                assert!(!secret.is_proved_by(&client.proof()), "{terms:?}");
                assert_eq!(secret.open(&server.seal(&KEYS, &[]), &[]), None);
            }
        }
    }

    #[test]
    fn a_share_that_is_sent_back_or_is_no_point_is_refused() {
        let start = || Exchange::start(Side::Client, "a", Some("sesame"));
        let (exchange, own) = start();
        assert!(exchange.finish(own).is_none());
        // No point of the curve has y = 2.
        let two = std::array::from_fn(|index| if index == 0 { 2 } else { 0 });
        assert!(start().0.finish(Share(b'B', two)).is_none());
    }
}
