//! The shadows of studio models.

use super::*;
use farlands_goldsrc::studio::StudioModel;
use farlands_goldsrc::{Texture, Vec3};
use farlands_workshop::studio::{ADDITIVE, MASKED, Mesh, Model};

/// A level sheet, whose texture has its `s` along x.
fn sheet([x0, y0]: [f32; 2], [x1, y1]: [f32; 2], z: f32) -> Mesh {
    let corners = [(x0, y0, 0), (x0, y1, 0), (x1, y1, 16), (x1, y0, 16)];
    Mesh {
        slot: 0,
        polygons: vec![corners.map(|(x, y, s)| (Vec3::new(x, y, z), [s, 4])).into()],
    }
}

/// An awning 64 up, from x = 32 to 160; in body 1, from -160 to -32. Skin 1 has a hole in its nearer
/// half, and skin 2 is additive. Sequence 1 turns it from +x to +y.
fn awning() -> Model {
    let half = || Texture::paint_with_holes(b"half", 16, 16, |x, _| (x >= 8).then_some([90; 3]));
    Model {
        bodies: vec![
            vec![sheet([32.0, -48.0], [160.0, 48.0], 64.0)],
            vec![sheet([-160.0, -48.0], [-32.0, 48.0], 64.0)],
        ],
        textures: vec![(half(), 0), (half(), MASKED), (half(), ADDITIVE)],
        skins: vec![vec![0], vec![1], vec![2]],
        sequences: vec![
            vec![[0; 6]],
            (0..10).map(|frame| [0, 0, 0, 0, 0, 10 * frame]).collect(),
        ],
    }
}

fn with_model(level: &Level, file: Vec<u8>, choose: impl FnOnce(&mut LightOptions)) -> Outcome {
    lit_with(level, |light| {
        light.models.set(
            "models/a.mdl".into(),
            StudioModel::read(file).map_err(|error| error.to_string()),
        );
        choose(light);
    })
}

fn placed(class: &str, keys: &[(&str, &str)]) -> Level {
    yard(&[("_diffuse_light", "0")]).point(
        class,
        [0, 0, 0],
        &[&[("model", "models\\a.mdl")], keys].concat(),
    )
}

/// A character for each of some places on the floor: `#` in shadow.
fn shade(keys: &[(&str, &str)]) -> String {
    const PLACES: [Point; 6] = [
        [64, 0, 0],
        [128, 0, 0],
        [224, 0, 0],
        [-96, 0, 0],
        [0, 96, 0],
        [0, -96, 0],
    ];
    let level = placed(
        "cycler_sprite",
        &[&[("zhlt_studioshadow", "1")], keys].concat(),
    );
    let bsp = with_model(&level, awning().write(), |_| {}).bsp();
    PLACES
        .iter()
        .map(|&point| if red(&bsp, point) < 76 { '#' } else { '.' })
        .collect()
}

#[test]
fn each_key_puts_the_shadow_where_the_game_draws_the_model() {
    for (keys, expected) in [
        (&[][..], "##...."),
        (&[("zhlt_studioshadow", "0")], "......"),
        (&[("body", "1")], "...#.."),
        (&[("body", "2")], "##...."),
        (&[("skin", "1")], ".#...."),
        (&[("skin", "1"), ("zhlt_shadowmode", "2")], "##...."),
        (&[("skin", "2")], "......"),
        (&[("skin", "9")], "##...."),
        (&[("angles", "0 90 0")], "....#."),
        (&[("angle", "270")], ".....#"),
        // A positive pitch lifts the nose, so the awning leans back over the origin.
        (&[("angles", "30 0 0")], "#....."),
        (&[("angles", "0 90 90"), ("origin", "0 0 100")], "......"),
        (&[("scale", "2.5")], ".##..."),
        (&[("scale", "9"), ("xform", "0.6 1 1")], "#....."),
        (&[("sequence", "1")], "##...."),
        (&[("sequence", "1"), ("frame", "255")], "....#."),
        (&[("sequence", "7"), ("frame", "255")], "##...."),
    ] {
        assert_eq!(shade(keys), expected, "{keys:?}");
    }
}

#[test]
fn an_env_static_casts_unless_it_or_the_options_say_not() {
    let under = |keys: &[(&str, &str)], casts: bool| {
        let outcome = with_model(&placed("env_static", keys), awning().write(), |light| {
            light.model_shadows = casts
        });
        red(&outcome.bsp(), [96, 0, 0])
    };
    assert_eq!(
        [
            under(&[], true),
            under(&[("spawnflags", "4")], true),
            under(&[], false)
        ],
        [0, 153, 153]
    );
}

#[test]
fn a_model_blocks_lamps_and_the_skys_dome_too() {
    let keys = [("model", "models/a.mdl"), ("skin", "1")];
    let bsp = with_model(
        &lamp(&[]).point("env_static", [-128, 0, 0], &keys),
        awning().write(),
        |_| {},
    )
    .bsp();
    assert!(red(&bsp, [32, 32, 0]) == 0 && red(&bsp, [-112, 32, 0]) > 90);
    let dome = yard(&[("_light", "0"), ("_diffuse_light", "900")]);
    let bsp = with_model(
        &dome.clone().point(
            "env_static",
            [-96, 64, 0],
            &[keys[0], ("xform", "1 1 0.25")],
        ),
        awning().write(),
        |_| {},
    )
    .bsp();
    assert!(2 * red(&bsp, [0, 64, 0]) < red(&lit(&dome), [0, 64, 0]));
}

/// A box with no bottom, 80 wide and 48 high.
fn chest() -> Model {
    let corner = |index: usize, z: f32| {
        (
            Vec3::new(
                [40.0, 40.0, -40.0, -40.0][index % 4],
                [40.0, -40.0, -40.0, 40.0][index % 4],
                z,
            ),
            [0; 2],
        )
    };
    let side = |index: usize| {
        vec![
            corner(index, 0.0),
            corner(index + 1, 0.0),
            corner(index + 1, 48.0),
            corner(index, 48.0),
        ]
    };
    let polygons = (0..4)
        .map(side)
        .chain([(0..4).map(|index| corner(index, 48.0)).collect()])
        .collect();
    Model {
        bodies: vec![vec![Mesh { slot: 0, polygons }]],
        ..awning()
    }
}

#[test]
fn a_model_is_not_darkened_by_its_own_shadow_but_by_anothers() {
    let (own, other) = (
        [("model", "models/a.mdl")],
        [("model", "models/a.mdl"), ("scale", "3")],
    );
    let level = yard(&[("_diffuse_light", "0")]).point("env_static", [100, 100, 0], &own);
    let bsp = with_model(&level, chest().write(), |_| {}).bsp();
    // The game reads the luxel whose texture coordinates are the next lower; `t` runs along -y.
    assert_eq!(red(&bsp, [96, 112, 0]), 153);
    let covered = with_model(
        &level.point("env_static", [60, 60, 16], &other),
        chest().write(),
        |_| {},
    )
    .bsp();
    assert_eq!(red(&covered, [96, 112, 0]), 0);
}

#[test]
fn the_floor_beside_a_model_is_not_stained_by_the_luxels_under_it() {
    let level = yard(&[("_diffuse_light", "0")]).point(
        "env_static",
        [-4, 100, 0],
        &[("model", "models/a.mdl")],
    );
    let bsp = with_model(&level, chest().write(), |_| {}).bsp();
    assert!(
        [[37, 100, 0], [-45, 100, 0], [0, 59, 0]]
            .iter()
            .all(|&point| red(&bsp, point) > 145)
    );
}

#[test]
fn a_model_that_is_lacking_or_damaged_is_warned_of_and_the_map_is_still_lit() {
    let level = placed("cycler_sprite", &[("zhlt_studioshadow", "1")]);
    let whole = awning().write();
    for (outcome, cause) in [
        (lit_with(&level, |_| {}), "not given"),
        (
            with_model(&level, whole[..400].into(), |_| {}),
            "ends too soon",
        ),
        (with_model(&level, b"IDSP".into(), |_| {}), "IDST"),
    ] {
        assert!(
            outcome.warns("entity 3 (cycler_sprite): model \"models") && outcome.warns(cause),
            "{:?}",
            outcome.warnings
        );
        assert_eq!(red(&outcome.bsp(), [96, 0, 0]), 153);
    }
    let odd = placed("env_static", &[("zhlt_shadowmode", "5")]);
    assert!(with_model(&odd, whole, |_| {}).warns("0, 1 or 2"));
}

#[test]
fn the_thread_count_changes_no_byte() {
    let [one, many] = [1, 5].map(|threads| {
        with(&farlands_workshop::grove::level(), |options| {
            (options.threads, options.no_vis, options.no_light) = (threads, false, false);
            let palm = StudioModel::read(farlands_workshop::grove::palm().write());
            options
                .light
                .models
                .set("models/palm.mdl".into(), Ok(palm.unwrap()));
            options.light.occlusion = Some(Default::default());
        })
        .bsp()
    });
    assert!(one == many);
}
