use crate::support::*;
use farlands_grid::{Camera, Cell, Direction, Grid, Picture, Raycaster};
use fastrand::Rng;
use glam::DVec2;

const WIDTH: usize = 1280;
const HEIGHT: usize = 720;

fn frame(grid: &Grid, camera: &Camera, doors: &[f32]) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; WIDTH * HEIGHT];
    Raycaster::new(grid).draw(camera, doors, WIDTH, &mut pixels);
    pixels
}

/// Which channels are lit: `r`, `g`, `b`, `y`ellow, `m`agenta, `c`yan, `w`hite or blac`k`.
fn hue([r, g, b, _]: [u8; 4]) -> char {
    char::from(b"krgybmcw"[usize::from(r > 0) + 2 * usize::from(g > 0) + 4 * usize::from(b > 0)])
}

/// The hues down a column, each with its count of rows.
fn column(pixels: &[[u8; 4]], x: usize) -> Vec<(char, usize)> {
    let hues: Vec<char> = pixels.chunks(WIDTH).map(|row| hue(row[x])).collect();
    hues.chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len()))
        .collect()
}

const COLOURS: &str = "default floor #00ff00, ceiling #0000ff, sides #ff0000\n";

#[test]
fn a_wall_seen_square_on_is_as_high_in_every_column() {
    let grid = typed(&format!(
        "{COLOURS}map\n#########\n#.......#\n#.......#\n#...N...#\n#########"
    ));
    let mut camera = Camera::new(DVec2::new(4.5, 3.0), 0.5, 90.0);
    let pixels = frame(&grid, &camera, &[]);
    for x in 0..WIDTH {
        assert_eq!(
            column(&pixels, x),
            [('b', 200), ('r', 320), ('g', 200)],
            "column {x}"
        );
    }
    camera.pitch = (100.0_f64 / 640.0).atan().to_degrees();
    assert_eq!(
        column(&frame(&grid, &camera, &[]), 9),
        [('b', 300), ('r', 320), ('g', 100)]
    );
    camera.position.y = 1.0 + 1e-12;
    assert_eq!(column(&frame(&grid, &camera, &[]), 640), [('r', HEIGHT)]);
}

#[test]
fn a_tall_wall_and_a_sprite_show_behind_a_low_wall_with_its_top() {
    let legend = "default floor #00ff00, sky\nl = wall #ff0000 16, floor #ffff00\nT = wall #ff00ff 128\no = object #00ffff size 64 32";
    let grid = typed(&format!("{legend}\nmap\nE.l.o...T"));
    let pixels = frame(&grid, &Camera::new(DVec2::new(0.0, 0.5), 0.5, 0.0), &[]);
    let expected = [
        ('w', 240),
        ('m', 120),
        ('c', 53),
        ('y', 27),
        ('r', 80),
        ('g', 200),
    ];
    assert_eq!(column(&pixels, 640), expected);
}

#[test]
fn nearer_sprites_cover_further_ones_and_walls_hide_them() {
    let legend = "a = object #ffff00 size 16 16\nb = object #ff00ff size 32 48\nc = object #00ffff";
    let grid = typed(&format!("{COLOURS}{legend}\nmap\ncE.a.b#c"));
    let hues: String = column(&frame(&grid, &Camera::at_spawn(&grid), &[]), 640)
        .iter()
        .map(|run| run.0)
        .collect();
    assert_eq!(hues, "brmyg");
}

#[test]
fn no_picture_is_mirrored_on_any_side() {
    let mut grid = Grid::new(5, 5).unwrap();
    let corners = [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [255, 255, 0, 255],
    ];
    let id = grid.add_picture(Picture::paint("corners", [2, 2], |x, y| {
        corners[(x + 2 * y) as usize]
    }));
    grid.set([2, 2], Cell::default().walled([id; 4]));
    for way in Direction::ALL {
        let position = 2.5 - 2.0 * DVec2::from_angle(-way.yaw().to_radians());
        let pixels = frame(&grid, &Camera::new(position, 0.5, way.yaw()), &[]);
        let seen = [(600, 300), (680, 300), (600, 420), (680, 420)]
            .map(|(x, y)| hue(pixels[y * WIDTH + x]));
        assert_eq!(seen, ['r', 'g', 'b', 'y'], "looking {way:?}");
    }
}

#[test]
fn a_doors_picture_moves_with_it_and_a_lattice_is_seen_through() {
    let mut grid = typed(&format!("{COLOURS}map\n###\n#.#\n#.#\n#.#\n#N#\n###"));
    let halves = |right: [u8; 4]| {
        Picture::paint("halves", [2, 1], move |x, _| {
            [[255, 255, 0, 255], right][x as usize]
        })
    };
    let (mut latticed, camera) = (grid.clone(), Camera::at_spawn(&grid));
    let id = grid.add_picture(halves([0, 255, 255, 255]));
    grid.add_door(farlands_grid::Door::new([1, 3], Direction::East, id));
    let id = latticed.add_picture(halves([0; 4]));
    latticed.add_thin_wall(farlands_grid::ThinWall::new([1, 3], Direction::North, id));
    let seen = |grid: &Grid, open: f32| {
        let pixels = frame(grid, &camera, &[open]);
        [560, 720].map(|x| hue(pixels[360 * WIDTH + x]))
    };
    assert_eq!(
        [0.0, 0.5, 1.0].map(|open| seen(&grid, open)),
        [['y', 'c'], ['r', 'y'], ['r', 'r']]
    );
    assert_eq!(seen(&latticed, 0.0), ['y', 'r']);
}

#[test]
fn each_cell_has_its_own_floor_near_and_far() {
    let mut grid = Grid::new(300, 300).unwrap();
    let ids = [[255, 0, 0], [0, 255, 0]].map(|colour| grid.add_picture(Picture::plain(colour)));
    grid.places()
        .for_each(|[x, y]| grid.change([x, y], |cell| cell.floor = ids[(x + y) as usize % 2]));
    let pixels = frame(&grid, &Camera::new(DVec2::new(0.3, 150.2), 2.0, 0.0), &[]);
    for (x, y) in (370..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
        let depth = 2.0 * 640.0 / (y as f64 - 359.5);
        let point = DVec2::new(0.3 + depth, 150.2 + depth * (x as f64 - 639.5) / 640.0);
        if (point - point.round()).abs().min_element() > 1e-6 {
            let expected = ['r', 'g'][point.floor().element_sum() as usize % 2];
            assert_eq!(hue(pixels[y * WIDTH + x]), expected, "({x}, {y})");
        }
    }
}

#[test]
fn every_pixel_is_drawn_alike_on_any_threads_from_any_camera() {
    let pools = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    for seed in 0..30 {
        let mut random = Rng::with_seed(seed);
        let raycaster = Raycaster::new(&random_grid(&mut random));
        for _ in 0..12 {
            let mut number = |most: f64| match random.u8(..24) {
                0 => [f64::NAN, f64::INFINITY, -1e300, 0.0][random.usize(..4)],
                1..6 => (random.f64() * most).floor(),
                _ => random.f64() * most,
            };
            let mut camera = Camera::new(
                DVec2::new(number(12.0), number(12.0)),
                number(3.0),
                45.0 * number(8.0),
            );
            (camera.pitch, camera.fov) = (number(120.0) - 60.0, number(180.0));
            let (doors, width) = ([number(1.0) as f32; 9], random.usize(1..300));
            let [one, three] = [0, 1].map(|pool| {
                let mut pixels = vec![[pool as u8; 4]; width * 77];
                pools[pool].install(|| raycaster.draw(&camera, &doors, width, &mut pixels));
                pixels
            });
            assert!(one == three, "seed {seed}: {camera:?}");
        }
    }
}
