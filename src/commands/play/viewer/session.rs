//! The window's loop.

use super::game::{Game, Glimpse};
use super::helm::{self, Helm};
use super::pose;
use super::raycast::Raycast;
use super::readout::Readout;
use crate::commands::play::arguments::Play;
use crate::console::{self, Failure};
use crate::report::place::whereabouts;
use farlands_sim::{Input, Motion, Surroundings, TICK, Universe};
use farlands_view::camera::{self, Flyer};
use farlands_view::{Command, Controls, Corner, HELP, Panel, Scene, Sketch, Window};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Session {
    window: Window,
    game: Box<dyn Game>,
    raycast: Option<Raycast>,
    flyer: Option<Flyer>,
    /// What the player is given while they do not have the keys.
    idle: Input,
    /// The yaw and pitch at which they got into a vehicle.
    seated_look: [f32; 2],
    helm: Helm,
    /// The clip hull that is shown, and its picture in each site.
    hull: Option<(usize, Vec<Arc<Sketch>>)>,
    shows_help: bool,
    status: String,
}

fn hull_sketches(universe: &Universe, hull: usize) -> Vec<Arc<Sketch>> {
    let sites = 0..universe.plan().sites.len() as u16;
    sites
        .filter_map(|site| Sketch::of_hull(universe, site, hull))
        .map(Arc::new)
        .collect()
}

impl Session {
    pub fn new(window: Window, game: Box<dyn Game>, raycast: Option<Raycast>) -> Self {
        Self {
            window,
            game,
            raycast,
            flyer: None,
            idle: Input::default(),
            seated_look: [0.0; 2],
            helm: Helm::default(),
            hull: None,
            shows_help: true,
            status: String::new(),
        }
    }

    pub fn run(mut self, arguments: &Play) -> Result<(), Failure> {
        let mut glimpse = self.game.advance(0.0, Input::default())?;
        let mut eye = pose::overview(&glimpse.moment);
        if let Some(start) =
            pose::asked_for(arguments, &glimpse)?.or(glimpse.player.is_none().then_some(eye))
        {
            let mut look = Input::default();
            look.pitch = arguments
                .look
                .map_or(0.0, |[_, pitch]| pitch.clamp(-89.0, 89.0) as f32);
            self.window.look(look.yaw, look.pitch);
            match arguments.eye.is_some() || glimpse.player.is_none() {
                true => self.flyer = Some(Flyer::new(start, &look)),
                false => self.game.carry_player(start, &look),
            }
        }
        self.shows_help = arguments.frames.is_none();
        let mut readout = Readout::new(arguments.frames.is_some());
        for _ in 0..arguments.frames.map_or(u64::MAX, u64::from) {
            let (controls, seconds) = self.window.poll();
            if controls.commands.contains(&Command::Quit) {
                break;
            }
            let started = Instant::now();
            controls
                .commands
                .iter()
                .for_each(|&command| self.obey(command, &controls.input, eye, &glimpse));
            let (input, old) = (
                self.input(&controls, &glimpse),
                glimpse.moment.universe().clone(),
            );
            glimpse = self.game.advance(seconds, input)?;
            if !std::ptr::eq(old.plan(), glimpse.moment.universe().plan()) {
                self.adopt(arguments, &glimpse);
            }
            eye = self.eye(&controls.input, seconds, &glimpse);
            let (simulating, drawing) =
                (started.elapsed(), self.draw(&glimpse, eye, arguments.fov)?);
            if let Some(milliseconds) = readout.add(seconds, simulating, drawing) {
                self.report(&glimpse, eye, milliseconds);
            }
        }
        readout.summary().inspect(|summary| console::print(summary));
        Ok(())
    }

    fn obey(&mut self, command: Command, input: &Input, eye: Motion, glimpse: &Glimpse) {
        let universe = glimpse.moment.universe();
        match command {
            Command::Help => self.shows_help ^= true,
            Command::Fly if self.flyer.is_none() => self.flyer = Some(Flyer::new(eye, input)),
            Command::Fly if glimpse.player.is_some() => {
                self.flyer = None;
                self.game.carry_player(eye, input);
            }
            Command::Speed(notches) => self
                .flyer
                .iter_mut()
                .for_each(|flyer| flyer.change_speed(notches)),
            Command::Hull(hull) => {
                self.hull = self
                    .hull
                    .take()
                    .is_none_or(|(shown, _)| shown != hull)
                    .then(|| (hull, hull_sketches(universe, hull)))
            }
            Command::Autopilot => self.helm.next_goal(glimpse),
            Command::Hover => self.helm.switch_hover(),
            _ => {}
        }
    }

    /// After a reload.
    fn adopt(&mut self, arguments: &Play, glimpse: &Glimpse) {
        self.hull = self
            .hull
            .take()
            .map(|(hull, _)| (hull, hull_sketches(glimpse.moment.universe(), hull)));
        self.raycast = self
            .raycast
            .take()
            .map(|old| Raycast::open(arguments).unwrap_or(old));
    }

    fn input(&mut self, controls: &Controls, glimpse: &Glimpse) -> Input {
        if self.flyer.is_some() {
            return self.idle;
        }
        let mut input = if helm::ship(glimpse).is_some() {
            controls.ship_input
        } else {
            controls.input
        };
        self.helm.steer(&mut input, glimpse);
        (self.idle.yaw, self.idle.pitch) = (input.yaw, input.pitch);
        (self.idle.autopilot, self.idle.dock) = (input.autopilot, input.dock);
        self.idle.jump = glimpse.craft().is_some() && (input.jump || helm::ship(glimpse).is_none());
        input
    }

    fn eye(&mut self, input: &Input, seconds: f64, glimpse: &Glimpse) -> Motion {
        let moment = &glimpse.moment;
        match (&mut self.flyer, glimpse.craft(), glimpse.player()) {
            (Some(flyer), ..) => flyer.fly(input, seconds, moment),
            (None, Some(craft), _) => {
                let look = [
                    input.yaw - self.seated_look[0],
                    input.pitch - self.seated_look[1],
                ]
                .map(f64::from);
                camera::behind(
                    craft,
                    look,
                    moment,
                    &Surroundings::new(moment.universe(), glimpse.ticks as u64, &glimpse.doors),
                )
            }
            (None, None, Some(player)) => {
                self.seated_look = [input.yaw, input.pitch];
                camera::eyes_of(player, input)
            }
            (None, None, None) => pose::overview(moment),
        }
    }

    fn draw(&mut self, glimpse: &Glimpse, eye: Motion, fov: f32) -> Result<Duration, Failure> {
        let mut panels = vec![Panel::new(Corner::BottomLeft, &self.status)];
        panels.extend(
            self.shows_help
                .then(|| Panel::new(Corner::BottomRight, HELP)),
        );
        if let Some((news, is_alert)) = self.game.news() {
            let mut panel = Panel::new(Corner::TopLeft, news);
            panel.is_alert = is_alert;
            panels.push(panel);
        }
        if let Some(raycast) = &self.raycast {
            return Ok(self.window.show(&panels, |width, pixels| {
                raycast.paint(glimpse, &eye, width, pixels)
            })?);
        }
        let hulls = self.hull.iter().flat_map(|(_, sketches)| sketches.clone());
        let sketches: Vec<Arc<Sketch>> = hulls.chain(self.game.sketches()).collect();
        let mut scene = Scene::new(&glimpse.moment, eye);
        (scene.seconds, scene.doors, scene.bodies) =
            (glimpse.ticks * TICK, &glimpse.doors, &glimpse.bodies);
        (scene.sketches, scene.panels) = (&sketches, &panels);
        scene.field_of_view = fov.into();
        scene.hidden = glimpse.player.filter(|_| self.flyer.is_none());
        Ok(self.window.draw(&scene)?)
    }

    /// The title has it too, where a screen reader can find it.
    fn report(&mut self, glimpse: &Glimpse, eye: Motion, milliseconds: f64) {
        let plan = glimpse.moment.universe().plan();
        let motion = glimpse
            .player()
            .filter(|_| self.flyer.is_none())
            .map_or(eye, |player| player.motion);
        let doing = match (&self.flyer, self.helm.doing(glimpse), glimpse.craft()) {
            (Some(flyer), ..) => format!("flying free at {}", speed(flyer.speed())),
            (_, Some(doing), _) => doing,
            (.., Some(_)) => "driving".into(),
            _ => "on foot".into(),
        };
        let hull = self
            .hull
            .as_ref()
            .map(|(hull, _)| format!(", hull {hull}"))
            .unwrap_or_default();
        let state = format!(
            "{}\n{doing}, {}{hull}",
            whereabouts(plan, &motion),
            speed(motion.velocity.length())
        );
        self.window
            .set_title(&format!("Farlands: {}", state.replace('\n', ", ")));
        self.status = format!("{state}, {milliseconds:.1} ms");
    }
}

fn speed(metres_a_second: f64) -> String {
    match metres_a_second {
        ..1e3 => format!("{metres_a_second:.1} m/s"),
        ..1e9 => format!("{:.1} km/s", metres_a_second / 1e3),
        _ => format!("{metres_a_second:.1e} m/s"),
    }
}
