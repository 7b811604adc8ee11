//! Where a sequence puts a model's bones.

use super::records::{Record, Table};
use super::{Companion, Pose, StudioModel};
use crate::binary::FormatError;
use glam::{Affine3A, EulerRot, Quat, Vec3};
use std::array::from_fn;

/// A vertex names its bone in a byte.
const MOST_BONES: usize = 256;
/// Ten times what model compilers take.
const MOST_FRAMES: usize = 1 << 15;

pub fn sequences(header: Record<'_>) -> Result<Table<'_>, FormatError> {
    header.table([164, 168], 176, "sequences")
}

/// `None` if the model has no sequence at all.
pub fn sequence(header: Record<'_>, number: usize) -> Result<Option<Record<'_>>, FormatError> {
    let sequences = sequences(header)?;
    Ok(sequences.get(number).or(sequences.get(0)))
}

/// The file that holds a sequence's frames, unless that is the model's own.
pub fn home(sequence: Record) -> Option<Companion> {
    Some(sequence.size(156))
        .filter(|&group| group > 0)
        .map(Companion::Sequences)
}

/// From each bone's space to the model's.
pub fn posed(model: &StudioModel, pose: &Pose) -> Result<Vec<Affine3A>, FormatError> {
    let bones = model.header().table([140, 144], 112, "bones")?;
    if bones.count > MOST_BONES {
        return Err(FormatError::new(
            "bones",
            format!("there are over {MOST_BONES}"),
        ));
    }
    let motion = sequence(model.header(), pose.sequence)?;
    let motion = motion
        .map(|sequence| Motion::new(model, sequence, bones.count, pose.frame))
        .transpose()?;
    let mut placed: Vec<Affine3A> = Vec::with_capacity(bones.count);
    for (index, bone) in bones.iter().enumerate() {
        let steps = motion
            .as_ref()
            .map_or(Ok([Vec3::ZERO; 2]), |motion| motion.steps(index))?;
        let [mut position, turn] =
            from_fn(|half| bone.vec3(64 + 12 * half) + steps[half] * bone.vec3(88 + 12 * half));
        // The game moves the entity along these axes instead.
        if let Some(motion) = motion
            .as_ref()
            .filter(|motion| motion.sequence.size(72) == index)
        {
            position *= Vec3::from_array(from_fn(|axis| {
                f32::from(motion.sequence.size(68) >> axis & 1 == 0)
            }));
        }
        let own = Affine3A::from_rotation_translation(
            Quat::from_euler(EulerRot::ZYX, turn.z, turn.y, turn.x),
            position,
        );
        let parent = match bone.size(32) as u32 {
            u32::MAX => Some(&Affine3A::IDENTITY),
            parent => placed.get(parent as usize),
        };
        let parent = parent.ok_or_else(|| {
            FormatError::new(
                format!("bone {index}"),
                "its parent does not come before it",
            )
        })?;
        placed.push(*parent * own);
    }
    Ok(placed)
}

/// One frame of a sequence's first blend.
struct Motion<'a> {
    sequence: Record<'a>,
    /// For each bone, the offsets of its six channels.
    channels: Table<'a>,
    frame: usize,
}

impl<'a> Motion<'a> {
    fn new(
        model: &'a StudioModel,
        sequence: Record<'a>,
        bones: usize,
        progress: f32,
    ) -> Result<Self, FormatError> {
        let file = match home(sequence) {
            None => &model.file,
            Some(other) => model.companions.get(&other).ok_or_else(|| {
                FormatError::new(
                    "sequence",
                    format!("it is in the file that ends in {}.mdl", other.suffix()),
                )
            })?,
        };
        let last = sequence.size(56).saturating_sub(1);
        if last >= MOST_FRAMES {
            return Err(FormatError::new(
                "sequence",
                format!("it has over {MOST_FRAMES} frames"),
            ));
        }
        Ok(Self {
            sequence,
            channels: Table::at(file, sequence.size(124), bones, 12, "animation")?,
            frame: ((progress / 256.0 * last as f32).round() as usize).min(last),
        })
    }

    /// By how many of its own steps a bone is moved, and turned.
    fn steps(&self, bone: usize) -> Result<[Vec3; 2], FormatError> {
        let mut steps = [Vec3::ZERO; 2];
        for (channel, offsets) in (0..6).zip(self.channels.get(bone).iter().cycle()) {
            if let offset @ 1.. = offsets.u16(2 * channel) {
                steps[channel / 3][channel % 3] =
                    self.value(offsets.file, offsets.start + offset)? as f32;
            }
        }
        Ok(steps)
    }

    /// A channel is runs of frames, each of which stores its first few values and repeats the last.
    fn value(&self, file: &[u8], mut start: usize) -> Result<i32, FormatError> {
        let mut frame = self.frame;
        loop {
            let run = Record::at(file, start, 2, "animation")?;
            let (stored, frames) = (run.u8(0), run.u8(1));
            if stored == 0 || frames == 0 {
                return Err(FormatError::new("animation", "a run of frames is empty"));
            }
            if frame < frames {
                return Ok(Record::at(
                    file,
                    start + 2 + 2 * frame.min(stored - 1),
                    2,
                    "animation",
                )?
                .i16(0));
            }
            (frame, start) = (frame - frames, start + 2 + 2 * stored);
        }
    }
}
