use crate::support::*;
use farlands_grid::read::wolf::{Levels, Palette};
use farlands_grid::read::{GridError, Reading};
use farlands_grid::{Direction, DoorKind, Spawn};

fn bytes(words: impl IntoIterator<Item = u16>) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

/// The second level of a game, of 8 x 3 cells, as `MAPHEAD` and `GAMEMAPS`.
fn game() -> [Vec<u8>; 2] {
    let walls = [48, 0xABCD, 9, 1, 107, 92, 107, 1, 107, 107, 0xABCD, 9, 1];
    let objects = [48, 0xABCD, 9, 0, 20, 0, 23, 98, 0, 0, 0xABCD, 9, 0];
    let plane = |words: [u16; 13]| bytes([26].into_iter().chain(words));
    let header = bytes([8, 0, 36, 0, 0, 0, 28, 28, 0, 8, 3]);
    let maps = [
        b"TED5v1.0".into(),
        plane(walls),
        plane(objects),
        header,
        b"Cellar\0\0\0\0\0\0\0\0\0\0".into(),
    ];
    [bytes([0xABCD, 0, 0, 64, 0]), maps.concat()]
}

/// Ten walls, each of whose texels is its column, and a sprite of two texels.
fn vswap() -> Vec<u8> {
    let (wall, sprite) = (84, 84 + 4096);
    let offsets = [[wall, 0]; 10]
        .into_iter()
        .chain([[0, 0], [0, 0], [sprite, 0]])
        .flatten();
    let mut file = bytes(
        [13, 10, 13]
            .into_iter()
            .chain(offsets)
            .chain([4096; 10])
            .chain([0, 0, 16]),
    );
    file.extend((0..4096).map(|at| (at / 64) as u8));
    file.extend(bytes([5, 5, 8, 0x0201, 24, -4_i16 as u16, 20, 0]));
    file
}

fn read([head, maps]: &[Vec<u8>; 2], vswap: &[u8]) -> Result<Reading, GridError> {
    let palette: Vec<u8> = (0..768).map(|at| (at / 3 % 64) as u8).collect();
    Levels::read(head, maps)?
        .level(Some("cellar"))?
        .to_grid(Some(vswap), Some(&Palette::read(&palette)?))
}

#[test]
fn a_level_is_read_with_its_doors_things_and_pictures() {
    let grid = read(&game(), &vswap()).unwrap().grid;
    assert_eq!(
        (grid.size(), grid.census().walls, grid.spawn()),
        ([8, 3], 19, Spawn::new([1, 1], 0.0))
    );
    let doors: Vec<_> = grid
        .doors()
        .iter()
        .map(|door| (door.kind, door.slides, door.lock.as_deref()))
        .collect();
    assert_eq!(
        doors,
        [
            (DoorKind::Panel, Direction::South, Some("gold")),
            (DoorKind::Push(2), Direction::East, None)
        ]
    );
    let walls = grid.cell([2, 0]).unwrap().walls.map(|id| grid.picture(id));
    assert_eq!(
        walls.map(|wall| &wall.name[..]),
        ["wall0", "wall1", "wall4", "wall1"]
    );
    assert_eq!(walls[0].pixels()[63], [255; 4]);
    let sprite = grid
        .picture(grid.objects()[0].picture.unwrap())
        .pixels()
        .iter()
        .enumerate();
    let drawn: Vec<_> = sprite
        .filter(|(_, pixel)| pixel[3] > 0)
        .map(|(at, pixel)| (at % 64, at / 64, pixel[0]))
        .collect();
    assert_eq!(drawn, [(5, 10, 4), (5, 11, 8)]);
}

#[test]
fn what_is_missing_is_said() {
    let [head, maps] = game();
    let levels = Levels::read(&head, &maps).unwrap();
    assert!(
        levels
            .level(Some("1"))
            .unwrap_err()
            .to_string()
            .contains("2 (Cellar)")
    );
    let level = levels.level(None).unwrap();
    assert!(has_warning(&level.to_grid(None, None).unwrap(), "no VSWAP"));
    assert!(has_warning(
        &level.to_grid(Some(&vswap()), None).unwrap(),
        "--palette"
    ));
    assert!(
        level
            .to_grid(Some(&vswap()[..999]), None)
            .unwrap_err()
            .to_string()
            .contains("cut short")
    );
    assert!(Palette::read(&[0; 767]).is_err());
}

#[test]
fn damaged_files_never_panic() {
    let ([head, maps], pages) = (game(), vswap());
    let levels = damaged(&maps).filter(|maps| read(&[head.clone(), maps.clone()], &pages).is_ok());
    assert!((1..400).contains(&levels.count()));
    let (start, sprite) = pages.split_at(pages.len() - 16);
    let sprites = damaged(sprite).filter(|sprite| read(&game(), &[start, sprite].concat()).is_ok());
    assert!((1..400).contains(&sprites.count()));
}
