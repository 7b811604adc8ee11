//! Which edits of a map leave its geometry as it is, and work that is stopped.

use farlands_compile::{
    Change, CompileError, Event, ListedWad, Options, Stage, compile, relight, update_entities,
};
use farlands_goldsrc::Wad;
use farlands_goldsrc::map::Map;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;

fn level() -> Level {
    let door = [block([0, 0, 0], [8, 64, 96], "DOOR")];
    Level::room(256, 128)
        .point("light", [0, -64, 100], &[("_light", "200")])
        .entity("func_door", &[], door)
}

fn wads() -> [ListedWad; 1] {
    [ListedWad::new(
        "level.wad".into(),
        Wad::read(level().wad()).ok(),
    )]
}

#[test]
fn an_edit_of_entities_alone_gives_what_a_compile_would() {
    let (old, options) = (level().map(), Options::default());
    let first = compile(&old, &wads(), &options, |_| {}).unwrap();
    type Edit = fn(&mut Map);
    let edits: [(Edit, Change, bool); 9] = [
        (
            |map| map.entities[3].keys.set("speed", "9"),
            Change::Keys,
            false,
        ),
        (
            |map| map.entities[0].keys.set("skyname", "night"),
            Change::Keys,
            false,
        ),
        (
            |map| map.entities[2].keys.set("_light", "255 0 0"),
            Change::Keys,
            true,
        ),
        (|map| map.entities.swap(2, 3), Change::Keys, false),
        (
            |map| map.entities[2].keys.set("origin", "64 0 100"),
            Change::Places,
            true,
        ),
        (
            |map| map.entities.insert(1, map.entities[1].clone()),
            Change::Places,
            false,
        ),
        (
            |map| map.entities[3].keys.set("zhlt_noclip", "1"),
            Change::Geometry,
            true,
        ),
        (
            |map| map.entities[3].keys.set("classname", "func_detail"),
            Change::Geometry,
            false,
        ),
        (
            |map| map.entities[0].brushes[0].sides[0].axes[0].shift = 1.0,
            Change::Geometry,
            false,
        ),
    ];
    for (number, (edit, change, touches_light)) in edits.into_iter().enumerate() {
        let mut new = old.clone();
        edit(&mut new);
        assert_eq!(
            (
                Change::between(&old, &new),
                Change::touches_light(&old, &new)
            ),
            (change, touches_light),
            "{number}"
        );
        if change < Change::Geometry {
            let mut updated = update_entities(first.bsp.clone(), &new, &options, |_| {}).unwrap();
            updated.origins.inherit(&first.origins, &old, &new);
            let lit = relight(updated.bsp, Some(&new), &wads(), &options, |_| {}).unwrap();
            let whole = compile(&new, &wads(), &options, |_| {}).unwrap();
            assert!(
                lit.bsp == whole.bsp && updated.origins.faces == whole.origins.faces,
                "{number}"
            );
        }
    }
}

#[test]
fn work_that_is_asked_to_stop_goes_no_further() {
    let options = Options::default();
    let outcome = compile(&level().map(), &wads(), &options, |event| match event {
        Event::Progress {
            stage: Stage::Vis, ..
        } => options.stop.ask(),
        Event::Progress { stage, .. } => assert_ne!(stage, Stage::DirectLight),
        _ => {}
    });
    assert_eq!(outcome.unwrap_err(), CompileError::Stopped);
}
