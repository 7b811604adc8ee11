//! Maps of any size, for limits and benchmarks.

use crate::Level;
use crate::brushes::{Edit, at, block, convex, prism, shell};
use farlands_goldsrc::map::{Brush, Side};
use glam::{DVec2, DVec3};

/// Map units from one pillar to the next.
const SPACING: i32 = 160;

/// A hall of about this many square pillars, each turned its own way.
pub fn pillars(count: u32) -> Level {
    let rows = f64::from(count).sqrt().round() as i32;
    let mut random = fastrand::Rng::with_seed(1);
    let pillar = |index: i32| {
        let [x, y] =
            [index % rows, index / rows].map(|step| f64::from((2 * step + 1 - rows) * SPACING / 2));
        let arm = DVec2::new(random.i32(17..30).into(), random.i32(1..14).into());
        let outline = [arm, arm.perp(), -arm, -arm.perp()].map(|corner| DVec2::new(x, y) + corner);
        prism(&outline, [0.0, 192.0], "PILLAR")
    };
    let mut level = Level::room(rows * SPACING / 2 + 96, 192).with((0..rows * rows).map(pillar));
    let brushes = &mut level.entities[0].brushes;
    *brushes = brushes.drain(..).map(|brush| brush.scaled(4.0)).collect();
    level
}

/// A floor of about `count` squares under a sun, with the middle of each square.
fn field(count: u32, spacing: i32) -> (Level, Vec<[i32; 2]>) {
    let rows = f64::from(count).sqrt().round() as i32;
    let half = rows * spacing / 2;
    let floor = |brush: Brush| brush.faced(DVec3::Z, "GROUND").scaled(4.0);
    let level = Level::default()
        .with(
            shell([-half, -half, 0], [half, half, 640], "sky")
                .into_iter()
                .map(floor),
        )
        .point("info_player_start", [0, 0, 560], &[])
        .point(
            "light_environment",
            [0, 0, 600],
            &[("pitch", "-55"), ("_light", "255 255 240 200")],
        );
    let middle =
        |index: i32| [index % rows, index / rows].map(|step| step * spacing + spacing / 2 - half);
    (level, (0..rows * rows).map(middle).collect())
}

/// An open field of about this many crates, of many heights.
pub fn crates(count: u32) -> Level {
    let (level, places) = field(count, 112);
    let mut random = fastrand::Rng::with_seed(2);
    level.with(places.into_iter().map(|[x, y]| {
        let [half, height] = [random.i32(2..5) * 8, random.i32(3..20) * 8];
        block(
            [x - half, y - half, 0],
            [x + half, y + half, height],
            "CRATE",
        )
    }))
}

/// An open field of about this many rocks, no two of whose sides are parallel.
pub fn rocks(count: u32) -> Level {
    let (level, places) = field(count, 192);
    let mut random = fastrand::Rng::with_seed(3);
    level.with(places.into_iter().map(|[x, y]| {
        let corners = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [0, 0, 2]].map(|towards| {
            let [dx, dy, z] = towards.map(|sign| sign * 40 + random.i32(-14..=14));
            at([x + dx, y + dy, z - 16])
        });
        convex(&corners, "ROCK").scaled(2.0)
    }))
}

/// Rolling ground of about this many wedges.
pub fn hills(count: u32) -> Level {
    const HALF: i32 = 48;
    let (level, places) = field(count / 2, 2 * HALF);
    let top = |[x, y]: [i32; 2]| {
        let wave = |along: i32, length: i32| (along.rem_euclid(2 * length) - length).abs();
        let bump = fastrand::Rng::with_seed((i64::from(x) << 32 ^ i64::from(y)) as u64).i32(0..12);
        [
            x,
            y,
            32 + (wave(x + y / 3, 700) + wave(y - x / 4, 500)) / 5 + bump,
        ]
    };
    let wedges = |[x, y]: [i32; 2]| {
        [[1, -1], [-1, 1]].map(|third| {
            let outline = [[-1, -1], [1, 1], third].map(|[dx, dy]| [x + dx * HALF, y + dy * HALF]);
            let corners = [outline.map(top), outline.map(|[x, y]| [x, y, 0])];
            convex(
                &corners.concat().into_iter().map(at).collect::<Vec<_>>(),
                "GROUND",
            )
            .scaled(2.0)
        })
    };
    level.with(places.into_iter().flat_map(wedges))
}

/// A maze of about this many walls, open to the sky, which is just above them.
pub fn maze(count: u32) -> Level {
    const HALF: i32 = 64;
    let (level, places) = field(count, 2 * HALF);
    let mut random = fastrand::Rng::with_seed(4);
    // With a wall to the east or to the north of each square, no square is shut in.
    level.with(places.into_iter().map(|[x, y]| {
        let [west, south] = if random.bool() {
            [x + HALF - 16, y - HALF - 16]
        } else {
            [x - HALF - 16, y + HALF - 16]
        };
        block([west, south, 0], [x + HALF, y + HALF, 512], "WALL").scaled(4.0)
    }))
}

/// A lit room.
fn studio() -> Level {
    Level::room(384, 640).point("light", [-300, 0, 560], &[("_light", "255 255 255 400")])
}

/// A room with this many copies of one box, each a little beyond the last.
pub fn heap(count: u32, step: f64) -> Level {
    let copy = |index: u32| {
        block([0, 0, 0], [96, 96, 96], "CRATE").moved(|point| point + step * f64::from(index))
    };
    studio().with((0..count).map(copy))
}

/// A room with one round brush of this many sides.
pub fn boulder(sides: u32) -> Level {
    let side = |index: u32| {
        // The golden angle spreads points evenly over a sphere.
        let z = (2.0 * f64::from(index) + 1.0) / f64::from(sides) - 1.0;
        let normal =
            (DVec2::from_angle(2.399_963 * f64::from(index)) * (1.0 - z * z).sqrt()).extend(z);
        let (touch, (along, across)) = (
            DVec3::Z * 300.0 + normal * 220.0,
            normal.any_orthonormal_pair(),
        );
        Side::new(
            [touch + along * 64.0, touch, touch + across * 64.0],
            b"ROCK",
        )
    };
    studio().with([Brush::new((0..sides).map(side).collect())])
}
