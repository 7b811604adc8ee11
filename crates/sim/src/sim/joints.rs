//! Making and breaking joints.

use super::{Sim, State};
use crate::check::{Check, Checked};
use crate::error::{Item, SimError};
use crate::id::{BodyId, Target};
use crate::joint::{Joint, JointId, Tie};
use crate::motion::{Frame, Motion};
use crate::universe::Universe;
use farlands_space::Position;
use glam::DVec3;

impl Sim {
    /// A joint that would hold a body as it stands, at a point that is given in metres along its own
    /// axes. For a rope, set the second anchor after this.
    ///
    /// ```
    /// # use farlands_sim::*;
    /// # let mut sim = Sim::new(Universe::new(Plan::default())?)?;
    /// # let tug = sim.add(NewBody::new("tug", Craft::ship(), Position::ORIGIN))?;
    /// # let behind = Position::ORIGIN.offset([-20.0, 0.0, 0.0])?;
    /// # let barge = sim.add(NewBody::new("barge", Prop::new(Shape::Ball(2.0), 5e3), behind))?;
    /// let rope = Tie::Rope { length: 20.0 };
    /// let mut line = sim.joint_at(tug, Target::Body(barge), rope, DVec3::X * -4.5)?;
    /// line.anchors[1] = DVec3::X * 2.0;
    /// let line = sim.join(line)?;
    /// sim.unjoin(line);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn joint_at(
        &self,
        body: BodyId,
        other: Target,
        tie: Tie,
        at: DVec3,
    ) -> Result<Joint, SimError> {
        let (own, check) = (
            self.state.entries[self.index(body)?].body.motion,
            Check(Item::Whole),
        );
        let base = match other {
            Target::Body(id) => self.state.entries[self.index(id)?].body.motion,
            Target::Planet(planet) => Motion::at(Frame::Ground(planet), Position::ORIGIN),
            Target::Site(site) => Motion::at(Frame::Site(site), Position::ORIGIN),
        };
        let own = self.now.convert(&own, base.frame);
        let own = own.map_err(|_| check.fault("to", "is not in this universe"))?;
        let back = base.rotation.inverse();
        Ok(Joint {
            body,
            other,
            tie,
            anchors: [
                at,
                back * (DVec3::from(own.position - base.position) + own.rotation * at),
            ],
            rotation: (back * own.rotation).normalize(),
        })
    }

    /// Makes a joint. It lasts until [`Sim::unjoin`], or until either body is removed.
    pub fn join(&mut self, joint: Joint) -> Result<JointId, SimError> {
        self.state.check_joint(&joint, self.now.universe())?;
        let id = JointId(self.state.next_joint);
        self.state.next_joint += 1;
        self.state.joints.push((id, joint));
        self.state.wake((joint.body, joint.other));
        Ok(id)
    }

    /// Breaks a joint. Both bodies go on as they were moving.
    pub fn unjoin(&mut self, id: JointId) -> Option<Joint> {
        let index = self
            .state
            .joints
            .binary_search_by_key(&id, |own| own.0)
            .ok()?;
        let (_, joint) = self.state.joints.remove(index);
        self.state.wake((joint.body, joint.other));
        Some(joint)
    }

    /// Every joint, by id.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (JointId, &Joint)> {
        self.state.joints.iter().map(|(id, joint)| (*id, joint))
    }
}

impl State {
    pub(super) fn check_joint(&self, joint: &Joint, universe: &Universe) -> Checked {
        let check = Check(Item::Whole);
        joint.check(check)?;
        for (field, target) in [("body", Target::Body(joint.body)), ("to", joint.other)] {
            let (is_there, is_walker) = match target {
                Target::Body(id) => {
                    let body = self.index_of(id).map(|index| &self.entries[index].body);
                    (
                        body.is_some(),
                        body.is_some_and(|body| body.walker().is_some()),
                    )
                }
                Target::Planet(planet) => (universe.has_frame(Frame::Ground(planet)), false),
                Target::Site(site) => (universe.has_frame(Frame::Site(site)), false),
            };
            check.that(is_there, field, "is not in this universe")?;
            let is_rope = matches!(joint.tie, Tie::Rope { .. });
            check.that(
                is_rope || !is_walker,
                field,
                "is a walker, whom only a rope can hold",
            )?;
        }
        Ok(())
    }
}
