//! Frames a second at 1280 x 720: against raycastlib, by threads, and by the grid's size.
//!
//! Its argument is a folder with `peer`, built from `peer.c`; without it, only ours is timed. It
//! leaves the last frame of each there, to show that they drew the same scene.

use farlands_grid::{CELL, Camera, Ceiling, Cell, Grid, Picture, PictureId, Raycaster};
use glam::DVec2;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const SIZE: [usize; 2] = [1280, 720];
const VIEWS: usize = 128;
/// The best of these counts. The contenders take turns, so that all meet the same machine.
const ROUNDS: usize = 9;
/// Cells after which the halls repeat.
const PERIOD: i32 = 16;
/// raycastlib's units in a cell, and in a full turn.
const PEER_UNIT: f64 = 1024.0;

/// The picture, from 1, of the wall in a cell of halls with pillars and staggered doorways.
fn hall(side: i32, [x, y]: [i32; 2]) -> usize {
    let [across, down] = [x % PERIOD, y % PERIOD];
    let is_doorway = |along: i32, line: i32| (along - 3 - 8 * (line / PERIOD % 2)) as u32 <= 1;
    let is_wall = (across == 0 && !is_doorway(down, x))
        || (down == 0 && !is_doorway(across, y))
        || (across % 5 == 3 && down % 5 == 3)
        || [x, y].iter().any(|&n| n == 0 || n == side - 1);
    usize::from(is_wall) * (1 + (x + 2 * y) as usize % 4)
}

fn pictures() -> [Picture; 6] {
    std::array::from_fn(|number| {
        Picture::paint("noise", [64; 2], |x, y| {
            let grain = fastrand::Rng::with_seed(u64::from(x * 64 + y)).u8(..40);
            let base = if x % 16 == 0 || y % 32 == 0 { 40 } else { 110 };
            let [r, g, b] =
                [0, 1, 2].map(|bit| base + grain + 90 * ((number as u8 + 1) >> bit & 1));
            [r, g, b, 255]
        })
    })
}

fn world(side: i32, is_roofed: bool, wall: impl Fn([i32; 2]) -> usize) -> Raycaster {
    let mut grid = Grid::new(side as usize, side as usize).expect("the size is possible");
    let ids: [PictureId; 6] = pictures().map(|picture| grid.add_picture(picture));
    let mut open = Cell::default();
    open.ceiling = is_roofed.then(|| Ceiling::new(ids[5], CELL));
    for at in grid.places() {
        // Under the sky the ground is a patchwork, so that every cell is different from the next.
        open.floor = if is_roofed {
            ids[4]
        } else {
            ids[(at[0] + 3 * at[1]) as usize % 6]
        };
        grid.set(
            at,
            wall(at)
                .checked_sub(1)
                .map_or(open, |n| open.walled([ids[n]; 4])),
        );
    }
    let started = Instant::now();
    let raycaster = Raycaster::new(&grid);
    println!("{side} x {side} is made ready in {:.0?}", started.elapsed());
    raycaster
}

/// A full turn on a circle in a hall near the middle.
fn views(side: i32) -> Vec<Camera> {
    let view = |step: usize| {
        let yaw = 360.0 * step as f64 / VIEWS as f64;
        let position = f64::from(side / 2) + 6.0 + 1.5 * DVec2::from_angle(3.0 * yaw.to_radians());
        Camera::new((position * PEER_UNIT).round() / PEER_UNIT, 0.5, yaw)
    };
    (0..VIEWS).map(view).collect()
}

fn peer_seconds(folder: &Path, side: i32) -> f64 {
    // Its y runs north, and its angles run clockwise.
    let cells = (0..side)
        .rev()
        .flat_map(|y| (0..side).map(move |x| hall(side, [x, y]) as u32));
    let texels = pictures().into_iter().flat_map(|picture| {
        (0..64 * 64).map(move |at| u32::from_le_bytes(picture.pixels()[at % 64 * 64 + at / 64]))
    });
    let views = views(side)
        .into_iter()
        .flat_map(|Camera { position, yaw, .. }| {
            [position.x, f64::from(side) - position.y, 1.0 - yaw / 360.0]
                .map(|n| (n * PEER_UNIT) as u32)
        });
    let numbers = [side as u32]
        .into_iter()
        .chain(cells)
        .chain(texels)
        .chain([VIEWS as u32])
        .chain(views);
    let mut command = Command::new(folder.join("peer"));
    command
        .arg(folder.join("peer.ppm"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut peer = command.spawn().expect("the folder has the peer");
    let scene: Vec<u8> = numbers.flat_map(u32::to_ne_bytes).collect();
    let sent = peer.stdin.take().map(|mut input| input.write_all(&scene));
    let output = peer.wait_with_output().expect("the peer ends");
    assert!(matches!(sent, Some(Ok(()))) && output.status.success());
    let seconds = String::from_utf8_lossy(&output.stdout).trim().parse();
    seconds.expect("the peer prints its time")
}

fn seconds(raycaster: &Raycaster, side: i32, threads: usize, frame: &mut [[u8; 4]]) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("threads start").install(|| {
        let (views, started) = (views(side), Instant::now());
        views
            .iter()
            .for_each(|camera| raycaster.draw(camera, &[], SIZE[0], frame));
        started.elapsed().as_secs_f64()
    })
}

fn main() {
    let folder = std::env::args_os()
        .skip(1)
        .find(|word| word != "--bench")
        .map(PathBuf::from);
    let cores = rayon::current_num_threads();
    let halls = [64, 4096].map(|side| world(side, true, |at| hall(side, at)));
    let plains = [64, 4096].map(|side| world(side, false, |_| 0));
    let cases = [
        ("halls", &halls[0], 64, 1),
        ("halls", &halls[1], 4096, 1),
        ("plain", &plains[0], 64, 1),
        ("plain", &plains[1], 4096, 1),
        ("halls", &halls[0], 64, cores),
    ];
    let mut frame = vec![[0; 4]; SIZE[0] * SIZE[1]];
    let (mut ours, mut peer) = ([f64::INFINITY; 5], f64::INFINITY);
    for _ in 0..ROUNDS {
        peer = folder
            .as_ref()
            .map_or(peer, |folder| peer.min(peer_seconds(folder, 64)));
        for (best, &(_, raycaster, side, threads)) in ours.iter_mut().zip(&cases) {
            *best = best.min(seconds(raycaster, side, threads, &mut frame));
        }
    }
    let rate = |seconds: f64| VIEWS as f64 / seconds;
    for (best, (name, _, side, threads)) in ours.into_iter().zip(cases) {
        println!(
            "{name} {side:>4} x {side:<4} threads {threads:<2} {:>6.0} frames a second",
            rate(best)
        );
    }
    if let Some(folder) = folder {
        println!(
            "raycastlib, halls 64 x 64    {:>6.0} frames a second",
            rate(peer)
        );
        println!(
            "on one thread ours draws {:.2} times as many",
            peer / ours[0]
        );
        let last = Picture::paint("", SIZE.map(|side| side as u32), |x, y| {
            frame[y as usize * SIZE[0] + x as usize]
        });
        std::fs::write(folder.join("ours.png"), last.png()).expect("the folder takes a file");
    }
}
