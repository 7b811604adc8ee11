//! Telling kinds of file apart, finding WADs, and saving files.

use farlands_goldsrc::Wad;
use farlands_goldsrc::map::{Map, MapEntity};
use farlands_load::{FileKind, GridFormat, Guard, find_wads, load_map};
use std::fs;

/// Whether `key` finds a WAD kept at `stored`, for a map in `game/mod/maps`.
fn finds(key: &str, stored: &str, wad_dirs: &[&str]) -> bool {
    let root = tempfile::tempdir().unwrap();
    let (map_path, wad_path) = (
        root.path().join("game/mod/maps/a.map"),
        root.path().join(stored),
    );
    for path in [&map_path, &wad_path] {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
    }
    fs::write(wad_path, Wad::write(&[])).unwrap();
    let map = Map::new(vec![MapEntity::new(
        [("wad", key)].into_iter().collect(),
        Vec::new(),
    )]);
    let wad_dirs: Vec<_> = wad_dirs
        .iter()
        .map(|folder| root.path().join(folder))
        .collect();
    find_wads(&map, &map_path, &wad_dirs).unwrap().0[0]
        .wad
        .is_some()
}

#[test]
fn a_wad_is_found_as_written() {
    assert!(finds("../art/a.wad", "game/mod/art/a.wad", &[]));
    assert!(finds("..\\ART\\A.WAD;", "game/mod/art/a.wad", &[]));
    assert!(finds("valve/halflife.wad", "game/valve/halflife.wad", &[]));
    assert!(finds(
        "\\game\\valve\\halflife.wad",
        "game/valve/halflife.wad",
        &[]
    ));
}

#[test]
fn a_wad_from_another_machine_is_found_by_its_name() {
    let key = "\\Program Files\\Steam\\valve\\HalfLife.WAD";
    assert!(finds(key, "game/mod/maps/halflife.wad", &[]));
    assert!(finds(
        &format!("C:{key}"),
        "wads/deep/HALFLIFE.wad",
        &["wads"]
    ));
    assert!(!finds(key, "wads/deep/halflife.wad", &[]));
}

#[test]
fn a_file_past_its_size_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.map");
    fs::File::create(&path)
        .unwrap()
        .set_len(Map::MAX_BYTES as u64 + 1)
        .unwrap();
    assert!(
        load_map(&path)
            .unwrap_err()
            .to_string()
            .contains("over the 512 MiB")
    );
}

#[test]
fn saving_puts_a_new_file_in_place_and_never_writes_into_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let [path, witness] = ["a.bsp", "witness"].map(|name| folder.path().join(name));
    fs::write(&path, "old").unwrap();
    fs::hard_link(&path, &witness).unwrap();
    let output = Guard::new(false).named(&path, FileKind::Bsp).unwrap();
    output.save(b"new").unwrap();
    assert_eq!(
        [path, witness].map(|path| fs::read(path).unwrap()),
        [b"new", b"old"]
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_name_tells_its_kind_in_any_letter_case() {
    let wolfenstein = Some(FileKind::Grid(GridFormat::Wolfenstein));
    for (name, kind) in [
        ("dock.RMF", Some(FileKind::EditorFile)),
        ("maps/a.Tmx", Some(FileKind::Grid(GridFormat::Tiled))),
        ("a.tsx", Some(FileKind::Tileset)),
        ("NYC.CMP", Some(FileKind::City)),
        ("STYLE001.GRY", Some(FileKind::CityStyle)),
        ("MISSION.INI", Some(FileKind::Missions)),
        ("GAMEMAPS.WL6", wolfenstein),
        ("maphead.inc", wolfenstein),
        ("gamemaps", wolfenstein),
        ("GAMEMAPS.bsp", Some(FileKind::Bsp)),
        ("GAMEMAPS.png", Some(FileKind::Png)),
        ("VSWAP.WL6", None),
        ("map", None),
    ] {
        assert_eq!(FileKind::named(name.as_ref()), kind, "{name}");
    }
}
