//! Vis hides what walls hide, and nothing else.

use crate::support::*;
use farlands_compile::{Options, PortalFormat, VisQuality};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Contents, DVec3, Vec3};
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, convex};

pub fn with_vis(level: &Level, choose: impl FnOnce(&mut Options)) -> Outcome {
    with(level, |options| {
        options.no_vis = false;
        choose(options);
    })
}

pub fn sees(bsp: &Bsp, eye: [f32; 3], target: [f32; 3]) -> bool {
    bsp.visible_from(bsp.leaf_at(Vec3::from(eye)))[bsp.leaf_at(Vec3::from(target))]
}

/// Four walls across a hall, open at alternate ends.
fn baffles(texture: &str) -> impl Iterator<Item = farlands_goldsrc::map::Brush> {
    let wall = move |i: i32| {
        let y = if i % 2 == 0 { [-512, 384] } else { [-384, 512] };
        block(
            [200 * i - 308, y[0], 0],
            [200 * i - 292, y[1], 128],
            texture,
        )
    };
    (0..4).map(wall)
}

pub fn maze() -> Level {
    Level::room(512, 128).with(baffles("WALL"))
}

const WEST: [f32; 3] = [-450.0, 0.0, 64.0];
const EAST: [f32; 3] = [450.0, 0.0, 64.0];

#[test]
fn walls_hide_what_is_behind_them_in_every_quality() {
    for &quality in VisQuality::ALL {
        let bsp = with_vis(&maze(), |options| options.vis_quality = Some(quality)).bsp();
        assert!(
            !sees(&bsp, WEST, EAST) && !sees(&bsp, EAST, WEST),
            "{quality:?}"
        );
        assert!(
            sees(&bsp, [-450.0, 450.0, 64.0], [-200.0, 450.0, 64.0]),
            "{quality:?}"
        );
    }
    assert!(sees(&plain(&maze()).bsp(), WEST, EAST));
}

/// A hall full of slabs, upright or turned any way, with gaps between them.
pub fn cluttered(seed: u64) -> Level {
    let mut random = fastrand::Rng::with_seed(seed);
    let slab = |index: usize| {
        let middle = random_point(&mut random, 480.0) * DVec3::new(1.0, 1.0, 0.1) + DVec3::Z * 64.0;
        let axes = match index % 3 {
            0 => [DVec3::X * 8.0, DVec3::Y * 160.0, DVec3::Z * 128.0],
            1 => [DVec3::X * 160.0, DVec3::Y * 8.0, DVec3::Z * 48.0],
            _ => [8.0, 160.0, 160.0].map(|reach| random_point(&mut random, reach)),
        };
        let corner = |i: usize| {
            (0..3)
                .map(|axis| axes[axis].round() * if i >> axis & 1 == 0 { 1.0 } else { -1.0 })
                .sum::<DVec3>()
        };
        convex(
            &(0..8)
                .map(|i| middle.round() + corner(i))
                .collect::<Vec<_>>(),
            "WALL",
        )
    };
    let level = Level::room(512, 128).with((0..36).map(slab));
    (0..25).fold(level, |level, i| {
        level.point("info_null", [i % 5 * 200 - 400, i / 5 * 200 - 400, 64], &[])
    })
}

/// Checks that lines of sight in a box find their leaves and their faces visible. Returns the share
/// of pairs of points that vis hides.
pub fn assert_sound(bsp: &Bsp, [low, high]: [DVec3; 2]) -> f64 {
    const TRIES: usize = 10_000;
    let rows: Vec<Vec<bool>> = (0..=bsp.models[0].leaf_count as usize)
        .map(|leaf| bsp.visible_from(leaf))
        .collect();
    let (hull, mut random) = (bsp.hull(0, 0).unwrap(), fastrand::Rng::with_seed(7));
    let points = std::iter::repeat_with(|| {
        low.midpoint(high) + random_point(&mut random, 0.5) * (high - low)
    });
    let open: Vec<DVec3> = points
        .filter(|point| hull.contents(point.to_array()) == Contents::EMPTY)
        .take(2 * TRIES)
        .collect();
    let leaf = |point: DVec3| bsp.leaf_at(point.as_vec3());
    let mut hidden = 0;
    for pair in open.chunks(2) {
        let (eye, aim) = (pair[0], pair[1]);
        let end = DVec3::from(hull.trace(eye.to_array(), aim.to_array()).end);
        assert!(
            leaf(end) == 0 || rows[leaf(eye)][leaf(end)],
            "{eye} sees {end}"
        );
        hidden += usize::from(!rows[leaf(eye)][leaf(aim)]);
    }
    for (number, face) in (0..).zip(&bsp.faces[..bsp.models[0].faces.end as usize]) {
        let (winding, normal) = (bsp.winding(face), bsp.plane_of(face).normal);
        for corner in winding.0.iter().filter(|_| winding.area() > 256.0) {
            // The tree may have a film of another leaf before it, thinner than its tolerance.
            let fronts = [0.002, 0.045]
                .map(|lift| leaf(corner.lerp(winding.centre(), 0.25) + normal * lift));
            let lists = |front: usize| front == 0 || bsp.faces_of(front).contains(&number);
            assert!(fronts.into_iter().any(lists), "face {number} at {corner}");
        }
    }
    hidden as f64 / TRIES as f64
}

pub const HALL: [DVec3; 2] = [
    DVec3::new(-512.0, -512.0, 0.0),
    DVec3::new(512.0, 512.0, 128.0),
];

#[test]
fn no_clear_line_of_sight_is_hidden_and_more_care_hides_more() {
    let hidden = |&quality: &VisQuality| {
        let of_seed = |seed: u64| {
            let bsp = with_vis(&cluttered(seed), |options| {
                options.vis_quality = Some(quality)
            })
            .bsp();
            assert_sound(&bsp, HALL)
        };
        (0..6).map(of_seed).sum::<f64>() / 6.0
    };
    let hidden: Vec<f64> = VisQuality::ALL.iter().map(hidden).collect();
    assert!(
        0.1 < hidden[0] && hidden[0] < hidden[1] && hidden[1] < hidden[2],
        "{hidden:?}"
    );
}

fn portals(level: &Level, format: PortalFormat) -> String {
    with_vis(level, |options| options.portal_file = Some(format))
        .result
        .unwrap()
        .portal_file
        .unwrap()
}

#[test]
fn detail_makes_no_portal_and_hides_nothing() {
    let detailed =
        Level::room(512, 128).entity("func_detail", &[("zhlt_detaillevel", "1")], baffles("WALL"));
    assert_eq!(
        portals(&detailed, PortalFormat::TrenchBroom),
        "PRT1\n1\n0\n"
    );
    assert!(sees(&with_vis(&detailed, |_| {}).bsp(), WEST, EAST));
}

#[test]
fn unseen_detail_that_fills_a_doorway_is_seen_through() {
    let level = Level::room(512, 128)
        .with([
            block([-8, -512, 0], [8, -32, 128], "WALL"),
            block([-8, 32, 0], [8, 512, 128], "WALL"),
        ])
        .entity(
            "func_detail",
            &[("zhlt_detaillevel", "1")],
            [block([-8, -32, 0], [8, 32, 128], "NULL")],
        );
    let bsp = with_vis(&level, |_| {}).bsp();
    assert!(sees(&bsp, WEST, EAST));
    // DarkPlaces refuses a node with solid on both sides.
    assert!(bsp.nodes.iter().all(|node| node.children != [-1; 2]));
}

#[test]
fn a_hint_parts_places_that_cannot_see_each_other() {
    let bend = Level::room(512, 128).with([block([-384, -384, 0], [512, 512, 128], "WALL")]);
    let corners = [[-512, -256], [-256, -512], [-512, -512]];
    let corners = corners.map(|[x, y]| [0.0, 128.0].map(|z| DVec3::new(x.into(), y.into(), z)));
    let hint = convex(corners.as_flattened(), "HINT");
    let ends = ([-450.0, 400.0, 64.0], [400.0, -450.0, 64.0]);
    // Fast vis makes no cuts of its own.
    let fast = |level: &Level| {
        with_vis(level, |options| {
            options.vis_quality = Some(VisQuality::Fast)
        })
        .bsp()
    };
    assert!(sees(&fast(&bend), ends.0, ends.1));
    let hinted = bend.with([hint]);
    assert!(!sees(&fast(&hinted), ends.0, ends.1));
    assert!(!sees(&with_vis(&hinted, |_| {}).bsp(), ends.0, ends.1));
}

#[test]
fn a_greatest_distance_hides_only_what_is_further() {
    let hints = (0..4).map(|i| block([200 * i - 400, -512, 0], [200 * i - 300, 512, 128], "HINT"));
    let level = Level::room(512, 128).with(hints);
    let bsp = with_vis(&level, |options| options.max_distance = Some(500.0)).bsp();
    assert!(!sees(&bsp, WEST, EAST) && sees(&bsp, WEST, [40.0, 0.0, 64.0]));
    assert!(sees(&with_vis(&level, |_| {}).bsp(), WEST, EAST));
}

#[test]
fn entities_make_hidden_places_visible() {
    let both_ways = |level: Level| {
        let bsp = with_vis(&level, |_| {}).bsp();
        [
            sees(&bsp, WEST, EAST),
            sees(&bsp, EAST, WEST),
            sees(&bsp, [-200.0, 0.0, 64.0], EAST),
        ]
    };
    let overview = |reverse: &str| {
        maze().point(
            "info_overview_point",
            [-450, 0, 64],
            &[("reverse", reverse)],
        )
    };
    assert_eq!(both_ways(overview("0")), [true, false, false]);
    assert_eq!(both_ways(overview("1")), [false, true, false]);
    let portal = |neighbours: &str| {
        maze()
            .point(
                "info_portal",
                [-450, 0, 64],
                &[("target", "far"), ("neighbor", neighbours)],
            )
            .point("info_leaf", [450, 0, 64], &[("targetname", "far")])
    };
    assert_eq!(both_ways(portal("0")), [true, false, false]);
    assert_eq!(both_ways(portal("3")), [true, false, true]);
}

#[test]
fn a_portal_file_has_the_header_that_its_editor_wants() {
    let [trenchbroom, jack] =
        [PortalFormat::TrenchBroom, PortalFormat::Jack].map(|format| portals(&maze(), format));
    assert_eq!(trenchbroom.strip_prefix("PRT1\n"), Some(&jack[..]));
    let lines: Vec<Vec<&str>> = jack
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let [cells, count] = [0, 1].map(|line| lines[line][0].parse::<usize>().unwrap());
    assert!(count >= 4 && lines.len() == 2 + count);
    for words in &lines[2..] {
        let [corners, front, back] = [0, 1, 2].map(|word| words[word].parse::<usize>().unwrap());
        assert!(words.len() == 3 + 3 * corners && front != back && front.max(back) < cells);
    }
}

#[test]
fn a_map_that_leaks_gets_no_vis_and_is_told_so() {
    let mut level = maze();
    level.entities[0].brushes.remove(0);
    let outcome = with_vis(&level, |options| options.allow_leaks = true);
    assert!(outcome.warns("vis is left out"));
    assert!(outcome.bsp().visibility.is_empty());
}

#[test]
fn the_map_may_choose_the_stages_unless_the_caller_does() {
    let level = maze().point(
        "info_compile_parameters",
        [-450, 0, 64],
        &[("hlvis", "0"), ("hlcsg", "2")],
    );
    let outcome = with_vis(&level, |_| {});
    assert!(outcome.warns("\"hlcsg\" is not supported") && outcome.bsp().visibility.is_empty());
    let chosen = with_vis(&level, |options| {
        options.vis_quality = Some(VisQuality::Fast)
    });
    assert!(!chosen.bsp().visibility.is_empty());
}

#[test]
fn a_finished_bsp_gets_vis_with_its_map_or_without() {
    let level =
        crate::properties::random_level(2)
            .0
            .with([block([-256, 0, 0], [200, 16, 512], "WALL")]);
    let mut options = farlands_compile::Options::default();
    options.no_light = true;
    let (bare, whole) = (
        plain(&level).bsp(),
        with(&level, |own| own.no_vis = false).bsp(),
    );
    let read = Bsp::read(&bare.write().unwrap()).unwrap();
    let again = |bsp: &Bsp, map: Option<&farlands_goldsrc::map::Map>| {
        farlands_compile::revis(bsp.clone(), map, &options, |_| {}).map(|done| done.bsp)
    };
    assert!(again(&read, Some(&level.map())).unwrap().write() == whole.write());

    let alone = again(&read, None).unwrap();
    assert!(
        again(&alone, Some(&room().map())).unwrap() == alone,
        "another map is no help"
    );
    let (world, mut random) = (alone.hull(0, 0).unwrap(), fastrand::Rng::with_seed(1));
    let (mut clear, mut hidden) = (0, 0);
    for _ in 0..4000 {
        let [eye, end] = [(); 2].map(|()| random_point(&mut random, 250.0) + DVec3::Z * 256.0);
        let [from, to] = [eye, end].map(|point| alone.leaf_at(point.as_vec3()));
        if from > 0 && to > 0 {
            let is_seen = alone.visible_from(from)[to];
            let is_clear = world.trace(eye.to_array(), end.to_array()).fraction == 1.0;
            assert!(is_seen || !is_clear, "{eye} sees {end}");
            (clear, hidden) = (
                clear + usize::from(is_clear),
                hidden + usize::from(!is_seen),
            );
        }
    }
    assert!(
        clear > 500 && hidden > 100,
        "{clear} clear, {hidden} hidden"
    );

    let mut looped = read;
    looped.nodes[0].children = [1; 2];
    assert!(
        again(&looped, None)
            .unwrap_err()
            .to_string()
            .contains("two parents")
    );
}

#[test]
fn a_wall_that_only_another_leaf_lists_is_still_drawn() {
    let mut bsp = plain(&maze()).bsp();
    let [west, east] = [WEST, EAST].map(|eye| bsp.leaf_at(Vec3::from(eye)));
    let again = |bsp: &Bsp| {
        let done = farlands_compile::revis(bsp.clone(), None, &Options::default(), |_| {});
        done.unwrap().bsp
    };
    assert!(!sees(&again(&bsp), WEST, EAST));

    let wall = bsp.marksurfaces[bsp.leaves[west].marksurfaces.start as usize];
    let old = std::mem::take(&mut bsp.marksurfaces);
    for (number, leaf) in bsp.leaves.iter_mut().enumerate() {
        let start = bsp.marksurfaces.len() as u32;
        let own = leaf.marksurfaces.clone().map(|mark| old[mark as usize]);
        bsp.marksurfaces.extend(own.filter(|&face| face != wall));
        bsp.marksurfaces.extend((number == east).then_some(wall));
        leaf.marksurfaces = start..bsp.marksurfaces.len() as u32;
    }
    assert!(sees(&again(&bsp), WEST, EAST));
}
