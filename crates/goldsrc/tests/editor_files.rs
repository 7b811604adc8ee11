//! Editors' own files, and sprites.

use farlands_goldsrc::map::{Map, SyntaxProblem};
use farlands_goldsrc::{DVec3, Sprite};
use farlands_workshop::Level;
use farlands_workshop::brushes::{block, ramp};
use farlands_workshop::editor_files::{Path, Project, sprite};

const RMF_VERSIONS: [i32; 6] = [8, 9, 14, 16, 18, 22];

fn level(random: &mut fastrand::Rng) -> Map {
    let mut level = Level::room(256, 128);
    for number in 0..random.usize(1..6) {
        let corner = [0; 3].map(|_| random.i32(-4000..4000));
        let far = corner.map(|own| own + random.i32(1..300));
        let (flags, angle) = (
            random.i32(1..999).to_string(),
            random.i32(1..360).to_string(),
        );
        let keys = [
            ("angle", &angle[..]),
            ("spawnflags", &flags[..]),
            ("message", "caf\u{e9}"),
        ];
        level = match number % 3 {
            0 => level.entity("func_door", &keys, [block(corner, far, "{Door")]),
            1 => level.point("light", corner, &keys),
            _ => level.with([ramp(corner, far, "Slope")]),
        };
    }
    level.entities[0].keys.remove("wad");
    level.map()
}

fn files(project: &Project) -> Vec<Vec<u8>> {
    let rmfs = RMF_VERSIONS.map(|version| project.rmf(version));
    [&rmfs[..], &[project.jmf(121), project.jmf(122)]].concat()
}

/// Without what an export may order otherwise, or add.
fn plain(mut map: Map) -> Map {
    map.entities[0].keys.remove("mapversion");
    for entity in &mut map.entities {
        entity.keys.pairs.sort();
        entity.key_lines.clear();
    }
    map
}

#[test]
fn every_version_gives_the_map_that_it_holds() {
    for seed in 0..50 {
        let map = level(&mut fastrand::Rng::with_seed(seed));
        for (number, file) in files(&Project::of(map.clone())).iter().enumerate() {
            assert_eq!(
                plain(Map::read(file).unwrap()),
                plain(map.clone()),
                "seed {seed}, file {number}"
            );
        }
    }
}

#[test]
fn numbers_are_rounded_as_each_editor_exports_them() {
    let keys = [
        ("origin", "-192.5 0.00000047683716 10.123456"),
        ("spawnflags", "5"),
    ];
    let mut map = Level::room(256, 128).entity("light", &keys, []).map();
    let side = &mut map.entities[0].brushes[0].sides[0];
    side.points[0] = DVec3::new(96.000244, 1234.125, 0.333_333_34);
    side.axes[0].direction.z = 1e-7;
    let mut project = Project::of(map);
    let hammers = project.rmf(22);
    project.is_jacks = true;
    let fine = [96.0, 1234.13, 0.333_333];
    for (file, point, origin) in [
        (project.jmf(121), fine, "-192.5 4.76837e-007 10.1235"),
        (project.rmf(22), fine, "-192.5 4.76837e-007 10.1235"),
        (hammers, fine, "-193 0 10"),
        (
            Project::of(project.map.clone()).rmf(18),
            [96.0, 1234.0, 0.0],
            "-193 0 10",
        ),
    ] {
        let map = Map::read(&file).unwrap();
        let (side, light) = (&map.entities[0].brushes[0].sides[0], &map.entities[2].keys);
        assert_eq!(side.points[0].to_array(), point);
        assert_ne!(side.axes[0].direction.z as f32, 1e-7);
        assert_eq!(
            (light.get("origin"), light.integer("spawnflags")),
            (Some(origin.as_bytes()), 5)
        );
    }
}

#[test]
fn what_is_hidden_is_kept_until_it_is_dropped() {
    let brush = || [block([0; 3], [8; 3], "A")];
    let level = Level::room(256, 128)
        .entity("func_wall", &[], brush())
        .entity("func_door", &[], brush());
    let mut map = level.entity("func_button", &[], []).map();
    (
        map.entities[0].brushes[1].is_hidden,
        map.entities[1].is_hidden,
    ) = (true, true);
    map.entities[2].brushes[0].is_hidden = true;
    for file in &files(&Project::of(map))[2..] {
        let mut map = Map::read(file).unwrap();
        // The button has lost its brushes, and is not exported.
        assert_eq!((map.entities.len(), map.hidden()), (4, (1, 2)));
        map.drop_hidden();
        let classes: Vec<&[u8]> = map.entities.iter().map(|own| own.keys.class()).collect();
        assert_eq!(classes, [&b"worldspawn"[..], b"func_door"]);
        assert_eq!(map.entities[0].brushes.len(), 5);
    }
}

#[test]
fn a_path_becomes_a_chain_of_entities() {
    for (direction, expected) in [
        (0, "lift>mid mid>lift02 lift02>"),
        (1, "lift>mid mid>lift02 lift02>lift"),
        (2, "lift>mid mid>lift02 lift02>lift03 lift03>lift"),
    ] {
        let mut project = Project::of(Level::room(256, 128).map());
        project.paths.push(Path {
            name: "lift".into(),
            direction,
            nodes: [(0.0, ""), (8.0, "mid"), (16.0, "")]
                .map(|(x, name)| (DVec3::X * x, name.into()))
                .into(),
        });
        for file in &files(&project)[2..] {
            let nodes = Map::read(file).unwrap().entities.split_off(2);
            let links = nodes.iter().map(|node| {
                let keys =
                    ["targetname", "target"].map(|key| node.keys.get(key).unwrap_or_default());
                String::from_utf8(keys.join(&b'>')).unwrap()
            });
            assert_eq!(links.collect::<Vec<_>>().join(" "), expected);
            assert_eq!(
                nodes.last().unwrap().keys.origin().unwrap().x,
                if direction == 2 { 8.0 } else { 16.0 }
            );
        }
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_place() {
    let mut project = Project::of(Level::room(256, 128).map());
    let error = |file: &[u8]| Map::read(file).unwrap_err().to_string();
    assert!(error(&project.jmf(121)[..2500]).contains("entity 0, brush 1, near ("));
    assert!(error(&project.rmf(22)[..3500]).contains("entity 0, brush 1"));
    assert!(
        error(&project.jmf(123)).contains("JMF 123") && error(&project.rmf(23)).contains("RMF 2.3")
    );
    project.map.entities[0].brushes[2].sides[0].points[1].y = f64::NAN;
    assert!(
        error(&project.rmf(22)).contains("brush 2") && error(&project.jmf(122)).contains("NaN")
    );
    project.map.entities[0].brushes.truncate(2);
    project.has_patch = true;
    assert!(
        error(&project.jmf(122))
            .starts_with("entity 0, brush 1, near (0 0 0): this is a curved patch")
    );
    let mut huge = vec![0; Map::MAX_BYTES + 1];
    huge[..4].copy_from_slice(b"JHMF");
    assert_eq!(
        Map::read(&huge).unwrap_err().problem,
        SyntaxProblem::TooLarge
    );
}

#[test]
fn groups_without_end_are_refused() {
    let head = |kind: &str| [&[10][..], kind.as_bytes(), &[0; 8], &[1, 0, 0, 0]].concat();
    let file = [
        &2.2_f32.to_le_bytes()[..],
        b"RMF\0\0\0\0",
        &head("CMapWorld"),
        &head("CMapGroup").repeat(100_000),
    ];
    assert!(
        Map::read(&file.concat())
            .unwrap_err()
            .to_string()
            .contains("deep")
    );
}

fn damaged(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..file.len());
        file[at] = [0, 255, 127, random.u8(..)][random.usize(..4)];
    }
    file
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_map_that_can_be_written() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for file in files(&Project::of(level(&mut random))) {
        for _ in 0..200 {
            match Map::read(&damaged(&file, &mut random)) {
                Ok(map) => _ = Map::read(&map.write()).unwrap(),
                Err(_) => refused += 1,
            }
            // Only a `.jmf` that ends between two entities can pass for whole.
            let cut = Map::read(&file[..random.usize(..file.len() - 4)]);
            assert!(cut.is_err() || file.starts_with(b"JHMF"));
        }
    }
    assert!(refused > 100);
}

#[test]
fn a_sprite_has_the_frame_that_is_asked_for_and_its_holes() {
    let file = sprite(4, &[[9, 0, 0], [0, 9, 0]]);
    for (frame, colour) in [
        (0, [9, 0, 0, 255]),
        (1, [0, 9, 0, 255]),
        (7, [0, 9, 0, 255]),
    ] {
        let sprite = Sprite::read(&file, frame).unwrap();
        assert_eq!((sprite.corner, sprite.image.size()), ([-2, 2], [4, 4]));
        assert_eq!(
            (sprite.image.pixels()[0][3], sprite.image.pixels()[3]),
            (0, colour)
        );
    }
    assert!((0..file.len()).all(|length| Sprite::read(&file[..length], 1).is_err()));
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        if let Ok(Sprite { image, .. }) = Sprite::read(&damaged(&file, &mut random), 1) {
            assert!(image.pixels().len() < file.len());
        }
    }
    let huge = vec![0; Sprite::MAX_BYTES + 1];
    assert!(Sprite::read(&huge, 0).unwrap_err().cause.contains("64 MiB"));
}
