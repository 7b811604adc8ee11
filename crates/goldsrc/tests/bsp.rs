//! What reading a BSP refuses.

use farlands_goldsrc::bsp::{Bsp, Leaf, Model};
use farlands_goldsrc::{Contents, Vec3};

#[test]
fn a_world_cannot_count_more_leaves_than_the_file_has() {
    let read = |leaf_count: u32| {
        let mut bsp = Bsp::default();
        let leaf = |contents| Leaf {
            contents,
            visibility: -1,
            bounds: [[0; 3]; 2],
            marksurfaces: 0..0,
            ambient: [0; 4],
        };
        bsp.leaves = [Contents::SOLID, Contents::EMPTY].map(leaf).into();
        bsp.models.push(Model {
            bounds: [Vec3::ZERO; 2],
            origin: Vec3::ZERO,
            heads: [-2, -1, -1, -1],
            leaf_count,
            faces: 0..0,
        });
        Bsp::read(&bsp.write().unwrap())
    };
    assert_eq!(read(1).unwrap().visible_from(1), [true; 2]);
    for count in [2, u32::MAX] {
        let error = read(count).unwrap_err().to_string();
        assert!(error.contains("its leaves are out of range"), "{error}");
    }
}
