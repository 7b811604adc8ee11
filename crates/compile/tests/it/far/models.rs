//! The models that draw far faces.

use super::{FAR, plus, rooms, stock};
use crate::support::*;
use farlands_compile::{Options, relight, update_entities};
use farlands_goldsrc::bsp::{Bsp, Face, Model};
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{Contents, DVec3};
use farlands_workshop::Level;
use farlands_workshop::brushes::{Edit, Point, at, block, shell};
use std::collections::BTreeSet;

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
