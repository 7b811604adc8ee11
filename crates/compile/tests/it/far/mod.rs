//! Maps beyond the stock game's reach.

mod models;
mod range;

use farlands_compile::Options;
use farlands_goldsrc::limits::Target;
use farlands_workshop::Level;
use farlands_workshop::brushes::{Point, block, shell};

const FAR: Point = [100_000, -97_000, 90_000];

fn plus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

/// Sealed and lit rooms, each with a pillar, with their floors' middles at these points.
fn rooms(places: impl IntoIterator<Item = Point>) -> Level {
    places.into_iter().fold(Level::default(), |level, place| {
        let near = |offset| plus(place, offset);
        level
            .with(shell(near([-256, -256, 0]), near([256, 256, 256]), "WALL"))
            .with([block(near([32, -32, 0]), near([96, 32, 256]), "PILLAR")])
            .point(
                "light",
                near([-128, 0, 128]),
                &[("_light", "255 255 255 200")],
            )
    })
}

fn stock(options: &mut Options) {
    options.target = Some(Target::GoldSrc);
}
