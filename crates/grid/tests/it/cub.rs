use crate::support::*;
use farlands_grid::read::cub;
use farlands_grid::{Direction, Spawn};

const HEAD: &str = "NO n.xpm\nSO s.xpm\nWE w.xpm\nEA .\\e.xpm\nF 1, 2,3\nC 4,5,6\n\n";
const XPM: &str = "/* XPM */\nstatic char *a[] = {\n/* \"size\" */\n\"3 1 3 2\",\n\"a  c #FF8000\",\n\"b. s x c None\",\n\"cc c gray50\",\n\"cca b.\"};";

#[test]
fn it_is_read_with_its_pictures_however_it_was_saved() {
    let text = format!("{HEAD}  111\n111W1\n10001\n11111");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        text.clone().into(),
        text.replace('\n', "\r\n").into(),
        format!("\u{FEFF}{text}\n\n").into(),
        utf16,
    ] {
        let files = &mut |name: &str| {
            if name == "./e.xpm" {
                Ok(XPM.into())
            } else {
                no_files(name)
            }
        };
        let reading = cub(&file, files).unwrap();
        let (grid, wall) = (&reading.grid, reading.grid.cell([0, 1]).unwrap());
        assert_eq!(
            (grid.size(), grid.census().walls, grid.spawn()),
            ([5, 4], 14, Spawn::new([3, 1], 180.0))
        );
        assert_eq!(
            grid.picture(wall.walls[Direction::East as usize]).pixels(),
            [[128, 128, 128, 255], [255, 128, 0, 255], [0; 4]]
        );
        assert_eq!(
            grid.picture(wall.walls[Direction::North as usize]).name,
            "n"
        );
        assert_eq!(grid.picture(wall.floor).pixels(), [[1, 2, 3, 255]]);
        assert!(reading.warnings.len() == 3 && has_warning(&reading, "n.xpm cannot be used"));
    }
}

#[test]
fn the_old_dialect_and_doors_are_read() {
    let text = format!("R 640 480\nS barrel.xpm\n{HEAD}1 1 1 1 1\n1 N D 2 1\n1 1 1 1 1\n");
    let grid = cub(text.as_bytes(), &mut no_files).unwrap().grid;
    assert_eq!((grid.size(), grid.objects()[0].cell()), ([5, 3], [3, 1]));
    assert_eq!(
        (grid.doors()[0].cell, grid.doors()[0].slides),
        ([2, 1], Direction::South)
    );
}

#[test]
fn each_fault_has_its_place_and_cause() {
    for (map, line, column, words) in [
        ("111\n1N0\n111", 9, 3, "open to the east"),
        ("1111\n1N01\n11", 9, 3, "open to the south"),
        ("111\n101\n111", 0, 0, "no start"),
        (
            "1111\n1NS1\n1111",
            9,
            3,
            "second start, after the one on line 9, column 2",
        ),
        ("1111\n1N\u{1b}1\n1111", 9, 3, "`\\u{1b}` is no cell"),
        ("111\n1N1\n111\nF 1,2,3", 11, 0, "after the map"),
        ("C 1,2,3\n111", 8, 1, "twice, first on line 6"),
        ("", 0, 0, "no map"),
    ] {
        let error = cub(format!("{HEAD}{map}").as_bytes(), &mut no_files).unwrap_err();
        assert!(
            (error.line, error.column) == (line, column) && error.to_string().contains(words),
            "{map}: {error:?}"
        );
    }
}

#[test]
fn a_damaged_map_or_picture_never_panics() {
    let text = format!("{HEAD}1111\n1N01\n1111\n");
    let files = damaged(text.as_bytes()).zip(damaged(XPM.as_bytes()));
    let read = files.filter(|(file, picture)| cub(file, &mut |_| Ok(picture.clone())).is_ok());
    assert!((1..400).contains(&read.count()));
}
