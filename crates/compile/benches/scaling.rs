//! Compiles pairs of generated maps in full, the second of each with ten times the brushes or sides
//! of the first, and prints the ratio of their times. One thread works, so these are CPU times.

use farlands_compile::{ListedWad, Options, compile};
use farlands_goldsrc::Wad;
use farlands_workshop::{Level, stress};
use std::time::Instant;

const RUNS: usize = 3;

/// A name, what builds a map of any size, and the smaller size.
type Pair = (&'static str, fn(u32) -> Level, u32);

const PAIRS: [Pair; 7] = [
    ("pillars", stress::pillars, 102),
    ("crates", stress::crates, 160),
    ("rocks", stress::rocks, 160),
    ("hills", stress::hills, 500),
    ("maze", stress::maze, 300),
    ("heap", |count| stress::heap(count, 0.0), 200),
    ("boulder", stress::boulder, 200),
];

/// The least of several runs, in seconds.
fn time(level: &Level) -> f64 {
    let map = level.map();
    let wads = [ListedWad::new(
        "level.wad".into(),
        Wad::read(level.wad()).ok(),
    )];
    let mut options = Options::default();
    options.threads = 1;
    let run = |_| {
        let started = Instant::now();
        compile(&map, &wads, &options, |_| {}).expect("the generated map compiles");
        started.elapsed().as_secs_f64()
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}

fn main() {
    println!("map       size  seconds  ten times that   ratio");
    for (name, build, size) in PAIRS {
        let [small, large] = [size, 10 * size].map(|size| time(&build(size)));
        println!(
            "{name:<8}{size:>6}{small:>9.3}{large:>16.3}{:>8.1}",
            large / small
        );
    }
}
