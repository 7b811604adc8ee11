use farlands_compile::{Event, ListedWad, Options};
use farlands_goldsrc::Wad;
use farlands_goldsrc::bsp::Bsp;
use farlands_grid::read::{self, Reading};
use farlands_grid::{Brushwork, Ceiling, Cell, Direction, Door, DoorKind, Grid, Light, Object};
use farlands_grid::{Picture, PictureId, Spawn, ThinWall};
use fastrand::Rng;

pub fn no_files(_: &str) -> Result<Vec<u8>, String> {
    Err("there is no such file".into())
}

/// A `.grid`, from all that follows its first line.
pub fn typed(text: &str) -> Grid {
    let file = format!("farlands grid 1\n{text}\nend\n");
    read::text(file.as_bytes(), &mut no_files).unwrap().grid
}

pub fn has_warning(reading: &Reading, words: &str) -> bool {
    (reading.warnings.iter()).any(|warning| warning.message.contains(words))
}

/// Fails on any warning too.
pub fn compiled(brushwork: &Brushwork, is_lit: bool) -> Bsp {
    let mut map = brushwork.map.clone();
    map.entities[0].keys.set("wad", "a.wad");
    let mut wad = ListedWad::new(
        "a.wad".into(),
        Wad::read(Wad::write(&brushwork.textures)).ok(),
    );
    wad.embedded = true;
    let mut options = Options::default();
    (options.no_vis, options.no_light, options.threads) = (true, !is_lit, 1);
    let report = |event: Event| assert!(!matches!(event, Event::Warning(_)), "{event:?}");
    farlands_compile::compile(&map, &[wad], &options, report)
        .unwrap()
        .bsp
}

/// A small grid with some of everything, roofed or not, and mostly open at its border.
pub fn random_grid(random: &mut Rng) -> Grid {
    let mut grid = Grid::new(random.usize(1..24), random.usize(1..24)).unwrap();
    let lattice = Picture::paint("lattice", [4, 4], |x, _| [9, 9, 9, 255 * (x % 2) as u8]);
    let pictures = [PictureId::WALL, PictureId::DOOR, grid.add_picture(lattice)];
    let (roofed, crowded) = (random.f32() * 2.0, random.f32().powi(2) * 0.6);
    let spawn = grid.spawn().cell;
    for at in grid.places() {
        let (mut cell, picture) = (Cell::default(), pictures[random.usize(..3)]);
        let is_odd = at != spawn && random.f32() < crowded;
        let ceiling = if is_odd {
            [40, 64, 96][random.usize(..3)]
        } else {
            64
        };
        cell.ceiling = (roofed > 1.0 || (is_odd && random.bool()))
            .then(|| Ceiling::new(PictureId::CEILING, ceiling));
        (cell.walls[random.usize(..4)], cell.floor) = (picture, pictures[random.usize(..2)]);
        let (feature, way) = (
            is_odd.then(|| random.u8(..10)),
            Direction::ALL[random.usize(..4)],
        );
        cell.height = if matches!(feature, Some(..6)) {
            [16, 64, 64, 150][random.usize(..4)]
        } else {
            0
        };
        grid.set(at, cell);
        match feature {
            Some(6) => grid.add_thin_wall(ThinWall::new(at, way, picture)),
            Some(7 | 8) => {
                let mut door = Door::new(at, way, picture);
                door.kind = [DoorKind::Panel, DoorKind::Push(2)][random.usize(..2)];
                door.lock = random.bool().then(|| "light".into());
                grid.add_door(door);
            }
            Some(9) => {
                let mut object = Object::new(at);
                (object.picture, object.size) = (Some(picture), [random.u16(8..32), 30]);
                (object.blocks, object.light) = (random.bool(), Some(Light::new([1, 2, 3])));
                (object.name, object.position.x) = ("a, b".into(), object.position.x + 0.125);
                grid.add_object(object);
            }
            _ => {}
        }
    }
    grid.set_spawn(Spawn::new(spawn, f64::from(random.u16(..24) * 15)));
    grid
}

/// The file cut short, and with bytes changed, many times over.
pub fn damaged(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut random = Rng::with_seed(3);
    (0..400).map(move |round| {
        let mut copy = file.to_vec();
        for _ in 0..1 + round % 3 {
            let other = if random.bool() {
                random.u8(..)
            } else {
                file[random.usize(..file.len())]
            };
            copy[random.usize(..file.len())] = other;
        }
        copy.truncate(if round % 5 == 0 {
            random.usize(..file.len())
        } else {
            file.len()
        });
        copy
    })
}
