//! The server's side of the handshake: from a stranger's hello to a ticket.

use super::ServerOptions;
use super::rations::{MOST_EXCHANGES, Rations};
use super::sessions::Sessions;
use crate::handshake::{Nonce, Plain, STEP_LIFE, Terms};
use crate::keys::{Exchange, Key, Secret, Share, Side, Tag};
use crate::text::{LONGEST_NAME, tame};
use std::collections::{HashMap, VecDeque};
use std::net::SocketAddr;

/// Past this the oldest is forgotten, which in the worst flood has had 256 ticks to finish.
const MOST_ATTEMPTS: usize = 256 * MOST_EXCHANGES as usize;

/// One exchange. It keeps its answers, so that a packet that comes again gets the same one.
struct Attempt {
    secret: Secret,
    share: Share,
    ticket: Option<Vec<u8>>,
}

pub struct Lobby {
    game: String,
    password: Option<String>,
    cookie_key: Key,
    /// Only for addresses that have shown a cookie.
    attempts: HashMap<(SocketAddr, Nonce), Attempt>,
    /// The same from oldest to newest, each with the second at which it began.
    ages: VecDeque<(u64, (SocketAddr, Nonce))>,
    rations: Rations,
    /// Seconds since the server started.
    now: u64,
}

impl Lobby {
    pub fn new(options: &ServerOptions) -> Self {
        Self {
            game: tame(&options.game, LONGEST_NAME),
            password: options.password.clone(),
            cookie_key: Key::random(),
            attempts: HashMap::new(),
            ages: VecDeque::new(),
            rations: Rations::default(),
            now: 0,
        }
    }

    pub fn tick(&mut self, now: u64) {
        self.rations.start_tick();
        if now != std::mem::replace(&mut self.now, now) {
            self.rations.start_second();
            self.forget();
        }
    }

    fn forget(&mut self) {
        while let Some((began, name)) = self.ages.front()
            && (began + u64::from(STEP_LIFE) <= self.now || self.ages.len() > MOST_ATTEMPTS)
        {
            self.attempts.remove(name);
            self.ages.pop_front();
        }
    }

    /// What to send back, which is never longer than what came.
    pub fn answer(
        &mut self,
        packet: Plain,
        from: SocketAddr,
        sessions: &mut Sessions,
    ) -> Option<Vec<u8>> {
        match packet {
            Plain::Hello { nonce, number } => self.greet(from, nonce, number),
            _ if sessions.is_connected(from) => None,
            Plain::Knock {
                nonce,
                cookie,
                share,
            } if self.is_cookie_of(from, &cookie) => self.exchange(from, nonce, share),
            Plain::Proof { nonce, proof } => self.judge(from, nonce, &proof, sessions),
            _ => None,
        }
    }

    /// What a cookie signs. One is good in its own epoch and the next.
    fn stamp(&self, from: SocketAddr, epochs_ago: u64) -> Vec<u8> {
        let epoch = self.now / u64::from(STEP_LIFE) + 1 - epochs_ago;
        format!("{from} {epoch}").into_bytes()
    }

    fn is_cookie_of(&self, from: SocketAddr, cookie: &Tag) -> bool {
        (0..2).any(|age| self.cookie_key.has_signed(&self.stamp(from, age), cookie))
    }

    pub fn greet(&mut self, from: SocketAddr, nonce: Nonce, number: u32) -> Option<Vec<u8>> {
        self.rations.take_hello(from).then(|| {
            let terms = Terms {
                nonce,
                cookie: self.cookie_key.sign(&self.stamp(from, 0)),
                number,
                game: &self.game,
                has_password: self.password.is_some(),
            };
            Plain::Terms(terms).write()
        })
    }

    fn exchange(&mut self, from: SocketAddr, nonce: Nonce, theirs: Share) -> Option<Vec<u8>> {
        if !self.rations.take_answer(from) {
            return None;
        } else if let Some(&Attempt { share, .. }) = self.attempts.get(&(from, nonce)) {
            return Some(Plain::Reply { nonce, share }.write());
        } else if !self.rations.take_exchange(from) {
            return None;
        }
        let (exchange, share) = Exchange::start(Side::Server, &self.game, self.password.as_deref());
        let attempt = Attempt {
            secret: exchange.finish(theirs)?,
            share,
            ticket: None,
        };
        self.attempts.insert((from, nonce), attempt);
        self.ages.push_back((self.now, (from, nonce)));
        self.forget();
        Some(Plain::Reply { nonce, share }.write())
    }

    fn judge(
        &mut self,
        from: SocketAddr,
        nonce: Nonce,
        proof: &Tag,
        sessions: &mut Sessions,
    ) -> Option<Vec<u8>> {
        let attempt = self.attempts.get_mut(&(from, nonce))?;
        // A right proof waits too, or silence would tell a guesser that the guess was wrong.
        if !self.rations.may_guess(from) || !self.rations.take_answer(from) {
            return None;
        } else if !attempt.secret.is_proved_by(proof) {
            self.rations.count_wrong_guess(from);
            return Some(Plain::WrongPassword { nonce }.write());
        }
        if attempt.ticket.is_none() {
            let Some((keys, challenge)) = sessions.invite(from, attempt.secret.binding()) else {
                return Some(Plain::Full { nonce }.write());
            };
            let ticket = Plain::Ticket {
                nonce,
                keys: attempt.secret.seal(&keys, &challenge),
                challenge: &challenge,
            };
            attempt.ticket = Some(ticket.write());
        }
        attempt.ticket.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::Ipv4Addr;

    /// Knocks from each of `hosts` in one tick. Returns how many were answered.
    fn flood(lobby: &mut Lobby, hosts: impl Iterator<Item = u32>, has_cookie: bool) -> usize {
        let (_, share) = Exchange::start(Side::Client, "", None);
        let mut sessions = Sessions::new(1);
        let knock = |host: u32| {
            let from = SocketAddr::new(Ipv4Addr::from(host).into(), fastrand::u16(..));
            let cookie = lobby.cookie_key.sign(&lobby.stamp(from, 0));
            let knock = Plain::Knock {
                nonce: fastrand::u64(..).to_le_bytes(),
                cookie: if has_cookie { cookie } else { [0; 16] },
                share,
            };
            lobby.answer(knock, from, &mut sessions)
        };
        hosts.filter_map(knock).count()
    }

    #[test]
    fn knocks_without_a_cookie_cost_no_memory_and_nobody_their_turn() {
        let mut lobby = Lobby::new(&ServerOptions::default());
        assert_eq!(flood(&mut lobby, 0..1000, false), 0);
        assert!(lobby.attempts.is_empty());
        assert_eq!(flood(&mut lobby, 0..1000, true), 16);
    }

    #[test]
    fn one_host_leaves_most_exchanges_to_the_others() {
        let (mut lobby, mut answered) = (Lobby::new(&ServerOptions::default()), 0);
        for _ in 0..60 {
            lobby.tick(0);
            answered += flood(&mut lobby, [1; 20].into_iter(), true);
        }
        assert_eq!(answered, 120);
        assert_eq!(flood(&mut lobby, 2..3, true), 1);
    }

    #[test]
    fn attempts_are_bounded_and_then_forgotten() {
        let mut lobby = Lobby::new(&ServerOptions::default());
        for tick in 0..260 {
            lobby.tick(tick / 60);
            assert_eq!(flood(&mut lobby, 0..16, true), 16);
        }
        assert_eq!(lobby.attempts.len(), MOST_ATTEMPTS);
        lobby.tick(20);
        assert!(lobby.attempts.is_empty() && lobby.ages.is_empty());
    }
}
