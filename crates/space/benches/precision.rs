//! The same walk at ever greater distances, in `f32`, `f64` and [`Position`]; then what it costs to
//! turn positions into floats for a renderer.

use farlands_space::{Anchor, Position};
use std::hint::black_box;
use std::time::Instant;

const TICKS: u32 = 600;
/// Metres a tick, at 1.4 m/s.
const STRIDE: f64 = 1.4 / 60.0;
const POSITIONS: usize = 100_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "Error in metres after a walk of 14 m\n{:>8} {:>10} {:>10} {:>10}",
        "from", "f32", "f64", "ours"
    );
    for power in (3..=24).step_by(3) {
        let start = 10_f64.powi(power);
        let single = (0..TICKS).fold(start as f32, |x, _| x + STRIDE as f32) - start as f32;
        let double = (0..TICKS).fold(start, |x, _| x + STRIDE) - start;
        let home: Position = format!("1e{power},0,0").parse()?;
        let end = (0..TICKS).try_fold(home, |at, _| at.offset([STRIDE, 0.0, 0.0]))?;
        let [a, b, c] =
            [single.into(), double, end.relative_to(home)[0]].map(|walked| (walked - 14.0).abs());
        println!("{start:>8.0e} {a:>10.1e} {b:>10.1e} {c:>10.1e}");
    }

    println!("\nMicroseconds to make {POSITIONS} positions relative to the anchor");
    println!(
        "{:>14} {:>8} {:>8} {:>6}",
        "spread over", "f64", "ours", "ratio"
    );
    let mut rng = fastrand::Rng::with_seed(1);
    for spread in [1e4, 1e20] {
        let home: Position = "-7.3e15,1234567.891,9.1e24".parse()?;
        let plain: Vec<[f64; 3]> = (0..POSITIONS)
            .map(|_| [(); 3].map(|()| (rng.f64() - 0.5) * spread))
            .collect();
        let exact = plain
            .iter()
            .map(|&way| home.offset(way))
            .collect::<Result<Vec<_>, _>>()?;
        let (eye, anchor) = black_box((plain[0], Anchor::at(exact[0])));
        let theirs = time(&plain, |p| [0, 1, 2].map(|i| (p[i] - eye[i]) as f32));
        let ours = time(&exact, |position| anchor.local(position));
        println!(
            "{spread:>12.0e} m {theirs:>8.0} {ours:>8.0} {:>6.1}",
            ours / theirs
        );
    }
    Ok(())
}

/// Microseconds; the best of many runs.
fn time<T: Copy>(positions: &[T], convert: impl Fn(T) -> [f32; 3]) -> f64 {
    let mut floats = vec![[0.0; 3]; positions.len()];
    let run = |_| {
        let started = Instant::now();
        for (float, &position) in floats.iter_mut().zip(black_box(positions)) {
            *float = convert(position);
        }
        black_box(&floats);
        started.elapsed().as_secs_f64() * 1e6
    };
    (0..200).map(run).fold(f64::MAX, f64::min)
}
