//! Tiled's shapes, offsets and properties.

use crate::support::*;
use farlands_grid::{Direction, Grid, read};
use std::fs;

const TILESET: &str = r#"name="set" tilewidth="10" tileheight="10" columns="1">
<image source="tile.png" width="10" height="10"/>"#;

/// A map of 8 x 8 cells of 10 pixels, with one tile, as `a.tmx`.
fn desk(attributes: &str, body: &str) -> Desk {
    let desk = Desk::new();
    let tile = image::RgbImage::from_fn(10, 10, |x, _| [x as u8, 0, 0].into());
    tile.save(desk.path("tile.png")).unwrap();
    let map = format!(
        r#"<map {attributes} width="8" height="8" tilewidth="10" tileheight="10">
<tileset firstgid="1" {TILESET}</tileset>
{body}</map>"#
    );
    desk.write("a.tmx", map);
    desk
}

/// The grid that `convert` writes, and its warnings.
fn converted(desk: &Desk) -> (Grid, String) {
    let warnings = desk.run("convert a.tmx -o a.grid").ok().err;
    let files = &mut |name: &str| fs::read(desk.path(name)).map_err(|error| error.to_string());
    let reading = read::text(&desk.read("a.grid"), files).unwrap();
    (reading.grid, warnings)
}

fn layer(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

fn wall_cells(grid: &Grid) -> Vec<[i32; 2]> {
    let is_wall = |at: &[i32; 2]| grid.cell(*at).unwrap().height > 0;
    grid.places().filter(is_wall).collect()
}

/// `drawing` is rows from the top left, with spaces between them.
#[track_caller]
fn assert_walls(desk: &Desk, drawing: &str) {
    let rows = (0..).zip(drawing.split(' '));
    let cells = rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, c)| ([x, y], c)));
    let wanted: Vec<_> = cells
        .filter(|cell| cell.1 == '#')
        .map(|cell| cell.0)
        .collect();
    let found = wall_cells(&converted(desk).0);
    let [map, grid] = ["a.tmx", "a.grid"].map(|name| String::from_utf8(desk.read(name)).unwrap());
    assert_eq!(found, wanted, "{map}\n{grid}");
}

/// A wall's attributes and shape, and the cells that it must give.
#[track_caller]
fn assert_shapes(cases: &[(&str, &str, &str)]) {
    for (attributes, shape, drawing) in cases {
        let object = format!("<object {attributes}>{shape}</object>");
        assert_walls(&desk("", &layer("walls", &object)), drawing);
    }
}

#[test]
fn a_polygon_gives_the_cells_that_it_covers() {
    let corner = r#"<polygon points="0,0 30,0 30,10 10,10 10,30 0,30"/>"#;
    assert_shapes(&[
        (r#"x="10" y="10""#, corner, ". .### .# .#"),
        (r#"x="40" y="10" rotation="90""#, corner, ". .### ...# ...#"),
        // A notch, and an outline that crosses itself.
        (
            "",
            r#"<polygon points="0,0 10,0 10,20 20,20 20,0 30,0 30,30 0,30"/>"#,
            "#.# #.# ###",
        ),
        (
            "",
            r#"<polygon points="0,0 50,30 50,0 0,30"/>"#,
            "#...# ##### #...#",
        ),
        // Its edges pass through the middles of cells, and it stays symmetric.
        (
            "",
            "<polygon points=\" 20,0  40,20\n20,40 0,20 \"/>",
            ".##. #### #### .##.",
        ),
    ]);
}

#[test]
fn round_and_turned_shapes_give_the_cells_that_they_cover() {
    assert_shapes(&[
        (
            r#"width="60" height="60""#,
            "<ellipse/>",
            ".#### ###### ###### ###### ###### .####",
        ),
        (
            r#"width="80" height="40""#,
            "<ellipse/>",
            ".###### ######## ######## .######",
        ),
        (
            r#"width="80" height="30""#,
            "<ellipse/>",
            ".###### ######## .######",
        ),
        (
            r#"width="80" height="30""#,
            "<capsule/>",
            "######## ######## ########",
        ),
        (
            r#"width="70" height="40""#,
            "<capsule/>",
            ".##### ####### ####### .#####",
        ),
        (
            r#"x="40" width="50" height="40" rotation="90""#,
            "<ellipse/>",
            ".## #### #### #### .##",
        ),
        (
            r#"x="3.536" y="-3.536" width="56.57" height="10" rotation="45""#,
            "",
            "# .# ..# ...#",
        ),
        (
            r#"x="30" y="20" width="20" height="10" rotation="-180""#,
            "",
            ". .##",
        ),
        (r#"x="30" y="20" width="-20" height="-10""#, "", ". .##"),
        (r#"x="5" y="5" width="10" height="10""#, "", ". .#"),
    ]);
}

#[test]
fn what_is_thinner_than_a_cell_leaves_no_gap() {
    assert_shapes(&[
        (r#"x="10" y="11" width="40" height="2""#, "", ". .####"),
        (r#"x="11" y="10" width="0" height="30""#, "", ". .# .# .#"),
        (r#"width="44" height="1" rotation="26.565""#, "", "## ..##"),
        (
            r#"x="5" y="5""#,
            r#"<polyline points="0,0 30,0 30,20"/>"#,
            "#### ...# ...#",
        ),
        ("", r#"<polyline points="0,0 30,30"/>"#, "# .# ..#"),
        (
            r#"x="80""#,
            r#"<polyline points="0,20 0,0"/>"#,
            ".......# .......#",
        ),
        (
            r#"x="21" y="11" width="2" height="2""#,
            "<ellipse/>",
            ". ..#",
        ),
        (r#"x="21" y="11""#, "<point/>", ". ..#"),
    ]);
}

#[test]
fn a_shape_is_cut_at_the_edge_of_the_map() {
    assert_shapes(&[
        (r#"x="-500" y="-500" width="520" height="510""#, "", "##"),
        (
            r#"x="-30" y="-30" width="60" height="60""#,
            "<ellipse/>",
            "### ### ##",
        ),
        (r#"x="60" width="3e38" height="10""#, "", "......##"),
        (
            "",
            r#"<polygon points="0,0 1e30,0 0,20"/>"#,
            "######## ########",
        ),
        (r#"y="-1e6" width="10" height="1000020""#, "", "# #"),
    ]);
}

#[test]
fn what_is_left_out_or_changed_is_told() {
    let outside = r#"<object x="200" y="-50"><polygon points="0,0 30,0 0,30"/></object>"#;
    for (name, object, words) in [
        ("walls", outside, "1 left out"),
        ("thin", outside, "1 left out"),
        (
            "walls",
            r#"<object width="50" height="20"><text>Hall</text></object>"#,
            "1 left out",
        ),
        (
            "walls",
            r#"<object id="7" x="1e30" width="1e30" height="1e30"><ellipse/></object>"#,
            "object 7 is over",
        ),
        (
            "objects",
            r#"<object id="4" gid="1" y="60" width="10" height="60"/>"#,
            "object 4 is over 4 cells",
        ),
    ] {
        let (grid, warnings) = converted(&desk("", &layer(name, object)));
        assert!(warnings.contains(words), "{object}: {warnings}");
        assert!(
            wall_cells(&grid).is_empty() && grid.thin_walls().is_empty(),
            "{object}"
        );
    }
}

#[test]
fn a_number_that_gives_no_place_is_refused_with_its_line() {
    for (body, words) in [
        (
            layer("walls", r#"<object x="NaN"/>"#),
            "x has the number `NaN`",
        ),
        (layer("walls", r#"<object width="1e300"/>"#), "width has"),
        (
            layer("walls", r#"<object rotation="inf"/>"#),
            "rotation has",
        ),
        (
            layer(
                "walls",
                r#"<object><polygon points="0,0 9,-inf 3,3"/></object>"#,
            ),
            "`-inf`",
        ),
        (r#"<group offsety="nan"/>"#.into(), "offsety has"),
    ] {
        desk("", &body)
            .run("inspect a.tmx")
            .fails(1, &["a.tmx:4:", words]);
    }
    let flat = Desk::new();
    flat.write(
        "a.tmx",
        r#"<map width="2" height="2" tilewidth="0" tileheight="8"/>"#,
    );
    flat.run("inspect a.tmx")
        .fails(1, &["a.tmx:1:", "tilewidth has"]);
    for objects in [
        r#"<object width="1e30" height="1e30"><ellipse/></object>"#,
        r#"<object x="-1e30" y="-1e30" width="10" height="10"/>"#,
    ] {
        let desk = desk(r#"infinite="1""#, &layer("walls", objects));
        desk.run("inspect a.tmx").fails(1, &["between its origin"]);
    }
}

#[test]
fn a_tile_object_lies_as_its_tileset_aligns_it() {
    for (alignment, offset, rotation, drawing) in [
        ("unspecified", 0, 0, ". . .... ....####"),
        ("unspecified", 0, 90, ". . . . ....# ....# ....# ....#"),
        ("topright", 0, 0, ". . . . ####"),
        ("top", 0, 180, ". . . ..####"),
        // The offset is stretched with the tile, to two cells.
        ("topleft", -5, 0, ". . . . ..####"),
    ] {
        let tileset = format!(
            r#"<tileset firstgid="9" objectalignment="{alignment}" {TILESET}<tileoffset x="{offset}" y="0"/></tileset>"#
        );
        let object = format!(
            r#"<object gid="9" x="40" y="40" width="40" height="10" rotation="{rotation}"/>"#
        );
        assert_walls(&desk("", &(tileset + &layer("walls", &object))), drawing);
    }
}

#[test]
fn a_template_gives_its_shape_and_its_properties() {
    let objects = r#"<object template="corner.xml" x="10" class="wall"/>
<object template="corner.xml" x="60" y="20" rotation="180" class="wall"/>"#;
    let desk = desk("", &layer("misc", objects));
    desk.write(
        "corner.xml",
        "<template><object type=\"floor\"><properties><property name=\"height\">\n20\n</property></properties>\
         <polygon points=\"0,0 20,0 20,10 10,10 10,20 0,20\"/></object></template>",
    );
    let grid = converted(&desk).0;
    assert_eq!(
        wall_cells(&grid),
        [[1, 0], [2, 0], [5, 0], [1, 1], [4, 1], [5, 1]]
    );
    let cell = grid.cell([1, 0]).unwrap();
    assert_eq!(
        (cell.height, cell.walls[0]),
        (20, farlands_grid::PictureId::WALL)
    );
}

#[test]
fn doors_and_thin_walls_follow_their_shapes() {
    use Direction::{East, North, West};
    let thin = |object: &str| -> Vec<_> {
        let grid = converted(&desk("", &layer("thin", object))).0;
        grid.thin_walls()
            .iter()
            .map(|wall| (wall.cell, wall.side))
            .collect()
    };
    assert_eq!(
        thin(r#"<object x="70" width="10" height="10"/>"#),
        [
            ([7, 0], North),
            ([7, 0], West),
            ([7, 0], East),
            ([7, 1], North)
        ]
    );
    assert_eq!(
        thin(r#"<object x="10" y="19" width="20" height="2"/>"#),
        [([1, 2], North), ([2, 2], North)]
    );
    assert_eq!(
        thin(r#"<object><polyline points="0,0 20,20"/></object>"#),
        [
            ([0, 0], North),
            ([1, 0], West),
            ([1, 1], North),
            ([2, 1], West)
        ]
    );
    assert_eq!(
        thin(
            r#"<object width="10" height="20"><properties><property name="side" value="east"/></properties></object>"#
        ),
        [([0, 0], East), ([0, 1], East)]
    );
    let doors = r#"<properties><property name="role" value="walls"/></properties>
<object type="door" x="10" y="10" width="20" height="10"/>"#;
    let grid = converted(&desk("", &layer("misc", doors))).0;
    let cells: Vec<_> = grid.doors().iter().map(|door| door.cell).collect();
    assert_eq!(cells, [[1, 1], [2, 1]]);
}

#[test]
fn a_spawn_stands_inside_its_polygon() {
    let hook = r#"<object><polygon points="0,0 70,0 70,70 0,70 0,60 60,60 60,10 0,10"/></object>"#;
    assert_eq!(
        converted(&desk("", &layer("spawn", hook))).0.spawn().cell,
        [6, 3]
    );
}

/// A layer with a tile in cells (1, 1) and (2, 1).
fn tiles(name: &str, attributes: &str) -> String {
    format!(
        r#"<layer name="{name}" width="3" height="2" {attributes}><data encoding="csv">0,0,0,0,1,1</data></layer>"#
    )
}

#[test]
fn offsets_of_layers_and_groups_add_up() {
    let group = |inner: String| {
        format!(r#"<group offsetx="30"><group offsetx="-10" offsety="10">{inner}</group></group>"#)
    };
    let object =
        r#"<objectgroup name="walls" offsety="-10"><object width="20" height="10"/></objectgroup>"#;
    for (body, drawing) in [
        (tiles("walls", r#"offsetx="20" offsety="10""#), ". . ...##"),
        (tiles("walls", r#"offsetx="-10" offsety="-10""#), "##"),
        (group(tiles("walls", r#"offsetx="10""#)), ". . ....##"),
        (group(object.into()), "..##"),
    ] {
        assert_walls(&desk("", &body), drawing);
    }
}

#[test]
fn an_offset_that_cells_cannot_follow_is_told() {
    let offset = r#"offsetx="7.5" offsety="-2.5""#;
    let (grid, warnings) = converted(&desk("", &tiles("walls", offset)));
    assert_eq!(wall_cells(&grid), [[2, 1], [3, 1]]);
    assert!(warnings.contains("no whole number of tiles"), "{warnings}");

    let (grid, warnings) = converted(&desk("", &tiles("sprites", offset)));
    assert_eq!(grid.objects()[0].position.to_array(), [2.25, 1.25]);
    assert!(!warnings.contains("offset"), "{warnings}");

    for (offset, cells, words) in [("-20", 1, "1 left out"), ("-1e30", 0, "2 left out")] {
        let body = tiles("walls", &format!(r#"offsetx="{offset}""#));
        let (grid, warnings) = converted(&desk("", &body));
        assert!(
            wall_cells(&grid).len() == cells && warnings.contains(words),
            "{warnings}"
        );
    }
}

#[test]
fn an_infinite_map_holds_its_moved_tiles_and_its_shapes() {
    let body = r#"<layer name="walls" width="8" height="8" offsetx="-30"><data encoding="csv"><chunk x="-16" y="-16" width="2" height="1">1,0</chunk></data></layer>"#;
    let shape = r#"<object x="-170" y="-150" width="40" height="40"><ellipse/></object>"#;
    let desk = desk(
        r#"infinite="1""#,
        &format!("{body}{}", layer("walls", shape)),
    );
    assert_walls(&desk, "# ...## ..#### ..#### ...##");
    assert_eq!(desk.run("inspect a.tmx --json").ok().json()["width"], 6);
}

fn property(name: &str, text: &str) -> String {
    format!(r#"<properties><property name="{name}">{text}</property></properties>"#)
}

#[test]
fn a_title_of_several_lines_reaches_the_grid_the_map_and_the_bsp() {
    let text = "} Salt &amp; &quot;Iron&quot;\r\n// C:\\new&#13;&#10;<![CDATA[<é>]]>\n\nend\\";
    let title = "} Salt & \"Iron\"\n// C:\\new\n<é>\n\nend\\";
    let message = r" } Salt & 'Iron'\n// C:/new\n<é>\n\nend/";
    let desk = desk("", &property("name", text));
    converted(&desk);
    for file in ["a.tmx", "a.grid"] {
        assert_eq!(
            desk.run(&format!("inspect {file} --json")).ok().json()["name"],
            title
        );
    }
    desk.run("convert a.grid -o a.map").ok();
    desk.run("compile a.map").ok();
    desk.run("compile a.tmx -o b.bsp").ok();
    let line = format!("\"message\" \"{message}\"");
    for file in ["a.map", "a.bsp", "b.bsp"] {
        let bytes = desk.read(file);
        assert!(
            String::from_utf8_lossy(&bytes)
                .lines()
                .any(|own| own == line),
            "{file}"
        );
    }
}

#[test]
fn a_title_is_cut_only_where_an_engine_needs_it() {
    let desk = desk("", &property("name", &"a\n".repeat(400)));
    desk.run("convert a.tmx -o a.map")
        .fails(0, &["first 1021 bytes"]);
    let line = format!("\"message\" \"{}a\"", r"a\n".repeat(340));
    assert!(String::from_utf8_lossy(&desk.read("a.map")).contains(&line));
}

#[test]
fn a_property_of_several_lines_is_kept_wherever_it_is() {
    let lock = |owner: &str| property("lock", &format!("{owner}\r\n\"key\""));
    let body = format!(
        r#"<tileset firstgid="9" {TILESET}{}<tile id="1">{}</tile></tileset>
<objectgroup name="doors"><object gid="9" y="10"/><object gid="10" x="20" y="10"/><object x="45">{}</object></objectgroup>
<objectgroup name="doors">{}<object x="65"/></objectgroup>
<group name="doors">{}{}</group>
<objectgroup name="lights"><object name="a&#10;b\n" x="5" y="55"/></objectgroup>"#,
        lock("set"),
        lock("tile"),
        lock("object"),
        lock("layer"),
        lock("group"),
        tiles("", ""),
    );
    let grid = converted(&desk("", &body)).0;
    let locks: Vec<_> = grid
        .doors()
        .iter()
        .map(|door| door.lock.clone().unwrap())
        .collect();
    let owners = ["set", "tile", "object", "layer", "group", "group"];
    assert_eq!(locks, owners.map(|owner| format!("{owner}\n\"key\"")));
    assert_eq!(grid.objects()[0].name, "a\nb\\n");
}

#[test]
fn a_backslash_is_plain_unless_a_grid_asks_for_escapes() {
    let desk = Desk::new();
    let grid = |settings: &str| {
        format!("farlands grid 1\n{settings}\nx = object name \"c\\n\"\nmap\nEx\nend\n")
    };
    desk.write("a.grid", grid(r#"name "a\nb" \u{22} \"#));
    desk.run("convert a.grid -o b.grid").ok();
    let text = String::from_utf8(desk.read("b.grid")).unwrap();
    assert!(
        !text.contains("escapes") && text.contains(r#"name "c\n""#),
        "{text}"
    );
    for file in ["a.grid", "b.grid"] {
        let report = desk.run(&format!("inspect {file} --json")).ok().json();
        assert_eq!(report["name"], r#""a\nb" \u{22} \"#);
    }
    desk.write("c.grid", grid("name a\\qb\nescapes on"));
    desk.run("inspect c.grid")
        .fails(1, &["c.grid:2:", "known escapes"]);

    // After `name`, this would start a line of the legend.
    let desk = self::desk("", &property("name", "= One ="));
    assert_eq!(converted(&desk).0.name, "= One =");
}
