//! `simulate` and the universe file.

use crate::corpus::shared;
use crate::support::*;
use farlands_goldsrc::Contents;
use farlands_load::{WorldOptions, load_world};
use farlands_sim::{DVec3, Displacement, Frame, Input, MAP_UNIT, Position};
use farlands_universe::UniverseFile;
use farlands_workshop::Level;

pub const FAR: &str = "-7.3e15,1234567.891,9.1e24";

fn example(desk: &Desk, flags: &str) -> Run {
    let system = rooted("examples/system.toml");
    let arguments = ["simulate", &system]
        .into_iter()
        .chain(flags.split_whitespace());
    desk.start(FARLANDS, &arguments.collect::<Vec<_>>(), "")
        .ok()
}

fn state(run: &Run) -> &str {
    run.out
        .lines()
        .last()
        .and_then(|line| line.strip_prefix("state "))
        .unwrap()
}

#[test]
fn the_example_ends_the_same_anywhere_on_any_threads_and_across_a_save() {
    let desk = Desk::new();
    let home = example(&desk, "--ticks 10000");
    assert!(home.out.contains("ship         on Pebble"), "{}", home.out);
    assert!(home.out.contains("cargo        in shuttle"), "{}", home.out);
    for flags in [
        "--at 100000.05,0,0 --threads 1",
        &format!("--at {FAR} --threads 5"),
    ] {
        assert_eq!(
            state(&example(&desk, &format!("--ticks 10000 {flags}"))),
            state(&home)
        );
    }
    // The crates are in the air at this tick.
    let half = example(&desk, &format!("--ticks 310 --at {FAR} --save half.save"));
    assert_ne!(state(&half), state(&home));
    for flags in ["", "--at 1,2,3"] {
        assert_eq!(
            state(&example(
                &desk,
                &format!("--ticks 9690 --resume half.save {flags}")
            )),
            state(&home)
        );
    }
}

#[test]
fn a_trajectory_far_away_differs_by_exactly_the_offset() {
    let desk = Desk::new();
    let [home, far] = ["0,0,0", FAR].map(|at| {
        example(
            &desk,
            &format!("--ticks 100 --every 30 --trajectory out.csv --at {at}"),
        );
        String::from_utf8(desk.read("out.csv")).unwrap()
    });
    assert!(home.starts_with("tick,name,x,y,z\n0,walker,") && home.lines().count() == 1 + 5 * 11);
    for (home, far) in home.lines().zip(far.lines()).skip(1) {
        let [home, far] = [home, far].map(|row| {
            row.splitn(3, ',')
                .last()
                .unwrap()
                .parse::<Position>()
                .unwrap()
        });
        assert_eq!(Ok(far - home), FAR.parse::<Displacement>());
    }
}

#[test]
fn a_lone_map_or_bsp_gets_a_player_who_follows_a_script() {
    let desk = Desk::with(&Level::room(256, 128));
    desk.run("compile a.map --no-light").ok();
    desk.write(
        "walk.toml",
        "version = 1\r\n[[input]]\r\nforward = 1\r\nyaw = 45\r\n",
    );
    for world in ["a.map", "a.bsp"] {
        let run = desk
            .run(&format!("simulate {world} --ticks 300 --input walk.toml"))
            .ok();
        assert!(
            run.out.contains("player       in a at 239.97 239.97 36.03"),
            "{}",
            run.out
        );
    }
}

#[test]
fn names_stay_text_in_a_trajectory_and_positions_keep_their_digits() {
    let desk = Desk::new();
    desk.write(
        "u.toml",
        "version = 1\n[[prop]]\nname = '=a,\"b\"'\nposition = [9.1e24, 1_000.5, '0.1']\n",
    );
    desk.run("simulate u.toml --ticks 0 --trajectory out.csv")
        .ok();
    let row =
        "0,\"'=a,\"\"b\"\"\",9100000000000000000000000,1000.5,0.1000000000931322574615478515625\n";
    assert_eq!(
        desk.read("out.csv"),
        format!("tick,name,x,y,z\n{row}").as_bytes()
    );
}

#[test]
fn a_file_gives_an_orbit_a_cabin_and_a_joint() {
    let desk = Desk::with(&Level::room(256, 128));
    desk.write(
        "u.toml",
        "version = 1
        [[planet]]\nname = 'p'\nradius = 5000\nsurface_gravity = 10
        [[site]]\nname = 'station'\nmap = 'a.map'\nplanet = 'p'\naltitude = 900\norbit = true
        [[ship]]\nname = 'tug'\nmap = 'a.map'\nposition = [1e9, 0, 0]\ndampers = false\ndeck_gravity = 0
        [[walker]]\nname = 'crew'\nsite = 'station'\nat = [0, 0, 0]
        [[prop]]\nname = 'loose'\nsite = 'tug'\nat = [0, 0, 40]
        [[prop]]\nname = 'hung'\nplanet = 'p'\naltitude = 9.5
        [[joint]]\nkind = 'rope'\nbody = 'hung'\nplanet = 'p'\nto_at = [0, 0, 5]\nlength = 8
        [[input]]\nbody = 'tug'\nforward = 0.1",
    );
    let report = desk.run("simulate u.toml --ticks 300").ok().out;
    for words in [
        "in station at 0.00 0.00 36.03",
        "loose        in tug at -236.3",
        "height 7.0 m",
    ] {
        assert!(report.contains(words), "{words}: {report}");
    }
}

#[test]
fn a_fault_in_a_universe_is_shown_at_its_line() {
    let desk = Desk::with(&Level::room(256, 128));
    let planet = "version = 1\n[[planet]]\nname = 'p'\nradius = 500\n";
    let cases = [
        (
            "mass = 1\ncolour = 2",
            "u.toml:6:",
            "`colour` is no key of this planet",
        ),
        ("mas = 1", "u.toml:5:", "is it `mass`?"),
        ("", "u.toml:2:", "has no `mass`"),
        ("mass = -5", "u.toml:5:", "`mass` is -5"),
        ("mass = nan", "u.toml:5:", "finite"),
        (
            "mass = 1\nposition = [0, 2e28, 0]",
            "u.toml:6:",
            "out of range",
        ),
        ("mass = 1\naround = 'p'", "u.toml:6:", "no earlier planet"),
        (
            "mass = 1\n[[site]]\nplanet = 'p'\nmap = 'gone.map'",
            "u.toml:8:",
            "no file `gone.map`",
        ),
        (
            "mass = 1\n[[site]]\nmap = \"maps\\a.map\"",
            "u.toml:7:",
            "single quotes",
        ),
        (
            "mass = 1\n[[walker]]\nsite = 'hut'",
            "u.toml:7:",
            "`hut` is no site",
        ),
        (
            "mass = 1\n[[walker]]\nplanet = 'p'\nlatitude = 91",
            "u.toml:8:",
            "from -90 to 90",
        ),
        (
            "mass = 1\n[[prop]]\nplanet = 'p'\nsize = [1, 0, 1]",
            "u.toml:8:",
            "`size`",
        ),
        (
            "mass = 1\n[[input]]\nbody = 'ghost'",
            "u.toml:7:",
            "`ghost` is no walker",
        ),
        ("mass = 1\n[[planet]]\nname = 'p'", "u.toml:7:", "taken"),
        (
            "mass = 1e16\n[[site]]\nmap = 'a.map'\nplanet = 'p'\norbit = true\naltitude = 2",
            "u.toml:10:",
            "to clear the ground",
        ),
        (
            "mass = 1\n[[site]]\nmap = 'a.map'\nplanet = 'p'\nvelocity = [1, 0, 0]",
            "u.toml:9:",
            "use `orbit = true`",
        ),
        (
            "mass = 1\n[[ship]]\nmap = 'a.map'\nplanet = 'p'\nsize = [1, 1, 1]",
            "u.toml:9:",
            "from its brushes",
        ),
        (
            "mass = 1\n[[ship]]\nmap = 'a.map'\nplanet = 'p'\ndeck_gravity = -1",
            "u.toml:9:",
            "`deck_gravity` is -1",
        ),
        (
            "mass = 1\n[[prop]]\nname = 'a'\nplanet = 'p'\n[[joint]]\nbody = 'a'",
            "u.toml:9:",
            "one other end",
        ),
        (
            "mass = 1\n[[prop]]\nname = 'a'\nplanet = 'p'\n[[joint]]\nbody = 'a'\nto = 'a'",
            "u.toml:11:",
            "itself",
        ),
        ("mass = 1\n[[moon]]", "u.toml:6:", "`moon` is no key"),
    ];
    for (rest, place, words) in cases {
        desk.write("u.toml", format!("{planet}{rest}\n"));
        desk.run("simulate u.toml --ticks 1")
            .fails(1, &[place, words]);
    }
    desk.write("u.toml", "version = 2");
    desk.run("simulate u.toml --ticks 1")
        .fails(1, &["u.toml:1:", "version 2"]);
    desk.run("simulate a.map --ticks 1 --at 1e29,0,0")
        .fails(2, &["out of range"]);
}

#[test]
fn a_damaged_save_is_refused_and_no_input_is_written_over() {
    let desk = Desk::with(&Level::room(256, 128));
    desk.run("simulate a.map --ticks 5 --save s").ok();
    let mut save = desk.read("s");
    save[40] ^= 4;
    desk.write("s", save);
    desk.run("simulate a.map --ticks 5 --resume s")
        .fails(1, &["s: the save is damaged"]);
    desk.run("simulate a.map --ticks 5 --resume a.map")
        .fails(1, &["not a save"]);
    for flags in [
        "--save a.map",
        "--trajectory u.toml",
        "--save x --trajectory x",
        "--resume s --trajectory s",
    ] {
        desk.run(&format!("simulate a.map --ticks 5 {flags}"))
            .fails(1, &["--force"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn random_walks_through_real_maps_never_get_stuck_or_leave_the_world() {
    for name in [
        "c1a0",
        "c0a0",
        "ndu",
        "nzp_warehouse2",
        "zoo_npcs",
        "NewDeralia",
        "hangar",
    ] {
        let path = shared(&format!("corpus/maps/{name}.map"));
        let world = load_world(path.as_ref(), &WorldOptions::default(), |_| {}).unwrap();
        let bsp = world.sim.universe().plan().sites[0].bsp.clone();
        for seed in 0..8 {
            let (mut sim, mut rng) = (world.sim.clone(), fastrand::Rng::with_seed(seed));
            let id = sim.add_player("walker").unwrap();
            let (mut last, mut idle) = (DVec3::ZERO, 0);
            for turn in 0..400 {
                let mut input = Input::default();
                (input.forward, input.yaw, input.pitch) =
                    (1.0, 360.0 * rng.f32(), 120.0 * rng.f32() - 60.0);
                (input.jump, input.duck, input.activate) =
                    (rng.u8(..3) == 0, rng.u8(..5) == 0, rng.bool());
                sim.set_input(id, input).unwrap();
                let mut moved = 0.0;
                for _ in 0..rng.u32(10..80) {
                    sim.step().unwrap();
                    let body = sim.body(id).unwrap();
                    let point = DVec3::from(body.motion.position - Position::ORIGIN) / MAP_UNIT;
                    // A start within rounding of a plane is nudged out by the next step.
                    let hull = bsp
                        .hull(
                            0,
                            if body.walker().unwrap().is_ducked {
                                3
                            } else {
                                1
                            },
                        )
                        .unwrap();
                    let is_free = |corner: u8| {
                        let nudge =
                            [1, 2, 4].map(|bit| if corner & bit == 0 { 1e-6 } else { -1e-6 });
                        hull.contents((point + DVec3::from(nudge)).to_array()) != Contents::SOLID
                    };
                    assert!(
                        body.motion.frame == Frame::Site(0) && (0..8).any(is_free),
                        "{name} {seed} {turn}: {point}"
                    );
                    moved += point.distance(std::mem::replace(&mut last, point));
                }
                idle = if moved < 1.0 { idle + 1 } else { 0 };
                assert!(idle < 8, "{name} {seed} {turn}: stuck at {last}");
            }
        }
    }
}

#[test]
fn a_game_reads_a_universe_whose_maps_were_compiled_open_as_simulate_reads_its_source() {
    let (desk, maps) = (Desk::new(), ["outpost", "shuttle", "station"]);
    let text = std::fs::read_to_string(rooted("examples/system.toml")).unwrap();
    for name in maps {
        let (map, bsp) = (
            rooted(&format!("examples/{name}.map")),
            format!("{name}.bsp"),
        );
        desk.start(
            FARLANDS,
            &["compile", &map, "--open", "--no-light", "-o", &bsp],
            "",
        )
        .ok();
    }
    desk.write("u.toml", text.replace(".map\"", ".bsp\""));
    let expected = example(&desk, "--ticks 1500");
    assert_eq!(
        state(&desk.run("simulate u.toml --ticks 1500").ok()),
        state(&expected)
    );

    let mut file = UniverseFile::read(&desk.read("u.toml")).unwrap();
    let error = file.read_maps(|_| Ok(b"{}".into())).unwrap_err();
    assert!(
        text.lines()
            .nth(error.line as usize - 1)
            .unwrap()
            .starts_with("map")
            && error.message.contains("--open")
    );
    file.read_maps(|path| std::fs::read(desk.path(path)))
        .unwrap();
    assert!(file.plan.sites.iter().all(|site| site.is_open));
    let (mut sim, script) = file.start().unwrap();
    for _ in 0..1500 {
        script.direct(&mut sim);
        sim.step().unwrap();
    }
    assert_eq!(format!("{:016x}", sim.hash()), state(&expected));
}

#[test]
fn roughness_changes_the_ground_only_where_it_is_given() {
    let desk = Desk::new();
    let run = |more: &str| {
        let planet =
            "version = 1\n[[planet]]\nradius = 6e6\nsurface_gravity = 9.8\nrelief = 4000\n";
        desk.write(
            "u.toml",
            format!("{planet}{more}\n[[spawn]]\nplanet = 'planet'\nlatitude = 3\n"),
        );
        desk.run("simulate u.toml --ticks 5")
    };
    let [plain, none, some] = ["", "roughness = 0", "roughness = 0.5"].map(|more| run(more).ok());
    assert!(state(&plain) == state(&none) && state(&plain) != state(&some));
    run("roughness = 1.5").fails(1, &["u.toml:6:", "from 0 to 1"]);
}
