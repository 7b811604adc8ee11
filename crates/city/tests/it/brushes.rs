use crate::probe::{compiled, landings};
use crate::sight::{Faces, holes};
use crate::support::*;
use farlands_city::*;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Contents, DVec3};
use fastrand::Rng;

/// The texture at a point, seen from one side, and its pixel there.
fn seen(bsp: &Bsp, point: [f64; 3], side: DVec3) -> (String, [i32; 2]) {
    let point = DVec3::from_array(point);
    let face = Faces::new(bsp).at(point, side).expect("a face");
    let info = bsp.texinfos[face.texinfo as usize];
    let pixel = info.axes.map(|[x, y, z, shift]| {
        let texel = point.as_vec3().dot([x, y, z].into()) + shift;
        (texel.floor() as i32).rem_euclid(64)
    });
    let name = &bsp.textures[info.texture as usize].as_ref().unwrap().name;
    (
        String::from_utf8(name.clone()).unwrap().to_lowercase(),
        pixel,
    )
}

/// The square, with a block on the street in column (4,4): x from 0 to 128, y from -128 to 0 and z
/// from 256 to 384.
fn with(block: Block) -> Bsp {
    let mut city = square();
    city[cube([4, 4, 3])] = block;
    compiled(&built(&city, None))
}

#[test]
fn any_blocks_at_any_scale_are_landed_on_at_their_lids_and_leave_no_hole() {
    let (mut sloped, mut water, mut bare) = (0, 0, 0);
    for seed in 0..30 {
        let random = &mut Rng::with_seed(seed);
        let corner = [[0, 0], [246, 247], [100, 31]][seed as usize % 3];
        let region = Region::new(corner, [corner[0] + 9, corner[1] + 8]);
        let city = any_city(random, region);
        let part = Region::new(corner.map(|n| n + random.u8(..2)), region.last());
        let frame =
            Frame::new(part, [128.0, 64.0, 100.0, 333.3, 1024.0][seed as usize % 5]).unwrap();
        let bsp = compiled(&build(
            &Volume::new(&city),
            &Style::plain(&city),
            None,
            frame,
        ));
        let landed = landings(&city, frame, &bsp);
        assert!(landed.misses.is_empty(), "seed {seed}: {landed:?}");
        let (hits, holes) = holes(&bsp, frame, 4000);
        assert!(
            hits > 200 && holes.is_empty(),
            "seed {seed}: {hits} {holes:?}"
        );
        (sloped, water, bare) = (
            sloped + landed.sloped,
            water + landed.water,
            bare + landed.bare,
        );
    }
    assert!(
        sloped > 100 && water > 30 && bare > 100,
        "{sloped} {water} {bare}"
    );
}

#[test]
fn each_of_the_44_slopes_is_landed_on_as_a_wedge_and_as_a_sheet() {
    for is_flat in [false, true] {
        let mut city = square();
        for (at, number) in Region::new([0; 2], [7; 2]).columns().zip(1..=44) {
            let block = lid(2).with_slope(Slope::new(number).unwrap());
            city.column_mut(at)[3] = if is_flat { block.flattened() } else { block };
        }
        let landed = landings(&city, frame(&city), &compiled(&built(&city, None)));
        assert_eq!(
            (landed.sloped, landed.level, landed.misses),
            (44, 20, vec![])
        );
    }
}

#[test]
fn the_probe_notices_a_lid_that_is_not_there() {
    let (mut city, bsp) = (square(), with(Block::default()));
    city[cube([4, 4, 3])] = lid(1).with_slope(Slope::new(9).unwrap());
    assert_eq!(landings(&city, frame(&city), &bsp).misses.len(), 3);
    let mut bsp = bsp;
    bsp.faces.clear();
    assert!(!holes(&bsp, frame(&city), 100).1.is_empty());
}

#[test]
fn walls_read_from_the_left_outside_unless_they_are_mirrored() {
    let house = building().with_sides([1, 2, 3, 4]).with_lid(2, 0);
    // Each is 21 units from its wall's left end, and 11 from the top.
    let spots = [
        ([0.0, -21.0, 373.0], DVec3::NEG_X),
        ([128.0, -107.0, 373.0], DVec3::X),
        ([107.0, 0.0, 373.0], DVec3::Y),
        ([21.0, -128.0, 373.0], DVec3::NEG_Y),
    ];
    for (block, lefts) in [
        (house, [10, 10, 10, 10]),
        (house.mirrored(Compass::West), [53, 53, 10, 10]),
        (house.mirrored(Compass::South), [10, 10, 53, 53]),
    ] {
        let bsp = with(block);
        for (side, (spot, towards)) in spots.into_iter().enumerate() {
            let expected = (format!("side00{}", side + 1), [lefts[side], 5]);
            assert_eq!(seen(&bsp, spot, towards), expected);
        }
    }
}

#[test]
fn lids_turn_clockwise_and_keep_their_shade() {
    // The picture's top left corner goes round from the north-west.
    let spots = [
        [21.0, -11.0],
        [117.0, -21.0],
        [107.0, -117.0],
        [11.0, -107.0],
    ];
    for (turns, [x, y]) in (0..).zip(spots) {
        let bsp = with(building().with_lid(2, turns).with_shade(3));
        assert_eq!(
            seen(&bsp, [x, y, 384.0], DVec3::Z),
            ("lid002_3".into(), [10, 5])
        );
    }
}

#[test]
fn a_flat_is_one_masked_sheet_that_stops_people_only_on_a_building() {
    for (kind, class) in [
        (Kind::Building, "func_wall"),
        (Kind::Pavement, "func_illusionary"),
    ] {
        let bsp = with(Block::new(kind).flattened().with_sides([1, 2, 3, 4]));
        for (spot, towards, name) in [
            ([-1.0, -21.0, 373.0], DVec3::NEG_X, "{side001"),
            ([1.0, -21.0, 373.0], DVec3::X, "{side002"),
            ([107.0, 1.0, 373.0], DVec3::Y, "{side003"),
            ([107.0, -1.0, 373.0], DVec3::NEG_Y, "{side004"),
        ] {
            assert_eq!(seen(&bsp, spot, towards), (name.into(), [10, 5]));
        }
        let owner = bsp
            .entities
            .iter()
            .find(|it| it.brush_model() == Some(1))
            .unwrap();
        assert_eq!(
            (owner.class(), owner.integer("rendermode")),
            (class.as_bytes(), 4)
        );
        assert_eq!(
            bsp.hull(0, 1).unwrap().contents([64.0, -64.0, 300.0]),
            Contents::EMPTY
        );
    }
}

#[test]
fn a_building_with_no_faces_stops_people_and_not_sight() {
    let bsp = with(building());
    let contents = [0, 1].map(|hull| bsp.hull(0, hull).unwrap().contents([64.0, -64.0, 300.0]));
    assert_eq!(contents, [Contents::EMPTY, Contents::SOLID]);
}

#[test]
fn a_player_fits_under_the_harbours_bridge_and_through_its_passage() {
    let (city, style, missions) = harbour();
    let built = build(&Volume::new(&city), &style, Some(&missions), frame(&city));
    let bsp = compiled(&built);
    let standing = |numbers| {
        let feet = frame(&city).to_map(cube(numbers).at(Offset::MIDDLE_OF_LID));
        (feet + DVec3::Z * 37.0).to_array()
    };
    let hull = bsp.hull(0, 1).unwrap();
    let is_free = |x, [from, to]: [i64; 2]| {
        let trace = hull.trace(standing([x, from, 4]), standing([x, to, 4]));
        trace.fraction == 1.0 && !trace.start_solid
    };
    assert!(is_free(130, [120, 135]) && is_free(115, [134, 141]) && !is_free(114, [134, 141]));
    let [x, y, z] = standing([115, 137, 4]);
    assert!((hull.trace([x, y, z], [x, y, 0.0]).end[2] - (z - 1.0)).abs() < 0.1);
    let landed = landings(&city, frame(&city), &bsp);
    assert!(landed.misses.is_empty() && landed.water > 600, "{landed:?}");

    let texture = |name: &str| built.textures.iter().find(|it| it.name == name.as_bytes());
    let has_holes = |name| texture(name).unwrap().pixels.as_ref().unwrap().mips[0].contains(&255);
    assert!(has_holes("{side010") && !has_holes("side002"));
    assert!(
        ["!lid001", "+0side009", "+1side009"]
            .into_iter()
            .all(|it| texture(it).is_some())
    );
}

#[test]
fn equal_blocks_become_one_brush_with_no_hidden_face() {
    let mut city = square();
    let count = |city: &City| built(city, None).map.entities[0].brushes.len();
    let shell = 6;
    assert_eq!(count(&city), shell + 1);
    let ground = built(&city, None)
        .map
        .entities
        .remove(0)
        .brushes
        .remove(shell);
    assert_eq!(
        ground
            .sides
            .iter()
            .filter(|it| it.texture != b"NULL")
            .count(),
        1
    );
    for [x, y] in Region::new([0, 2], [7, 3]).columns() {
        let ramp = lid(2).with_slope(Slope::ramp(Compass::East, 8, x).unwrap());
        city.column_mut([x, y])[3] = ramp.with_sides([3; 4]);
    }
    assert!(count(&city) <= shell + 3, "{}", count(&city));
}

#[test]
fn the_air_above_the_roofs_is_parted_so_that_no_leaf_spans_the_city() {
    let mut city = City::default();
    for at in Region::new([0; 2], [47; 2]).columns() {
        city.column_mut(at)[3..5].copy_from_slice(&[Block::new(Kind::Pavement), lid(1)]);
    }
    let bsp = compiled(&built(&city, None));
    let open = bsp
        .leaves
        .iter()
        .filter(|leaf| leaf.contents == Contents::EMPTY);
    let sides =
        open.flat_map(|leaf| [0, 1].map(|axis| leaf.bounds[1][axis] - leaf.bounds[0][axis]));
    assert_eq!(sides.max(), Some(16 * 128));
}
