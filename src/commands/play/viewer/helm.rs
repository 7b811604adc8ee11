//! What a pilot's keys switch on and off: the hover and the autopilot.

use super::game::Glimpse;
use farlands_sim::{Chassis, Frame, Input};

/// Metres a second. A ship that is boarded at a higher speed is left to coast.
const COASTING: f64 = 30.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Dock(u16),
    Planet(u16),
}

#[derive(Default)]
pub struct Helm {
    goal: Option<Goal>,
    /// `None` while the player is in no ship.
    hovers: Option<bool>,
}

/// The ship that the player sits in.
pub fn ship(glimpse: &Glimpse) -> Option<&Chassis> {
    glimpse
        .craft()?
        .chassis()
        .filter(|chassis| chassis.craft.flies)
}

impl Helm {
    pub fn switch_hover(&mut self) {
        self.hovers = self.hovers.map(|hovers| !hovers);
    }

    /// Docks come first, then planets, and then none.
    pub fn next_goal(&mut self, glimpse: &Glimpse) {
        let (Some(chassis), universe) = (ship(glimpse), glimpse.moment.universe()) else {
            return;
        };
        let here = glimpse
            .craft()
            .map(|ship| ship.motion.frame)
            .filter(|_| chassis.docked.is_none());
        let is_landed = |planet: u16| {
            here == Some(Frame::Ground(planet))
                && (chassis.craft.cabin.is_none() || chassis.wheels_down() > 0)
        };
        let docks = universe
            .docks()
            .filter(|&site| chassis.craft.cabin.is_some() && chassis.docked != Some(site));
        let planets = (0..).zip(&universe.plan().planets);
        let planets = planets.filter(|(index, planet)| !planet.look.shines && !is_landed(*index));
        let mut goals = docks
            .map(Goal::Dock)
            .chain(planets.map(|(index, _)| Goal::Planet(index)));
        self.goal = goals.find(|&goal| Some(goal) > self.goal);
    }

    /// Adds its switches to the keys' input.
    pub fn steer(&mut self, input: &mut Input, glimpse: &Glimpse) {
        let (Some(chassis), Some(craft)) = (ship(glimpse), glimpse.craft()) else {
            *self = Self::default();
            return;
        };
        let takes_over = input.cruise || [input.forward, input.left, input.up] != [0.0; 3];
        self.goal = self
            .goal
            .filter(|&goal| !takes_over && chassis.docked.map(Goal::Dock) != Some(goal));
        let is_slow = craft.motion.velocity.length() < COASTING || chassis.docked.is_some();
        input.jump = *self.hovers.get_or_insert(is_slow);
        match self.goal {
            Some(Goal::Dock(site)) => input.dock = Some(site),
            Some(Goal::Planet(planet)) => input.autopilot = Some(planet),
            None => {}
        }
    }

    /// What the ship is doing, if the player is in one.
    pub fn doing(&self, glimpse: &Glimpse) -> Option<String> {
        let (chassis, plan) = (ship(glimpse)?, glimpse.moment.universe().plan());
        let site = |site: u16| plan.sites.get(usize::from(site)).map(|site| &site.name);
        Some(match (self.goal, chassis.docked) {
            _ if chassis.driver != glimpse.player => "a passenger".into(),
            (Some(Goal::Planet(index)), _) => format!(
                "autopilot to {}",
                plan.planets.get(usize::from(index))?.name
            ),
            (Some(Goal::Dock(index)), _) => format!("autopilot to {}", site(index)?),
            (None, Some(index)) => format!("docked at {}", site(index)?),
            _ if self.hovers == Some(false) => "piloting, coasting".into(),
            _ => "piloting".into(),
        })
    }
}
