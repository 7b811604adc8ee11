//! Checks against real maps, an independent judge and a real engine. `.ci/run` runs them.

use crate::support::*;
use farlands_goldsrc::bsp::Bsp;
use farlands_workshop::stress;
use std::fs;

pub fn shared(path: &str) -> String {
    rooted(&format!("../shared/{path}"))
}

/// Compiles a map into `a.bsp`.
pub fn compile(desk: &Desk, map: &str, flags: &str) -> Run {
    let arguments = ["compile", map, "-o", "a.bsp"]
        .into_iter()
        .chain(flags.split_whitespace());
    desk.start(FARLANDS, &arguments.collect::<Vec<_>>(), "")
}

const GEOMETRY: &str = "--no-vis --no-light";

#[test]
#[ignore = "needs ../shared"]
fn each_hull_control_matches_its_reference_exactly() {
    let (desk, table) = (
        Desk::new(),
        fs::read_to_string(shared("corpus/hulls/CASES.tsv")).unwrap(),
    );
    let cases: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    assert!(cases.len() >= 9);
    for case in cases {
        let [map, reference] =
            ["map", "bsp"].map(|kind| shared(&format!("corpus/hulls/{}.{kind}", case[0])));
        compile(&desk, &map, &format!("{GEOMETRY} {}", case[1])).ok();
        desk.start(
            shared("tools/bspjudge"),
            &[&reference, "a.bsp", "--exact"],
            "",
        )
        .ok();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_broken_maps_are_answered_for_what_is_wrong_with_them() {
    let desk = Desk::new();
    compile(&desk, &shared("corpus/maps/bad/heras2.map"), GEOMETRY)
        .fails(1, &["leak in hull 0", "a.pts"]);
    let run = compile(
        &desk,
        &shared("corpus/maps/bad/skycastle.map"),
        &format!("{GEOMETRY} --allow-leaks --target svencoop --all-warnings"),
    );
    run.fails(
        0,
        &["skycastle.map:22057: entity 81 (func_illusionary), brush 29 at (-492 956 0): the brush has no volume"],
    );
}

#[test]
#[ignore = "needs ../shared"]
fn another_compilers_files_are_written_back_with_the_same_data() {
    let files: Vec<_> = fs::read_dir(shared("corpus/maps/reference"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(files.len() >= 20);
    for path in files {
        let bsp = Bsp::read(&fs::read(&path).unwrap()).unwrap();
        assert!(
            Bsp::read(&bsp.write().unwrap()).unwrap() == bsp,
            "{}",
            path.display()
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_maps_are_the_same_with_any_number_of_threads() {
    let desk = Desk::new();
    for name in ["c0a0", "ndu"] {
        let [one, two, eight] = [1, 2, 8].map(|threads| {
            compile(
                &desk,
                &shared(&format!("corpus/maps/{name}.map")),
                &format!("--threads {threads}"),
            )
            .ok();
            desk.read("a.bsp")
        });
        assert!(one == two && one == eight, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_hall_with_too_many_pillars_for_sdhlt_holds() {
    let desk = Desk::with(&stress::pillars(1444));
    desk.run(&format!("compile a.map {GEOMETRY}")).ok();
    desk.start(shared("tools/bspjudge"), &["a.bsp"], "").ok();
}

/// Moves in every hull that start near the level's faces.
pub fn queries(bsp: &Bsp, count: usize) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let far_models = bsp
        .entities
        .iter()
        .filter(|entity| entity.get("farlands_far_model").is_some());
    let models = far_models
        .filter_map(|entity| entity.brush_model())
        .chain([0]);
    let faces: Vec<u32> = models
        .flat_map(|model| bsp.models[model].faces.clone())
        .collect();
    let query = |index: usize| {
        let face = &bsp.faces[faces[random.usize(..faces.len())] as usize];
        let mut near = |point: [f32; 3], reach: f32| {
            point.map(|n| ((n + reach * (2.0 * random.f32() - 1.0)) * 64.0).round() / 64.0 + 0.005)
        };
        let from @ [x0, y0, z0] = near(bsp.corners(face).next().unwrap().to_array(), 96.0);
        let [x1, y1, z1] = near(from, 256.0);
        format!("{} {x0} {y0} {z0} {x1} {y1} {z1}\n", index % 4)
    };
    (0..count).map(query).collect()
}

/// DarkPlaces reads currents as empty, and says no more of a move that starts in solid.
pub fn agree(ours: &str, theirs: &str) -> bool {
    let [mut ours, theirs] = [ours, theirs].map(|line| {
        line.split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect::<Vec<f64>>()
    });
    if ours[0] <= -9.0 {
        ours[0] = -1.0;
    }
    let compared = if theirs[1] == 1.0 { 2 } else { 11 };
    (0..compared).all(|i| (ours[i] - theirs[i]).abs() <= 0.01)
}

#[test]
#[ignore = "needs ../shared and DarkPlaces"]
fn darkplaces_traces_as_we_do() {
    const QUERIES: usize = 10_000;
    let real = |name: &str| shared(&format!("corpus/maps/{name}.map"));
    let desk = Desk::new();
    for (map, flags) in [
        (rooted("examples/outpost.map"), ""),
        (rooted("examples/highlands.map"), ""),
        (real("c1a0"), ""),
        (real("NewDeralia"), ""),
        (real("hangar"), ""),
        (real("hangar"), "--optimize"),
        (real("ndu"), "--optimize"),
    ] {
        compile(&desk, &map, &format!("{GEOMETRY} --embed-textures {flags}")).ok();
        let input = queries(&desk.bsp("a.bsp"), QUERIES);
        let ours = desk.start(FARLANDS, &["trace", "a.bsp"], &input).ok().out;
        let theirs = desk
            .start(shared("tools/darkplaces/trace"), &["a.bsp"], &input)
            .ok()
            .out;
        let agreed = ours
            .lines()
            .zip(theirs.lines())
            .filter(|(ours, theirs)| agree(ours, theirs))
            .count();
        println!("{map} {flags}: {agreed} of {QUERIES} agree");
        assert!(
            agreed * 1000 >= QUERIES * 998,
            "{map} {flags}: {agreed} of {QUERIES}"
        );
    }
}

#[test]
#[ignore = "needs ../shared and DarkPlaces"]
fn darkplaces_loads_every_real_map_compiled_in_full() {
    let (desk, table) = (
        Desk::new(),
        fs::read_to_string(shared("corpus/maps/BASELINE.tsv")).unwrap(),
    );
    let names: Vec<&str> = table
        .lines()
        .skip(1)
        .filter_map(|line| line.split('\t').next())
        .collect();
    assert!(names.len() >= 20);
    for name in names {
        compile(
            &desk,
            &shared(&format!("corpus/maps/{name}.map")),
            "--embed-textures --fast",
        )
        .ok();
        desk.start(
            shared("tools/darkplaces/trace"),
            &["a.bsp"],
            "0 0 0 0 1 1 1\n",
        )
        .ok();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_landscape_holds_only_with_its_far_models() {
    let desk = Desk::new();
    let judged = |flags: &str| {
        compile(&desk, &rooted("examples/highlands.map"), flags).ok();
        desk.start(shared("tools/bspjudge"), &["a.bsp"], "")
    };
    judged("--strict").ok();
    assert!(
        judged("--no-far-models")
            .fails(1, &[])
            .out
            .contains("never drawn")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_delta_files_are_widened_in_their_digits_alone() {
    let desk = Desk::new();
    for (name, short) in [("csmoe", 24), ("regamedll", 21)] {
        let old = fs::read(shared(&format!("corpus/delta/{name}/delta.lst"))).unwrap();
        desk.write("a.lst", &old);
        desk.run("delta widen a.lst --range 32768 --in-place")
            .fails(0, &[&format!("Widened {short} fields; all 24")]);
        let new = desk.read("a.lst");
        assert!(
            old.len() == new.len()
                && old
                    .iter()
                    .zip(&new)
                    .all(|(a, b)| a == b || (a.is_ascii_digit() && b.is_ascii_digit()))
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn another_compilers_bsp_gets_vis_without_its_map() {
    for name in ["dm4", "c0a0", "ndu", "c1a0"] {
        let (desk, reference) = (
            Desk::new(),
            shared(&format!("corpus/maps/reference/{name}.bsp")),
        );
        desk.write("a.bsp", std::fs::read(&reference).unwrap());
        let before = desk.bsp("a.bsp");
        desk.run("vis a.bsp").ok();
        let after = desk.bsp("a.bsp");
        assert!(after.visibility != before.visibility && !after.visibility.is_empty());
        assert!(after.lighting == before.lighting && after.entities == before.entities);
        desk.start(
            shared("tools/bspjudge"),
            &[&reference, "a.bsp", "--vis"],
            "",
        )
        .ok();
    }
}
