//! BSPs that our compiler would not write.

use super::{Build, assert_findings, built, button, room};
use farlands_goldsrc::Entity;
use farlands_goldsrc::bsp::Bsp;
use farlands_release::Rule::*;
use farlands_release::Severity::*;
use farlands_release::{Options, check};

#[test]
fn anyones_bsp_is_held_to_the_engines_limits() {
    let sound = built(&room().thing("game_text", &[]));
    type Damage = fn(&mut Bsp);
    let cases: [(Damage, &str); 5] = [
        (
            |bsp| bsp.entities[2].set("message", "x".repeat(1023)),
            "1023 bytes",
        ),
        (|bsp| bsp.entities[2].set("model", "*9"), "no such model"),
        (
            |bsp| bsp.textures[0].as_mut().unwrap().width = 24,
            "multiple of 16",
        ),
        (
            |bsp| bsp.textures[0].as_mut().unwrap().name = b"+1a".into(),
            "the frame before",
        ),
        (
            |bsp| bsp.models = vec![bsp.models[0].clone(); 512],
            "512 models are over the 511",
        ),
    ];
    for (damage, words) in cases {
        let mut bsp = sound.clone();
        damage(&mut bsp);
        assert_findings(&check(&bsp, &Options::default()), &[(Fault, Limit, words)]);
    }
}

#[test]
fn any_keys_give_findings_that_are_safe_to_print() {
    let (sound, mut random) = (built(&button("a")), fastrand::Rng::with_seed(4));
    let classes: Vec<&[u8]> = farlands_goldsrc::classes::known().collect();
    let keys = [
        "target",
        "targetname",
        "master",
        "origin",
        "model",
        "landmark",
        "map",
        "altpath",
        "message",
        "a#1",
        "",
    ];
    let values = [
        "",
        "a",
        "b\x1b[2J",
        "*1",
        "*99999999999",
        "nan inf 1e999",
        "130 130 9",
        "\u{e9}\n",
    ];
    for _ in 0..300 {
        let mut bsp = sound.clone();
        bsp.entities.extend((0..20).map(|_| {
            let mut entity: Entity = (0..4)
                .map(|_| (keys[random.usize(..11)], values[random.usize(..8)]))
                .collect();
            entity.set("classname", *random.choice(&classes).unwrap());
            entity
        }));
        for finding in check(&bsp, &Options::default()) {
            assert!(
                !finding.message.contains(char::is_control) && finding.entity < bsp.entities.len(),
                "{finding:?}"
            );
            assert!(
                finding.position.is_none_or(|own| own.is_finite()),
                "{finding:?}"
            );
        }
    }
}
