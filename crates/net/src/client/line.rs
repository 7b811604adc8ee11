//! A client's socket: the handshake, and sealed packets once it is through.

use super::ClientOptions;
use crate::ClientError;
use crate::handshake::{
    self, NOMINAL_ADDRESS, PROTOCOL_ID, Plain, Reading, TOKEN_LIFE, Tag, Terms,
};
use crate::socket::{BUFFER, Socket};
use crate::text::{LONGEST_NAME, tame};
use renetcode::{ClientAuthentication, ConnectToken, NetcodeClient, generate_random_bytes};
use std::net::SocketAddr;
use std::time::Duration;

const RETRY: Duration = Duration::from_millis(250);
/// In one poll, so that a flood cannot hold a frame up for ever.
const MOST_DATAGRAMS: usize = 2048;

pub struct Line {
    socket: Box<dyn Socket>,
    server: SocketAddr,
    /// Plain answers repeat it, so only someone on the path can forge one.
    nonce: u64,
    /// How many have been sent. Each adds its number to the nonce, which times its answer.
    hellos: u32,
    since_hello: Duration,
    sealed: Option<Box<Sealed>>,
    /// Of the hello.
    pub round_trip: Duration,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

struct Sealed {
    netcode: NetcodeClient,
    key: handshake::Key,
    cookie: Tag,
}

impl Line {
    pub fn new(socket: Box<dyn Socket>, server: SocketAddr) -> Self {
        Self {
            socket,
            server,
            nonce: u64::from_le_bytes(generate_random_bytes()),
            hellos: 0,
            since_hello: RETRY,
            sealed: None,
            round_trip: Duration::ZERO,
            bytes_sent: 0,
            bytes_received: 0,
        }
    }

    pub fn is_open(&self) -> bool {
        self.sealed
            .as_ref()
            .is_some_and(|sealed| sealed.netcode.is_connected())
    }

    /// Takes the handshake further, and returns the payloads that have come.
    pub fn poll(
        &mut self,
        elapsed: Duration,
        options: &ClientOptions,
    ) -> Result<Vec<Vec<u8>>, ClientError> {
        let (mut buffer, mut payloads) = ([0; BUFFER], Vec::new());
        self.since_hello += elapsed;
        for _ in 0..MOST_DATAGRAMS {
            let Some((length, from)) = self.socket.receive(&mut buffer) else {
                break;
            };
            if (from.ip(), from.port()) != (self.server.ip(), self.server.port()) {
                continue;
            }
            self.bytes_received += length as u64;
            let (bytes, is_open) = (&mut buffer[..length], self.is_open());
            match (handshake::read(bytes), &mut self.sealed) {
                (Reading::Sealed, Some(sealed)) => {
                    payloads.extend(sealed.netcode.process_packet(bytes).map(<[u8]>::to_vec));
                    if sealed.netcode.is_disconnected() && !is_open {
                        return Err(ClientError::Full);
                    }
                }
                _ if is_open => {}
                (
                    Reading::Foreign {
                        version,
                        is_hello: false,
                    },
                    None,
                ) => return Err(ClientError::Version(version)),
                (Reading::Plain(Plain::Terms(terms)), None)
                    if terms.nonce ^ self.nonce < self.hellos.into() =>
                {
                    self.accept(&terms, options)?
                }
                (Reading::Plain(Plain::WrongPassword { nonce }), _) if nonce == self.nonce => {
                    return Err(ClientError::WrongPassword);
                }
                (Reading::Plain(Plain::Full { nonce }), _) if nonce == self.nonce => {
                    return Err(ClientError::Full);
                }
                _ => {}
            }
        }
        if !self.is_open()
            && let Some(bytes) = self.overture(elapsed)
        {
            self.bytes_sent += bytes.len() as u64;
            self.socket.send(&bytes, self.server);
        }
        Ok(payloads)
    }

    fn accept(&mut self, terms: &Terms, options: &ClientOptions) -> Result<(), ClientError> {
        if terms.game != tame(&options.game, LONGEST_NAME) {
            return Err(ClientError::Game(tame(terms.game, LONGEST_NAME)));
        }
        match (terms.has_password, &options.password) {
            (true, None) => return Err(ClientError::PasswordNeeded),
            (false, Some(_)) => return Err(ClientError::PasswordUnused),
            _ => {}
        }
        let (key, now) = (
            options.key(terms.salt),
            Duration::from_secs(terms.seconds.into()),
        );
        let id = u64::from_le_bytes(generate_random_bytes());
        // Both ends keep their own timeouts, so netcode's is turned off.
        let token = ConnectToken::generate(
            now,
            PROTOCOL_ID,
            TOKEN_LIFE,
            id,
            -1,
            vec![NOMINAL_ADDRESS],
            None,
            &key.for_tokens(),
        );
        let connect_token = token.or(Err(ClientError::Malformed))?;
        let netcode = NetcodeClient::new(now, ClientAuthentication::Secure { connect_token });
        let netcode = netcode.or(Err(ClientError::Malformed))?;
        self.sealed = Some(Box::new(Sealed {
            netcode,
            key,
            cookie: terms.cookie,
        }));
        let later_hellos = self.hellos - 1 - (terms.nonce ^ self.nonce) as u32;
        self.round_trip = self.since_hello + RETRY * later_hellos;
        Ok(())
    }

    /// The packet of the handshake that is due, if one is.
    fn overture(&mut self, elapsed: Duration) -> Option<Vec<u8>> {
        let nonce = self.nonce;
        let Some(sealed) = &mut self.sealed else {
            return (self.since_hello >= RETRY).then(|| {
                let nonce = nonce ^ u64::from(self.hellos);
                (self.since_hello, self.hellos) = (Duration::ZERO, self.hellos + 1);
                Plain::Hello { nonce }.write()
            });
        };
        let (request, _) = sealed.netcode.update(elapsed)?;
        if handshake::expiry(request).is_none() {
            return Some(request.to_vec());
        }
        let cookie = sealed.cookie;
        let proof = sealed.key.sign(&[&cookie[..], request].concat());
        Some(
            Plain::Knock {
                nonce,
                cookie,
                proof,
                request,
            }
            .write(),
        )
    }

    pub fn send(&mut self, payload: &[u8]) {
        if let Some(sealed) = &mut self.sealed
            && let Ok((_, bytes)) = sealed.netcode.generate_payload_packet(payload)
        {
            self.bytes_sent += bytes.len() as u64;
            self.socket.send(bytes, self.server);
        }
    }

    /// Tells the server, so that the slot is free at once.
    pub fn close(&mut self) {
        if let Some(mut sealed) = self.sealed.take()
            && let Ok((_, bytes)) = sealed.netcode.disconnect()
        {
            for _ in 0..4 {
                self.socket.send(bytes, self.server);
            }
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.close();
    }
}
