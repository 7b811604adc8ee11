use crate::support::*;
use farlands_city::*;

/// Two sides, two lids and an aux tile, which are padded to eight, and lid 1's animation. Pixel
/// (3,2) of the nth tile is index n + 1.
fn tiles_and_animation() -> Vec<u8> {
    let mut part = vec![0; 8 * 4096];
    for tile in 0..5 {
        part[tile / 4 * 16384 + 2 * 256 + tile % 4 * 64 + 3] = tile as u8 + 1;
    }
    part.extend([1, 1, 1, 7, 1, 0]);
    part
}

fn header(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn g24() -> Vec<u8> {
    let sizes = [
        336, 8192, 8192, 4096, 6, 66560, 9, 9, 9, 9, 40, 1, 1, 1, 1, 1,
    ];
    let mut colours = vec![0; 2 * 65536];
    colours[4 * 256..][..3].copy_from_slice(&[30, 20, 10]);
    colours[65536 + 4 * 256 + 4..][..3].copy_from_slice(&[3, 2, 1]);
    let mut index = vec![0; 40];
    index[2 * (4 * 3 + 2)] = 65;
    [
        header(&sizes),
        tiles_and_animation(),
        colours,
        index,
        vec![0; 5],
    ]
    .concat()
}

fn gry() -> Vec<u8> {
    let sizes = [325, 8192, 8192, 4096, 6, 768, 65536, 1024, 1, 1, 1, 1, 1];
    let (mut colours, mut tables, mut index) = (vec![0; 768], vec![0; 65536], vec![0; 1024]);
    colours[3 * 4..][..6].copy_from_slice(&[10, 20, 30, 1, 2, 3]);
    tables[256 * 9 + 4] = 5;
    index[4 + 2] = 9;
    [
        header(&sizes),
        tiles_and_animation(),
        colours,
        tables,
        index,
        vec![0; 5],
    ]
    .concat()
}

#[test]
fn both_kinds_of_file_give_their_tiles_in_each_shade() {
    for file in [g24(), gry()] {
        let style = Style::read(&file).unwrap();
        let picture = |shelf, tile, shade| style.picture(shelf, tile, shade).unwrap();
        assert_eq!(style.shelves.each_ref().map(Vec::len), [2, 2, 1]);
        assert_eq!(picture(Shelf::Side, 1, 0).index([3, 2]), 2);
        assert_eq!(picture(Shelf::Aux, 0, 0).index([3, 2]), 5);
        assert_eq!(picture(Shelf::Lid, 1, 0).colour([3, 2]), [10, 20, 30]);
        assert_eq!(picture(Shelf::Lid, 1, 2).colour([3, 2]), [1, 2, 3]);
        assert!(style.picture(Shelf::Lid, 2, 0).is_none());
        let Animation {
            shelf,
            tile,
            frames,
            ..
        } = &style.animations[0];
        assert_eq!((*shelf, *tile, &frames[..]), (Shelf::Lid, 1, &[0][..]));
        assert!(Style::read(&style.write().unwrap()).unwrap().shelves == style.shelves);
        let cut = Style::read(&file[..file.len() - 1]).map(drop).unwrap_err();
        assert!(cut.cause.contains("cut short"), "{cut}");
    }
}

#[test]
fn each_fault_is_given_with_its_offset() {
    let (frame, index) = (64 + 8 * 4096 + 5, g24().len() - 45);
    for (at, byte, offset, words) in [
        (0, 0x22, 0, "its version is 290"),
        (8, 1, 8, "no whole number of lid tiles"),
        (frame, 1, frame, "aux tile 1, and there are 1"),
        (index + 2, 128, index + 2, "palette 128, and there are 128"),
        (40, 38, index + 38, "the index of palettes is cut short"),
    ] {
        let mut file = g24();
        file[at] = byte;
        let error = Style::read(&file).map(drop).unwrap_err();
        assert!(
            error.offset == offset && error.cause.contains(words),
            "{words}: {error}"
        );
    }
}

#[test]
fn a_damaged_header_is_refused_or_gives_whole_tiles() {
    for whole in [g24(), gry()] {
        let files = damaged(&whole, 300, |random| random.usize(4..64));
        let styles: Vec<_> = files.map(|it| Style::read(&it)).collect();
        assert!(styles.iter().any(Result::is_err));
        for style in styles.iter().flatten() {
            let numbers = style.shelves.iter().flatten().flat_map(|it| it.palettes);
            assert!(
                numbers
                    .into_iter()
                    .all(|it| usize::from(it) < style.palettes.len())
            );
        }
    }
}

#[test]
fn a_tile_that_the_style_lacks_is_found() {
    let (mut city, style, _) = harbour();
    assert_eq!(style.covers(&city), Ok(()));
    city[cube([5, 6, 2])].sides[2] = 12;
    let error = style.covers(&city).unwrap_err().to_string();
    assert!(
        error.contains("(5,6,2) shows side tile 12, and the style has 12"),
        "{error}"
    );
    assert_eq!(Style::plain(&city).covers(&city), Ok(()));
}
