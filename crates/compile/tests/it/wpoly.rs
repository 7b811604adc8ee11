//! What a level draws is counted as an engine would.

use crate::support::*;
use crate::vis::{maze, with_vis};
use farlands_compile::Wpoly;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;

#[test]
fn a_bare_room_draws_all_its_faces_from_everywhere() {
    let bsp = with_vis(&Level::room(512, 256), |_| {}).bsp();
    let wpoly = Wpoly::of(&bsp).unwrap();
    assert!((wpoly.mean - bsp.faces.len() as f64).abs() < 1e-6);
    assert_eq!(wpoly.worst.len(), 10);
    for (index, place) in wpoly.worst.iter().enumerate() {
        assert_eq!(place.faces, bsp.faces.len());
        assert!(
            wpoly.worst[..index]
                .iter()
                .all(|other| other.eye.distance(place.eye) >= 256.0)
        );
    }
}

#[test]
fn an_entity_adds_its_front_faces_where_it_is_visible() {
    // From any floor, only the underside and at most two sides of each box look towards the eye.
    let boxes =
        || (0..20).map(|i| block([400, 20 * i - 200, 100], [408, 20 * i - 192, 108], "CRATE"));
    let with_boxes = |class: &str, keys: &[(&str, &str)]| {
        Wpoly::of(&with_vis(&maze().entity(class, keys, boxes()), |_| {}).bsp()).unwrap()
    };
    let bare = Wpoly::of(&with_vis(&maze(), |_| {}).bsp()).unwrap();
    let wpoly = with_boxes("func_wall", &[("targetname", "lamps")]);
    let (worst, lamps) = (&wpoly.worst[0], &wpoly.worst[0].entities[0]);
    assert_eq!(
        (lamps.class.as_str(), lamps.name.as_deref(), lamps.model),
        ("func_wall", Some("lamps"), 1)
    );
    assert!((59..=60).contains(&lamps.faces) && lamps.position.x == 404.0 && worst.eye.x > 0.0);
    assert!(wpoly.worst.is_sorted_by(|a, b| a.faces >= b.faces));
    assert!(
        wpoly.mean > bare.mean + 5.0 && wpoly.mean < bare.mean + 40.0,
        "walls hide it from most of the floor"
    );
    assert_eq!(with_boxes("trigger_once", &[]), bare);
    assert_eq!(
        with_boxes("func_wall", &[("rendermode", "2"), ("renderamt", "0")]),
        bare
    );
}

#[test]
fn a_level_with_no_room_for_an_eye_has_no_figure() {
    let crawlway = Level::default().with(farlands_workshop::brushes::shell(
        [0, 0, 0],
        [256, 256, 30],
        "WALL",
    ));
    assert_eq!(
        Wpoly::of(&plain(&crawlway.point("light", [64, 64, 16], &[])).bsp()),
        None
    );
}
