//! Light, read back from lightmaps as the engine draws it.

mod blemishes;
mod keys;
mod occlusion;
mod props;
mod shadows;
mod sources;
mod styles;

use crate::support::*;
use farlands_compile::LightOptions;
use farlands_goldsrc::DVec3;
use farlands_goldsrc::bsp::{Bsp, Face};
use farlands_workshop::Level;
use farlands_workshop::brushes::{Point, block};

/// Lit with no bounce, unless `choose` asks for it.
fn lit_with(level: &Level, choose: impl FnOnce(&mut LightOptions)) -> Outcome {
    with(level, |options| {
        (options.no_vis, options.no_light, options.light.bounces) = (false, false, Some(0));
        choose(&mut options.light);
    })
}

fn lit(level: &Level) -> Bsp {
    lit_with(level, |_| {}).bsp()
}

fn bounced(level: &Level) -> Bsp {
    lit_with(level, |light| light.bounces = None).bsp()
}

/// The room, with a lamp 128 units above the middle of its floor.
fn lamp(keys: &[(&str, &str)]) -> Level {
    room().point(
        "light",
        [0, 0, 128],
        &[&[("_light", "255 255 255 200")], keys].concat(),
    )
}

/// The room under the sky, with a sun straight above.
fn yard(keys: &[(&str, &str)]) -> Level {
    let sun = [&[("_light", "50"), ("pitch", "-90")], keys].concat();
    room()
        .with([block([-256, -256, 240], [256, 256, 256], "sky")])
        .point("light_environment", [0, 0, 200], &sun)
}

/// Between that lamp and the floor.
fn slab(texture: &str) -> farlands_goldsrc::map::Brush {
    block([-48, -48, 64], [48, 48, 72], texture)
}

/// The faces that hold a point.
fn faces_at(bsp: &Bsp, point: DVec3) -> impl Iterator<Item = &Face> {
    bsp.faces.iter().filter(move |face| {
        let polygon = bsp.winding(face);
        let normal = polygon.area_vector().normalize();
        let is_inside =
            |(a, b): (DVec3, DVec3)| (b - a).normalize().cross(normal).dot(point - a) > -0.01;
        normal.dot(point - polygon.0[0]).abs() < 0.05 && polygon.edges().all(is_inside)
    })
}

/// One style's light at a point of a face, between its luxels.
fn light_on(bsp: &Bsp, face: &Face, point: DVec3, style: u8) -> [f64; 3] {
    let Some(layer) = face.styles.iter().position(|&own| own == style) else {
        return [0.0; 3];
    };
    let (extents, axes) = (bsp.extents(face), bsp.texinfos[face.texinfo as usize].axes);
    let [width, height] = extents.size.map(|side| side as usize);
    let [s, t] = [0, 1].map(|i| {
        let [x, y, z, offset] = axes[i].map(f64::from);
        ((point.dot(DVec3::new(x, y, z)) + offset) / 16.0 - f64::from(extents.first[i])).max(0.0)
    });
    [0, 1, 2].map(|channel| {
        let luxel = |x: usize, y: usize| {
            let index = (layer * height + y.min(height - 1)) * width + x.min(width - 1);
            f64::from(bsp.lighting[face.lightmap as usize + 3 * index + channel])
        };
        let row = |y: usize| {
            luxel(s as usize, y) * (1.0 - s.fract()) + luxel(s as usize + 1, y) * s.fract()
        };
        row(t as usize) * (1.0 - t.fract()) + row(t as usize + 1) * t.fract()
    })
}

fn colour(bsp: &Bsp, point: Point, style: u8) -> [i32; 3] {
    let point = DVec3::from(point.map(f64::from));
    let face = faces_at(bsp, point).next().expect("a face holds the point");
    light_on(bsp, face, point, style).map(|light| light.round() as i32)
}

/// The steady red light at a point.
fn red(bsp: &Bsp, point: Point) -> i32 {
    colour(bsp, point, 0)[0]
}

const FLOOR: Point = [0, 0, 0];

/// The byte for an amount of light.
fn byte(light: f64) -> i32 {
    (256.0 * (2.0 * light / 256.0).powf(0.55)).round() as i32
}

#[track_caller]
fn assert_near(found: i32, wanted: i32, slack: i32) {
    assert!(
        (found - wanted).abs() <= slack,
        "{found} is not {wanted} ± {slack}"
    );
}

/// What the grey textures of a level reflect.
fn reflectivity() -> f64 {
    0.35 * ((150.0_f64 / 255.0).powf(1.76) + (170.0_f64 / 255.0).powf(1.76))
}
