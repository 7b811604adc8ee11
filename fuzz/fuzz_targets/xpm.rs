//! An XPM, as the picture of a wall.

#![no_main]

use farlands_grid::read;

const GRID: &[u8] = b"farlands grid 1\n# = wall a.xpm\nmap\n#E\nend\n";

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let reading = read::text(GRID, &mut |_| Ok(file.into()));
    if let Some(read::Reading { grid, .. }) = farlands_fuzz::accepted(reading) {
        let picture = grid.picture(grid.cell([0, 0]).unwrap().walls[0]);
        let area: u32 = picture.size().iter().product();
        assert!(area > 0 && picture.pixels().len() == area as usize);
    }
});
