use crate::support::*;
use farlands_city::*;

#[test]
fn a_plan_shows_lids_as_they_are_turned_with_shadows_and_marks() {
    let (city, style, missions) = harbour();
    let region = Region::new([116, 116], [131, 131]);
    let plan = Plan::draw(&city, &style, Some(&missions), region);
    assert_eq!(plan.size, [1024, 1024]);
    let pixel = |[x, y]: [usize; 2], [u, v]: [usize; 2]| {
        plan.pixels[((y - 116) * 64 + v) * 1024 + (x - 116) * 64 + u]
    };
    // The road is west of this column, so the kerb's north edge is turned there.
    let kerb = style
        .picture(Shelf::Lid, city[cube([122, 120, 4])].lid, 0)
        .unwrap();
    assert_ne!(kerb.colour([30, 1]), kerb.colour([30, 62]));
    assert_eq!(pixel([122, 120], [1, 33]), kerb.colour([30, 1]));
    assert_eq!(pixel([122, 123], [32, 32]), [255, 0, 0], "the player");
    assert_eq!(pixel([121, 122], [32, 32]), [40, 90, 255], "a car");
    assert!(
        pixel([129, 123], [20, 8])[0] < pixel([129, 120], [20, 56])[0] - 40,
        "a shadow"
    );
}
