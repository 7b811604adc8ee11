//! The lengths in a file that fall short of a range, and what to say of each.

use super::code::{Code, before};
use super::constants::{Constants, Quantity, is_in_definition};
use super::distances::{Purpose, purpose};
use super::lexer::Class;
use super::{Finding, Kind};
use crate::range::WorldRange;
use crate::text::shown;

/// Map units. Anything shorter was chosen for play, and does not stand for "the whole world".
const SHORTEST: f64 = 4000.0;

pub struct Site {
    pub quantity: Quantity,
    pub kind: Kind,
    purpose: Purpose,
}

pub fn short_of(code: &Code, constants: &Constants, range: WorldRange) -> Vec<Site> {
    let (mut sites, mut at) = (Vec::new(), 0);
    let units = range.units() as f64;
    while at < code.tokens.len() {
        let Some(quantity) = constants.quantity(code, at) else {
            at += 1;
            continue;
        };
        at = quantity.run.end;
        let length = quantity.value.abs();
        if !(SHORTEST..2.0 * units).contains(&length) || is_in_definition(code, quantity.run.start)
        {
            continue;
        }
        let Some(purpose) = purpose(code, &quantity.run, quantity.value < 0.0) else {
            continue;
        };
        let is_in_graph = || {
            code.function(quantity.run.start)
                .is_some_and(|(name, _)| code.is(name.start, "CGraph CTestHull"))
        };
        let kind = match purpose {
            // A bound may stop a unit short, as 4095 does.
            Purpose::Edge | Purpose::DefaultEdge if length + 1.0 >= units => continue,
            Purpose::Edge | Purpose::DefaultEdge => Kind::WorldBound,
            _ if is_in_graph() => Kind::AiNode,
            Purpose::Trace | Purpose::Fraction => Kind::TraceLength,
            _ => Kind::OtherDistance,
        };
        sites.push(Site {
            quantity,
            kind,
            purpose,
        });
    }
    sites
}

impl Site {
    pub fn finding(&self, code: &Code, range: WorldRange) -> Finding {
        let (at, length) = (self.quantity.run.start, self.quantity.value.abs());
        let length = match code.class(at) {
            Class::Word if self.quantity.run.len() == 1 => {
                format!("{length} ({})", shown(code.text(at)))
            }
            _ => length.to_string(),
        };
        let (units, diagonal) = (range.units(), range.diagonal());
        let message = match self.purpose {
            Purpose::Edge => format!("the world ends at ±{length} here, so what goes further is removed or held back; raise it to {units}, as --patch does"),
            Purpose::DefaultEdge => format!("this limit defaults to the old edge of the world, {length}, so what obeys it stays inside that; raise it to {units}, as --patch does"),
            Purpose::Trace => format!("this shot or probe ends after {length} units, and misses what is further; if it should cross the world, raise it to {diagonal} on both server and client, as --trace-lengths does"),
            Purpose::Fraction => format!("this turns a probe's fraction back into {length} units; change it only together with that probe, as --trace-lengths does"),
            Purpose::Overview => "this is the overview's scale, which the engine and every overview file share; leave it, and give a big map a smaller zoom".into(),
            Purpose::FarClip => format!("nothing further than {length} from the eye is drawn in a map without MaxRange; leave it, as `farlands compile` writes that key"),
            Purpose::NearestSoFar => format!("a search for the nearest starts from {length}, so it never picks what is further; raise it to {diagonal} if it should"),
            Purpose::Reach => format!("this distance of {length} no longer spans the world; raise it to {diagonal} if it is meant to"),
        };
        code.finding(at, self.kind, message)
    }
}

/// The parts of the node graph that modders are told to change, or will run into.
pub fn node_graph<'a>(code: &'a Code) -> impl Iterator<Item = Finding> + 'a {
    (0..code.tokens.len()).filter_map(|at| {
        let is_macro = || code.class(before(at)) == Class::Define;
        let is_function = || code.partner(at + 1).is_some_and(|close| code.is(close + 1, "{"));
        let message = match code.text(at) {
            b"CALC_RANGE" if is_macro() || is_function() => "node look-up scales to the graph's own extent, whatever the comment says, so far nodes work; leave it",
            b"MAX_NODES" if is_macro() || code.is(at + 1, "=") => "a big map runs out of nodes before it runs out of range; place them only where monsters go",
            _ => return None,
        };
        Some(code.finding(at, Kind::AiNode, message.into()))
    })
}
