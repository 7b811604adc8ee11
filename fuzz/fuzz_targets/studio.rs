//! A studio model and its other files give a figure, in any pose, that keeps its promises.

#![no_main]

use farlands_fuzz::accepted;
use farlands_goldsrc::studio::{Cover, Pose, StudioModel};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Some(mut model) = accepted(StudioModel::read(file.into())) else {
        return;
    };
    std::hint::black_box(model.sounds());
    for companion in model.companions() {
        std::hint::black_box(model.stored_path(companion));
    }
    for choice in 0..3 {
        // The file stands in for its companions too, so that their offsets are fuzzed as well.
        for companion in model.lacks(choice) {
            for magic in [b"IDST", b"IDSQ"] {
                accepted(model.add(companion, [magic, &file[4..]].concat()));
            }
        }
        let mut pose = Pose::default();
        (pose.sequence, pose.body, pose.skin, pose.frame) =
            (choice, choice, choice, 128.0 * choice as f32);
        let Some(figure) = accepted(model.figure(&pose)) else {
            continue;
        };
        let paints = accepted(model.paints());
        for triangle in &figure.triangles {
            assert!(
                triangle
                    .paint
                    .zip(paints.as_ref())
                    .is_none_or(|(own, all)| own < all.len())
            );
            assert!(triangle.corners.iter().all(|corner| corner.is_finite()));
            if let Cover::Masked(mask) = triangle.cover {
                std::hint::black_box(figure.masks[mask].has_hole(triangle.texels[0]));
            }
        }
    }
});
