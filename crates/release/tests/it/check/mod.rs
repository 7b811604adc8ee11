//! The check's rules, each on a small level.

mod bsp;
mod game;
mod links;
mod places;

use farlands_compile::{ListedWad, compile};
use farlands_goldsrc::Wad;
use farlands_goldsrc::bsp::Bsp;
use farlands_release::{Finding, Options, Rule, Severity, check};
use farlands_workshop::Level;
use farlands_workshop::brushes::block;

type Keys<'a> = &'a [(&'a str, &'a str)];

/// A room with a pillar from (100 100) to (164 164).
fn room() -> Level {
    Level::room(256, 128).with([block([100, 100, 0], [164, 164, 128], "WALL")])
}

trait Build: Sized {
    fn brushy(self, class: &str, keys: Keys) -> Self;
    fn thing(self, class: &str, keys: Keys) -> Self;
}

impl Build for Level {
    fn brushy(self, class: &str, keys: Keys) -> Self {
        self.entity(class, keys, [block([-100, 64, 0], [-64, 100, 64], "WALL")])
    }

    fn thing(self, class: &str, keys: Keys) -> Self {
        self.point(class, [0, 0, 40], keys)
    }
}

fn built(level: &Level) -> Bsp {
    let mut options = farlands_compile::Options::default();
    (options.no_vis, options.no_light, options.threads) = (true, true, 1);
    let wad = ListedWad::new("level.wad".into(), Wad::read(level.wad()).ok());
    compile(&level.map(), &[wad], &options, |_| {}).unwrap().bsp
}

#[track_caller]
fn assert_findings(found: &[Finding], expected: &[(Severity, Rule, &str)]) {
    let fits = |(own, (severity, rule, words)): (&Finding, &(Severity, Rule, &str))| {
        (own.severity, own.rule) == (*severity, *rule)
            && own.message.contains(words)
            && own.message.contains("; ")
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(fits),
        "{found:#?}"
    );
}

#[track_caller]
fn finds(level: Level, expected: &[(Severity, Rule, &str)]) {
    assert_findings(&check(&built(&level), &Options::default()), expected);
}

fn button(target: &str) -> Level {
    room().brushy("func_button", &[("target", target)])
}
