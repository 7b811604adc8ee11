use crate::support::*;
use farlands_grid::read::text;
use farlands_grid::{Camera, Grid, Picture, Raycaster};
use fastrand::Rng;

fn rewritten(grid: &Grid) -> Grid {
    let written = grid.to_text("my pictures");
    let files = &mut |path: &str| {
        let found =
            (written.pictures.iter()).find(|(name, _)| path == format!("my pictures/{name}"));
        Ok(grid.picture(found.unwrap().1).png())
    };
    text(written.text.as_bytes(), files)
        .unwrap_or_else(|error| panic!("{error}\n{}", written.text))
        .grid
}

#[test]
fn any_grid_is_written_so_that_it_reads_back_the_same() {
    for seed in 0..40 {
        let mut grid = random_grid(&mut Rng::with_seed(seed));
        let names = ["light", "12", "../x y", "nan", "", "light"];
        for (at, name) in grid.places().zip(names) {
            let id = grid.add_picture(Picture::paint(name, [2, 1], |x, _| {
                [at[0] as u8, x as u8, 0, 255]
            }));
            grid.change(at, |cell| cell.floor = id);
        }
        let again = rewritten(&grid);
        assert_eq!(
            (again.census(), again.spawn(), again.plan()),
            (grid.census(), grid.spawn(), grid.plan()),
            "seed {seed}"
        );
        let objects = |grid: &Grid| -> Vec<_> {
            grid.objects()
                .iter()
                .map(|o| (o.position, o.size, o.blocks, o.light))
                .collect()
        };
        assert_eq!(objects(&again), objects(&grid));
        let [before, after] = [&grid, &again].map(|grid| {
            let (mut pixels, mut camera) = (vec![[0; 4]; 160 * 120], Camera::at_spawn(grid));
            camera.height += seed as f64 % 3.0;
            Raycaster::new(grid).draw(&camera, &[0.5; 99], 160, &mut pixels);
            pixels
        });
        assert!(before == after, "seed {seed}");
    }
}

#[test]
fn a_grid_with_more_kinds_of_cell_than_characters_gets_longer_symbols() {
    let mut grid = Grid::new(30, 30).unwrap();
    grid.places()
        .for_each(|[x, y]| grid.change([x, y], |cell| cell.height = (x + 30 * y) as u16));
    let again = rewritten(&grid);
    assert!(grid.places().all(|at| grid.cell(at) == again.cell(at)));
}

#[test]
fn a_bare_drawing_is_closed_and_given_a_spawn() {
    let reading = text(
        b"FARLANDS GRID 1\r\nmap\r\n...\r\n...\r\n..\r\nend",
        &mut no_files,
    )
    .unwrap();
    assert!(has_warning(&reading, "border is open") && has_warning(&reading, "starts at (1, 1)"));
    assert_eq!(
        (reading.grid.census().floors, reading.grid.census().void),
        (8, 1)
    );
}

#[test]
fn each_fault_has_its_place_and_cause() {
    for (rest, line, column, words) in [
        ("2\nmap\n.\nend", 1, 0, "version 2"),
        ("1\nmap\n#N#\n##", 0, 0, "cut short"),
        ("1\nmap\n#N?\nend", 3, 3, "`?` is no cell"),
        ("1\nmap\nN\n.S\nend", 4, 2, "second start"),
        ("1\nmap\n##\nend", 0, 0, "no cell has room"),
        ("1\nx = wal\nmap\nx\nend", 2, 5, "`wal` is not a clause"),
        ("1\nx = wall a 5000\nmap\nx\nend", 2, 12, "from 0 to 4096"),
        (
            "1\nx = wall a b\nmap\nx\nend",
            2,
            12,
            "one picture, or four",
        ),
        ("1\nx = thin\nmap\nx\nend", 2, 9, "must follow `thin`"),
        ("1\nx = floor\nx = sky\nmap\nx\nend", 3, 1, "twice"),
        (
            "1\nx = entity \"a}\"\nmap\nx\nend",
            2,
            12,
            "class of a point entity",
        ),
        ("1\ndefault door\nmap\n.\nend", 2, 9, "need a symbol"),
    ] {
        let error = text(format!("farlands grid {rest}").as_bytes(), &mut no_files).unwrap_err();
        assert!(
            (error.line, error.column) == (line, column) && error.to_string().contains(words),
            "{rest}: {error:?}"
        );
    }
}

#[test]
fn a_damaged_file_never_panics() {
    let file = include_bytes!("../../../../examples/keep/keep.grid");
    let read = damaged(file).filter_map(|file| text(&file, &mut no_files).ok());
    assert!(
        (1..400).contains(
            &read
                .inspect(|reading| _ = reading.grid.to_map(&Default::default()))
                .count()
        )
    );
}
