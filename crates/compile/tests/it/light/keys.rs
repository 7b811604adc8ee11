//! The rarer keys and entities. Each test fails if its key is ignored.

use super::*;
use farlands_compile::{Options, relight};

const TOP: Point = [0, 0, 72];
const UNDERSIDE: Point = [0, 0, 64];

fn dim_lamp() -> Level {
    lamp(&[("_light", "100")])
}

#[test]
fn light_origin_lights_a_model_as_if_it_were_elsewhere() {
    let top = |keys: &[(&str, &str)]| {
        let level = dim_lamp().entity("func_wall", keys, [slab("A")]).point(
            "info_null",
            [0, 0, 12],
            &[("targetname", "low")],
        );
        red(&lit(&level), TOP)
    };
    assert!(top(&[]) > 100);
    assert_near(
        top(&[("light_origin", "low")]),
        byte(1e5 / 112.0_f64.powi(2)),
        1,
    );
}

#[test]
fn copylight_gives_the_floor_under_a_model_the_light_under_another_entity() {
    let corner = |keys: &[(&str, &str)]| {
        let level = lamp(&[])
            .point("info_null", [4, -4, 32], &[("targetname", "bright")])
            .point("cycler", [196, -196, 32], keys);
        red(&lit(&level), [192, -192, 0])
    };
    assert!(corner(&[]) < 50);
    assert_near(corner(&[("zhlt_copylight", "bright")]), 150, 1);
}

#[test]
fn angular_fade_changes_how_slanting_light_weakens() {
    let floor = |power: &str| {
        let level = yard(&[("pitch", "-60"), ("_diffuse_light", "0")]).point(
            "info_angularfade",
            [0, 0, 32],
            &[("wall", power)],
        );
        red(&lit(&level), FLOOR)
    };
    let cosine = 30.0_f64.to_radians().cos();
    assert_eq!(floor("1"), byte(50.0 * cosine));
    assert_eq!(floor("3"), byte(50.0 * 2.0 * cosine.powi(3)));
    assert_eq!(floor("0 0.5"), byte(50.0 * 0.25));
}

#[test]
fn a_translucent_texture_takes_light_from_behind() {
    let level = yard(&[("_diffuse_light", "0")]).entity("func_wall", &[], [slab("PAPER")]);
    assert_eq!(red(&lit(&level), UNDERSIDE), 0);
    let bsp = lit(&level.point("info_translucent", [0, 0, 32], &[("paper", "0.25")]));
    assert_eq!(
        [red(&bsp, UNDERSIDE), red(&bsp, TOP)],
        [byte(12.5), byte(37.5)]
    );
}

#[test]
fn a_texture_may_have_a_least_light_by_its_name_or_by_an_entity() {
    let underside = |texture: &str| {
        let level = lamp(&[]).with([slab(texture)]).point(
            "info_minlights",
            [0, 0, 32],
            &[("listed", "0.2")],
        );
        red(&lit(&level), UNDERSIDE)
    };
    assert_eq!(
        ["A", "LISTED", "%51sign", "%sign"].map(underside),
        [0, 105, 105, 255]
    );
}

#[test]
fn chop_scale_makes_bounced_light_follow_small_shapes() {
    let level = lamp(&[]).with([block([64, -24, 8], [112, 24, 16], "A")]);
    let beside_the_gap = |level: &Level| red(&bounced(level), [80, 0, 0]);
    let fine = level
        .clone()
        .point("info_chopscale", [0, 0, 32], &[("WALL", "0.25")]);
    let coarse = level.point("info_chopscale", [0, 0, 32], &[("WALL", "4")]);
    assert!(beside_the_gap(&fine) + 5 < beside_the_gap(&coarse));
}

fn glass(keys: &[(&str, &str)]) -> Level {
    dim_lamp().entity("func_wall", keys, [slab("GLASS")])
}

const EMBED: (&str, &str) = ("zhlt_embedlightmap", "1");

/// The red of the texture's pixel at a point.
fn pixel(bsp: &Bsp, point: Point) -> f64 {
    let point = DVec3::from(point.map(f64::from));
    let face = faces_at(bsp, point).next().unwrap();
    let (texture, axes) = (
        bsp.texture_of(face).unwrap(),
        bsp.texinfos[face.texinfo as usize].axes,
    );
    let [s, t] = [(axes[0], texture.width), (axes[1], texture.height)].map(|(axis, side)| {
        let [x, y, z, offset] = axis.map(f64::from);
        (point.dot(DVec3::new(x, y, z)) + offset).rem_euclid(side.into()) as usize
    });
    let pixels = texture.pixels.as_ref().expect("the texture is embedded");
    pixels.palette[usize::from(pixels.mips[0][t * texture.width as usize + s])][0].into()
}

#[test]
fn embedlightmap_paints_the_light_into_the_textures() {
    let plain = with(&glass(&[]), |options| {
        (
            options.no_light,
            options.embed_textures,
            options.light.bounces,
        ) = (false, true, Some(0))
    })
    .bsp();
    for resolution in ["1", "4"] {
        let baked = lit(&glass(&[
            EMBED,
            ("zhlt_embedlightmapresolution", resolution),
        ]));
        baked.validate().unwrap();
        for point in [[6, 6, 72], [-42, 38, 72], [22, -26, 72], UNDERSIDE] {
            let wanted = pixel(&plain, point) * (f64::from(red(&plain, point)) / 188.0).powf(1.05);
            assert_near(pixel(&baked, point) as i32, wanted as i32, 4);
        }
    }
}

#[test]
fn striprad_leaves_an_entity_no_lightmaps() {
    let has_lightmaps = |keys: &[(&str, &str)]| {
        faces_of(&lit(&glass(keys)), "GLASS").any(|face| face.lightmap >= 0)
    };
    assert!(has_lightmaps(&[]) && !has_lightmaps(&[("zhlt_striprad", "1")]));
}

#[test]
fn lighting_a_baked_bsp_again_gives_the_same_bsp() {
    let level = glass(&[EMBED, ("zhlt_embedlightmapresolution", "2")]);
    let first = bounced(&level);
    let wads = [listed("level.wad", level.wad())];
    let again = relight(first.clone(), None, &wads, &Options::default(), |_| {})
        .unwrap()
        .bsp;
    assert!(first.textures.len() > 2 && again == first);
}

#[test]
fn absurd_values_in_any_key_neither_panic_nor_hang() {
    let keys = "_light _fade _cone _cone2 _sky _spread _diffuse_light pitch angle angles style target _tex _chop _scale _texcolor \
        _texlightgap _frange _minlight light_origin model_center zhlt_customshadow zhlt_copylight zhlt_embedlightmapresolution \
        WALL A bounce ambient chop texchop dscale";
    let classes = "light light_spot light_environment light_surface light_shadow info_texlights info_smoothvalue info_chopscale \
        info_translucent info_angularfade info_minlights info_compile_parameters";
    let values = [
        "nan",
        "inf",
        "-inf",
        "1e30",
        "-1e30",
        "1e-30",
        "-1",
        "0",
        "99999999",
        "nan 1 1",
        "1e7 1e7 1e7 1e3",
        "x",
        "A",
    ];
    let (keys, mut random) = (
        keys.split_whitespace().collect::<Vec<_>>(),
        fastrand::Rng::with_seed(3),
    );
    for _ in 0..40 {
        let mut pairs = |usual: &[(&'static str, &'static str)]| {
            let odd = (0..4).map(|_| {
                (
                    keys[random.usize(..keys.len())],
                    values[random.usize(..values.len())],
                )
            });
            usual.iter().copied().chain(odd).collect::<Vec<_>>()
        };
        let mut level = Level::room(96, 128).entity(
            "func_wall",
            &pairs(&[("zhlt_lightflags", "2"), EMBED]),
            [slab("A")],
        );
        for class in classes.split_whitespace() {
            level = level.point(
                class,
                [0, 0, 32],
                &pairs(
                    &[("_light", "100"), ("_tex", "A")]
                        [..if class == "light_surface" { 2 } else { 1 }],
                ),
            );
        }
        let outcome = lit_with(&level, |light| light.bounces = Some(2));
        outcome.bsp().write().unwrap();
    }
}
