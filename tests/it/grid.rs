//! Grids, through the command.

use crate::corpus::shared;
use crate::support::*;
use image::RgbImage;
use serde_json::json;
use std::fs;

const ROOM: &str = "farlands grid 1\nmap\n#####\n#E.D#\n#####\nend\n";
const CUB: &str = "NO .\\Art\\wall.png\nSO a\nWE a\nEA a\nF 1,2,3\nC 4,5,6\n\n111\n1N1\n111\n";

fn keep() -> String {
    rooted("examples/keep/keep.grid")
}

/// Runs `farlands` with a file after its first word.
fn run_on(desk: &Desk, file: &str, line: &str) -> Run {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    words.insert(1, file);
    desk.start(FARLANDS, &words, "")
}

fn picture(desk: &Desk, name: &str) -> RgbImage {
    image::open(desk.path(name)).unwrap().into_rgb8()
}

#[test]
fn the_example_has_every_feature_and_survives_both_conversions() {
    let desk = Desk::new();
    let report = run_on(&desk, &keep(), "inspect --json --plan plan.png")
        .ok()
        .json();
    for key in [
        "walls",
        "void",
        "thin_walls",
        "doors",
        "locked_doors",
        "push_walls",
        "objects",
    ] {
        assert!(report[key].as_u64() > Some(0), "{key}");
    }
    assert_eq!(picture(&desk, "plan.png").dimensions(), (19 * 48, 13 * 48));

    run_on(&desk, &keep(), "compile -o direct.bsp --strict").ok();
    run_on(&desk, &keep(), "convert -o a.map").ok();
    desk.run("compile a.map --strict --embed-textures").ok();
    let [direct, converted] = ["direct.bsp", "a.bsp"].map(|name| desk.bsp(name));
    assert!(direct.faces == converted.faces && direct.lighting == converted.lighting);

    run_on(&desk, &keep(), "convert -o copy.grid").ok();
    let shot =
        "play --renderer raycast --size 320x200 --eye 500,-400,300 --look 120,-20 --screenshot";
    run_on(&desk, &keep(), &format!("{shot} a.png")).ok();
    run_on(&desk, "copy.grid", &format!("{shot} b.png")).ok();
    assert!(
        picture(&desk, "a.png").dimensions() == (320, 200)
            && desk.read("a.png") == desk.read("b.png")
    );
}

#[test]
fn a_cub_finds_its_pictures_above_it_and_none_is_written_over() {
    let desk = Desk::new();
    ["maps", "art"]
        .iter()
        .for_each(|name| fs::create_dir(desk.path(name)).unwrap());
    RgbImage::from_pixel(5, 3, [200, 0, 0].into())
        .save(desk.path("art/WALL.png"))
        .unwrap();
    desk.write("maps/a.CUB", CUB);
    let shot = "play maps/a.CUB --renderer raycast --look 270,0 --screenshot";
    let run = desk
        .run(&format!("{shot} a.png"))
        .fails(0, &["a.CUB:4: picture a cannot be used"]);
    assert!(!run.err.contains("wall.png"));
    assert!(matches!(
        picture(&desk, "a.png")[(640, 360)].0,
        [150..=200, 0, 0]
    ));
    desk.run(&format!("{shot} art/WALL.png"))
        .fails(1, &["would replace"]);
    desk.run("compile maps/a.CUB -o maps/a.CUB")
        .fails(1, &["would replace"]);
}

#[test]
fn faults_and_wrong_calls_are_told_apart() {
    let desk = Desk::new();
    desk.write("a.grid", ROOM);
    desk.write("open.cub", CUB.replace("1N1", "1N0"));
    desk.write("GAMEMAPS.WL6", "TED5v1.0");
    let run = desk
        .run("inspect open.cub --json")
        .fails(1, &["open.cub:9:", "column 3", "9 | 1N0"]);
    assert_eq!(
        (&run.json()["ok"], &run.json()["column"]),
        (&json!(false), &json!(3))
    );
    desk.run("compile GAMEMAPS.WL6")
        .fails(1, &["no MAPHEAD.WL6 beside it"]);
    desk.run("inspect a.grid --level 2")
        .fails(0, &["--level means nothing"]);
    desk.run("inspect a.grid --layer a=lava")
        .fails(2, &["floor, ceiling, walls"]);
    desk.run("convert a.grid -o a.grid")
        .fails(1, &["would replace"]);
    desk.run("convert a.grid -o a.txt")
        .fails(2, &[".map or a .grid"]);
    desk.run("convert a.grid -o a.map --scale 64")
        .fails(0, &["no higher than the player"]);
    desk.run("play a.grid --renderer raycast --screenshot a.png --eye 900,0,64")
        .fails(2, &["in a wall or outside"]);
    desk.run("play a.map --renderer raycast --screenshot a.png")
        .fails(2, &["only grids"]);
    assert_eq!(desk.read("a.grid"), ROOM.as_bytes());
}

#[test]
fn a_grid_too_big_for_the_limits_gets_coarser_textures_and_says_so() {
    let desk = Desk::new();
    let rows = format!("{}\n", ".".repeat(170)).repeat(170);
    desk.write("a.grid", format!("farlands grid 1\nmap\n{rows}end\n"));
    desk.run("compile a.grid --no-vis --no-light")
        .fails(0, &["coarser textures"]);
    assert!((20..=64).contains(&desk.bsp("a.bsp").lightmap_pages()));
    let run = desk
        .run("compile a.grid --no-vis --no-light --target svencoop")
        .ok();
    assert!(!run.err.contains("coarser"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_corpus_gets_its_verdicts_and_what_is_accepted_holds() {
    let (desk, table) = (
        Desk::new(),
        fs::read_to_string(shared("corpus/grid/VERDICTS.tsv")).unwrap(),
    );
    let rows = table.lines().filter(|line| !line.starts_with('#')).skip(1);
    let rows: Vec<Vec<&str>> = rows.map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() >= 70);
    for row in rows {
        let file = shared(&format!("corpus/grid/{}", row[0]));
        let run = run_on(&desk, &file, "inspect --json");
        assert!(
            matches!(
                (row[1], run.status),
                ("accept" | "either", 0) | ("refuse" | "either", 1)
            ),
            "{row:?}: {run:#?}"
        );
        if run.status == 1 {
            continue;
        }
        let report = run.json();
        if row[2].contains(" walls, start ") {
            let spawn = &report["spawn"];
            let figures = format!(
                "x{} cells, {} walls, start {} at ({},{})",
                report["height"],
                report["walls"],
                spawn["facing"].as_str().unwrap()[..1].to_uppercase(),
                spawn["cell"][0],
                spawn["cell"][1]
            );
            // The table's widths count blanks at the ends of rows, and ours do not.
            let is_padded = fs::read_to_string(&file)
                .unwrap()
                .lines()
                .any(|line| line.trim_end().ends_with('1') && line.ends_with(' '));
            let width = if is_padded {
                String::new()
            } else {
                format!(" {}", report["width"])
            };
            assert!(row[2].ends_with(&(width + &figures)), "{row:?}: {report}");
        }
        let run = run_on(&desk, &file, "compile -o a.bsp").ok();
        assert!(
            run.out.contains("is lit and has vis") && !run.err.contains("entity"),
            "{run:#?}"
        );
        desk.start(shared("tools/bspjudge"), &["a.bsp"], "").ok();
    }
}

/// The tint of a pixel in each of two pictures.
type Tints = ([f64; 2], [f64; 2]);

/// Pearson's correlation of two pictures' tints, which neither one's light changes much. Black,
/// which is the sky of DarkPlaces, is left out.
fn likeness(ours: &RgbImage, theirs: &RgbImage) -> f64 {
    let tint = |pixel: &image::Rgb<u8>| {
        let [r, g, b] = pixel.0.map(|value| f64::from(value) + 4.0);
        [(r - g) / (r + g + b), (b - g) / (r + g + b)]
    };
    let pixels = ours
        .pixels()
        .zip(theirs.pixels())
        .filter(|(_, theirs)| theirs.0 != [0; 3]);
    let pairs: Vec<_> = pixels
        .map(|(ours, theirs)| (tint(ours), tint(theirs)))
        .collect();
    let mean = |of: &dyn Fn(&Tints) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let [mut both, mut own, mut other] = [0.0; 3];
    for c in 0..2 {
        let (a, b) = (mean(&|pair| pair.0[c]), mean(&|pair| pair.1[c]));
        both += mean(&|pair| (pair.0[c] - a) * (pair.1[c] - b));
        own += mean(&|pair| (pair.0[c] - a).powi(2));
        other += mean(&|pair| (pair.1[c] - b).powi(2));
    }
    both / (own * other).sqrt()
}

#[test]
#[ignore = "needs ../shared and DarkPlaces"]
fn the_raycaster_and_darkplaces_show_the_example_the_same_way_round() {
    let desk = Desk::new();
    run_on(&desk, &keep(), "compile -o a.bsp").ok();
    for [x, y, z, yaw] in [["330", "-420", "110", "115"], ["30", "300", "64", "70"]] {
        let line = format!(
            "play --renderer raycast --screenshot a.png --size 800x600 --eye {x},{y},{z} --look {yaw},0"
        );
        run_on(&desk, &keep(), &line).ok();
        desk.start(
            shared("tools/darkplaces/shot"),
            &["a.bsp", x, y, z, "0", yaw, "b.png"],
            "",
        )
        .ok();
        let [ours, theirs] = ["a.png", "b.png"].map(|name| picture(&desk, name));
        let (same, mirrored) = (
            likeness(&ours, &theirs),
            likeness(&image::imageops::flip_horizontal(&ours), &theirs),
        );
        println!("from {x},{y},{z}: {same:.3}, and mirrored {mirrored:.3}");
        assert!(same > 0.9 && mirrored < 0.7, "{same} {mirrored}");
    }
}
