//! A world that runs in this program.

use super::game::{Game, Glimpse};
use super::reload::Watch;
use crate::console::{self, Failure};
use farlands_compile::coordinates;
use farlands_load::{World, WorldOptions};
use farlands_sim::{Body, BodyId, DVec3, Door, Input, Moment, Motion, Sim, TICK};
use farlands_view::{Sketch, camera};
use std::sync::Arc;

/// Seconds that one frame may catch up on. A slower machine runs slow rather than ever slower.
const LONGEST_FRAME: f64 = 0.25;

/// How things stood one tick ago.
struct Before {
    moment: Moment,
    /// By id.
    motions: Vec<(BodyId, Motion)>,
    doors: Vec<Vec<Door>>,
}

pub struct Local {
    sim: Sim,
    player: Option<BodyId>,
    before: Option<Before>,
    /// Seconds since the last tick.
    lag: f64,
    /// Jump and use, if they were pressed in a frame that had no tick.
    tapped: [bool; 2],
    watch: Watch,
    leak: Option<Arc<Sketch>>,
    trouble: Option<String>,
}

impl Local {
    pub fn new(world: World, options: WorldOptions) -> Self {
        let mut local = Self {
            sim: world.sim.clone(),
            player: None,
            before: None,
            lag: 0.0,
            tapped: [false; 2],
            watch: Watch::new(world.files.clone(), options),
            leak: None,
            trouble: None,
        };
        local.enter(world);
        local
    }

    /// The player is the world's first walker, or a new one, and stays where they were in the last.
    fn enter(&mut self, world: World) {
        let old = self.player.and_then(|id| self.sim.body(id)).cloned();
        (self.sim, self.before) = (world.sim, None);
        let ids: Vec<BodyId> = self.sim.bodies().map(|(id, ..)| id).collect();
        ids.into_iter()
            .for_each(|id| _ = self.sim.set_input(id, Input::default()));
        let walker = self
            .sim
            .bodies()
            .find(|(_, _, body)| body.walker().is_some())
            .map(|(id, ..)| id);
        let kept = old.and_then(|body| self.sim.add_body("player", body).ok());
        if let (Some(_), Some(walker)) = (kept, walker) {
            self.sim.remove(walker);
        }
        self.player = kept
            .or(walker)
            .or_else(|| self.sim.add_player("player").ok());
        self.leak = world
            .leak
            .as_ref()
            .map(|leak| Sketch::of_path(0, &leak.path).into());
        self.trouble = world.leak.map(|leak| {
            format!(
                "The map leaks at {}. Follow the red line.",
                coordinates(leak.exit)
            )
        });
    }

    fn reload(&mut self) {
        match self.watch.poll() {
            Some(Ok(world)) => {
                console::warn_of(&world.notices);
                self.enter(world);
            }
            Some(Err(error)) => {
                let message = format!("error: {}", Failure::from(error).message);
                console::note(&message);
                self.trouble = Some(message);
            }
            None => {}
        }
    }

    fn tick(&mut self, mut input: Input) {
        let motions = self
            .sim
            .bodies()
            .map(|(id, _, body)| (id, body.motion))
            .collect();
        self.before = Some(Before {
            moment: self.sim.now().clone(),
            motions,
            doors: self.sim.doors().to_vec(),
        });
        let [jump, activate] = std::mem::take(&mut self.tapped);
        (input.jump, input.activate) = (input.jump || jump, input.activate || activate);
        let steered = self
            .player
            .map_or(Ok(()), |player| self.sim.set_input(player, input));
        if let Err(error) = steered.and_then(|()| self.sim.step()) {
            self.trouble = Some(error.to_string());
        }
    }

    fn glimpse(&self) -> Glimpse {
        let mut bodies: Vec<(BodyId, Body)> = self
            .sim
            .bodies()
            .map(|(id, _, body)| (id, body.clone()))
            .collect();
        let (mut doors, mut ticks, part) = (
            self.sim.doors().to_vec(),
            self.sim.tick() as f64,
            self.lag / TICK,
        );
        if let Some(before) = &self.before {
            ticks += part - 1.0;
            for (id, body) in &mut bodies {
                if let Ok(index) = before.motions.binary_search_by_key(id, |(id, _)| *id) {
                    body.motion = camera::between(
                        &before.motions[index].1,
                        &before.moment,
                        &body.motion,
                        part,
                    );
                }
            }
            for (door, earlier) in doors
                .iter_mut()
                .flatten()
                .zip(before.doors.iter().flatten())
            {
                door.travel = earlier.travel + (door.travel - earlier.travel) * part;
            }
        }
        Glimpse {
            ticks,
            moment: self
                .sim
                .universe()
                .moment(ticks)
                .carrying(bodies.iter().map(|(_, body)| body)),
            doors,
            bodies,
            player: self.player,
        }
    }
}

impl Game for Local {
    fn advance(&mut self, seconds: f64, input: Input) -> Result<Glimpse, Failure> {
        self.reload();
        self.tapped = [
            self.tapped[0] || input.jump,
            self.tapped[1] || input.activate,
        ];
        self.lag += seconds.min(LONGEST_FRAME);
        while self.lag >= TICK {
            self.lag -= TICK;
            self.tick(input);
        }
        Ok(self.glimpse())
    }

    fn carry_player(&mut self, mut eye: Motion, input: &Input) {
        let Some((id, walker)) = self
            .player
            .and_then(|id| Some((id, *self.sim.body(id)?.walker()?)))
        else {
            return;
        };
        (eye.rotation, eye.velocity) = (
            (eye.rotation * walker.gaze(input).inverse()).normalize(),
            DVec3::ZERO,
        );
        eye.position = eye
            .position
            .offset(eye.rotation * DVec3::Z * -walker.eye_height())
            .unwrap_or(eye.position);
        _ = self.sim.set_motion(id, eye);
        self.before = None;
    }

    fn sketches(&self) -> Vec<Arc<Sketch>> {
        self.leak.iter().cloned().collect()
    }

    fn news(&self) -> Option<(String, bool)> {
        if self.watch.is_busy() {
            return Some(("Compiling...".into(), false));
        }
        self.trouble.clone().map(|trouble| (trouble, true))
    }
}
