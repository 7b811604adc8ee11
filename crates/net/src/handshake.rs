//! The plain packets that come before a connection, and the keys that a password gives.

use hmac::{Hmac, Mac};
use renetcode::{NETCODE_KEY_BYTES, generate_random_bytes};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use std::net::{Ipv4Addr, SocketAddr};

/// The version of the protocol. Both ends must have the same.
pub const VERSION: u16 = 1;

/// Its first byte starts no netcode packet. This, the version, the byte after that and a hello's
/// length stay the same in every version, so that any two can tell each other apart.
const MAGIC: &[u8; 9] = b"\xffFARLANDS";
/// A hello is longer than any answer, so a forged one amplifies nothing.
const HELLO_LENGTH: usize = 160;
pub const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"farland\0") + VERSION as u64;
/// Netcode's tokens name a server's address, which behind a router only the client knows. Both
/// ends put this there, and nothing is sent to it.
pub const NOMINAL_ADDRESS: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);
/// Seconds for which a token is good.
pub const TOKEN_LIFE: u64 = 15;
/// Of PBKDF2, which makes each guess at a password slow.
const ROUNDS: u32 = 100_000;

pub type Tag = [u8; 16];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plain<'a> {
    Hello {
        nonce: u64,
    },
    Terms(Terms<'a>),
    /// Holds netcode's connection request.
    Knock {
        nonce: u64,
        cookie: Tag,
        proof: Tag,
        request: &'a [u8],
    },
    WrongPassword {
        nonce: u64,
    },
    Full {
        nonce: u64,
    },
}

/// A server's answer to a hello.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms<'a> {
    pub nonce: u64,
    pub game: &'a str,
    pub has_password: bool,
    pub salt: Tag,
    /// Shows that the client can receive at its address.
    pub cookie: Tag,
    /// The server's clock, for the token.
    pub seconds: u32,
}

#[derive(Debug, PartialEq)]
pub enum Reading<'a> {
    Plain(Plain<'a>),
    Foreign {
        version: u16,
        is_hello: bool,
    },
    /// It is safe to hand to netcode.
    Sealed,
    Junk,
}

impl Plain<'_> {
    pub fn write(&self) -> Vec<u8> {
        let start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(self, start).unwrap_or_default();
        if let Self::Hello { .. } = self {
            bytes.resize(HELLO_LENGTH, 0);
        }
        bytes
    }
}

pub fn read(bytes: &[u8]) -> Reading<'_> {
    let Some((version, rest)) = bytes
        .strip_prefix(MAGIC)
        .and_then(<[u8]>::split_first_chunk)
    else {
        return if is_sealed(bytes) {
            Reading::Sealed
        } else {
            Reading::Junk
        };
    };
    let (version, is_hello) = (u16::from_le_bytes(*version), rest.first() == Some(&0));
    if is_hello && bytes.len() < HELLO_LENGTH {
        Reading::Junk
    } else if version != VERSION {
        Reading::Foreign { version, is_hello }
    } else {
        postcard::from_bytes(rest).map_or(Reading::Junk, Reading::Plain)
    }
}

/// renetcode 2.0 panics, before it checks a packet's seal, if the sequence number is said to be
/// longer than 8 bytes, nearly fills 8, or leaves no room for the seal.
fn is_sealed(bytes: &[u8]) -> bool {
    const SEAL: usize = 16;
    bytes.first().is_some_and(|prefix| {
        let (kind, sequence) = (prefix & 15, usize::from(prefix >> 4));
        (1..=6).contains(&kind) && sequence < 8 && bytes.len() > sequence + SEAL
    })
}

/// When the token in netcode's connection request expires, if it is one.
pub fn expiry(request: &[u8]) -> Option<u64> {
    let stamp = request.strip_prefix(&[0])?.get(21..)?.first_chunk()?;
    Some(u64::from_le_bytes(*stamp))
}

#[derive(Clone, Copy)]
pub struct Key([u8; NETCODE_KEY_BYTES]);

impl Key {
    pub fn random() -> Self {
        Self(generate_random_bytes())
    }

    pub fn of(password: Option<&str>, salt: &Tag) -> Self {
        let (text, rounds) = password.map_or(("", 1), |text| (text, ROUNDS));
        Self(pbkdf2::pbkdf2_hmac_array::<Sha256, NETCODE_KEY_BYTES>(
            text.as_bytes(),
            salt,
            rounds,
        ))
    }

    fn mac(&self, message: &[u8]) -> Hmac<Sha256> {
        let mut block = [0; 64];
        block[..NETCODE_KEY_BYTES].copy_from_slice(&self.0);
        Hmac::<Sha256>::new(&block.into()).chain_update(message)
    }

    /// The key that seals tokens.
    pub fn for_tokens(&self) -> [u8; NETCODE_KEY_BYTES] {
        self.mac(b"tokens").finalize().into_bytes().into()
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
