//! A model's triangles, from the strips and fans of its meshes.

use super::records::{Record, Table};
use super::skins::Skin;
use super::{Cover, StudioModel, Triangle};
use crate::binary::FormatError;
use glam::{Affine3A, Vec2, Vec3};

/// Map units from a model's origin. Real ones keep within a few thousand.
const FURTHEST: f32 = 1e6;

struct Submodel<'a> {
    bones: &'a [Affine3A],
    /// Each vertex's bone, and its place in that bone's space.
    owners: Table<'a>,
    places: Table<'a>,
}

pub fn triangles(
    header: Record,
    body: usize,
    bones: &[Affine3A],
    skin: &mut Skin,
) -> Result<Vec<Triangle>, FormatError> {
    // Many records may name the same commands, so the file's size does not bound the work.
    let (mut triangles, mut budget) = (Vec::new(), StudioModel::MAX_TRIANGLES);
    for part in header.table([204, 208], 76, "body parts")?.iter() {
        let choices = part.table([64, 72], 112, "submodels")?;
        let Some(chosen) = choices.get(body / part.size(68).max(1) % choices.count.max(1)) else {
            continue;
        };
        let submodel = Submodel {
            bones,
            owners: chosen.table([80, 84], 1, "vertices")?,
            places: chosen.table([80, 88], 12, "vertices")?,
        };
        for mesh in chosen.table([72, 76], 20, "meshes")?.iter() {
            let look = (skin.cover(mesh.size(8))?, skin.texture(mesh.size(8)));
            submodel.add(mesh, look, &mut triangles, &mut budget)?;
        }
    }
    Ok(triangles)
}

impl Submodel<'_> {
    fn add(
        &self,
        mesh: Record,
        (cover, paint): (Cover, Option<usize>),
        triangles: &mut Vec<Triangle>,
        budget: &mut usize,
    ) -> Result<(), FormatError> {
        let mut start = mesh.size(4);
        loop {
            let command = Record::at(mesh.file, start, 2, "mesh")?.i16(0);
            let count = command.unsigned_abs() as usize;
            *budget = budget
                .checked_sub(count.saturating_sub(2).max(1))
                .ok_or_else(|| {
                    FormatError::new(
                        "meshes",
                        format!("there are over {} triangles", StudioModel::MAX_TRIANGLES),
                    )
                })?;
            if count == 0 {
                return Ok(());
            }
            let corners = Table::at(mesh.file, start + 2, count, 8, "mesh")?;
            let corners: Vec<(Vec3, Vec2)> = corners
                .iter()
                .map(|corner| self.corner(corner))
                .collect::<Result<_, _>>()?;
            for last in 2..count {
                let three = match (command < 0, last % 2) {
                    (true, _) => [0, last - 1, last],
                    (false, 0) => [last - 2, last - 1, last],
                    // Every other triangle of a strip runs backwards.
                    (false, _) => [last - 1, last - 2, last],
                };
                let three = three.map(|index| corners[index]);
                triangles.push(Triangle {
                    corners: three.map(|own| own.0),
                    texels: three.map(|own| own.1),
                    cover,
                    paint,
                });
            }
            start += 2 + 8 * count;
        }
    }

    fn corner(&self, corner: Record) -> Result<(Vec3, Vec2), FormatError> {
        let vertex = corner.u16(0);
        let placed = self
            .owners
            .get(vertex)
            .zip(self.places.get(vertex))
            .and_then(|(owner, place)| {
                let point = self.bones.get(owner.u8(0))?.transform_point3(place.vec3(0));
                point
                    .abs()
                    .cmplt(Vec3::splat(FURTHEST))
                    .all()
                    .then_some(point)
            });
        let point = placed.ok_or_else(|| {
            FormatError::new(
                format!("vertex {vertex}"),
                "it, its bone or its place is out of range",
            )
        })?;
        Ok((point, Vec2::new(corner.i16(4) as f32, corner.i16(6) as f32)))
    }
}
