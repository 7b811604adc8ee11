//! What never changes about a body: its design, and a walker's name. It is sent when a client first
//! sees the body.

use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use crate::text::{LONGEST_NAME, tame};
use farlands_sim::{
    Body, Craft, DVec3, Design, Frame, Kind, Motion, Position, Prop, Shape, Universe,
};
use std::collections::HashMap;

/// A longer design would leave a snapshot no room for the rest.
const LONGEST_DESIGN: usize = 640;

#[derive(Clone, Debug)]
pub struct Identity {
    pub kind: Kind,
    pub name: String,
}

/// An identity, ready to be written.
#[derive(Debug)]
pub enum Introduction {
    Walker(String),
    /// One of [`listed`].
    Listed(usize),
    Spelled(Vec<u8>),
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
        match (self.0.get(&bytes), kind) {
            (Some(&index), _) => Introduction::Listed(index),
            (None, Kind::Prop(prop)) if bytes.len() > LONGEST_DESIGN => {
                Introduction::Spelled(spelled(&boxed(prop).into()))
            }
            _ => Introduction::Spelled(bytes),
        }
    }
}

/// A box round a prop's centre that holds it.
fn boxed(prop: &Prop) -> Prop {
    let mut half = DVec3::splat(1e-3);
    for part in &prop.parts {
        let corners = |half: DVec3| {
            let sign = |corner: u32, axis: u32| f64::from(corner >> axis & 1) * 2.0 - 1.0;
            (0..8)
                .map(|n| half * DVec3::new(sign(n, 0), sign(n, 1), sign(n, 2)))
                .collect()
        };
        let points: Vec<DVec3> = match part.shape {
            Shape::Ball(radius) => corners(DVec3::splat(radius)),
            Shape::Box(half) => corners(half),
            Shape::Cylinder {
                radius,
                half_height,
            } => corners(DVec3::new(radius, radius, half_height)),
            Shape::Capsule {
                radius,
                half_height,
            } => corners(DVec3::Z * half_height + radius),
            Shape::Convex(ref points) => points.clone(),
            _ => Vec::new(),
        };
        for point in points {
            half = half.max((part.offset + part.rotation * point).abs());
        }
    }
    Prop::new(Shape::Box(half.min(DVec3::splat(500.0))), prop.mass)
}

impl Introduction {
    pub fn write(&self, out: &mut Writer) {
        match self {
            Self::Walker(name) => {
                out.number(0, 1);
                out.blob(name.as_bytes());
            }
            Self::Spelled(bytes) => {
                out.number(1, 1);
                out.blob(bytes);
            }
            Self::Listed(index) => out.number(*index as u64 + 2, 1),
        }
    }
}

impl Identity {
    pub fn read(universe: &Universe, from: &mut Reader) -> Result<Self, Malformed> {
        let (kind, name) = match from.count(1, usize::MAX)? {
            0 => {
                let name = from.blob(LONGEST_NAME)?;
                (
                    Design::Walker.into(),
                    tame(&String::from_utf8_lossy(&name), LONGEST_NAME),
                )
            }
            1 => {
                let design: Design =
                    postcard::from_bytes(&from.blob(LONGEST_DESIGN)?).or(Err(Malformed))?;
                (checked(design, universe)?, String::new())
            }
            code => (
                checked(listed(universe, code - 2).ok_or(Malformed)?, universe)?,
                String::new(),
            ),
        };
        Ok(Self { kind, name })
    }
}

fn checked(design: Design, universe: &Universe) -> Result<Kind, Malformed> {
    let body = Body::new(design, Motion::at(Frame::Space, Position::ORIGIN));
    body.check(universe).or(Err(Malformed))?;
    Ok(body.kind)
}
