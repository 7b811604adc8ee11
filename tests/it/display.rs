//! Runs `farlands play` under Xvfb, and drives it by real key and mouse events. Set
//! `FARLANDS_PICTURES` to a folder to keep what it shows.

use crate::support::{Desk, FARLANDS};
use image::RgbImage;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Degrees for each count of the mouse.
const SENSITIVITY: f64 = 0.066;

/// Ends with its owner.
pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn first_line(command: &mut Command) -> (Process, String) {
    let (mut process, mut line) = (
        Process(command.stdout(Stdio::piped()).spawn().unwrap()),
        String::new(),
    );
    BufReader::new(process.0.stdout.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    (process, line.trim().into())
}

/// The games run in real time, so they take turns at the cores.
pub fn turn() -> MutexGuard<'static, ()> {
    static CORES: Mutex<()> = Mutex::new(());
    CORES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `farlands play` on a display of its own.
pub struct Player {
    game: Process,
    _server: Process,
    display: String,
    pub window: String,
    pub desk: Desk,
}

impl Player {
    pub fn start(desk: Desk, arguments: &[&str]) -> Self {
        let (server, number) = first_line(Command::new("Xvfb").args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "800x600x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]));
        let display = format!(":{number}");
        let mut command = Command::new(FARLANDS);
        command
            .args(["play", "--size", "640x400"])
            .args(arguments)
            .env("DISPLAY", &display)
            .current_dir(desk.path(""));
        let mut player = Self {
            game: Process(command.spawn().unwrap()),
            _server: server,
            display,
            window: String::new(),
            desk,
        };
        player.wait("a window", |player| {
            player.window = player.send("search --name ^Farlands:");
            !player.window.is_empty()
        });
        player.send(&format!(
            "windowfocus --sync {} mousemove 300 200 click 1 key h",
            player.window
        ));
        player
    }

    pub fn send(&self, line: &str) -> String {
        let output = Command::new("xdotool")
            .args(line.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn title(&self) -> String {
        self.send(&format!("getwindowname {}", self.window))
    }

    #[track_caller]
    pub fn wait(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(
                self.game.0.try_wait().unwrap().is_none(),
                "the game ended before {what}"
            );
            assert!(
                started.elapsed().as_secs() < 120,
                "no {what}: {}",
                self.title()
            );
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    #[track_caller]
    pub fn see(&mut self, words: &str) {
        self.wait(words, |player| player.title().contains(words));
    }

    /// The numbers after "at": map units, or degrees on a planet.
    pub fn place(&self) -> Vec<f64> {
        let title = self.title();
        let words = title
            .split_once(" at ")
            .map_or("", |(_, rest)| rest.split(',').next().unwrap());
        words
            .split(' ')
            .filter_map(|word| word.trim_end_matches('°').parse().ok())
            .collect()
    }

    #[track_caller]
    pub fn hold(&mut self, key: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        self.send(&format!("keydown {key}"));
        self.wait(&format!("end to holding {key}"), &mut is_done);
        self.send(&format!("keyup {key}"));
    }

    pub fn turn_left(&self, degrees: f64) {
        self.send(&format!(
            "mousemove_relative -- {} 0",
            (-degrees / SENSITIVITY).round()
        ));
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        let path = std::env::var("FARLANDS_PICTURES")
            .map_or(self.desk.path("seen.png"), |folder| {
                format!("{folder}/{name}.png").into()
            });
        let mut import = Command::new("import");
        assert!(
            import
                .args(["-window", "root"])
                .arg(&path)
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success()
        );
        image::open(path).unwrap().to_rgb8()
    }

    /// Esc frees the mouse, and then closes the window.
    pub fn quit(mut self) {
        let started = Instant::now();
        self.send("key Escape sleep 0.3 key Escape");
        while self.game.0.try_wait().unwrap().is_none() && started.elapsed().as_secs() < 30 {
            std::thread::sleep(Duration::from_millis(30));
        }
        assert!(
            self.game
                .0
                .try_wait()
                .unwrap()
                .is_some_and(|status| status.success())
        );
    }
}
