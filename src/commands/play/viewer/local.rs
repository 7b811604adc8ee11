//! A world that runs in this program.

use super::game::{Game, Glimpse};
use super::opener::Opened;
use super::reload::{Reason, Watch};
use crate::console::{self, Failure, located};
use farlands_compile::coordinates;
use farlands_sim::{Body, BodyId, DVec3, Door, Input, Latch, Moment, Motion, Sim, TICK};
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
    latch: Latch,
    opened: Opened,
    /// `None` for a picture.
    watch: Option<Watch>,
    /// Whether the world is new to the screen, and why it was opened unless it is the first.
    unshown: Option<Option<Reason>>,
    leak: Option<Arc<Sketch>>,
    trouble: Option<String>,
}

impl Local {
    pub fn new(opened: Opened, watch: Option<Watch>) -> Self {
        let mut local = Self {
            sim: opened.world.sim.clone(),
            player: None,
            before: None,
            lag: 0.0,
            latch: Latch::default(),
            opened,
            watch,
            unshown: Some(None),
            leak: None,
            trouble: None,
        };
        local.enter();
        local.mark_leak();
        local
    }

    /// The player is the world's first walker, or a new one, and stays where they were in the last.
    fn enter(&mut self) {
        let old = self.player.and_then(|id| self.sim.body(id)).cloned();
        (self.sim, self.before) = (self.opened.world.sim.clone(), None);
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
    }

    fn mark_leak(&mut self) {
        let leak = self.opened.world.leak.as_ref();
        self.leak = leak.map(|leak| Sketch::of_path(0, &leak.path).into());
        self.trouble = leak.map(|leak| {
            format!(
                "The map leaks at {}. Follow the red line.",
                coordinates(leak.exit)
            )
        });
    }

    fn reload(&mut self) {
        match self.watch.as_mut().and_then(Watch::poll) {
            Some(Ok((opened, reason))) => {
                if reason == Reason::Saved || opened.world.notices != self.opened.world.notices {
                    opened.tell();
                }
                (self.opened, self.unshown) = (opened, Some(Some(reason)));
                // Finer light is no reason for doors to shut and cars to go home.
                let resume =
                    || Sim::resume(self.opened.world.sim.universe(), &self.sim.save()).ok();
                match (reason == Reason::Finishing).then(resume).flatten() {
                    Some(sim) => (self.sim, self.before) = (sim, None),
                    None => self.enter(),
                }
                self.mark_leak();
            }
            Some(Err(error)) => {
                let message = format!("error: {}", Failure::from(error).message);
                console::note(&message);
                self.trouble = Some(message);
            }
            None => {}
        }
    }

    fn tick(&mut self) {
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
        let input = self.latch.input();
        self.latch.spend();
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
        self.latch.feed(&input);
        self.lag += seconds.min(LONGEST_FRAME);
        while self.lag >= TICK {
            self.lag -= TICK;
            self.tick();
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

    fn opened(&self) -> Option<&Opened> {
        Some(&self.opened)
    }

    fn is_reloading(&self) -> bool {
        self.watch.as_ref().and_then(Watch::reason) == Some(Reason::Saved)
    }

    fn has_been_shown(&mut self) {
        let (Some(reason), Some(watch)) = (self.unshown.take(), &mut self.watch) else {
            return;
        };
        let (world, seconds) = (&self.opened.world, watch.changed.elapsed().as_secs_f64());
        let what = match reason {
            Some(Reason::Saved) if world.levels.iter().all(|own| own.is_updated) => {
                "its entities are updated"
            }
            Some(Reason::Saved) => "it is built anew",
            Some(Reason::Finishing) => "it is shown in full",
            None => "",
        };
        if reason.is_some() {
            console::note(&located(
                &world.files[0],
                0,
                &format!("{what}, after {seconds:.2} s"),
            ));
        }
        watch.finish();
    }

    fn news(&self) -> Option<(String, bool)> {
        let trouble = self.trouble.clone().map(|trouble| (trouble, true));
        match self.watch.as_ref().and_then(Watch::reason) {
            Some(Reason::Saved) => Some(("Compiling...".into(), false)),
            Some(Reason::Finishing) => trouble.or(Some((
                "A draft; working out the full vis and light...".into(),
                false,
            ))),
            None => trouble,
        }
    }
}
