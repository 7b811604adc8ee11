//! The client's side of the handshake: from its hello to the keys of a connection.

use super::ClientOptions;
use crate::error::ClientError;
use crate::handshake::{
    self, NO_TIMEOUT, NOMINAL_ADDRESS, Nonce, PROTOCOL_ID, Plain, Reading, Terms,
};
use crate::keys::{Exchange, Secret, Share, Side, Tag, TrafficKeys};
use crate::text::{LONGEST_NAME, tame};
use renetcode2::{ClientAuthentication, ConnectToken, NetcodeClient, generate_random_bytes};
use std::time::Duration;

const RETRY: Duration = Duration::from_millis(250);

/// It makes one exchange and never starts again, so a false server gets one guess for each join.
pub struct Caller {
    nonce: Nonce,
    stage: Stage,
    /// How many have been sent.
    hellos: u32,
    since_sending: Duration,
    /// Of the hello.
    pub round_trip: Duration,
    /// Of the connection, once it has its keys, until that is taken.
    pub binding: Option<Tag>,
}

enum Stage {
    Greeting,
    Knocking {
        cookie: Tag,
        share: Share,
        exchange: Box<Exchange>,
    },
    Proving(Secret),
    Over,
}

impl Caller {
    pub fn new() -> Self {
        Self {
            nonce: generate_random_bytes(),
            stage: Stage::Greeting,
            hellos: 0,
            since_sending: RETRY,
            round_trip: Duration::ZERO,
            binding: None,
        }
    }

    pub fn wait(&mut self, elapsed: Duration) {
        self.since_sending += elapsed;
    }

    /// The packet that is due, if one is.
    pub fn overture(&mut self) -> Option<Vec<u8>> {
        if self.since_sending < RETRY {
            return None;
        }
        self.since_sending = Duration::ZERO;
        let nonce = self.nonce;
        let packet = match &self.stage {
            Stage::Greeting => {
                let number = self.hellos;
                self.hellos += 1;
                Plain::Hello { nonce, number }
            }
            &Stage::Knocking { cookie, share, .. } => Plain::Knock {
                nonce,
                cookie,
                share,
            },
            Stage::Proving(secret) => Plain::Proof {
                nonce,
                proof: secret.proof(),
            },
            Stage::Over => return None,
        };
        Some(packet.write())
    }

    /// Takes the handshake further. At its end, returns netcode's client.
    pub fn hear(
        &mut self,
        reading: Reading,
        options: &ClientOptions,
    ) -> Result<Option<NetcodeClient>, ClientError> {
        let packet = match (reading, &self.stage) {
            (Reading::Plain(packet), _) if packet.nonce() == self.nonce => packet,
            (Reading::Foreign { version, is_hello }, Stage::Greeting) if !is_hello => {
                return Err(ClientError::Version(version));
            }
            _ => return Ok(None),
        };
        self.stage = match (packet, std::mem::replace(&mut self.stage, Stage::Over)) {
            (Plain::Terms(terms), Stage::Greeting) if terms.number < self.hellos => {
                self.round_trip = self.since_sending + RETRY * (self.hellos - 1 - terms.number);
                self.since_sending = RETRY;
                accept(&terms, options)?
            }
            (Plain::Reply { share, .. }, Stage::Knocking { exchange, .. }) => {
                self.since_sending = RETRY;
                Stage::Proving(exchange.finish(share).ok_or(ClientError::Malformed)?)
            }
            (
                Plain::Ticket {
                    keys, challenge, ..
                },
                Stage::Proving(secret),
            ) => match secret.open(&keys, challenge) {
                Some(keys) => {
                    self.binding = Some(secret.binding());
                    return challenged(&keys, challenge).map(Some);
                }
                None => Stage::Proving(secret),
            },
            (Plain::WrongPassword { .. }, Stage::Proving(_)) => {
                return Err(ClientError::WrongPassword);
            }
            (Plain::Full { .. }, Stage::Proving(_)) => return Err(ClientError::Full),
            (_, stage) => stage,
        };
        Ok(None)
    }
}

fn accept(terms: &Terms, options: &ClientOptions) -> Result<Stage, ClientError> {
    if terms.game != tame(&options.game, LONGEST_NAME) {
        return Err(ClientError::Game(tame(terms.game, LONGEST_NAME)));
    }
    match (terms.has_password, &options.password) {
        (true, None) => return Err(ClientError::PasswordNeeded),
        (false, Some(_)) => return Err(ClientError::PasswordUnused),
        _ => {}
    }
    let (exchange, share) = Exchange::start(Side::Client, terms.game, options.password.as_deref());
    Ok(Stage::Knocking {
        cookie: terms.cookie,
        share,
        exchange: Box::new(exchange),
    })
}

/// Netcode's client, about to answer a challenge.
fn challenged(keys: &TrafficKeys, challenge: &[u8]) -> Result<NetcodeClient, ClientError> {
    if handshake::read(challenge) != Reading::Sealed {
        return Err(ClientError::Malformed);
    }
    let mut server_addresses = [None; 32];
    server_addresses[0] = Some(NOMINAL_ADDRESS);
    // The server has made the request with the true token, so the parts that go into one stay blank.
    let connect_token = ConnectToken {
        protocol_id: PROTOCOL_ID,
        client_to_server_key: keys.to_server,
        server_to_client_key: keys.to_client,
        server_addresses,
        timeout_seconds: NO_TIMEOUT,
        create_timestamp: 0,
        expire_timestamp: u64::MAX,
        client_id: 0,
        socket_id: 0,
        version_info: [0; _],
        xnonce: [0; _],
        private_data: [0; _],
    };
    let authentication = ClientAuthentication::Secure { connect_token };
    let mut netcode =
        NetcodeClient::new(Duration::ZERO, authentication).or(Err(ClientError::Malformed))?;
    netcode.process_packet(&mut challenge.to_vec());
    Ok(netcode)
}
