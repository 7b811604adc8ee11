//! Every body and collider is of one prop, mover or tile, and is as we would build it.

use super::fault::{Fault, ensure};
use super::layout::{Body, Collider, Handle, Shape};
use super::sets::Sets;
use crate::body::Kind;
use crate::props::island::Island;
use crate::props::parts;
use crate::surroundings::Surroundings;
use rapier3d_f64::prelude::{ColliderBuilder, Cuboid, RigidBodyBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeSet;

/// A collider is at its body's origin, and not turned.
const AT_ORIGIN: [f64; 7] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
/// Metres. The half sizes of every walker and craft are within these.
const MOVER_SIZES: std::ops::RangeInclusive<f64> = 0.1..=50.0;

pub fn check(sets: &Sets, island: &Island, around: &Surroundings) -> Result<(), Fault> {
    let mut claims = Claims {
        sets,
        colliders: BTreeSet::new(),
    };
    for member in &island.members {
        let Kind::Prop(prop) = &member.entry.body.kind else {
            return Err(Fault::Damaged("props"));
        };
        let (body, collider) = claims.body(member.handle.into_raw_parts())?;
        let twins = parts::of_prop(member.entry.id, prop);
        let is_same = member.radius == parts::radius(&*twins.1.shape)
            && is_like_body(body, twins.0)?
            && is_like_collider(collider, twins.1)?;
        usable(is_same)?;
    }
    for (&id, handle) in &island.kinematics {
        let (body, collider) = claims.body(handle.into_raw_parts())?;
        let Shape::Cuboid(half_size) = collider.shape else {
            return Err(Fault::Damaged("movers"));
        };
        ensure(
            half_size.iter().all(|half| MOVER_SIZES.contains(half)),
            "movers",
        )?;
        let twins = parts::of_mover(id, Cuboid::new(half_size.into()));
        usable(is_like_body(body, twins.0)? && is_like_collider(collider, twins.1)?)?;
    }
    for (tile, handle) in &island.scenery {
        usable(tile.exists(around, island.frame))?;
        if let Some(handle) = handle {
            let collider = claims.collider(self::handle(handle.into_raw_parts()), None)?;
            let (shape, _) = tile.build(around, island.frame).ok_or(Fault::Unusable)?;
            usable(is_like_collider(collider, parts::of_scenery(shape))?)?;
        }
    }
    let bodies = island.members.len() + island.kinematics.len();
    ensure(
        bodies == sets.bodies.len && claims.colliders.len() == sets.colliders.len,
        "owners",
    )
}

struct Claims<'a> {
    sets: &'a Sets<'a>,
    colliders: BTreeSet<Handle>,
}

impl<'a> Claims<'a> {
    fn body(&mut self, raw: (u32, u32)) -> Result<(&'a Body, &'a Collider), Fault> {
        let body = self
            .sets
            .bodies
            .get(handle(raw))
            .ok_or(Fault::Damaged("bodies"))?;
        let [only] = body.colliders[..] else {
            return Err(Fault::Damaged("bodies"));
        };
        ensure(body.ccd_thickness >= 0.0, "bodies")?;
        Ok((body, self.collider(only, Some(handle(raw)))?))
    }

    fn collider(&mut self, handle: Handle, parent: Option<Handle>) -> Result<&'a Collider, Fault> {
        let expected = parent.map(|parent| (parent, AT_ORIGIN));
        (self.sets.colliders.get(handle))
            .filter(|collider| collider.parent == expected && self.colliders.insert(handle))
            .ok_or(Fault::Damaged("colliders"))
    }
}

fn handle((index, generation): (u32, u32)) -> Handle {
    Handle { index, generation }
}

fn usable(holds: bool) -> Result<(), Fault> {
    holds.then_some(()).ok_or(Fault::Unusable)
}

fn as_stored<T: DeserializeOwned>(live: &impl Serialize) -> Result<T, Fault> {
    Ok(postcard::from_bytes(&postcard::to_stdvec(live)?)?)
}

/// In all that no step changes.
fn is_like_body(body: &Body, twin: RigidBodyBuilder) -> Result<bool, Fault> {
    let twin: Body = as_stored(&twin.build())?;
    Ok(body.damping == twin.damping
        && body.gravity_scale == twin.gravity_scale
        && body.is_gyroscopic == twin.is_gyroscopic
        && body.ccd_settings == twin.ccd_settings
        && body.sleep_thresholds == twin.sleep_thresholds
        && body.settings == twin.settings)
}

/// In all but its place.
fn is_like_collider(collider: &Collider, twin: ColliderBuilder) -> Result<bool, Fault> {
    let twin: Collider = as_stored(&twin.build())?;
    Ok(collider.coll_type == twin.coll_type
        && collider.shape == twin.shape
        && collider.mass == twin.mass
        && collider.settings == twin.settings)
}
