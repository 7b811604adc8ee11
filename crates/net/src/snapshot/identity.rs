//! What never changes about a body: its design, and a walker's name. It is sent when a client first
//! sees the body.

use super::lesson::Pieces;
use crate::bits::{Reader, Writer, nearest_tick};
use crate::error::Malformed;
use crate::packing::{deflated, inflated};
use crate::text::{LONGEST_NAME, tame};
use farlands_sim::{Body, BodyId, Craft, Design, Frame, Kind, Motion, Position, Prop, Universe};
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::sync::Arc;

/// A longer design would leave a snapshot no room for the rest.
const LONGEST_SPELLED: usize = 320;
/// More than a prop's parts and points can take.
const LONGEST_DESIGN: usize = 32 << 20;

/// The player who has launched a body, and the tick.
pub type Launcher = (BodyId, u64);

#[derive(Clone, Debug)]
pub struct Identity {
    pub kind: Kind,
    pub name: String,
    pub launcher: Option<Launcher>,
}

/// An identity, ready to be written.
#[derive(Debug)]
pub enum Introduction {
    Walker(String),
    Spelled(Vec<u8>),
    Taught(LongDesign),
    /// One of [`listed`].
    Listed(usize),
}

/// A design that goes ahead of its first body.
#[derive(Debug)]
pub struct LongDesign {
    pub deflated: Arc<[u8]>,
    pub digest: [u8; 32],
}

/// The designs that both ends know: the stock craft, then those of the plan's bodies.
fn listed(universe: &Universe, index: usize) -> Option<Design> {
    match index {
        0 => Some(Craft::rover().into()),
        1 => Some(Craft::ship().into()),
        _ => Some(universe.plan().bodies.get(index - 2)?.design.clone()),
    }
}

fn spelled(design: &Design) -> Vec<u8> {
    postcard::to_stdvec(design).unwrap_or_default()
}

/// Finds a design among those that are [`listed`].
#[derive(Debug)]
pub struct Catalogue(HashMap<Vec<u8>, usize>);

impl Catalogue {
    pub fn of(universe: &Universe) -> Self {
        let mut places = HashMap::new();
        for (index, design) in (0..).map_while(|index| listed(universe, index)).enumerate() {
            places.entry(spelled(&design)).or_insert(index);
        }
        Self(places)
    }

    pub fn introduce(&self, name: &str, kind: &Kind) -> Introduction {
        let bytes = match kind {
            Kind::Craft(chassis) => spelled(&chassis.craft.into()),
            Kind::Prop(prop) => spelled(&Prop::clone(prop).into()),
            _ => return Introduction::Walker(tame(name, LONGEST_NAME)),
        };
        match self.0.get(&bytes) {
            Some(&index) => Introduction::Listed(index),
            None if bytes.len() > LONGEST_SPELLED => Introduction::Taught(LongDesign {
                deflated: deflated(&bytes).into(),
                digest: Sha256::digest(&bytes).into(),
            }),
            None => Introduction::Spelled(bytes),
        }
    }
}

impl Introduction {
    /// `twin` is a body with the same long design, which the client has.
    pub fn write(&self, launcher: Option<Launcher>, twin: Option<BodyId>, out: &mut Writer) {
        match self {
            Self::Walker(name) => {
                out.number(0, 1);
                return out.blob(name.as_bytes());
            }
            Self::Spelled(bytes) => {
                out.number(1, 1);
                out.blob(bytes);
            }
            Self::Taught(_) => {
                out.number(2, 1);
                out.flag(twin.is_some());
                twin.inspect(|id| out.number(id.0, 6));
            }
            Self::Listed(index) => out.number(*index as u64 + 3, 1),
        }
        out.flag(launcher.is_some());
        if let Some((player, tick)) = launcher {
            out.number(player.0, 6);
            out.put(tick, 16);
        }
    }
}

impl Identity {
    /// Of a body in the snapshot of a tick.
    pub fn read(
        (id, tick): (BodyId, u64),
        universe: &Universe,
        (pieces, kind_of): (&Pieces, impl Fn(BodyId) -> Option<Kind>),
        from: &mut Reader,
    ) -> Result<Self, Malformed> {
        let check = |design: Option<Design>| checked(design.ok_or(Malformed)?, universe);
        let kind = match from.count(1, usize::MAX)? {
            0 => {
                let name = tame(
                    &String::from_utf8_lossy(&from.blob(LONGEST_NAME)?),
                    LONGEST_NAME,
                );
                return Ok(Self {
                    kind: Design::Walker.into(),
                    name,
                    launcher: None,
                });
            }
            1 => check(postcard::from_bytes(&from.blob(LONGEST_SPELLED)?).ok())?,
            2 if from.flag()? => kind_of(BodyId(from.number(6)?)).ok_or(Malformed)?,
            2 => check(
                inflated(&pieces.joined(id), LONGEST_DESIGN)
                    .and_then(|own| postcard::from_bytes(&own).ok()),
            )?,
            code => check(listed(universe, code - 3))?,
        };
        let launcher = match from.flag()? {
            true => Some((BodyId(from.number(6)?), nearest_tick(from.take(16)?, tick))),
            false => None,
        };
        Ok(Self {
            kind,
            name: String::new(),
            launcher,
        })
    }
}

fn checked(design: Design, universe: &Universe) -> Result<Kind, Malformed> {
    let body = Body::new(design, Motion::at(Frame::Space, Position::ORIGIN));
    body.check(universe).or(Err(Malformed))?;
    Ok(body.kind)
}
