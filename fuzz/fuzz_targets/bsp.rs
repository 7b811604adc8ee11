//! A BSP that is read is valid, can be measured and traced, and is written back the same.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{DVec3, Vec3};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(bsp) = accepted(Bsp::read(file)) else {
        return;
    };
    bsp.validate().unwrap();
    for &target in Target::ALL {
        bsp.usage(target);
    }
    for face in &bsp.faces {
        bsp.winding(face);
        bsp.extents(face);
    }
    for leaf in 0..bsp.leaves.len() {
        bsp.visible_from(leaf);
    }
    bsp.leaf_at(Vec3::ZERO);
    let within = Bounds::of([DVec3::splat(-4096.0), DVec3::splat(4096.0)]);
    for (index, model) in bsp.models.iter().enumerate() {
        let [start, end] = model.bounds.map(|corner| corner.to_array());
        for hull in (0..4).filter_map(|hull| bsp.hull(index, hull)) {
            hull.contents(start);
            hull.trace(start, end);
            hull.trace([-90.0_f64, 20.0, 40.0], [300.0, -70.0, 10.0]);
            _ = hull.surface(within);
        }
    }
    // Bytes are compared, since a NaN is not equal to itself.
    if let Some(written) = accepted(bsp.write()) {
        assert!(Bsp::read(&written).unwrap().write().unwrap() == written);
    }
});
