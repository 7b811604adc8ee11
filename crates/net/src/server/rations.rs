//! How much of the handshake a server does, so that a flood takes a bounded part of each tick and
//! guesses come slowly.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

/// In one tick.
const MOST_HELLOS: u32 = 64;
pub const MOST_EXCHANGES: u32 = 16;
/// In one second, to one address.
const MOST_ANSWERS: u32 = 20;
/// In one second, for one host. It cannot use up the 2,048 tokens that netcode remembers at once.
const MOST_HOST_EXCHANGES: u32 = 120;
const MOST_GUESSES: u32 = 5;

/// What has been used so far in this tick and this second.
#[derive(Default)]
pub struct Rations {
    hellos: u32,
    exchanges: u32,
    answers: HashMap<SocketAddr, u32>,
    host_exchanges: HashMap<IpAddr, u32>,
    guesses: HashMap<IpAddr, u32>,
}

impl Rations {
    pub fn start_tick(&mut self) {
        (self.hellos, self.exchanges) = (0, 0);
    }

    pub fn start_second(&mut self) {
        self.answers.clear();
        self.host_exchanges.clear();
        self.guesses.clear();
    }

    /// Anyone can forge these, so the tick's limit comes before anything is stored.
    pub fn take_hello(&mut self, from: SocketAddr) -> bool {
        self.hellos < MOST_HELLOS && self.take_answer(from) && take(&mut self.hellos, MOST_HELLOS)
    }

    pub fn take_answer(&mut self, from: SocketAddr) -> bool {
        take(self.answers.entry(from).or_default(), MOST_ANSWERS)
    }

    pub fn take_exchange(&mut self, from: SocketAddr) -> bool {
        self.exchanges < MOST_EXCHANGES
            && take(
                self.host_exchanges.entry(host(from)).or_default(),
                MOST_HOST_EXCHANGES,
            )
            && take(&mut self.exchanges, MOST_EXCHANGES)
    }

    pub fn may_guess(&self, from: SocketAddr) -> bool {
        self.guesses.get(&host(from)) < Some(&MOST_GUESSES)
    }

    pub fn count_wrong_guess(&mut self, from: SocketAddr) {
        *self.guesses.entry(host(from)).or_default() += 1;
    }
}

fn take(used: &mut u32, most: u32) -> bool {
    let is_left = *used < most;
    *used += u32::from(is_left);
    is_left
}

/// One IPv6 machine can send from any address of its /64.
fn host(address: SocketAddr) -> IpAddr {
    match address.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_gets_no_more_guesses_from_another_port_or_address() {
        for (guesser, same, other) in [
            ("192.0.2.1:1", "192.0.2.1:2", "192.0.2.2:1"),
            (
                "[::ffff:192.0.2.1]:1",
                "192.0.2.1:1",
                "[::ffff:192.0.2.2]:1",
            ),
            ("[2001:db8::1]:1", "[2001:db8::2]:1", "[2001:db8:0:1::1]:1"),
        ] {
            let [guesser, same, other] = [guesser, same, other].map(|it| it.parse().unwrap());
            let mut rations = Rations::default();
            (0..MOST_GUESSES).for_each(|_| rations.count_wrong_guess(guesser));
            assert!(
                !rations.may_guess(same) && rations.may_guess(other),
                "{guesser}"
            );
        }
    }
}
