use crate::support::*;
use farlands_city::*;
use farlands_goldsrc::DVec3;
use fastrand::Rng;

fn any_region(random: &mut Rng) -> Region {
    let [a, b] = [(); 2].map(|()| [random.u8(..), random.u8(..)]);
    Region::new(a, b)
}

#[test]
fn every_cube_comes_back_from_any_point_in_it() {
    let mut random = Rng::with_seed(1);
    for cube in Region::WORLD.columns().flat_map(Cube::stack) {
        let offset = Offset::new([(); 3].map(|()| random.i64(0..64))).unwrap();
        let point = cube.at(offset);
        assert_eq!((point.cube(), point.offset()), (cube, offset));
        assert_eq!(Point::new(point.to_array().map(i64::from)), Some(point));
    }
}

#[test]
fn a_point_comes_back_from_any_map() {
    let mut random = Rng::with_seed(2);
    for _ in 0..100_000 {
        let point = point([16384, 16384, 384].map(|end| random.i64(0..end)));
        let frame = Frame::new(any_region(&mut random), 16.0 + 1008.0 * random.f64()).unwrap();
        let inwards = DVec3::new(1.0, -1.0, -1.0) * frame.scale() / 64.0 * 0.99 * random.f64();
        for position in [frame.to_map(point), frame.to_map(point) + inwards] {
            assert_eq!(frame.to_point(position), Some(point), "{frame:?}");
        }
        assert_eq!(point.cube().at(point.offset()), point);
    }
}

#[test]
fn south_and_down_are_less_in_a_map_and_a_region_is_centred() {
    let frame = Frame::new(Region::new([10, 20], [13, 29]), 100.0).unwrap();
    let corner = |numbers| frame.to_map(cube(numbers).at(Offset::default())).to_array();
    assert_eq!(corner([10, 20, 0]), [-200.0, 500.0, 600.0]);
    assert_eq!(corner([14, 30, 4]), [200.0, -500.0, 200.0]);
}

#[test]
fn nothing_outside_the_world_has_a_coordinate() {
    for numbers in [
        [256, 0, 0],
        [0, 256, 0],
        [0, 0, 6],
        [-1, 0, 0],
        [i64::MAX, 0, 0],
    ] {
        assert_eq!(Cube::new(numbers), None);
    }
    for numbers in [[16384, 0, 0], [0, 65536, 0], [0, 0, 384], [0, -1, 0]] {
        assert_eq!(Point::new(numbers), None);
    }
    assert_eq!(Offset::new([0, 64, 0]), None);
    let frame = Frame::new(Region::WORLD, 128.0).unwrap();
    for position in [[16384.0, 0.0, 9.0], [0.0, 0.0, 769.0], [f64::NAN, 0.0, 9.0]] {
        assert_eq!(frame.to_point(DVec3::from_array(position)), None);
    }
    assert_eq!(Frame::new(Region::WORLD, f64::NAN), None);
}

#[test]
fn an_angle_of_0_faces_south_and_256_east() {
    let yaws = [0, 256, 512, 768, 1024 + 384, u16::MAX].map(|it| Angle(it).yaw().round());
    assert_eq!(yaws, [270.0, 0.0, 90.0, 180.0, 45.0, 270.0]);
}

#[test]
fn the_parts_of_a_region_hold_each_column_once() {
    let mut random = Rng::with_seed(3);
    for _ in 0..50 {
        let (region, largest) = (
            any_region(&mut random),
            [random.usize(1..300), random.usize(1..300)],
        );
        let parts = region.parts(largest);
        assert!(
            parts
                .iter()
                .all(|it| (0..2).all(|i| it.size()[i] <= largest[i]))
        );
        let mut columns: Vec<_> = parts.iter().flat_map(|it| it.columns()).collect();
        columns.sort_by_key(|&[x, y]| [y, x]);
        assert!(columns.into_iter().eq(region.columns()), "{region}");
    }
}
