//! Where entities stand, and what they are made of.

use super::{Build, finds, room};
use farlands_release::Rule::*;
use farlands_release::Severity::*;
use farlands_workshop::brushes::block;

#[test]
fn what_turns_needs_an_origin_unless_it_stands_at_the_worlds() {
    let (fan, hinge) = (
        block([-100, 64, 0], [-64, 100, 64], "WALL"),
        block([-90, 70, 0], [-80, 80, 8], "ORIGIN"),
    );
    for class in [
        "func_rotating",
        "func_door_rotating",
        "func_tanklaser",
        "momentary_rot_button",
    ] {
        finds(room().brushy(class, &[]), &[(Fault, NoOrigin, "ORIGIN")]);
        finds(room().entity(class, &[], [fan.clone(), hinge.clone()]), &[]);
    }
    finds(
        room().entity(
            "func_rotating",
            &[],
            [block([-32, -32, 0], [32, 32, 8], "WALL")],
        ),
        &[],
    );
}

#[test]
fn things_in_solid_are_found_by_their_own_boxes() {
    let at = |class, place| room().point(class, place, &[]);
    for (class, place) in [
        ("monster_barney", [84, 130, 0]),
        ("monster_headcrab", [80, 130, 0]),
        ("weapon_rpg", [99, 130, 0]),
    ] {
        finds(at(class, place), &[]);
    }
    finds(
        at("monster_barney", [130, 130, 0]),
        &[(Fault, InSolid, "inside a wall")],
    );
    finds(
        at("monster_barney", [90, 130, 0]),
        &[(Fault, InSolid, "partly")],
    );
    finds(
        at("monster_bullchicken", [80, 130, 0]),
        &[(Fault, InSolid, "partly")],
    );
    finds(
        at("item_battery", [130, 130, 8]),
        &[(Fault, InSolid, "the item")],
    );
    finds(at("light", [130, 130, 8]), &[(Doubt, InSolid, "the light")]);
    finds(
        at("info_player_deathmatch", [0, 0, 20]),
        &[(Fault, InSolid, "stuck")],
    );
    finds(
        at("info_player_deathmatch", [0, 0, 32]),
        &[(Doubt, InSolid, "stuck")],
    );
    finds(
        at("info_player_deathmatch", [-80, 80, 40]).brushy("func_wall", &[]),
        &[(Fault, InSolid, "stuck")],
    );
}

#[test]
fn a_map_needs_a_spawn_and_entities_their_makings() {
    let mut bare = room().thing("light", &[]);
    bare.entities.remove(1);
    finds(bare.clone(), &[(Fault, NoSpawn, "info_player_start")]);
    finds(bare.thing("info_player_allies", &[]), &[]);
    finds(
        room().thing("ambient_generic", &[]),
        &[(Fault, Incomplete, "\"message\"")],
    );
    finds(
        room().entity("trigger_once", &[], []),
        &[(Fault, Incomplete, "no brushes")],
    );
}
