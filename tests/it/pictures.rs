//! `wad build` and `wad extract`.

use crate::support::*;
use farlands_goldsrc::{Pixels, Texture, Wad};
use image::{Rgb, RgbImage, Rgba, RgbaImage};

fn pixels(desk: &Desk, name: &[u8]) -> Pixels {
    let wad = Wad::read(desk.read("b.wad")).unwrap();
    wad.texture(name).unwrap().unwrap().pixels.unwrap()
}

fn noise(name: &[u8], seed: u64) -> Texture {
    let mut random = fastrand::Rng::with_seed(seed);
    let indices = (0..32 * 48).map(|_| random.u8(..)).collect();
    // Entries may have one colour, and must stay apart all the same.
    let palette: Vec<[u8; 3]> = (0..256).map(|_| [0, 0, random.u8(250..)]).collect();
    Texture::from_indexed(name, [32, 48], indices, &palette).unwrap()
}

fn gradient(x: u32, y: u32) -> [u8; 3] {
    [2 * x as u8, 2 * y as u8, (x + y) as u8 / 2]
}

#[test]
fn extract_then_build_gives_the_same_textures_and_no_name_chooses_a_path() {
    let names: [&[u8]; 8] = [
        b"Wall", b"{fence", b"!water", b"+0~a.b", b"*lava", b"../../x", b"C:\\con", b"nul",
    ];
    let textures: Vec<Texture> = (0..)
        .zip(names)
        .map(|(seed, name)| noise(name, seed))
        .collect();
    let desk = Desk::new();
    desk.write("in/a.wad", Wad::write(&textures));
    desk.run("wad extract in/a.wad").ok();
    let files = desk.files();
    assert_eq!(
        files
            .keys()
            .filter(|own| own.parent() == Some(&desk.path("in/a")))
            .count(),
        8
    );
    assert_eq!(files.len(), 9);
    assert_eq!(desk.run("wad build in/a -o b.wad").ok().err, "");
    let built = Wad::read(desk.read("b.wad")).unwrap();
    for texture in textures {
        assert_eq!(built.texture(&texture.name).unwrap(), Some(texture));
    }
    desk.run("wad extract b.wad -o in/a").ok();
    RgbImage::new(16, 16)
        .save(desk.path("in/a/Wall.png"))
        .unwrap();
    desk.run("wad extract b.wad -o in/a")
        .fails(1, &["Wall.png", "edited"]);
}

#[test]
fn pictures_of_each_kind_get_a_close_palette_and_mips() {
    let (desk, picture) = (
        Desk::new(),
        RgbImage::from_fn(128, 64, |x, y| Rgb(gradient(x, y))),
    );
    desk.write("art/notes.txt", "");
    for name in ["a.png", "b.BMP", "c.jpg", "d.tga"] {
        picture.save(desk.path(&format!("art/{name}"))).unwrap();
    }
    RgbImage::from_fn(16, 16, |x, y| Rgb([(x + y) as u8 % 2 * 200; 3]))
        .save(desk.path("art/e.png"))
        .unwrap();
    desk.run("wad build art -o b.wad").ok();
    for name in [b"a", b"b", b"c", b"d"] {
        let Pixels { mips, palette } = pixels(&desk, name);
        for (level, mip) in mips.iter().enumerate() {
            let error = |(index, &entry): (u32, &u8)| {
                let [x, y] = [index % (128 >> level), index / (128 >> level)]
                    .map(|own| (own << level) + (1 << level) / 2);
                let apart = gradient(x, y).into_iter().zip(palette[usize::from(entry)]);
                apart.map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>()
            };
            let mean = (0..).zip(mip).map(error).sum::<u32>() as f32 / (3 * mip.len()) as f32;
            assert!(mean < 2.8, "{name:?}, level {level}: {mean}");
        }
    }
    let Pixels { mips, palette } = pixels(&desk, b"e");
    let colours = [mips[0][0], mips[0][1], mips[1][0]].map(|entry| palette[usize::from(entry)]);
    assert_eq!(colours, [[0; 3], [200; 3], [100; 3]]);
}

#[test]
fn holes_and_fog_follow_the_names() {
    let desk = Desk::new();
    desk.write("art/notes.txt", "");
    let clear = RgbaImage::from_fn(128, 64, |x, y| {
        let [red, green, blue] = gradient(x, y);
        Rgba([red, green, blue, if x < 32 { 100 } else { 255 }])
    });
    let keyed = RgbImage::from_fn(128, 64, |x, y| {
        Rgb(if x < 32 { [0, 0, 255] } else { gradient(x, y) })
    });
    for name in ["{clear.png", "solid.png", "!pool.png"] {
        clear.save(desk.path(&format!("art/{name}"))).unwrap();
    }
    keyed.save(desk.path("art/{keyed.bmp")).unwrap();
    // A palette that has its blue first.
    let (mut file, indices) = (
        Vec::new(),
        Vec::from_iter((0..128 * 64).map(|own| u8::from(own % 128 >= 32))),
    );
    let mut encoder = image::codecs::bmp::BmpEncoder::new(&mut file);
    encoder
        .encode_with_palette(
            &indices,
            128,
            64,
            image::ExtendedColorType::L8,
            Some(&[[0, 0, 255], [9; 3]]),
        )
        .unwrap();
    desk.write("art/{first.bmp", &file);
    desk.write("art/kept.bmp", &file);
    desk.run("wad build art -o b.wad")
        .fails(0, &["solid.png", "start its name with {"]);
    for name in ["{clear", "{keyed", "{first"] {
        let Pixels { mips, palette } = pixels(&desk, name.as_bytes());
        for (level, mip) in mips.iter().enumerate() {
            let is_right = |(index, &entry): (usize, &u8)| {
                (entry == 255) == (index % (128 >> level) < 32 >> level)
            };
            assert!(
                mip.iter().enumerate().all(is_right) && palette[255] == [0, 0, 255],
                "{name}"
            );
        }
    }
    assert!(pixels(&desk, b"kept").mips[0] == indices);
    let Pixels { mips, palette } = pixels(&desk, b"!pool");
    assert_eq!(palette[3..5], [[127, 63, 47], [176, 0, 0]]);
    assert!(!mips.concat().iter().any(|entry| [3, 4].contains(entry)));
}

#[test]
fn every_unfit_picture_is_named_and_the_old_wad_stays() {
    let desk = Desk::new();
    desk.write("art/broken.png", b"\x89PNG\r\n\x1a\n");
    for (name, side) in [
        ("odd.png", 100),
        ("a very.png", 16),
        ("sixteen_letters_.png", 16),
        ("same.png", 16),
        ("SAME.bmp", 16),
    ] {
        RgbImage::new(side, 16)
            .save(desk.path(&format!("art/{name}")))
            .unwrap();
    }
    let old = Wad::write(&[noise(b"old", 1), noise(b"cut", 2)]);
    desk.write("b.wad", &old);
    desk.run("wad build art -o b.wad").fails(
        1,
        &[
            "broken.png",
            "96 x 16",
            "no space",
            "may have 15",
            "same name",
        ],
    );
    assert!(desk.read("b.wad") == old);

    let (mut damaged, entry) = (old.clone(), old.len() - 32);
    damaged[entry + 2] = 0x7F;
    desk.write("c.wad", damaged);
    desk.run("wad extract c.wad")
        .fails(1, &["texture CUT", "past the end"]);
    assert!(desk.path("c/old.png").exists());
}

#[test]
fn a_bsp_gives_the_textures_that_it_embeds() {
    let desk = Desk::with(&lit_room());
    desk.run("compile a.map --no-light").ok();
    desk.run("wad extract a.bsp").fails(1, &["its WADs"]);
    desk.run("compile a.map --no-light --embed-textures").ok();
    desk.run("wad extract a.bsp").ok();
    desk.run("wad build a -o b.wad").ok();
    let (old, new) = (
        desk.bsp("a.bsp").textures[0]
            .clone()
            .unwrap()
            .pixels
            .unwrap(),
        pixels(&desk, b"WALL"),
    );
    assert!(old.mips[0] == new.mips[0] && old.palette == new.palette);
}
