//! Maps beyond the stock game's reach.

use crate::support::*;
use farlands_compile::{ListedWad, Needs, Options, relight, update_entities};
use farlands_goldsrc::bsp::{Bsp, Face, Model};
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{Contents, DVec3, Entity};
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, Point, at, block, ramp, shell};
use std::collections::BTreeSet;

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

fn finished(options: &mut Options) {
    stock(options);
    (options.no_vis, options.no_light) = (false, false);
}

fn far_models(bsp: &Bsp) -> Vec<&Model> {
    let generated = bsp
        .entities
        .iter()
        .filter(|entity| entity.get("farlands_far_model").is_some());
    generated
        .map(|entity| &bsp.models[entity.brush_model().unwrap()])
        .collect()
}

fn faces<'a>(bsp: &'a Bsp, model: &Model) -> &'a [Face] {
    &bsp.faces[model.faces.start as usize..model.faces.end as usize]
}

fn reach(bsp: &Bsp, face: &Face) -> f32 {
    bsp.corners(face)
        .map(|corner| corner.abs().max_element())
        .fold(0.0, f32::max)
}

/// The faces that a walk down a model's nodes finds.
fn on_nodes(bsp: &Bsp, link: i32) -> Vec<u32> {
    let Some(node) = usize::try_from(link).ok().map(|node| &bsp.nodes[node]) else {
        return Vec::new();
    };
    assert!(
        node.faces
            .clone()
            .all(|face| bsp.faces[face as usize].plane == node.plane)
    );
    node.faces
        .clone()
        .chain(
            node.children
                .into_iter()
                .flat_map(|child| on_nodes(bsp, child)),
        )
        .collect()
}

#[test]
fn far_faces_go_to_passable_entities_after_the_maps_own_and_collision_stays() {
    let door = block(
        plus(FAR, [-200, 100, 0]),
        plus(FAR, [-100, 108, 96]),
        "DOOR",
    );
    let level = rooms([[0, 0, 0], [32_700, 0, 0], FAR]).entity("func_door", &[], [door]);
    let bsp = with(&level, stock).bsp();
    let kept = with(&level, |options| {
        (options.target, options.no_far_models) = (Some(Target::GoldSrc), true)
    });
    assert!(kept.warns("where engines do not draw them"));
    let kept = kept.bsp();

    assert!(
        faces(&bsp, &bsp.models[0])
            .iter()
            .all(|face| reach(&bsp, face) <= 32767.0)
    );
    assert!(
        faces(&kept, &kept.models[0])
            .iter()
            .any(|face| reach(&kept, face) > 32767.0)
    );
    assert_eq!(bsp.entities[..kept.entities.len()], kept.entities);
    assert!(
        bsp.entities[kept.entities.len()..]
            .iter()
            .all(|entity| entity.class() == b"func_illusionary")
    );
    assert_eq!(
        (&bsp.clipnodes, bsp.faces.len()),
        (&kept.clipnodes, kept.faces.len())
    );
    assert_eq!(
        solid_at(&bsp, 0, at(plus(FAR, [64, 0, 128])).to_array()),
        [true; 4]
    );

    let listed: BTreeSet<u32> = bsp.marksurfaces.iter().copied().collect();
    assert!(listed.into_iter().eq(bsp.models[0].faces.clone()));
    let in_models: usize = bsp.models.iter().map(|model| model.faces.len()).sum();
    assert_eq!(in_models, bsp.faces.len());
    for model in far_models(&bsp) {
        assert_eq!(model.heads[1..], [Contents::EMPTY.0; 3]);
        assert!(
            faces(&bsp, model)
                .iter()
                .all(|face| reach(&bsp, face) > 32767.0)
        );
        let found: BTreeSet<u32> = on_nodes(&bsp, model.heads[0]).into_iter().collect();
        assert!(found.into_iter().eq(model.faces.clone()));
    }
    Bsp::read(&bsp.write().unwrap()).unwrap();
}

#[test]
fn the_worlds_nodes_still_lead_to_a_far_floor() {
    let bsp = with(&rooms([FAR]), stock).bsp();
    assert_eq!(bsp.models[0].faces.len(), 0);
    assert_eq!(on_nodes(&bsp, 0).len(), bsp.faces.len());
}

/// Open ground that is 200,000 units across.
fn plain_under(sky: &str) -> Level {
    let walls = shell([-100_000, -100_000, 0], [100_000, 100_000, 2048], sky).into_iter();
    let ground = walls.map(|wall| wall.faced(DVec3::Z, "GRASS").scaled(32.0));
    (Level::default().with(ground)).point("info_player_start", [0, 0, 40], &[])
}

#[test]
fn a_floor_over_many_far_models_is_all_on_the_worlds_nodes() {
    let outcome = with(&plain_under("sky"), stock);
    assert!(!outcome.warns("lights no monster"));
    let bsp = outcome.bsp();
    assert!(far_models(&bsp).len() > 16);
    let named = on_nodes(&bsp, 0).into_iter();
    let floor = (named.map(|face| &bsp.faces[face as usize]))
        .filter(|face| bsp.texture_of(face).unwrap().name == b"GRASS");
    let area: f64 = floor.map(|face| bsp.winding(face).area()).sum();
    assert!((area / 4e10 - 1.0).abs() < 1e-6, "{area}");
}

#[test]
fn a_far_floor_that_shares_its_node_with_sky_is_named() {
    let pane = |from: i32, texture: &str| {
        block(
            plus(FAR, [from, 100, 0]),
            plus(FAR, [from + 64, 164, 8]),
            texture,
        )
    };
    let outcome = with(
        &rooms([FAR]).with([pane(-64, "LEDGE"), pane(0, "sky")]),
        stock,
    );
    assert!(outcome.warns("brush 7 at (") && outcome.warns("lights no monster"));
}

#[test]
fn bsp2_draws_far_faces_with_the_world() {
    let bsp = with(&rooms([FAR]), |own| own.target = Some(Target::Xash3dBsp2)).bsp();
    let bsp = Bsp::read(&bsp.write().unwrap()).unwrap();
    assert_eq!(
        (bsp.models.len(), bsp.models[0].faces.len()),
        (1, bsp.faces.len())
    );
    assert!(
        bsp.leaves[1..]
            .iter()
            .all(|leaf| leaf.bounds[0][0] > 99_000)
    );
}

#[test]
fn vis_hides_the_far_models_of_other_rooms() {
    // A node's faces stay together, so no two of these share a plane.
    let places: Vec<Point> = (0..6)
        .map(|i| plus(FAR, [-3000 * i, 700 * (i % 2) + 7 * i, 9 * i]))
        .collect();
    let bsp = with(&rooms(places.clone()), finished).bsp();
    let models = far_models(&bsp);
    for place in places {
        let seen = bsp.visible_from(bsp.leaf_at(at(plus(place, [0, 0, 64])).as_vec3()));
        let touches = |model: &Model, leaf: usize| {
            let [low, high] = bsp.leaves[leaf].bounds;
            (0..3).all(|i| {
                model.bounds[0][i] <= high[i] as f32 && model.bounds[1][i] >= low[i] as f32
            })
        };
        let sent = models
            .iter()
            .filter(|model| (1..seen.len()).any(|leaf| seen[leaf] && touches(model, leaf)));
        assert_eq!(
            sent.map(|model| model.faces.len()).sum::<usize>(),
            bsp.faces
                .iter()
                .filter(|face| {
                    bsp.corners(face)
                        .all(|corner| corner.distance(at(place).as_vec3()) < 600.0)
                })
                .count()
        );
    }
}

#[test]
fn far_models_leave_room_in_a_frame_and_in_the_model_table() {
    let scattered = rooms((0..150).map(|i| {
        plus(
            FAR,
            [
                -(i % 15) * (i % 15) * 600,
                (i / 15) * (i / 15) * 1100,
                -i % 7 * 4000,
            ],
        )
    }));
    let crowded = |count: i32| {
        let wall = |i: i32| {
            block(
                plus(FAR, [-250 + i, 200, 0]),
                plus(FAR, [-249 + i, 210, 8]),
                "WALL",
            )
        };
        let level = (0..count).fold(scattered.clone(), |level, i| {
            level.entity("func_wall", &[], [wall(i)])
        });
        let bsp = with(&level, stock).bsp();
        assert_eq!(bsp.models[0].faces.len(), 0);
        far_models(&bsp).len()
    };
    assert!((64..=128).contains(&crowded(0)));
    assert_eq!(crowded(299), 19);
    assert_eq!(crowded(508), 1);
}

#[test]
fn far_models_are_lit_as_the_world_would_be() {
    let level = rooms([FAR]);
    let lightmaps = |bsp: &Bsp| {
        let of = |face: &Face| {
            let (start, [w, h]) = (face.lightmap as usize, bsp.extents(face).size);
            (
                face.surfedges.start,
                bsp.lighting[start..][..3 * (w * h) as usize].to_vec(),
            )
        };
        bsp.faces
            .iter()
            .map(of)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .flat_map(|own| own.1)
            .collect::<Vec<u8>>()
    };
    let far = with(&level, finished).bsp();
    let world = with(&level, |options| {
        (options.no_vis, options.no_light) = (false, false)
    })
    .bsp();
    let (ours, theirs) = (lightmaps(&far), lightmaps(&world));
    assert!(ours.iter().any(|&byte| byte > 140) && ours.iter().any(|&byte| byte < 70));
    assert!(
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| a.abs_diff(*b) <= 4)
    );

    let mut options = Options::default();
    finished(&mut options);
    let (map, wads) = (level.map(), [listed("level.wad", level.wad())]);
    assert!(
        relight(far.clone(), Some(&map), &wads, &options, |_| {})
            .unwrap()
            .bsp
            == far
    );
    let more = level
        .point("item_battery", plus(FAR, [0, 100, 8]), &[])
        .map();
    let more = farlands_goldsrc::map::Map::read(&more.write()).unwrap();
    let updated = update_entities(far.clone(), &more, &options, |_| {})
        .unwrap()
        .bsp;
    let classes = |bsp: &Bsp| {
        bsp.entities
            .iter()
            .map(|entity| entity.class().to_vec())
            .collect::<Vec<_>>()
    };
    let mut wanted = classes(&far);
    wanted.insert(2, b"item_battery".into());
    assert_eq!(
        (classes(&updated), &updated.entities[0]),
        (wanted, &far.entities[0])
    );
}

#[test]
fn texture_coordinates_stay_in_16_bits_and_the_picture_stays_put() {
    let outcome = with(
        &rooms([[131_072 - 256, -131_072 + 256, 131_072 - 256]]),
        stock,
    );
    assert_eq!(outcome.warnings, []);
    let bsp = outcome.bsp();
    for face in &bsp.faces {
        assert!(
            bsp.extents(face)
                .first
                .iter()
                .all(|luxel| (16 * luxel).abs() < 32768)
        );
        let shifts = bsp.texinfos[face.texinfo as usize].axes.map(|axis| axis[3]);
        assert!(shifts.iter().all(|shift| shift % 64.0 == 0.0), "{shifts:?}");
    }
    let unknown = with_wads(
        &rooms([FAR]),
        &[ListedWad::new("level.wad".into(), None)],
        stock,
    );
    assert!(
        unknown.warns("texture PILLAR lies over 32767 texels")
            && unknown.warns("likewise 1 more texture")
    );
}

#[test]
fn far_slopes_are_exact_and_warned_of() {
    let sloped = |place: Point| {
        rooms([place]).with([ramp(
            plus(place, [-200, 100, 0]),
            plus(place, [0, 200, 130]),
            "RAMP",
        )])
    };
    assert_eq!(with(&sloped([30_000, 0, -31_000]), stock).warnings, []);
    let outcome = with(&sloped(FAR), stock);
    assert!(outcome.warns("brush 7 at (") && outcome.warns("a slope this far out"));
    let bsp = outcome.bsp();
    let face = faces_of(&bsp, "RAMP")
        .find(|face| bsp.planes[face.plane as usize].kind > 2)
        .unwrap();
    let plane = bsp.planes[face.plane as usize].widened();
    for corner in [[-200, 100, 0], [0, 200, 130]] {
        assert!(plane.distance(at(plus(FAR, corner))).abs() < 1e-3);
    }
}

#[test]
fn a_brush_past_what_floats_hold_is_refused() {
    assert!(with(&rooms([[524_000, 0, 0]]), stock).result.is_ok());
    let error = with(&rooms([[0, 0, 0], [0, -524_200, 0]]), stock).error();
    assert!(
        error.contains("brush 7") && error.contains("1/32"),
        "{error}"
    );
}

#[test]
fn a_map_past_4096_gets_a_view_distance_that_spans_it() {
    let view = |level: &Level| plain(level).bsp().entities[0].integer("MaxRange");
    let long = rooms([[0, 0, 0], [20_000, 0, 0]]);
    assert_eq!(view(&rooms([[-3840, 0, 0], [3840, 0, 0]])), 0);
    assert_eq!(view(&rooms([FAR])), 4096);
    assert_eq!(
        view(&long),
        DVec3::new(20_512.0, 512.0, 256.0).length().ceil() as i32
    );
    let (short, enough) = (
        long.clone().key("MaxRange", "4096"),
        long.key("MaxRange", "32768"),
    );
    assert!(plain(&short).warns("\"MaxRange\" is 4096") && plain(&enough).warnings.is_empty());
    assert_eq!((view(&short), view(&enough)), (4096, 32768));
}

#[test]
fn needs_name_what_the_stock_game_would_get_wrong() {
    let place = [9000, 0, 0];
    let level = rooms([[0, 0, 0], place])
        .point("monster_barney", [0, 100, 8], &[])
        .point(
            "monster_scientist",
            plus(place, [0, 100, 8]),
            &[("targetname", "doc")],
        )
        .point("ambient_generic", plus(place, [0, 0, 64]), &[])
        .point("env_shooter", plus(place, [0, 0, 64]), &[])
        .entity(
            "func_breakable",
            &[],
            [block(
                plus(place, [-64, -64, 0]),
                plus(place, [-32, -32, 32]),
                "WALL",
            )],
        );
    let bsp = with(&level, stock).bsp();
    let needs = Needs::of(&bsp);
    let classes = [&needs.lost, &needs.sounds, &needs.effects]
        .map(|list| list.iter().map(|own| &own.class[..]).collect::<Vec<_>>());
    assert_eq!(
        classes,
        [
            &["monster_scientist"][..],
            &["ambient_generic"],
            &["env_shooter", "func_breakable"]
        ]
    );
    assert_eq!(
        (needs.reach, needs.range(), needs.lost[0].name.as_deref()),
        (9256.0, 16384.0, Some("doc"))
    );
    assert!(Needs::of(&plain(&Level::room(4096, 256)).bsp()).fits_stock_game());

    let far = with(&rooms([FAR]), stock).bsp();
    assert_eq!(
        Needs::of(&Bsp::read(&far.write().unwrap()).unwrap()),
        Needs::of(&far)
    );
    let mut bare = Bsp::default();
    bare.entities.push(Entity::default());
    assert!(Needs::of(&bare).fits_stock_game());
}

#[test]
fn the_scale_that_is_advised_for_huge_surfaces_fits_and_is_not_wasteful() {
    // Over lightmap pages, over faces as well, and too large to be cut up at all.
    for half in [8000, 30_000, 131_072] {
        let level = |scale: f64| {
            let walls = shell([-half, -half, 0], [half, half, 512], "sky").into_iter();
            let ground = walls.map(|wall| wall.faced(DVec3::Z, "GRASS").scaled(scale));
            Level::default()
                .with(ground)
                .with([block([0, 0, 0], [64, 64, 64], "CRATE")])
                .point("info_null", [-99, 0, 40], &[])
        };
        let advice = match with(&level(1.0), stock).result.unwrap_err() {
            farlands_compile::CompileError::Limit(overflow) => {
                overflow.budget.cures[0].advice.clone()
            }
            other => other.to_string(),
        };
        assert!(!advice.contains("CRATE"), "{advice}");
        let scale: f64 = advice
            .split("GRASS (from 1 to ")
            .nth(1)
            .expect(&advice)
            .split(')')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        assert!(with(&level(scale), stock).result.is_ok(), "{advice}");
        assert!(with(&level(scale / 2.0), stock).result.is_err(), "{advice}");
    }
}

#[test]
fn where_nodes_run_out_each_far_model_keeps_one() {
    let mut level = farlands_workshop::stress::pillars(4225);
    let brushes = &mut level.entities[0].brushes;
    *brushes = brushes
        .drain(..)
        .map(|brush| {
            brush
                .faced(DVec3::Z, "NULL")
                .faced(-DVec3::Z, "NULL")
                .moved(|point| point + at(FAR))
        })
        .collect();
    let start = level.entities[1].keys.vector("origin").unwrap() + at(FAR);
    level.entities[1]
        .keys
        .set("origin", format!("{} {} {}", start.x, start.y, start.z));
    let bsp = with(&level, |options| {
        (options.target, options.no_hull) = (Some(Target::GoldSrc), [true; 3]);
    })
    .bsp();
    let models = far_models(&bsp);
    assert_eq!(
        models.iter().map(|model| model.faces.len()).sum::<usize>(),
        bsp.faces.len()
    );
    for model in models {
        let leaves = bsp.nodes[model.heads[0] as usize].children;
        assert!(
            leaves
                .iter()
                .all(|&leaf| leaf < 0 && bsp.leaves[!leaf as usize].contents == Contents::EMPTY)
        );
    }
    Bsp::read(&bsp.write().unwrap()).unwrap();
}
