//! The commands on a city.

use crate::corpus::shared;
use crate::support::*;
use farlands_city::{Block, City, Cube, Kind, Region};
use farlands_goldsrc::DVec3;
use std::fs;

const FILES: [&str; 3] = ["harbour.cmp", "style009.g24", "mission.ini"];

/// With the example city's files, named in upper case as the game's are.
fn harbour() -> Desk {
    let desk = Desk::new();
    for name in FILES {
        let bytes = fs::read(rooted(&format!("examples/harbour/{name}"))).unwrap();
        desk.write(&name.to_uppercase(), bytes);
    }
    desk
}

/// Fills a region with streets and towers, no two neighbours alike, as `big.cmp`.
fn write_towers(desk: &Desk, region: Region) {
    let (mut city, mut random) = (City::default(), fastrand::Rng::with_seed(1));
    city.style = 9;
    for [x, y] in region.columns() {
        let column = city.column_mut([x, y]);
        column[3] = Block::new(Kind::Pavement);
        column[4] = Block::default().with_lid(random.u8(2..10), random.u8(..4));
        if (x + y) % 2 == 0 && x % 8 > 0 && y % 8 > 0 {
            for block in &mut column[..4] {
                *block = Block::new(Kind::Building).with_sides([random.u8(1..7); 4]);
            }
            column[0].lid = 8;
        }
    }
    desk.write("big.cmp", city.write().unwrap());
}

#[track_caller]
fn prints(run: Run, words: &[&str]) -> Run {
    let run = run.ok();
    assert!(
        words.iter().all(|it| run.out.contains(it)),
        "{words:?}: {run:#?}"
    );
    run
}

#[test]
fn coords_shows_every_form() {
    let desk = Desk::new();
    let words = [
        "(13,220,3)",
        "(32,34,0)",
        "people walk",
        "-14656 -11844 384",
    ];
    prints(desk.run("coords 864,14114,192 --from 14bit"), &words);
    prints(desk.run("coords -14656,-11844,384 --from map"), &words);
    let words = ["(6720,7616,256)", "-64 -192 128"];
    prints(
        desk.run("coords (105,119,4) --from 8BIT --scale 64 --region 100,110,111,121"),
        &words,
    );
    let report = desk.run("coords 0,0,0 --from 8bit --json").ok().json();
    assert_eq!(
        (&report["zero"], &report["map"][2]),
        (&true.into(), &768.0.into())
    );
    desk.run("coords 864,14114,192 --from 8bit")
        .fails(1, &["outside the world", "--from 14bit"]);
    desk.run("coords 1,2 --from 8bit")
        .fails(2, &["three whole numbers"]);
}

#[test]
fn a_city_is_inspected_with_the_files_beside_it() {
    let desk = harbour();
    let words = [
        "12 side, 11 lid",
        "A Day at the Harbour",
        "Old Town",
        "player red",
    ];
    assert_eq!(
        prints(desk.run("inspect HARBOUR.CMP --plan a.png"), &words).err,
        ""
    );
    assert_eq!(
        image::image_dimensions(desk.path("a.png")).unwrap(),
        (1536, 1280)
    );
    let report = desk
        .run("inspect HARBOUR.CMP --json --zone docks --plan a.png")
        .ok()
        .json();
    assert_eq!(
        (&report["cars"], &report["zones"][1]["name"]),
        (&3.into(), &"Docks".into())
    );
    assert_eq!(
        image::image_dimensions(desk.path("a.png")).unwrap(),
        (768, 1536)
    );
    prints(
        desk.run("inspect STYLE009.G24"),
        &["1 aux tiles, 1 animation"],
    );
}

#[test]
fn missions_are_listed_and_checked_against_their_city() {
    let desk = harbour();
    let text = String::from_utf8(desk.read("MISSION.INI")).unwrap();
    let text = text
        .replace("(111,115,4)", "(113,117,4)")
        .replace("(114,133,4)", "(14,133,4)");
    desk.write("MISSION.INI", text.replace("COUNTER", "ABACUS"));
    let run = prints(
        desk.run("inspect MISSION.INI"),
        &["14-bit   (148,136,3)  (16,32,0)", "8-bit?"],
    );
    assert!(
        run.err.lines().count() == 1 && run.err.contains("MISSION.INI:16: ABACUS 11"),
        "{run:?}"
    );
    let run = desk
        .run("inspect MISSION.INI --city HARBOUR.CMP --json --plan a.png")
        .fails(
            0,
            &[
                ":7: TELEPHONE 2 at (113,117,4) is buried",
                ":10: POWERUP 5 at (14,133,4) is out of range",
            ],
        );
    let report = run.json();
    assert_eq!(report["keywords"]["TELEPHONE"]["8-bit"], 2);
    assert_eq!(report["sections"][0]["objects"][8]["zone"], "Docks");
    assert!(report["warnings"][2].is_object() && desk.path("a.png").exists());
    desk.run("inspect MISSION.INI --plan a.png")
        .fails(2, &["--city"]);
    desk.run("inspect MISSION.INI --section 2")
        .fails(1, &["no section [2]"]);
}

#[test]
fn a_city_compiles_as_its_converted_map_does() {
    let desk = harbour();
    prints(
        desk.run("compile HARBOUR.CMP --strict"),
        &["lit and has vis"],
    );
    desk.run("convert HARBOUR.CMP -o a.map").ok();
    desk.run("compile a.map --strict --embed-textures").ok();
    let [direct, converted] = ["HARBOUR.bsp", "a.bsp"].map(|name| desk.bsp(name));
    assert!(direct.faces == converted.faces && direct.lighting == converted.lighting);
    let cars = direct
        .entities
        .iter()
        .filter(|it| it.class() == b"info_vehicle");
    assert_eq!(cars.count(), 4);
    // `coords` and the map agree on where the player stands.
    let start = direct
        .entities
        .iter()
        .find(|it| it.class() == b"info_player_start");
    let [x, y, z] = start.unwrap().vector("origin").unwrap().to_array();
    prints(
        desk.run(&format!("coords {x},{y},{z} --from map")),
        &["(122,123,3)", "(32,32,"],
    );
}

#[test]
fn a_zone_or_a_region_is_centred_at_any_scale() {
    let desk = harbour();
    for part in ["--zone GREEN", "--region 129,141,122,129"] {
        desk.run(&format!(
            "compile HARBOUR.CMP {part} --scale 96 --fast --strict -o a.bsp"
        ))
        .ok();
        let bsp = desk.bsp("a.bsp");
        assert_eq!(
            bsp.entities[0].get("_city_region").unwrap(),
            b"122,129,129,141"
        );
        let trace = bsp
            .hull(0, 0)
            .unwrap()
            .trace([-380.0, 570.0, 700.0], [-380.0, 570.0, 0.0]);
        assert!((trace.end[2] - 192.0_f64).abs() < 0.1, "{trace:?}");
    }
    desk.run("compile HARBOUR.CMP --zone Moor")
        .fails(1, &["no zone named `Moor`", "Green, Docks"]);
    desk.run("compile HARBOUR.CMP --region 0,0,9,9")
        .fails(1, &["no blocks in columns 0,0,9,9"]);
    desk.run("compile HARBOUR.CMP --region 0,0,9,256")
        .fails(2, &["from 0 to 255"]);
}

#[test]
fn without_a_style_a_city_gets_plain_colours_and_a_warning() {
    let desk = harbour();
    fs::rename(desk.path("STYLE009.G24"), desk.path("tiles.g24")).unwrap();
    desk.run("compile HARBOUR.CMP --fast")
        .fails(0, &["warning", "STYLE009.G24", "plain colours"]);
    desk.run("compile HARBOUR.CMP --fast --split --strict")
        .fails(1, &["error", "plain colours"]);
    desk.run("compile HARBOUR.CMP --fast --strict --style tiles.g24")
        .ok();
    desk.run("compile HARBOUR.CMP --style none.g24")
        .fails(1, &["none.g24: cannot read it"]);
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let desk = harbour();
    let whole = desk.read("HARBOUR.CMP");
    desk.write("cut.cmp", &whole[..1000]);
    desk.run("inspect cut.cmp")
        .fails(1, &["cut.cmp: at byte 28", "cut short"]);
    for flags in ["--json", "--json --split"] {
        let run = desk
            .run(&format!("compile cut.cmp {flags}"))
            .fails(1, &["cut short"]);
        assert_eq!(run.json()["ok"], false);
    }
    let mut city = City::read(&whole).unwrap();
    city[Cube::new([1, 2, 3]).unwrap()].lid = 200;
    desk.write("odd.cmp", city.write().unwrap());
    desk.run("convert odd.cmp -o a.map")
        .fails(1, &["odd.cmp: at byte", "(1,2,3) shows lid tile 200"]);

    let text = String::from_utf8(desk.read("MISSION.INI")).unwrap();
    desk.write("MISSION.INI", text.replace("9488", "94880"));
    let words = ["MISSION.INI:13: ", "outside the world"];
    desk.run("inspect MISSION.INI").fails(1, &words);
    desk.run("inspect HARBOUR.CMP --missions MISSION.INI")
        .fails(1, &words);
    desk.run("inspect HARBOUR.CMP").fails(0, &words);
}

#[test]
fn no_input_is_written_over() {
    let desk = harbour();
    desk.write("tiles.png", desk.read("STYLE009.G24"));
    for line in [
        "compile HARBOUR.CMP -o HARBOUR.CMP",
        "compile HARBOUR.CMP -o MISSION.INI --split",
        "inspect HARBOUR.CMP --plan STYLE009.G24",
        "inspect HARBOUR.CMP --style tiles.png --plan tiles.png",
    ] {
        desk.run(line).fails(1, &["would replace"]);
    }
    assert!(desk.read("tiles.png") == desk.read("STYLE009.G24"));
}

#[test]
fn more_than_a_bsp_holds_is_refused_with_the_offer_to_split() {
    let desk = harbour();
    write_towers(&desk, Region::new([0; 2], [99; 2]));
    desk.run("compile big.cmp")
        .fails(1, &["100 x 100 columns", "--split"]);
    // This much is found out only by compiling it.
    desk.run("compile big.cmp --region 0,0,71,71 --no-clip")
        .fails(1, &["too many", "--split"]);
    assert!(!desk.path("big.bsp").exists());
}

#[test]
fn bsp2_holds_a_whole_city_and_traces_as_a_district_of_it_does() {
    let desk = harbour();
    write_towers(&desk, Region::new([0; 2], [71; 2]));
    let line = "compile big.cmp --no-vis --no-light";
    desk.run(line).fails(1, &["--format bsp2"]);
    desk.run(&format!("{line} --target xash3d --format bsp2"))
        .ok();
    // It has the city's middle column, and so its coordinates.
    desk.run(&format!("{line} --region 24,24,47,47 -o part.bsp"))
        .ok();
    let (files, mut random) = (
        ["big.bsp", "part.bsp"].map(|name| desk.bsp(name)),
        fastrand::Rng::with_seed(2),
    );
    let mut hits = 0;
    for hull in (0..4).cycle().take(4000) {
        let mut point = || [2800.0, 2800.0, 600.0].map(|size| size * random.f64());
        let [from, to] = [point(), point()].map(|[x, y, z]| [x - 1400.0, y - 1400.0, z + 260.0]);
        let [whole, part] = files
            .each_ref()
            .map(|bsp| bsp.hull(0, hull).unwrap().trace(from, to));
        assert_eq!(whole.start_solid, part.start_solid, "{from:?}");
        let apart = DVec3::from(whole.end).distance(part.end.into());
        assert!(whole.start_solid || apart < 0.1, "{whole:?} {part:?}");
        hits += usize::from(!whole.start_solid && whole.fraction < 1.0);
    }
    assert!(hits > 1000, "{hits}");
}

/// The regions of the districts that `--split` writes, each with its file.
fn split(desk: &Desk, line: &str) -> Vec<(Region, String)> {
    let report = desk
        .run(&format!("compile {line} --split --json --strict"))
        .ok()
        .json();
    let district = |it: &serde_json::Value| {
        let [x0, y0, x1, y1] = [0, 1, 2, 3].map(|i| it["region"][i].as_u64().unwrap() as u8);
        (
            Region::new([x0, y0], [x1, y1]),
            it["file"].as_str().unwrap().into(),
        )
    };
    report["districts"]
        .as_array()
        .unwrap()
        .iter()
        .map(district)
        .collect()
}

fn columns(districts: &[(Region, String)]) -> usize {
    districts.iter().map(|it| it.0.columns().count()).sum()
}

#[test]
fn districts_lie_within_the_stock_games_reach() {
    let desk = harbour();
    let districts = split(&desk, "HARBOUR.CMP --scale 300 --fast -o out");
    assert_eq!((districts.len(), columns(&districts)), (4, 48 * 40));
    assert!(
        districts[3].1.ends_with("HARBOUR_128_128.bsp"),
        "{districts:?}"
    );
    for (_, file) in districts {
        let bsp = desk.bsp(&file);
        assert!(farlands_compile::Needs::of(&bsp).fits_stock_game() && !bsp.lighting.is_empty());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn districts_are_halved_until_they_fit_and_then_hold() {
    let desk = harbour();
    write_towers(&desk, Region::new([0; 2], [79; 2]));
    let towers = split(&desk, "big.cmp --fast --scale 96");
    assert!(
        towers.len() > 1 && columns(&towers) == 80 * 80,
        "{towers:?}"
    );
    for (_, file) in towers
        .into_iter()
        .chain(split(&desk, "HARBOUR.CMP --scale 256"))
    {
        desk.start(shared("tools/bspjudge"), &[&file], "").ok();
    }
}

#[test]
#[ignore = "needs ../shared and DarkPlaces"]
fn an_engine_shows_a_tile_the_right_way_round() {
    let desk = harbour();
    desk.run("compile HARBOUR.CMP --no-light").ok();
    // Square on to the left tile of the name board on a south wall, which then fills the picture's
    // height. Its left edge is brick, and its right edge the board's blue.
    let view = ["HARBOUR.bsp", "-320", "299", "448", "0", "90", "a.png"];
    desk.start(shared("tools/darkplaces/shot"), &view, "").ok();
    let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
    let [left, right] = [125, 675].map(|x| picture.get_pixel(x, 190).0);
    assert!(
        left[0] > left[2] && right[2] > right[0],
        "{left:?} {right:?}"
    );
}
