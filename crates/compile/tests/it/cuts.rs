//! Leaves are cut where that hides more, or to a size that is asked for, and nothing else changes.

use crate::support::*;
use crate::vis::{HALL, assert_sound, cluttered, maze, sees, with_vis};
use farlands_compile::{Options, VisQuality, Wpoly, revis};
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Target};
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use farlands_workshop::stress;

/// A long passage, with a room behind a door at each end of its north wall.
fn passage() -> Level {
    let walls = [[-1024, -960], [-896, 896], [960, 1024]]
        .map(|[from, to]| block([from, -896, 0], [to, -768, 128], "WALL"));
    Level::room(1024, 128)
        .with(walls)
        .with([block([-512, -768, 0], [512, 1024, 128], "WALL")])
}

#[test]
fn the_middle_of_a_long_passage_does_not_draw_what_its_ends_see() {
    let (middle, room) = ([0.0, -960.0, 64.0], [-700.0, 900.0, 64.0]);
    let fast = with_vis(&passage(), |options| {
        options.vis_quality = Some(VisQuality::Fast)
    })
    .bsp();
    let cut = with_vis(&passage(), |_| {}).bsp();
    assert!(sees(&fast, middle, room) && !sees(&cut, middle, room));
    assert!(sees(&cut, [-930.0, -960.0, 64.0], room));
    let [before, after] = [&fast, &cut].map(|bsp| Wpoly::of(bsp).unwrap().mean);
    assert!(after < 0.95 * before, "{after} against {before}");
    assert!((&cut.faces, &cut.clipnodes) == (&fast.faces, &fast.clipnodes));
}

#[test]
fn vis_that_is_run_again_undoes_its_cuts_first() {
    let door = [block([-64, -64, 0], [0, 0, 96], "DOOR")];
    for level in [passage(), cluttered(1).entity("func_door", &[], door)] {
        let built = VisQuality::ALL.iter().map(|&quality| {
            let mut options = Options::default();
            options.vis_quality = Some(quality);
            let file = with_vis(&level, |own| own.vis_quality = Some(quality))
                .bsp()
                .write()
                .unwrap();
            (options, file)
        });
        let built: Vec<_> = built.collect();
        assert!(built[0].1.len() < built[1].1.len());
        for (_, before) in &built {
            for (options, expected) in &built {
                let again = revis(
                    Bsp::read(before).unwrap(),
                    Some(&level.map()),
                    options,
                    |_| {},
                );
                assert!(again.unwrap().bsp.write().unwrap() == *expected);
            }
        }
    }
}

/// Xash3D takes a link past a model's head and its count of nodes for damage, and stops.
#[test]
fn each_models_nodes_follow_its_head_in_one_run() {
    fn below(bsp: &Bsp, link: i32) -> Vec<i32> {
        let Ok(node) = usize::try_from(link) else {
            return Vec::new();
        };
        let [front, back] = bsp.nodes[node].children.map(|child| below(bsp, child));
        [vec![link], front, back].concat()
    }
    let level = [-700, 700].into_iter().fold(passage(), |level, x| {
        level.entity(
            "func_door",
            &[],
            [block([x, 0, 0], [x + 8, 64, 96], "DOOR")],
        )
    });
    let uncut = plain(&level).bsp().nodes.len();
    for size in [None, Some(256)] {
        let bsp = with_vis(&level, |options| options.max_leaf_size = size).bsp();
        assert!(bsp.nodes.len() > uncut && bsp.models.len() == 3);
        for head in bsp.models.iter().map(|model| model.heads[0]) {
            let mut nodes = below(&bsp, head);
            nodes.sort_unstable();
            assert!((head..).zip(&nodes).all(|(a, &b)| a == b), "{nodes:?}");
        }
    }
}

#[test]
fn without_its_map_a_bsp_keeps_its_leaves() {
    for before in [
        plain(&cluttered(2)).bsp(),
        with_vis(&cluttered(2), |_| {}).bsp(),
    ] {
        let after = revis(before.clone(), None, &Options::default(), |_| {})
            .unwrap()
            .bsp;
        assert!((&after.nodes, &after.marksurfaces) == (&before.nodes, &before.marksurfaces));
        assert!(assert_sound(&after, HALL) > 0.05);
    }
}

#[test]
fn damage_to_the_cuts_is_refused_or_gives_a_valid_level() {
    let (level, mut random) = (passage(), fastrand::Rng::with_seed(5));
    let (whole, own) = (
        with_vis(&level, |_| {}).bsp(),
        plain(&level).bsp().nodes.len(),
    );
    let mut tried = 0;
    while tried < 60 {
        let mut bsp = whole.clone();
        let link = random.i32(-(bsp.leaves.len() as i32)..bsp.nodes.len() as i32);
        bsp.nodes[random.usize(own..whole.nodes.len())].children[random.usize(..2)] = link;
        if bsp.validate().is_ok() && bsp != whole {
            tried += 1;
            let again = revis(bsp.clone(), Some(&level.map()), &Options::default(), |_| {});
            assert!(again.is_err() || again.unwrap().bsp.validate().is_ok());
        }
    }
}

#[test]
fn no_cut_is_made_where_leaves_are_scarce() {
    // A lattice of detail in one room brings the leaves to nine tenths of the limit.
    let cube = |index: i32| {
        let [x, y] = [index % 40 * 12 + 520, index / 40 * 9 - 700];
        block([x, y, 0], [x + 4, y + 4, 128], "NULL")
    };
    let level = passage().entity(
        "func_detail",
        &[("zhlt_detaillevel", "1")],
        (0..7200).map(cube),
    );
    let leaves = |target: Target, has_vis: bool| {
        let bsp = with(&level, |options| {
            (options.target, options.no_vis, options.no_hull) = (Some(target), !has_vis, [true; 3])
        })
        .bsp();
        bsp.usage_of(Resource::WorldLeaves, target)
    };
    let bare = leaves(Target::GoldSrc, false);
    assert!(bare.is_tight(), "{bare:?}");
    assert_eq!(leaves(Target::GoldSrc, true), bare);
    assert!(leaves(Target::SvenCoop, true).used > bare.used);
}

#[test]
fn no_open_leaf_is_longer_than_the_size_that_is_asked_for() {
    let level = maze().with([block([-500, -500, 0], [-320, 300, 40], "!WATER")]);
    let whole = plain(&level).bsp();
    for has_vis in [false, true] {
        let bsp = with(&level, |options| {
            (options.max_leaf_size, options.no_vis) = (Some(128), !has_vis)
        })
        .bsp();
        let open = &bsp.leaves[1..=bsp.models[0].leaf_count as usize];
        let longest = open
            .iter()
            .flat_map(|leaf| [0, 1, 2].map(|axis| leaf.bounds[1][axis] - leaf.bounds[0][axis]));
        assert!(
            longest
                .max()
                .is_some_and(|units| (65..=129).contains(&units))
        );
        assert!(
            open.iter()
                .filter(|leaf| leaf.contents == Contents::WATER)
                .count()
                > 6
        );
        assert_eq!(bsp.faces.len(), whole.faces.len());
    }
    let dry = with_vis(&maze(), |options| options.max_leaf_size = Some(128)).bsp();
    assert!(assert_sound(&dry, HALL) > 0.5);
}

#[test]
fn a_leaf_size_that_fills_a_limit_is_named_as_the_cause() {
    let outcome = with(&Level::room(4000, 2000), |options| {
        (options.max_leaf_size, options.target) = (Some(64), Some(Target::GoldSrc))
    });
    let Err(farlands_compile::CompileError::Limit(overflow)) = outcome.result else {
        panic!("it fits")
    };
    assert!(overflow.budget.cures[0].advice.contains("--max-leaf-size"));
}

#[test]
fn the_thread_count_changes_no_byte() {
    for level in [cluttered(3), stress::hills(200)] {
        let [one, many] =
            [1, 5].map(|threads| with_vis(&level, |options| options.threads = threads).bsp());
        assert!(one == many);
    }
}
