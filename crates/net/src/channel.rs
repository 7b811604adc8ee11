//! What one connection's sealed packets hold: renet's packets for reliable messages, and then one
//! loose part that is never sent again.
//!
//! Renet would send each acknowledgement as a datagram of its own, and acknowledge that in turn.
//! Here they ride along, and cease when there is nothing to say.

use crate::error::{Malformed, Parting, SendError};
use crate::player_key::Claim;
use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The most bytes in one of a game's reliable messages.
pub const MOST_MESSAGE_BYTES: usize = 1 << 16;

/// Bytes of a message in one of renet's. It never has to slice them.
pub const FRAGMENT: usize = 1150;
/// Bytes up to which parts share a datagram.
const SHARED: usize = 1200;
/// Bytes that may wait for their acknowledgement.
const BACKLOG: usize = 1 << 20;
pub const RESEND: Duration = Duration::from_millis(300);
/// How long acknowledgements go on after the last message.
const AFTERMATH: Duration = Duration::from_millis(500);
const HEARTBEAT: Duration = Duration::from_millis(250);

/// The first byte of a loose part.
pub const PLAY: u8 = 0;
pub const FAREWELL: u8 = 1;

/// A reliable message.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Note<'a> {
    /// From the client, first.
    Join {
        name: &'a str,
        claim: Option<Claim>,
    },
    /// From the server: its world, packed.
    Offer {
        hash: [u8; 32],
        length: u64,
    },
    /// From a client that does not have that world.
    Fetch,
    Piece(&'a [u8]),
    /// From a client that has it.
    Ready,
    Game(&'a [u8]),
}

impl<'a> Note<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Malformed> {
        postcard::from_bytes(bytes).or(Err(Malformed))
    }
}

pub fn farewell(reason: &Parting) -> Vec<u8> {
    postcard::to_extend(reason, vec![0, FAREWELL]).unwrap_or_default()
}

pub struct Channel {
    renet: RenetClient,
    /// How many of renet's messages have been read, and how far ahead of that others may be.
    read: u64,
    window: u64,
    /// The start of a message.
    partial: Vec<u8>,
    /// Since the last reliable message, either way.
    calm: Duration,
    /// Since the last datagram that it made.
    mute: Duration,
}

impl Channel {
    pub fn of_server() -> Self {
        Self::new(48, 1 << 20, 1 << 14)
    }

    /// Behind one lost piece of a world, much can pile up.
    pub fn of_client() -> Self {
        Self::new(2, 1 << 26, 1 << 16)
    }

    /// It sends so many fragments at once, and keeps so many bytes and messages that are out of order.
    fn new(fragments: u64, bytes: usize, window: u64) -> Self {
        let channel = |max_memory_usage_bytes| {
            let send_type = SendType::ReliableOrdered {
                resend_time: RESEND,
            };
            vec![ChannelConfig {
                channel_id: 0,
                max_memory_usage_bytes,
                send_type,
            }]
        };
        // Renet names its sending side after the client, at either end.
        let renet = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: fragments * (FRAGMENT as u64 + 1),
            client_channels_config: channel(BACKLOG),
            server_channels_config: channel(bytes),
        });
        Self {
            renet,
            read: 0,
            window,
            partial: Vec::new(),
            calm: AFTERMATH,
            mute: HEARTBEAT,
        }
    }

    /// Bytes that have been sent and not acknowledged.
    pub fn backlog(&self) -> usize {
        BACKLOG - self.renet.channel_available_memory(0)
    }

    pub fn send(&mut self, note: &Note) -> Result<(), SendError> {
        if let Note::Game(bytes) = note {
            SendError::check(bytes, MOST_MESSAGE_BYTES)?;
        }
        let bytes = postcard::to_stdvec(note).unwrap_or_default();
        let count = bytes.len().div_ceil(FRAGMENT);
        if self.backlog() + bytes.len() + count > BACKLOG {
            return Err(SendError::Congested);
        }
        self.calm = Duration::ZERO;
        for (index, fragment) in (1..).zip(bytes.chunks(FRAGMENT)) {
            self.renet
                .send_message(0, [&[u8::from(index < count)], fragment].concat());
        }
        Ok(())
    }

    /// The bytes of the next whole [`Note`].
    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, Malformed> {
        while let Some(message) = self.renet.receive_message(0) {
            self.read += 1;
            let (&has_more, fragment) = message.split_first().ok_or(Malformed)?;
            self.partial.extend(fragment);
            if self.partial.len() > MOST_MESSAGE_BYTES + 8 {
                return Err(Malformed);
            } else if has_more == 0 {
                return Ok(Some(std::mem::take(&mut self.partial)));
            }
        }
        Ok(None)
    }

    /// Takes in a payload, and returns its loose part, which may be empty.
    pub fn open<'a>(&mut self, payload: &'a [u8]) -> Result<&'a [u8], Malformed> {
        let (&count, mut rest) = payload.split_first().ok_or(Malformed)?;
        for _ in 0..count {
            let length = u16::from_le_bytes(*take(&mut rest, 2)?.first_chunk().ok_or(Malformed)?);
            let packet = take(&mut rest, length.into())?;
            if self.has_messages(packet)? {
                self.calm = Duration::ZERO;
            }
            self.renet.process_packet(packet);
        }
        (!self.renet.is_disconnected())
            .then_some(rest)
            .ok_or(Malformed)
    }

    /// Lets only acknowledgements and whole messages by. Renet 2.0 panics at a slice past the last,
    /// and keeps any number of empty messages.
    fn has_messages(&self, mut packet: &[u8]) -> Result<bool, Malformed> {
        const MESSAGES: &[u8] = &[0];
        const ACKNOWLEDGEMENT: &[u8] = &[4];
        match take(&mut packet, 1)? {
            ACKNOWLEDGEMENT => Ok(false),
            MESSAGES => {
                varint(&mut packet)?;
                take(&mut packet, 3)?;
                while !packet.is_empty() {
                    let (id, length) = (varint(&mut packet)?, varint(&mut packet)?);
                    if id > self.read + self.window {
                        return Err(Malformed);
                    }
                    take(&mut packet, usize::try_from(length).or(Err(Malformed))?)?;
                }
                Ok(true)
            }
            _ => Err(Malformed),
        }
    }

    /// Makes the payloads that are due. `play` is the pieces of a loose part, or none.
    pub fn flush(&mut self, elapsed: Duration, play: &[&[u8]], mut send: impl FnMut(&[u8])) {
        if self.calm < AFTERMATH && self.backlog() > 0 {
            self.calm = Duration::ZERO;
        }
        let mut payload = Vec::with_capacity(SHARED);
        payload.push(0);
        let mut make_room = |payload: &mut Vec<u8>, length: usize| {
            if payload.len() > 1 && payload.len() + length > SHARED {
                send(payload);
                payload.truncate(1);
                payload[0] = 0;
            }
        };
        if self.calm < AFTERMATH {
            // The backlog is looked at again, however long this frame was.
            self.calm += elapsed.min(AFTERMATH / 2);
            self.renet.update(elapsed);
            for packet in self.renet.get_packets_to_send() {
                make_room(&mut payload, 2 + packet.len());
                payload[0] += 1;
                payload.extend((packet.len() as u16).to_le_bytes());
                payload.extend(packet);
            }
        }
        if !play.is_empty() {
            make_room(
                &mut payload,
                1 + play.iter().map(|piece| piece.len()).sum::<usize>(),
            );
            payload.push(PLAY);
            play.iter()
                .for_each(|piece| payload.extend_from_slice(piece));
        }
        self.mute += elapsed;
        if payload.len() > 1 || self.mute >= HEARTBEAT {
            self.mute = Duration::ZERO;
            send(&payload);
        }
    }
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8], Malformed> {
    bytes.split_off(..length).ok_or(Malformed)
}

/// As in QUIC (RFC 9000, section 16), which renet follows.
fn varint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let first = take(bytes, 1)?[0];
    let rest = take(bytes, (1 << (first >> 6)) - 1)?;
    Ok((rest.iter()).fold(u64::from(first & 63), |value, &byte| {
        value << 8 | u64::from(byte)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(16);

    fn pass(from: &mut Channel, to: &mut Channel, mut arrives: impl FnMut() -> bool) {
        from.flush(TICK, &[], |payload| {
            assert!(payload.len() <= renetcode2::NETCODE_MAX_PAYLOAD_BYTES);
            if arrives() {
                to.open(payload).unwrap();
            }
        });
    }

    #[test]
    fn messages_of_every_length_arrive_once_and_in_order_through_loss() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut server, mut client) = (Channel::of_server(), Channel::of_client());
        let lengths = [
            0,
            1,
            FRAGMENT - 4,
            FRAGMENT - 3,
            FRAGMENT - 2,
            FRAGMENT,
            MOST_MESSAGE_BYTES,
        ];
        let messages = lengths.map(|length| (0..length).map(|_| random.u8(..)).collect::<Vec<_>>());
        for message in &messages {
            client.send(&Note::Game(message)).unwrap();
        }
        let mut got = Vec::new();
        for _ in 0..600 {
            pass(&mut client, &mut server, || random.f64() > 0.3);
            pass(&mut server, &mut client, || random.f64() > 0.3);
            got.extend(std::iter::from_fn(|| server.receive().unwrap()));
        }
        let got: Vec<Note> = got.iter().map(|bytes| Note::read(bytes).unwrap()).collect();
        assert!(
            got.into_iter()
                .eq(messages.iter().map(|message| Note::Game(message)))
        );
        assert_eq!(client.backlog(), 0);
    }

    #[test]
    fn a_slice_past_the_last_and_a_message_far_ahead_are_refused() {
        let slice = [2, 0, 0, 0, 9, 1, 1, 7];
        let far_ahead = [0, 0, 0, 0, 1, 0xbf, 255, 255, 255, 0];
        for packet in [&slice[..], &far_ahead] {
            let payload = [&[1, packet.len() as u8, 0], packet].concat();
            assert_eq!(Channel::of_server().open(&payload), Err(Malformed));
        }
    }
}
