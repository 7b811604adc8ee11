//! The reader of studio models, on what the workshop writes.

use farlands_goldsrc::Vec3;
use farlands_goldsrc::studio::{Companion, Cover, Pose, StudioModel};
use farlands_workshop::grove::palm;
use farlands_workshop::studio::Model;

fn pose(sequence: usize, frame: f32) -> Pose {
    let mut pose = Pose::default();
    (pose.sequence, pose.frame) = (sequence, frame);
    pose
}

fn swaying(frames: Vec<[i16; 6]>) -> Model {
    let mut model = palm();
    model.sequences.push(frames);
    model
}

#[test]
fn a_bone_turns_about_x_then_y_then_z_and_then_moves() {
    let mut random = fastrand::Rng::with_seed(1);
    let frames: Vec<[i16; 6]> = (0..17)
        .map(|_| [(); 6].map(|()| random.i16(-180..180)))
        .collect();
    let model = StudioModel::read(swaying(frames.clone()).write()).unwrap();
    let rest = model.figure(&pose(0, 0.0)).unwrap().triangles;
    assert_eq!(rest.len(), 80);
    for (number, frame) in frames.iter().enumerate() {
        let [x, y, z, roll, pitch, yaw] = frame.map(f32::from);
        let posed = model
            .figure(&pose(1, 16.0 * number as f32))
            .unwrap()
            .triangles;
        for (before, after) in rest.iter().zip(posed) {
            let turned = before.corners[1]
                .rotate_x(roll.to_radians())
                .rotate_y(pitch.to_radians())
                .rotate_z(yaw.to_radians());
            assert!(
                after.corners[1].distance(turned + Vec3::new(x, y, z)) < 0.01,
                "frame {number}"
            );
        }
    }
}

#[test]
fn a_model_in_three_files_is_the_same_as_in_one() {
    let source = swaying(vec![[5, 0, 0, 0, 0, 40]]);
    let whole = StudioModel::read(source.write()).unwrap();
    let [main, textures, sequences] = source.write_apart();
    let mut model = StudioModel::read(main).unwrap();
    assert_eq!(
        (whole.lacks(1), model.lacks(0)),
        (vec![], vec![Companion::Textures])
    );
    assert_eq!(
        model
            .lacks(1)
            .iter()
            .map(|own| own.suffix())
            .collect::<Vec<_>>(),
        ["T", "01"]
    );
    assert!(
        model
            .figure(&pose(1, 0.0))
            .unwrap_err()
            .to_string()
            .contains("01.mdl")
    );
    assert!(model.add(Companion::Textures, sequences.clone()).is_err());
    model.add(Companion::Textures, textures).unwrap();
    model.add(Companion::Sequences(1), sequences).unwrap();
    assert_eq!(model.figure(&pose(1, 0.0)), whole.figure(&pose(1, 0.0)));
}

#[test]
fn a_damaged_model_is_refused_or_gives_a_sound_figure() {
    let (whole, mut random) = (
        swaying(vec![[1; 6]; 9]).write(),
        fastrand::Rng::with_seed(2),
    );
    let mut refused = 0;
    for _ in 0..20_000 {
        let mut file = whole.clone();
        // Most of the file is pixels, and its records come first.
        let words = if random.bool() {
            300
        } else {
            (file.len() - 10_000) / 4
        };
        let at = 4 * random.usize(..words);
        let word = [
            0,
            1,
            u32::MAX,
            1 << 30,
            random.u32(..),
            random.u32(..20_000),
        ][random.usize(..6)];
        file[at..at + 4].copy_from_slice(&word.to_le_bytes());
        file.truncate(if random.u8(..10) == 0 {
            random.usize(..file.len())
        } else {
            usize::MAX
        });
        let Ok(figure) = StudioModel::read(file).and_then(|model| model.figure(&pose(1, 200.0)))
        else {
            refused += 1;
            continue;
        };
        for triangle in &figure.triangles {
            assert!(triangle.corners.iter().all(|corner| corner.is_finite()));
            if let Cover::Masked(mask) = triangle.cover {
                _ = figure.masks[mask].has_hole(triangle.texels[0]);
            }
        }
    }
    assert!((2000..15_000).contains(&refused), "{refused}");
}

#[test]
fn a_model_that_is_too_large_is_refused() {
    let mut file = palm().write();
    let word =
        |file: &[u8], at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    // Many body parts that all name the same meshes.
    let (part, end) = (word(&file, 208), file.len() as u32);
    file.extend(file[part..part + 76].repeat(20_000));
    file[204..212].copy_from_slice(&[20_000_u32.to_le_bytes(), end.to_le_bytes()].concat());
    let error = StudioModel::read(file.clone())
        .unwrap()
        .figure(&Pose::default())
        .unwrap_err();
    assert!(error.to_string().contains("over 1048576 triangles"));
    file.resize(StudioModel::MAX_BYTES + 1, 0);
    assert!(
        StudioModel::read(file)
            .unwrap_err()
            .to_string()
            .contains("over 64 MiB")
    );
}
