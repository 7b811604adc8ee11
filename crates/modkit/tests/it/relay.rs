//! The relay, added to a mod of our own and run on a stand-in for the engine.

use crate::audit::{found, source};
use crate::{range, savings};
use farlands_modkit::audit::{Kind, PatchOptions, Source, audit};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const SERVER: &str = include_str!("stand_in/server.cpp");
const CLIENT: &str = include_str!("stand_in/client.cpp");

type Tree = BTreeMap<PathBuf, Vec<u8>>;

fn tree(server: impl Into<Vec<u8>>, client: impl Into<Vec<u8>>) -> Tree {
    let files = [
        ("dlls/server.cpp", server.into()),
        ("cl_dll/client.cpp", client.into()),
    ];
    files.map(|(path, file)| (path.into(), file)).into()
}

fn sources(tree: &Tree) -> Vec<Source> {
    let read = |(path, file): (&PathBuf, &Vec<u8>)| source(path.to_str().unwrap(), file.clone());
    tree.iter().map(read).collect()
}

fn patched(tree: &Tree) -> Tree {
    let (mut options, sources) = (PatchOptions::default(), sources(tree));
    options.far_effects = true;
    let changes = audit(&sources, range(131_072)).patch(&options);
    let changed = changes.into_iter().map(|own| (own.path, own.new));
    tree.clone().into_iter().chain(changed).collect()
}

#[test]
fn each_file_keeps_its_encoding_and_a_second_run_changes_nothing() {
    let plain = patched(&tree(SERVER, CLIENT));
    let wanted = ["dlls/server.cpp", "cl_dll/client.cpp"]
        .map(|path| savings(str::from_utf8(&plain[Path::new(path)]).unwrap()));
    for (index, (server, client)) in savings(SERVER).into_iter().zip(savings(CLIENT)).enumerate() {
        let once = patched(&tree(server, client));
        assert_eq!(once[Path::new("dlls/server.cpp")], wanted[0][index]);
        assert_eq!(once[Path::new("cl_dll/client.cpp")], wanted[1][index]);
        assert!(audit(&sources(&once), range(131_072)).has_relay());
        assert!(once.len() > 2 && patched(&once) == once);
    }
}

#[test]
fn a_fork_that_differs_too_much_is_named_and_left_alone() {
    let bound = "void Think() { if (pev->origin.x > 4096) Die(); }\n";
    for (old, new, words) in [
        (
            "void HUD_Init",
            "void Hud_Start",
            "HUD_Init cannot call the relay: no file",
        ),
        (
            "edict_t *who",
            "edict_t *",
            "server.cpp:25: PlayerPreThink cannot call the relay: one of",
        ),
        (
            "edict_t *player",
            "int, int",
            "ClientPutInServer cannot call the relay: its parameters",
        ),
        (
            "\treturn",
            "\tif (is_bad) return 0;\n\treturn",
            "client.cpp:9: READ_COORD",
        ),
    ] {
        let fork = tree(SERVER.replace(old, new) + bound, CLIENT.replace(old, new));
        let obstacles = audit(&sources(&fork), range(131_072)).obstacles();
        assert!(
            obstacles.len() == 1 && obstacles[0].to_string().contains(words),
            "{obstacles:?}"
        );
        assert!(patched(&fork) == fork);
    }
}

#[test]
fn an_audit_no_longer_lists_what_the_relay_carries() {
    let calls = "void Boom() {\nMESSAGE_BEGIN(MSG_PAS, SVC_TEMPENTITY); WRITE_COORD(x); MESSAGE_END();\nMAKE_STATIC(e); }";
    let before = tree(SERVER.to_owned() + calls, CLIENT);
    let count = |tree: &Tree| found(&sources(tree), 131_072, Kind::NetworkCoord).len();
    assert_eq!([count(&before), count(&patched(&before))], [2, 1]);
}

/// The patched mod as C++98, linked with the stand-in.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("relay");
    for (path, file) in patched(&tree(SERVER, CLIENT)) {
        fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), file).unwrap();
    }
    let stand_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/stand_in");
    let compile = |arguments: &str, more: &[PathBuf]| {
        let strict = "-Wall -Wextra -Wshadow -Werror -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -I";
        let mut compiler = Command::new("c++");
        compiler
            .current_dir(&folder)
            .args(strict.split(' '))
            .arg(&stand_in);
        assert!(
            compiler
                .args(arguments.split(' '))
                .args(more)
                .status()
                .unwrap()
                .success()
        );
    };
    compile(
        "-std=c++98 -pedantic -c dlls/server.cpp cl_dll/client.cpp",
        &[],
    );
    compile(
        "-std=c++17 -o game server.o client.o",
        &[stand_in.join("engine.cpp")],
    );
    folder.join("game")
});

/// What each line of a script causes, with `; ` between the calls.
fn run(script: &[&str]) -> Vec<String> {
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, script.join("\n")).unwrap();
    let mut game = Command::new(&*PROGRAM);
    let output = game.stdin(input.reopen().unwrap()).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8_lossy(&output.stdout);
    let answers = text.split_terminator("--\n");
    answers
        .map(|own| own.trim_end().replace('\n', "; "))
        .collect()
}

fn plays(steps: &[(&str, &str)]) {
    let answers = run(&Vec::from_iter(steps.iter().map(|step| step.0)));
    assert_eq!(answers.len(), steps.len());
    for ((line, wanted), answer) in steps.iter().zip(answers) {
        assert_eq!(answer, *wanted, "{line}");
    }
}

/// Each effect's fields, and the calls that they mean. P and Q are points.
#[rustfmt::skip]
const EFFECTS: &[(&str, &str)] = &[
    ("b0 P Q s9 b2 b30 b15 b40 b25 b255 b51 b0 b102 b70", "R_BeamPoints P Q 9 1.5 4 0.25 0.4 7 2 3 1 0.2 0"),
    ("b1 s4099 P s9 b2 b30 b15 b40 b25 b255 b51 b0 b102 b70", "R_BeamEntPoint 4099 P 9 1.5 4 0.25 0.4 7 2 3 1 0.2 0"),
    ("b2 P", "R_RunParticleEffect P (0 0 0) 0 20; R_RicochetSound P"),
    ("b3 P s9 b35 b15 b4", "R_Explosion P 9 3.5 15 4"),
    ("b4 P", "R_BlobExplosion P; play -1 P 0 weapons/explode3.wav 1 1 0 100"),
    ("b5 P s9 b25 b12", "R_DefaultSprite P 9 12; R_Sprite_Smoke * 2.5"),
    ("b6 P Q", "R_TracerEffect P Q"),
    ("b7 P Q b15 b40 b25 s9", "R_BeamLightning P Q 9 1.5 4 0.25 0.6 3.5"),
    ("b9 P", "R_SparkShower P"),
    ("b10 P", "R_LavaSplash P"),
    ("b11 P", "R_TeleportSplash P"),
    ("b12 P b7 b8", "R_ParticleExplosion2 P 7 8; dlight 0; play -1 P 0 weapons/explode3.wav 1 1 0 100; light P 350 0 0 0 10.5 300"),
    ("b13 P s300 s5 s6", "R_DecalShoot 1300 5 6 P 1"),
    ("b13 P s300 s0", "R_DecalShoot 1300 0 0 P 1"),
    ("b14 P b100 b20 b5", "R_Implosion P 100 20 0.5"),
    ("b15 P Q s9 b8 b15 b2 b3 b4", "R_Sprite_Trail 15 P Q 9 8 1.5 0.2 40 255 30"),
    ("b17 P s9 b20 b51", "R_TempSprite P (0 0 0) 2 9 5 0 0.2 0 256"),
    ("b18 P Q s9 s8", "R_BeamPoints P Q 9 0.01 0.4 0 0.6 5 0 0 1 0 0; R_TempSprite Q (0 0 0) 0.1 8 5 0 0.35 0.01 0"),
    ("b19 P Q s9 b2 b30 b15 b40 b25 b255 b51 b0 b102 b70", "R_BeamCirclePoints 19 P Q 9 1.5 40 0.25 0.4 7 2 3 1 0.2 0"),
    ("b20 P Q s9 b2 b30 b15 b40 b25 b255 b51 b0 b102 b70", "R_BeamCirclePoints 20 P Q 9 1.5 40 0.25 0.4 7 2 3 1 0.2 0"),
    ("b21 P Q s9 b2 b30 b15 b40 b25 b255 b51 b0 b102 b70", "R_BeamCirclePoints 21 P Q 9 1.5 40 0.25 0.4 7 2 3 1 0.2 0"),
    ("b23 P s9 b15 b20 b51", "R_TempSprite P (0 0 0) 2 9 3 14 0.2 1.5 128"),
    ("b25 P Q b5 s300 s400 s50", "R_StreakSplash P Q 5 300 400 -50 50"),
    ("b27 P b20 b1 b2 b3 b15 b4", "dlight 0; light P 200 1 2 3 11.5 40"),
    ("b28 s7 P c96 b1 b2 b3 b20 c64", "elight 7; light P 96 1 2 3 12 32"),
    ("b30 P Q s300 b1 b2 b200", "R_ParticleLine P Q 1 2 200 30"),
    ("b31 P Q s300 b1 b2 b200", "R_ParticleBox P Q 1 2 200 30"),
    ("b100 P s9 s1", "R_LargeFunnel P 1; R_FunnelSprite P 9 1"),
    ("b101 P Q b70 b80", "R_BloodStream P Q 70 80"),
    ("b102 P Q", "R_ShowLine P Q"),
    ("b103 P Q b70 b80", "R_Blood P Q 70 80"),
    ("b104 P b4 s5", "R_DecalShoot 1004 5 0 P 0"),
    ("b106 P Q a270 s9 b1 b25", "R_TempModel P Q (0 -90 0) 2.5 9 1"),
    ("b107 P c400 s9 s12 b25", "R_TempSphereModel P 400 2.5 12 9"),
    ("b108 P Q c1 c2 c3 b4 s9 b12 b25 b2", "R_BreakModel P Q (1 2 3) 40 2.5 12 9 2"),
    ("b109 P e5 b4", "R_DecalShoot 1004 5 0 P 0; R_BulletImpactParticles P; R_RicochetSound P"),
    ("b110 P Q s9 b8 b30 b80", "R_Sprite_Spray P Q 9 8 60 80"),
    ("b111 P b15", "R_RicochetSprite P * 0.1 1.5; R_RicochetSound P"),
    ("b112 b1 P s5 b0", "R_DecalShoot 1077 5 0 P 0"),
    ("b113 P Q c5000 s9 b8 c16", "R_Bubbles P Q 5000 9 8 16"),
    ("b114 P Q c50 s9 b8 c16", "R_BubbleTrail P Q 50 9 8 16"),
    ("b115 P s9 s8 b247 b6", "R_BloodSprite P 247 9 8 6"),
    ("b116 P b4", "R_DecalShoot 1004 0 0 P 0"),
    ("b117 P b4", "R_DecalShoot 1260 0 0 P 0"),
    ("b118 P b4 s5", "R_DecalShoot 1260 5 0 P 0"),
    ("b119 P Q s9 b5 b2", "R_Projectile P Q 9 5 2 -"),
    ("b120 P Q s9 b8 b30 b80 b5", "R_Spray P Q 9 8 30 80 5"),
    ("b122 P s300 b7 b15", "R_ParticleBurst P 300 7 1.5"),
    ("b123 P s300 s9 b8 b2 b15", "R_FireField P 300 9 8 2 1.5"),
    ("b126 P c10 c0 c-5 c4 c8 b6 b3", "R_MultiGunshot P (1 0 -0.5) (0.04 0.08 0) 6 1 3"),
    ("b127 P Q b15 b4 b20", "R_UserTracerParticle P Q 1.5 4 2 0 -"),
];

fn with_points(text: &str, [p, q]: [&str; 2]) -> String {
    let word = |word| match word {
        "P" => p.into(),
        "P;" => format!("{p};"),
        "Q" => q.into(),
        _ => String::from(word),
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs a C++ compiler"]
fn every_effect_out_of_range_is_made_where_it_happened() {
    for (fields, calls) in EFFECTS {
        let fields = with_points(
            fields,
            ["c100000.125 c-4096.125 c12", "c4096 c-0.5 c-2000000"],
        );
        let calls = with_points(calls, ["(100000.125 -4096.125 12)", "(4096 -0.5 -2000000)"]);
        plays(&[
            ("start", ""),
            (
                &format!("message 4 23 {fields}"),
                &format!("to 4 -; {calls}"),
            ),
        ]);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn what_is_in_range_or_has_no_place_reaches_the_engine_as_it_was() {
    let near = |own: &(&str, &str)| {
        with_points(own.0, ["c4095.875 c-4096 c12", "c1 c2 c3"]).replace("c5000", "c50")
    };
    let mut all: Vec<String> = EFFECTS.iter().map(near).collect();
    // A height above a player; text; a kind of a mod's engine; more than can be held.
    all.extend(
        [
            "b124 b1 c9000 s2 s3",
            "b29 k-1 l70000 thello c9000",
            "b200 c9000 c0 c0",
        ]
        .map(String::from),
    );
    all.extend([
        format!("b9 c9000{}", " b1".repeat(3000)),
        format!("b9 c9000 t{} b1", "x".repeat(3000)),
    ]);
    for fields in all {
        plays(&[
            ("start", ""),
            (
                &format!("message 4 23 {fields}"),
                &format!("engine 23 to 4 (1 2 3) - {fields}"),
            ),
        ]);
    }
    plays(&[
        ("start", ""),
        (
            "ambient 5 1 2 3 hum.wav 0.5 1.25 256 100",
            "engine ambient #5 (1 2 3) hum.wav 0.5 1.25 256 100",
        ),
        (
            "sound 5 4095 2 !1 1 0.75 0 90",
            "engine sound #5 2 !1 1 0.75 0 90",
        ),
        ("decal 1 2 3 4 5 6", "engine decal (1 2 3) 4 5 6"),
        ("particles 1 2 3 4", "engine particles (1 0 0) (0 0 2) 3 4"),
        ("message 0 51 c9000", "engine 51 to 0 - - c9000"),
        ("think 1", ""),
    ]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_mods_own_message_keeps_its_bytes_and_is_read_with_its_true_place() {
    let damage = |places: &str, before: &str| {
        let fields = format!("b1 b2 l4 tname c{}", places.replace(' ', " c"));
        let wanted = format!("{before}engine 64 to 1 - #1 {fields}; read {places}");
        (format!("message 1 64 {fields}"), wanted)
    };
    let many: Vec<String> = (0..50)
        .map(|index| (index * 8192 + 7).to_string())
        .collect();
    let steps = [
        ("start".into(), String::new()),
        damage("100 8292 -100000.5", "to 1 #1; "),
        damage("100 100 100", ""),
        damage(&many.join(" "), &"to 1 #1; ".repeat(3)),
    ];
    plays(
        &steps
            .each_ref()
            .map(|(line, wanted)| (&line[..], &wanted[..])),
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn sounds_and_particles_are_in_their_places() {
    plays(&[
        ("start", ""),
        ("think 1", ""),
        (
            "sound 5 -70000 2 bang.wav 1 0.75 0 90",
            "to 5 -; play 5 (-70000 0 36) 2 bang.wav 1 0.75 0 90",
        ),
        (
            "sound 5 -70000 2 !1 1 0.75 0 90",
            "to 5 -; play 5 (-70000 0 36) 2 !HELLO1 1 0.75 0 90",
        ),
        (
            "sound 5 -70000 2 bang.wav 0 0 32 100",
            "to 2 -; stop 5 2 bang.wav",
        ),
        (
            "ambient 6 0 9000 0 bang.wav 0.2 2 0 100",
            "to 2 -; play 6 (0 9000 0) 6 bang.wav 0.2 2 0 100",
        ),
        (
            "particles 50000 -2 73 255",
            "to 0 -; R_RunParticleEffect (50000 0 0) (0 0 -2) 73 1024",
        ),
        ("think 2", ""),
    ]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn loops_and_decals_reach_who_joins_or_loads_later() {
    let hum = |to: u32, volume: f32| {
        format!("to 1 #{to}; stop 5 6 hum.wav; play 5 (9000 0 0) 6 hum.wav {volume} 1 0 100")
    };
    let decal = |to: u32, on: u32| format!("to 1 #{to}; R_DecalShoot 1004 {on} 3 (-9000.5 1 2) 1");
    let glow = |to: u32| format!("to 1 #{to}; R_SparkShower (0 0 7000)");
    plays(&[
        ("ambient 5 9000 0 0 hum.wav 1 1 256 100", ""),
        ("message 3 23 b9 c0 c0 c7000", ""),
        ("start", ""),
        ("model 8 3", ""),
        ("decal -9000.5 1 2 4 8 3", ""),
        (
            "think 1",
            &format!("{}; {}; {}", hum(1, 1.0), glow(1), decal(1, 8)),
        ),
        ("think 1", ""),
        (
            "ambient 5 9000 0 0 hum.wav 0.2 1 64 50",
            "to 2 -; play 5 (9000 0 0) 6 hum.wav 0.2 1 64 50",
        ),
        (
            "think 2",
            &format!("{}; {}; {}", hum(2, 0.2), glow(2), decal(2, 8)),
        ),
        (
            "ambient 5 9000 0 0 hum.wav 0 0 32 0",
            "to 2 -; stop 5 6 hum.wav",
        ),
        ("join 2", ""),
        ("think 2", &format!("{}; {}", glow(2), decal(2, 8))),
        (
            "ambient 5 9000 0 0 hum.wav 1 1 0 100",
            "to 2 -; play 5 (9000 0 0) 6 hum.wav 1 1 0 100",
        ),
        (
            "think 3",
            &format!("{}; {}; {}", hum(3, 1.0), glow(3), decal(3, 8)),
        ),
        // Only entities outlast a load, and under other numbers.
        ("end", ""),
        ("model 8 0", ""),
        ("model 7 3", ""),
        ("start", ""),
        ("think 1", &decal(1, 7)),
    ]);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn many_decals_arrive_in_small_bursts_and_all_are_saved() {
    let decals: Vec<String> = (0..500)
        .map(|index| format!("decal {} -300000 70000 4 0 0", 100_000 + index))
        .collect();
    let mut script = vec!["start"];
    script.extend(decals.iter().map(String::as_str));
    script.extend(
        ["think 1", "end", "start"]
            .into_iter()
            .chain(["think 1"; 40]),
    );
    let counts: Vec<usize> = run(&script)[504..]
        .iter()
        .map(|own| own.matches("R_DecalShoot").count())
        .collect();
    assert!(counts.iter().all(|&count| count <= 20), "{counts:?}");
    assert_eq!(counts.iter().sum::<usize>(), 500);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn no_packet_harms_the_client_and_one_that_is_cut_short_makes_nothing() {
    plays(&[
        ("packet 1 0 9 0 0 0 0 0", ""),
        ("packet 1 200 9", ""),
        ("packet", ""),
    ]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut packet = || {
        let bytes: String = (0..random.usize(..190))
            .map(|_| format!(" {}", random.u8(32..128)))
            .collect();
        format!(
            "packet {} {} {}{bytes}",
            random.u8(..7),
            random.u8(..2),
            random.u8(..128)
        )
    };
    let script: Vec<String> = (0..5000).map(|_| packet()).collect();
    let answers = run(&Vec::from_iter(script.iter().map(String::as_str)));
    assert!(answers.len() >= 5000 && answers.iter().any(|own| own.starts_with("R_")));
}
