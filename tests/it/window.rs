//! What players and mappers do in real windows.

use crate::display::{Player, first_line, turn};
use crate::support::*;
use farlands_workshop::Level;
use farlands_workshop::brushes::block;
use farlands_workshop::editor_files::Project;
use image::RgbImage;
use std::process::Command;

fn count(picture: &RgbImage, test: impl Fn([u8; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| test(pixel.0)).count()
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn a_player_walks_through_the_outpost_drives_the_rover_and_flies_to_another_planet() {
    let (_turn, mut player) = (
        turn(),
        Player::start(Desk::new(), &[&rooted("examples/system.toml")]),
    );
    player.picture("yard");
    player.hold("w", |player| player.place()[1] > 399.0);
    player.picture("guardhouse");
    player.turn_left(180.0);
    // The rover stands before the gate, and stops a walker.
    player.hold("w", |player| {
        player.place()[1] < -780.0 && player.title().contains(" 0.")
    });
    player.picture("gate");
    player.send("key e");
    player.see("driving");
    player.hold("w", |player| player.title().contains("on Verda"));
    player.picture("rover");
    player.hold("space", |player| player.title().contains(" 0.0 m/s"));
    player.send("key e");
    player.see("on foot");
    player.quit();

    let mut player = Player::start(
        Desk::new(),
        &[
            &rooted("examples/system.toml"),
            "--in",
            "outpost",
            "--eye",
            "520,-1160,70",
        ],
    );
    player.send("key f");
    player.see("on foot");
    player.send("key e");
    player.see("piloting");
    player.hold("space", |player| !player.title().contains(" 0."));
    player.send("key p");
    player.see("autopilot to Ember");
    player.picture("lift-off");
    player.see("over Ember");
    player.picture("crossing");
    player.wait("a landing", |player| {
        let title = player.title();
        title.contains("on Ember") && (title.contains(", 0.1 m/s") || title.contains(", 0.0 m/s"))
    });
    player.picture("landed");
    player.send("key e");
    player.see("on foot, 0.0 m/s");
    assert!(
        player.title().contains("on Ember")
            && count(&player.picture("ember"), |[red, _, blue]| red
                > blue.saturating_add(30))
                > 100_000
    );
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn a_player_boards_the_shuttle_flies_up_docks_and_walks_across() {
    let system = rooted("examples/system.toml");
    let behind = [
        &system,
        "--in",
        "outpost",
        "--eye",
        "20,-900,70",
        "--look",
        "180,0",
    ];
    let (_turn, mut player) = (turn(), Player::start(Desk::new(), &behind));
    player.send("key f");
    player.see("on foot");
    player.picture("shuttle");
    player.hold("w", |player| {
        player.title().contains("in shuttle at 1") && player.title().contains(" 0.")
    });
    player.picture("windscreen");
    player.send("key e");
    player.see("piloting");
    player.send("key p");
    player.see("autopilot to station");
    player.see("on Verda");
    player.picture("climb");
    player.see("docked at station");
    player.picture("docked");
    player.send("key e");
    player.see("on foot");
    player.turn_left(180.0);
    player.picture("cabin");
    player.hold("w", |player| {
        player.title().contains("in station") && player.place()[0] > -250.0
    });
    assert!(player.title().contains(" 36.03,"), "{}", player.title());
    player.picture("hall");
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn a_grid_is_walked_in_both_renderers() {
    let _turn = turn();
    let ends = ["gpu", "raycast"].map(|renderer| {
        let mut player = Player::start(
            Desk::new(),
            &[&rooted("examples/keep/keep.grid"), "--renderer", renderer],
        );
        let (start, first) = (
            player.place(),
            player.picture(&format!("keep-{renderer}-start")),
        );
        let mut rests = 0;
        player.hold("w", |player| {
            rests = if player.title().contains(" 0.0 m/s") && player.place() != start {
                rests + 1
            } else {
                0
            };
            rests > 50
        });
        assert!(player.picture(&format!("keep-{renderer}-end")) != first);
        let end = player.place();
        assert!((end[0] - start[0]).hypot(end[1] - start[1]) > 256.0);
        player.quit();
        end
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn a_car_is_driven_in_a_city() {
    let (_turn, city) = (turn(), rooted("examples/harbour/harbour.cmp"));
    let listing = Desk::new()
        .start(FARLANDS, &["simulate", &city, "--ticks", "0"], "")
        .ok()
        .out;
    let car = listing
        .lines()
        .find(|line| line.contains("vehicle 1"))
        .and_then(|line| line.split(" at ").nth(1)?.split(',').next())
        .unwrap();
    let car: Vec<f64> = car.split(' ').map(|word| word.parse().unwrap()).collect();
    let mut player = Player::start(
        Desk::new(),
        &[
            &city,
            "--eye",
            &format!("{},{},{}", car[0], car[1], car[2] + 90.0),
        ],
    );
    player.send("key f");
    player.see("on foot");
    player.send("key e");
    player.see("driving");
    player.hold("w", |player| {
        (player.place()[0] - car[0]).hypot(player.place()[1] - car[1]) > 300.0
    });
    player.picture("city");
    assert!((player.place()[2] - car[2]).abs() < 64.0);
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn a_mapper_sees_hulls_saves_errors_and_leaks_in_one_window() {
    let level = Level::room(256, 128);
    let (_turn, mut player) = (turn(), Player::start(Desk::with(&level), &["a.map"]));
    player.hold("w", |player| player.place()[0] > 239.0);
    player.turn_left(150.0);
    player.send("key 1");
    player.see("hull 1");
    assert!(count(&player.picture("hull"), |pixel| pixel == [255, 150, 30]) > 300);
    player.send("key 1");
    let (place, alerts) = (player.place(), |player: &mut Player, name: &str| {
        count(&player.picture(name), |[red, green, _]| {
            red > 120 && green < 40
        })
    });

    player
        .desk
        .write("a.map", "{\n\"classname\" \"worldspawn\"\n{\n( 0 0 oops\n");
    player.wait("an error", |player| alerts(player, "error") > 5000);
    // The floor has risen, which shows that the map is new and the player's place is not.
    level
        .clone()
        .with([block([0, -256, 0], [256, 256, 4], "WALL")])
        .save(&player.desk.path("a.map"))
        .unwrap();
    player.wait("a reload", |player| player.place()[2] > 39.0);
    assert!(player.place()[..2] == place[..2] && alerts(&mut player, "reloaded") == 0);
    let mut leaking = level;
    leaking.entities[0].brushes.pop();
    leaking.save(&player.desk.path("a.map")).unwrap();
    player.wait("a leak", |player| {
        let below_the_message =
            image::imageops::crop_imm(&player.picture("leak"), 0, 100, 640, 300).to_image();
        count(&below_the_message, |[red, green, _]| {
            red > green.saturating_add(80)
        }) > 5
    });

    for change in [
        "windowsize {} 1 1",
        "windowsize {} 790 590",
        "windowunmap --sync {}",
        "windowmap --sync {}",
        "windowfocus --sync {}",
    ] {
        player.send(&format!(
            "{} sleep 0.3",
            change.replace("{}", &player.window)
        ));
    }
    player.hold("w", |player| player.place()[0] < 200.0);
    assert_ne!(player.picture("resized").get_pixel(780, 300).0, [0; 3]);
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn a_mapper_switches_overlays_and_mends_a_fault_in_an_editors_file() {
    let level = |target: &str| {
        let level = lit_room().point("trigger_relay", [100, 100, 60], &[("target", target)]);
        level.point("env_spark", [0, 100, 60], &[("targetname", "spark")])
    };
    let desk = Desk::with(&level("sprak"));
    desk.write("a.jmf", Project::of(level("sprak").map()).jmf(122));
    let (_turn, mut player) = (turn(), Player::start(desk, &["a.jmf"]));
    player.see("entities, findings");
    player.wait("the full light", |player| !player.title().contains("draft"));
    player.send("key g");
    player.see("flying");
    let alerts = |player: &mut Player| {
        count(&player.picture("finding"), |[red, green, _]| {
            red > 120 && green < 45
        })
    };
    player.wait("a finding", |player| alerts(player) > 2000);
    let place = player.place();
    player
        .desk
        .write("a.jmf", Project::of(level("spark").map()).jmf(122));
    player.wait("a reload", |player| alerts(player) == 0);
    for (key, word) in ["t", "k", "l", "v", "r", "i", "o"].into_iter().zip([
        "triggers",
        "clips",
        "links",
        "wireframe",
        "wpoly",
        "aim",
        "PVS frozen",
    ]) {
        player.send(&format!("key {key}"));
        player.see(word);
    }
    assert!(
        count(&player.picture("overlays"), |pixel| pixel == [255, 240, 60]) > 30
            && player.place() == place
    );
    player.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and lavapipe"]
fn two_windows_on_one_server_see_each_other_move() {
    let facing = Level::room(256, 128).point(
        "info_player_start",
        [100, -216, 40],
        &[("angles", "0 180 0")],
    );
    let (_turn, desk) = (turn(), Desk::with(&facing));
    let (_server, line) = first_line(
        Command::new(FARLANDS)
            .args([
                "serve",
                "a.map",
                "--bind",
                "127.0.0.1:0",
                "--password",
                "open",
            ])
            .current_dir(desk.path("")),
    );
    let address = line
        .split([' ', ',', ';'])
        .find(|word| word.starts_with("127.0.0.1:"))
        .unwrap();
    desk.run(&format!(
        "play --connect {address} --password shut --key a.key"
    ))
    .fails(1, &["password"]);
    let mut players = [(); 2].map(|()| {
        Player::start(
            Desk::new(),
            &["--connect", address, "--password", "open", "--key", "a.key"],
        )
    });
    // The room is grey, so what has a colour is the other's suit.
    let suit = |player: &Player, name: &str| {
        let picture = player.picture(name);
        let is_coloured =
            |pixel: &[u8; 3]| pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > 60;
        let columns: Vec<u32> = picture
            .enumerate_pixels()
            .filter(|(.., pixel)| is_coloured(&pixel.0))
            .map(|(x, ..)| x)
            .collect();
        (
            columns.len(),
            columns.iter().sum::<u32>() / columns.len().max(1) as u32,
        )
    };
    for (mover, key) in [(0, "a"), (1, "d")] {
        players[1 - mover].wait("the other", |watcher| {
            suit(watcher, &format!("watcher-{mover}-before")).0 > 30
        });
        let before = suit(&players[1 - mover], "watcher").1;
        players[mover].send(&format!("keydown {key} sleep 0.3 keyup {key}"));
        players[1 - mover].wait("the other's move", |watcher| matches!(suit(watcher, &format!("watcher-{mover}-after")), (30.., column) if column.abs_diff(before) > 30));
    }
    players.into_iter().for_each(Player::quit);
}
