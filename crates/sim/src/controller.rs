//! How a game moves its walkers.

use crate::bytes::GameState;
use crate::check::Check;
use crate::code::AnyController;
use crate::error::Item;
use crate::id::Target;
use crate::input::Input;
use crate::motion::{Frame, Impact, Motion};
use crate::probe::Probe;
use crate::rays::{Hit, Ray};
use crate::surroundings::Surroundings;
use crate::units::HALF_HEIGHT;
use crate::walker::{Walker, shove};
use farlands_space::OutOfRange;
use glam::{DQuat, DVec3};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// Moves each walker of a universe whose [`Plan::controller`](crate::Plan::controller) it is.
///
/// A step must depend on nothing but its arguments, as clients run it again when they are corrected.
/// Its state is then predicted and saved with the walker.
///
/// ```
/// use farlands_sim::{Controller, Mover, Plan, TICK};
///
/// struct Jetpack;
///
/// impl Controller for Jetpack {
///     const NAME: &str = "jetpack 1";
///     /// Whether the button is down.
///     type Input = bool;
///     /// Ticks of fuel that are spent.
///     type State = u8;
///
///     fn step(&self, mover: &mut Mover, is_on: &bool, spent: &mut u8) {
///         if *is_on && *spent < 120 {
///             *spent += 1;
///             mover.push(mover.up() * 30.0 * TICK);
///         } else if mover.walker().is_grounded {
///             *spent = 0;
///         }
///         mover.walk();
///     }
/// }
///
/// let mut plan = Plan::default();
/// plan.controller = Some(Jetpack.into());
/// ```
pub trait Controller: Send + Sync + 'static {
    /// Saves and clients know it by this. Change it when its state or its input changes shape.
    const NAME: &str;
    /// What [`Input::game`] holds. It comes from a client, so it may be any value of this type.
    type Input: DeserializeOwned + Default;
    /// What [`Walker::game`] holds. A new walker has the default.
    type State: Serialize + DeserializeOwned + Default;

    /// One tick of a walker who does not sit in a craft. They have been turned by their look already.
    fn step(&self, mover: &mut Mover, input: &Self::Input, state: &mut Self::State);
}

/// The controller of a plan that names none: a Half-Life player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Walking;

impl Controller for Walking {
    const NAME: &str = "walking";
    type Input = ();
    type State = ();

    fn step(&self, mover: &mut Mover, (): &(), (): &mut ()) {
        mover.walk();
    }
}

/// A controller's step with its types behind their bytes. It returns the next state, if that fits.
struct Erased(Box<ErasedStep>);

type ErasedStep = dyn Fn(&mut Mover) -> Option<GameState> + Send + Sync;

impl<C: Controller> From<C> for AnyController {
    fn from(controller: C) -> Self {
        let step = move |mover: &mut Mover| {
            let (input, mut state) = (mover.controls.game.value(), mover.walker.game.value());
            controller.step(mover, &input, &mut state);
            GameState::of(&state).ok()
        };
        Self {
            name: C::NAME.into(),
            code: Some(Arc::new(Erased(Box::new(step)))),
        }
    }
}

/// One walker during one tick, as a [`Controller`] has them.
///
/// It knows terrain and sites, which a client knows too. Other bodies push the walker after the step.
pub struct Mover<'a> {
    /// Where they are and how they move. The frame must stay.
    pub motion: Motion,
    /// The stock controls, which [`Mover::walk`] obeys.
    pub controls: Input,
    walker: Walker,
    around: &'a Surroundings<'a>,
    stepped: Result<Option<Impact>, OutOfRange>,
}

impl Mover<'_> {
    /// Their stance and their look.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    /// The unit direction from their feet to their head.
    pub fn up(&self) -> DVec3 {
        self.motion.rotation * DVec3::Z
    }

    /// The unit direction that they look in.
    pub fn view(&self) -> DVec3 {
        self.walker.view(&self.motion)
    }

    /// What they fall by, in m/s².
    pub fn gravity(&self) -> DVec3 {
        match self.around.universe().level(self.motion.frame) {
            Some(level) => DVec3::NEG_Z * level.walker_gravity,
            None => (self.around.now).gravity(self.motion.frame, self.motion.position),
        }
    }

    /// Adds metres a second to their velocity. The ground lets go if that outdoes a tick of their weight.
    pub fn push(&mut self, gain: DVec3) {
        if gain.is_finite() {
            self.motion.velocity += gain;
            self.walker.feel_push(&self.motion, gain, &self.around.now);
        }
    }

    /// The whole of a stock walker's tick: running, jumping, swimming and falling.
    pub fn walk(&mut self) {
        if self.is_sound() {
            let controls = self.controls.clamped();
            self.stepped = self.walker.step(&mut self.motion, &controls, self.around);
        }
    }

    /// In place of [`Mover::walk`]: moves them by some metres, as far as scenery lets them and along
    /// it. Their velocity stays. Returns the normal of a wall that they ran into.
    pub fn slide(&mut self, way: DVec3) -> Option<DVec3> {
        if !self.is_sound() || !way.is_finite() {
            return None;
        }
        (self.walker.is_grounded, self.walker.support) = (false, None);
        // Outside a site, a shove only keeps the end of the way above the ground.
        let is_outside = !matches!(self.motion.frame, Frame::Site(_));
        let wall = self
            .cast(way, way.length() + HALF_HEIGHT)
            .filter(|_| is_outside && way.length() > HALF_HEIGHT);
        let way = wall.map_or(way, |hit| {
            way.clamp_length_max((hit.distance - HALF_HEIGHT).max(0.0))
        });
        self.stepped = shove(&self.walker, &mut self.motion, way, self.around);
        (wall.map(|hit| hit.normal)).or(self.stepped.ok()?.map(|impact| impact.normal))
    }

    /// The first terrain or site on a ray from their centre, up to `range` metres.
    pub fn cast(&self, direction: DVec3, range: f64) -> Option<Hit> {
        (self.around).cast_at(&self.ray(direction, range), |target| self.knows(target))
    }

    /// The same for a solid, which starts at their centre and is turned so.
    pub fn sweep(
        &self,
        probe: &Probe,
        rotation: DQuat,
        direction: DVec3,
        range: f64,
    ) -> Option<Hit> {
        let ray = self.ray(direction, range);
        (self.around).sweep_at(&ray, (probe, rotation), |target| self.knows(target))
    }

    fn ray(&self, direction: DVec3, range: f64) -> Ray {
        Ray::new(self.motion.frame, self.motion.position, direction, range)
    }

    /// A client does not know where a ship will be, so its inside and the rest hide each other.
    fn knows(&self, target: Target) -> bool {
        let is_carried =
            |frame| (self.around.universe().level(frame)).is_some_and(|own| own.is_carried());
        match target {
            Target::Site(site) if Frame::Site(site) == self.motion.frame => true,
            Target::Site(site) if is_carried(Frame::Site(site)) => false,
            _ => !is_carried(self.motion.frame),
        }
    }

    fn is_sound(&self) -> bool {
        (Check(Item::Whole).motion(&self.motion, self.around.universe())).is_ok()
    }
}

/// What a controller's step has come to.
pub struct Stepped {
    pub moved: Result<Option<Impact>, OutOfRange>,
    /// Why it was undone, as the end of a sentence.
    pub fault: Option<&'static str>,
}

/// A tick of a walker by their universe's controller.
pub fn step(
    walker: &mut Walker,
    motion: &mut Motion,
    input: &Input,
    around: &Surroundings,
) -> Stepped {
    let mut mover = Mover {
        motion: *motion,
        controls: *input,
        walker: *walker,
        around,
        stepped: Ok(None),
    };
    let controller = around.universe().plan().controller.as_ref();
    let mut fault = None;
    match controller.and_then(|own| own.code.as_ref()?.downcast_ref::<Erased>()) {
        None => Walking.step(&mut mover, &(), &mut ()),
        Some(Erased(step)) => match step(&mut mover) {
            None => fault = Some("a state of over 64 bytes; keep less in it"),
            Some(_) if mover.motion.frame != motion.frame || !mover.is_sound() => {
                fault = Some("another frame, or a motion that is not finite; check its arithmetic");
            }
            Some(state) => mover.walker.game = state,
        },
    }
    if fault.is_none() {
        (*walker, *motion) = (mover.walker, mover.motion);
    }
    Stepped {
        moved: mover.stepped,
        fault,
    }
}
