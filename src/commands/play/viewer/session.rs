//! The window's loop.

use super::game::{Game, Glimpse};
use super::helm::{self, Helm};
use super::opener::Opened;
use super::overlays::Overlays;
use super::pose;
use super::raycast::Raycast;
use super::readout::Readout;
use crate::commands::play::arguments::Play;
use crate::console::{self, Failure};
use crate::report::place::whereabouts;
use farlands_sim::{Input, Motion, Surroundings, TICK};
use farlands_view::camera::{self, Flyer};
use farlands_view::{Command, Controls, Corner, HELP, MAP_HELP, Panel, Scene, Window};
use std::time::{Duration, Instant};

/// While a saved file is compiled and no control is touched, frames are this far apart and leave it the cores.
const WAITING_FRAME: Duration = Duration::from_secs(1);
const NAP: Duration = Duration::from_millis(2);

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
    overlays: Overlays,
    is_lone_map: bool,
    shows_help: bool,
    status: String,
}

impl Session {
    pub fn new(
        window: Window,
        game: Box<dyn Game>,
        raycast: Option<Raycast>,
        overlays: Overlays,
        is_lone_map: bool,
    ) -> Self {
        Self {
            window,
            game,
            raycast,
            flyer: None,
            idle: Input::default(),
            seated_look: [0.0; 2],
            helm: Helm::default(),
            overlays,
            is_lone_map,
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
        (self.overlays).adopt(glimpse.moment.universe(), self.game.opened());
        let (mut drawn, mut resting) = (Instant::now(), Input::default());
        let mut readout = Readout::new(arguments.frames.is_some());
        for _ in 0..arguments.frames.map_or(u64::MAX, u64::from) {
            let (mut controls, seconds) = self.window.poll();
            if controls.commands.contains(&Command::Quit) {
                break;
            }
            let started = Instant::now();
            for &command in &controls.commands {
                self.obey(command, &mut controls.input, eye, &glimpse);
            }
            let (input, old) = (
                self.input(&controls, &glimpse),
                glimpse.moment.universe().clone(),
            );
            glimpse = self.game.advance(seconds, input)?;
            if !std::ptr::eq(old.plan(), glimpse.moment.universe().plan()) {
                self.adopt(arguments, &glimpse);
            }
            eye = self.eye(&controls.input, seconds, &glimpse);
            let is_still = controls.input == resting && controls.commands.is_empty();
            (resting.yaw, resting.pitch) = (controls.input.yaw, controls.input.pitch);
            if is_still && self.game.is_reloading() && drawn.elapsed() < WAITING_FRAME {
                std::thread::sleep(NAP);
                continue;
            }
            let (simulating, drawing) =
                (started.elapsed(), self.draw(&glimpse, eye, arguments.fov)?);
            drawn = Instant::now();
            self.game.has_been_shown();
            if let Some(milliseconds) = readout.add(seconds, simulating, drawing) {
                self.report(&glimpse, eye, milliseconds);
            }
        }
        readout.summary().inspect(|summary| console::print(summary));
        Ok(())
    }

    fn obey(&mut self, command: Command, input: &mut Input, eye: Motion, glimpse: &Glimpse) {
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
            Command::Toggle(overlay) => self.overlays.toggle(overlay),
            Command::FreezePvs => self.overlays.toggle_pvs(),
            Command::NextFinding => {
                let place = self.overlays.next_finding();
                if let Some((eye, look)) = place.and_then(|own| pose::facing(&glimpse.moment, own))
                {
                    [input.yaw, input.pitch] = look.map(|degrees| degrees as f32);
                    self.window.look(input.yaw, input.pitch);
                    self.flyer = Some(Flyer::new(eye, input));
                }
            }
            Command::Autopilot => self.helm.next_goal(glimpse),
            Command::Hover => self.helm.switch_hover(),
            _ => {}
        }
    }

    /// After a reload.
    fn adopt(&mut self, arguments: &Play, glimpse: &Glimpse) {
        (self.overlays).adopt(glimpse.moment.universe(), self.game.opened());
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
        panels.extend(self.shows_help.then(|| {
            Panel::new(
                Corner::BottomRight,
                if self.is_lone_map { MAP_HELP } else { HELP },
            )
        }));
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
        let mut scene = Scene::new(&glimpse.moment, eye);
        (scene.seconds, scene.doors, scene.bodies) =
            (glimpse.ticks * TICK, &glimpse.doors, &glimpse.bodies);
        scene.field_of_view = fov.into();
        scene.hidden = glimpse.player.filter(|_| self.flyer.is_none());
        let mut extras = self.overlays.extras(&scene, self.window.pixels());
        extras.sketches.extend(self.game.sketches());
        extras.panels.extend(panels);
        (scene.sketches, scene.panels) = (&extras.sketches, &extras.panels);
        self.overlays.dress(&mut scene, &extras);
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
        let state = format!(
            "{}\n{doing}, {}",
            whereabouts(plan, &motion),
            speed(motion.velocity.length())
        );
        let draft = if self.game.opened().is_some_and(Opened::is_draft) {
            ", draft"
        } else {
            ""
        };
        let (words, overlays) = (state.replace('\n', ", "), self.overlays.words());
        (self.window).set_title(&format!("Farlands: {words}{overlays}{draft}"));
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
