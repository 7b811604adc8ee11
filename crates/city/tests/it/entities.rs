use crate::probe::compiled;
use crate::support::*;
use farlands_city::*;

/// The values of some keys, for each entity of a class.
fn of_class(built: &Built, class: &str, keys: &[&str]) -> Vec<String> {
    let entities = built.map.entities.iter().map(|it| &it.keys);
    let values = |entity: &farlands_goldsrc::Entity| {
        let values: Vec<_> = keys.iter().filter_map(|key| entity.get(key)).collect();
        String::from_utf8(values.join(&b'/')).unwrap()
    };
    entities
        .filter(|it| it.class() == class.as_bytes())
        .map(values)
        .collect()
}

fn car(at: [i64; 3], angle: u16) -> Object {
    Object {
        at: point(at),
        model: 3,
        remap: 128,
        rotation: Angle(angle),
        pitch: 0,
        roll: 0,
    }
}

#[test]
fn each_parked_car_stands_once_on_the_ground() {
    let mut city = square();
    city[cube([5, 4, 3])] = lid(1).with_slope(Slope::ramp(Compass::East, 2, 0).unwrap());
    city[cube([6, 4, 3])] = building().with_lid(1, 0);
    city[cube([4, 4, 3])] = lid(1).with_kind(Kind::Road);
    city.objects = vec![
        car([288, 288, 255], 256),
        car([288, 288, 255], 256),
        car([352, 288, 255], 0),
        car([416, 288, 255], 0),
        car([416, 288, 192], 768),
        car([900, 288, 255], 0),
    ];
    let missions = section("1 (4,4,4) PARKED 9 0\n2 (1,1,4) PARKED 9 512\n3 (2,1,4) FUTURECAR 9 0");
    let built = built(&city, Some(&missions));
    assert_eq!(
        of_class(&built, "info_vehicle", &["origin", "angles"]),
        [
            "64 -64 256/0 270 0",
            "-320 320 256/0 90 0",
            "192 -64 288/0 270 0",
            "320 -64 384/0 180 0"
        ]
    );
    assert_eq!(built.stranded_cars, [point([416, 288, 255])]);
    let others = of_class(
        &built,
        "info_mission_object",
        &["keyword", "id", "numbers", "origin"],
    );
    assert_eq!(others, ["FUTURECAR/3/9 0/-192 320 256"]);
}

#[test]
fn the_player_starts_where_the_mission_says_or_else_on_a_pavement() {
    let mut city = square();
    for at in Region::new([1; 2], [7; 2]).columns() {
        city.column_mut(at)[3] = building().with_lid(1, 0);
    }
    let start = |objects: &str| {
        let built = built(&city, Some(&section(objects)));
        // The compiler would warn of a player who is stuck.
        compiled(&built);
        of_class(&built, "info_player_start", &["origin", "angles"])
    };
    assert_eq!(start("1 (0,7,4) PLAYER 0 512"), ["-448 -448 309/0 90 0"]);
    for unusable in ["", "1 (3,3,4) PLAYER 0 512", "1 (30,3,4) PLAYER 0 512"] {
        assert_eq!(start(unusable), ["-448 -64 309"], "{unusable}");
    }
}

#[test]
fn objects_on_the_very_edge_do_not_leak() {
    let mut city = square();
    for at in [[0, 0, 255], [511, 511, 255], [0, 100, 0], [100, 100, 383]] {
        city.objects.extend([
            car(at, 0),
            Object {
                remap: 0,
                ..car(at, 0)
            },
        ]);
    }
    let bsp = compiled(&built(&city, None));
    assert_eq!(
        bsp.entities
            .iter()
            .filter(|it| it.class() == b"info_city_object")
            .count(),
        4
    );
}
