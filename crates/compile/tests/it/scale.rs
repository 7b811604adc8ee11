//! Open maps and heaps, which take short cuts, still come out right.

use crate::support::*;
use crate::vis::{assert_sound, with_vis};
use farlands_compile::VisQuality;
use farlands_goldsrc::DVec3;
use farlands_workshop::stress;

#[test]
fn clusters_that_are_looked_from_together_hide_nothing_that_is_seen() {
    for (level, reach, height) in [
        (stress::hills(400), 660.0, 300.0),
        (stress::rocks(100), 950.0, 90.0),
        (stress::maze(400), 1270.0, 500.0),
    ] {
        for quality in [VisQuality::Fast, VisQuality::Normal] {
            let bsp = with_vis(&level, |options| {
                (options.vis_quality, options.no_hull) = (Some(quality), [true; 3])
            })
            .bsp();
            assert_sound(
                &bsp,
                [
                    DVec3::new(-reach, -reach, 0.0),
                    DVec3::new(reach, reach, height),
                ],
            );
        }
    }
}

#[test]
fn copies_of_a_brush_are_one_brush() {
    let [one, heap] = [1, 300].map(|count| plain(&stress::heap(count, 0.0)).bsp());
    assert_eq!(
        (heap.faces.len(), heap.clipnodes.len()),
        (one.faces.len(), one.clipnodes.len())
    );
}

#[test]
fn a_heap_of_shifted_boxes_shows_just_its_outside() {
    // The first box, less its bottom, and a rim of each side of each next one.
    let (count, side) = (80.0, 96.0_f64);
    let expected = 5.0 * side * side + (count - 1.0) * 6.0 * (side * side - (side - 1.0).powi(2));
    let area = area_of(&plain(&stress::heap(count as u32, 1.0)).bsp(), "CRATE");
    assert!((area - expected).abs() < 1.0, "{area} against {expected}");
}

#[test]
fn a_brush_of_many_sides_is_as_round_in_each_hull() {
    let (bsp, middle) = (plain(&stress::boulder(300)).bsp(), DVec3::Z * 300.0);
    let sphere = 4.0 * std::f64::consts::PI * 220.0 * 220.0;
    assert!((1.0..1.03).contains(&(area_of(&bsp, "ROCK") / sphere)));
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..500 {
        let towards = random_point(&mut random, 1.0)
            .with_z(0.3 * random.f64())
            .normalize();
        assert_eq!(
            solid_at(&bsp, 0, (middle + towards * 219.0).to_array()),
            [true; 4]
        );
        assert!(!solid_at(&bsp, 0, (middle + towards * 226.0).to_array())[0]);
        assert_eq!(
            solid_at(&bsp, 0, (middle + towards * 290.0).to_array()),
            [false; 4]
        );
    }
}
