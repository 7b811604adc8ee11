//! The plain packets that come before a connection, and what may be handed to netcode.

use crate::keys::{Envelope, Share, Tag};
use crate::version::VERSION;
use serde::{Deserialize, Serialize};
use std::net::{Ipv4Addr, SocketAddr};

/// Its first byte starts no netcode packet. This, the version, the byte after that and a hello's
/// length stay the same in every version, so that any two can tell each other apart.
const MAGIC: &[u8; 9] = b"\xffFARLANDS";
/// A hello and a proof are padded past any answer, so that a forged one amplifies nothing.
const HELLO_LENGTH: usize = 160;
const PROOF_LENGTH: usize = 480;
pub const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"farland\0") + VERSION as u64;
/// Netcode's tokens name a server's address. Both ends put this there, and nothing is sent to it.
pub const NOMINAL_ADDRESS: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);
/// Both ends keep their own timeouts, and this turns netcode's off.
pub const NO_TIMEOUT: i32 = -1;
/// Seconds for which a server remembers each step of a join.
pub const STEP_LIFE: u16 = 15;

/// A client draws one, and every packet of its join repeats it, so only someone on the path can
/// forge any.
pub type Nonce = [u8; 8];

/// In the order of a join. The client sends each of its own until the next one answers it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plain<'a> {
    Hello {
        nonce: Nonce,
        /// How many came before it, which times its answer.
        number: u32,
    },
    Terms(Terms<'a>),
    Knock {
        nonce: Nonce,
        cookie: Tag,
        share: Share,
    },
    /// Nothing in it tests a guess. The client proves itself first, so the server can count failures.
    Reply {
        nonce: Nonce,
        share: Share,
    },
    Proof {
        nonce: Nonce,
        proof: Tag,
    },
    Ticket {
        nonce: Nonce,
        keys: Envelope,
        /// Netcode's, which the client answers to take its slot.
        challenge: &'a [u8],
    },
    WrongPassword {
        nonce: Nonce,
    },
    Full {
        nonce: Nonce,
    },
}

/// A server's answer to a hello.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms<'a> {
    pub nonce: Nonce,
    /// Shows that the client can receive at its address.
    pub cookie: Tag,
    /// The hello's.
    pub number: u32,
    pub game: &'a str,
    pub has_password: bool,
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
    pub fn nonce(&self) -> Nonce {
        match self {
            Self::Hello { nonce, .. }
            | Self::Terms(Terms { nonce, .. })
            | Self::Knock { nonce, .. }
            | Self::Reply { nonce, .. }
            | Self::Proof { nonce, .. }
            | Self::Ticket { nonce, .. }
            | Self::WrongPassword { nonce }
            | Self::Full { nonce } => *nonce,
        }
    }

    fn least_length(&self) -> usize {
        match self {
            Self::Hello { .. } => HELLO_LENGTH,
            Self::Proof { .. } => PROOF_LENGTH,
            _ => 0,
        }
    }

    pub fn write(&self) -> Vec<u8> {
        let start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(self, start).unwrap_or_default();
        bytes.resize(bytes.len().max(self.least_length()), 0);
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
        (postcard::from_bytes::<Plain>(rest).ok())
            .filter(|plain| bytes.len() >= plain.least_length())
            .map_or(Reading::Junk, Reading::Plain)
    }
}

/// renetcode2 1.0 panics, before it checks a packet's seal, if the sequence number is said to be
/// longer than 8 bytes, leaves no room for the seal, or overflows the check for replays.
fn is_sealed(bytes: &[u8]) -> bool {
    const SEAL: usize = 16;
    bytes.first().is_some_and(|prefix| {
        let longest = match prefix & 15 {
            // Denials and challenges are numbered from 2^63, and are not checked for replays.
            1 | 2 => 8,
            3..=6 => 7,
            _ => return false,
        };
        let sequence = usize::from(prefix >> 4);
        sequence <= longest && bytes.len() > sequence + SEAL
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use renetcode2::{ClientAuthentication, NetcodeClient};

    #[test]
    fn nothing_that_is_read_as_sealed_makes_netcode_panic() {
        let anyone = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL_ID,
            client_id: 0,
            socket_id: 0,
            server_addr: NOMINAL_ADDRESS,
            user_data: None,
        };
        let mut netcode = NetcodeClient::new(Default::default(), anyone).unwrap();
        let mut passed = 0;
        for (prefix, length) in (0..=255).flat_map(|prefix| (1..40).map(move |it| (prefix, it))) {
            let mut bytes = vec![255; length];
            bytes[0] = prefix;
            if read(&bytes) == Reading::Sealed {
                assert_eq!(netcode.process_packet(&mut bytes), None);
                passed += 1;
            }
        }
        assert!(passed > 900, "{passed}");
    }

    #[test]
    fn a_hello_or_a_proof_without_its_padding_is_junk() {
        let (nonce, number, proof) = ([1; 8], 0, [2; 16]);
        for plain in [
            Plain::Hello { nonce, number },
            Plain::Proof { nonce, proof },
        ] {
            let bytes = plain.write();
            assert_eq!(read(&bytes[..bytes.len() - 1]), Reading::Junk);
            assert_eq!(read(&bytes), Reading::Plain(plain));
        }
    }
}
