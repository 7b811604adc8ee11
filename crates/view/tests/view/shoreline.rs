//! Land and sea as two separate meshes, against a ray cast in `f64`.

use crate::studio;
use farlands_sim::{Frame, Motion, Plan, Position, Universe};
use farlands_view::{Depth, Scene, Sketch, camera};
use glam::{DVec2, DVec3, Vec3};
use std::sync::Arc;

const SIZE: [u32; 2] = [96, 72];
const LAND: [u8; 3] = [0, 200, 0];
const SEA: [u8; 3] = [0, 0, 200];
const FAR: &str = "-7.3e15,1234567.891,9.1e24";

/// Sea at height 0, and land that rises through it by 1% along a slanted shore.
fn meshes(distance: f64) -> [Vec<[Vec3; 3]>; 2] {
    [0.01, 0.0].map(|slope| {
        let corner = |x: f64, y: f64| {
            (DVec3::new(x, y, slope * (0.8 * x + 0.6 * y)) * 4.0 * distance).as_vec3()
        };
        let [a, b, c, d] = [
            corner(-1.0, -1.0),
            corner(1.0, -1.0),
            corner(1.0, 1.0),
            corner(-1.0, 1.0),
        ];
        vec![[a, b, c], [a, c, d]]
    })
}

/// How far along a ray a mesh is; its two triangles lie in one plane but for rounding.
fn cast(mesh: &[[Vec3; 3]], from: DVec3, way: DVec3) -> f64 {
    let hit = |triangle: &[Vec3; 3]| {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        let along = normal.dot(a - from) / normal.dot(way);
        let is_inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(p, q)| (q - p).cross(from + way * along - p).dot(normal) >= 0.0);
        is_inside.then_some(along)
    };
    mesh.iter().find_map(hit).unwrap()
}

/// The share of judged pixels that show the wrong mesh, at each distance from 10 m to 1e9 m.
fn wrong_shares(depth: Depth) -> Vec<f64> {
    let (mut studio, moment) = (
        studio(depth),
        Universe::new(Plan::default()).unwrap().moment(0.0),
    );
    let share = |power: i32| {
        let (distance, mut rng) = (10_f64.powi(power), fastrand::Rng::with_seed(1));
        let meshes = meshes(distance);
        let worlds = [Position::ORIGIN, FAR.parse().unwrap()].map(|origin| {
            let sketch = |(triangles, [red, green, blue]): (&Vec<[Vec3; 3]>, [u8; 3])| {
                let mut sketch = Sketch::new(Frame::Space, origin, [red, green, blue, 255]);
                sketch.triangles.clone_from(triangles);
                Arc::new(sketch)
            };
            (
                origin,
                meshes
                    .iter()
                    .zip([LAND, SEA])
                    .map(sketch)
                    .collect::<Vec<_>>(),
            )
        });
        let (mut wrong, mut judged) = (0, [0; 2]);
        for step in 0..64 {
            let creep = DVec3::new(rng.f64(), rng.f64(), rng.f64()) * distance / 100.0;
            let (from, rotation) = (
                DVec3::new(-0.3, 0.0, 0.95) * distance + creep,
                camera::looking(3.0, -72.0),
            );
            let mut picture = |(origin, sketches): &(Position, Vec<Arc<Sketch>>)| {
                let mut scene = Scene::new(
                    &moment,
                    Motion::at(Frame::Space, origin.offset(from).unwrap()),
                );
                (scene.eye.rotation, scene.field_of_view, scene.sketches) =
                    (rotation, 60.0, sketches);
                studio.picture(&scene, SIZE).unwrap()
            };
            let pixels = picture(&worlds[0]);
            assert!(
                step % 16 != 0 || pixels == picture(&worlds[1]),
                "far away, from {distance} m"
            );
            for (index, pixel) in (0..).zip(pixels) {
                let place = (DVec2::new((index % SIZE[0]).into(), (index / SIZE[0]).into()) + 0.5
                    - DVec2::new(48.0, 36.0))
                    / 48.0;
                let way =
                    rotation * DVec3::new(30_f64.to_radians().tan().recip(), -place.x, -place.y);
                let [land, sea] = meshes.each_ref().map(|mesh| cast(mesh, from, way));
                if (land - sea).abs() >= 1e-5 * sea {
                    judged[usize::from(land < sea)] += 1;
                    wrong += u32::from(pixel != if land < sea { LAND } else { SEA });
                }
            }
        }
        assert!(judged.iter().all(|&count| count > 100_000), "{judged:?}");
        f64::from(wrong) / f64::from(judged[0] + judged[1])
    };
    (1..=9).map(share).collect()
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn reversed_and_sliced_depth_keep_a_shore_in_place_from_10_m_to_a_million_km() {
    for depth in [Depth::Reversed, Depth::Sliced] {
        assert_eq!(wrong_shares(depth), [0.0; 9], "{depth:?}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn one_ordinary_depth_range_does_not() {
    let shares = wrong_shares(Depth::Ordinary);
    assert!(
        shares[0] < 0.01 && shares[3..].iter().all(|&share| share > 0.1),
        "{shares:?}"
    );
}
