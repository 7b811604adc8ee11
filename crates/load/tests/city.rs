//! A city by its path, as the commands that play it get it.

use farlands_city::Region;
use farlands_load::{Source, SourceOptions, load_source};
use std::fs;
use std::path::{Path, PathBuf};

fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../examples/harbour")
        .join(name)
}

fn count(source: &Source, class: &str) -> usize {
    let entities = source.map.entities.iter();
    entities
        .filter(|it| it.keys.class() == class.as_bytes())
        .count()
}

#[test]
fn a_city_is_a_source_with_a_player_a_sun_and_its_cars() {
    let mut options = SourceOptions::default();
    let counts = |options: &SourceOptions| {
        let source = load_source(&example("harbour.cmp"), options).unwrap();
        assert_eq!(source.notices, []);
        ["info_player_start", "light_environment", "info_vehicle"].map(|it| count(&source, it))
    };
    assert_eq!(counts(&options), [1, 1, 4]);
    options.city.region = Some(Region::new([138, 116], [149, 139]));
    assert_eq!(counts(&options), [1, 1, 1]);
    options.scale = Some(0.0);
    let error = load_source(&example("harbour.cmp"), &options).unwrap_err();
    assert!(error.to_string().contains("from 16 to 1024"), "{error}");
}

#[test]
fn missions_for_another_city_are_used_only_when_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let [city, style, missions] =
        ["other.cmp", "Style009.g24", "Mission.INI"].map(|it| folder.path().join(it));
    for (from, to) in [
        ("harbour.cmp", &city),
        ("style009.g24", &style),
        ("mission.ini", &missions),
    ] {
        fs::copy(example(from), to).unwrap();
    }
    let mut options = SourceOptions::default();
    let alone = load_source(&city, &options).unwrap();
    assert_eq!(
        (count(&alone, "info_mission_object"), alone.notices.len()),
        (0, 0)
    );
    options.city.missions = Some(missions);
    let asked = load_source(&city, &options).unwrap();
    assert_eq!(count(&asked, "info_mission_object"), 10);
    assert!(asked.notices[0].message.contains("used all the same"));
}
