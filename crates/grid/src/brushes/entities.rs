//! The spawn, doors, lattices and objects.

use super::cuboid::{Cuboid, Skin};
use super::placement::DOOR_KEY;
use super::{Part, Site};
use crate::relief::{Block, in_cells};
use crate::things::{Direction, DoorKind, Object, middle};
use farlands_goldsrc::player;
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The keys that make the holes of a `{` texture see-through.
const MASKED: [(&str, &str); 2] = [("rendermode", "4"), ("renderamt", "255")];

/// An object that is not walled in. Lengths are in cells.
pub struct Standing<'a> {
    pub object: &'a Object,
    pub ground: f64,
    pub headroom: f64,
    /// The corners of what is drawn: right of its middle, and above the ground.
    pub extent: [DVec2; 2],
}

/// Joins boxes that lie near each other, as a map may have only 512 models.
fn districts(cuboids: Vec<Cuboid>) -> impl Iterator<Item = Vec<Cuboid>> {
    const MOST: usize = 40;
    let mut side = 8.0;
    loop {
        let mut districts: BTreeMap<[i32; 2], Vec<Cuboid>> = BTreeMap::new();
        for cuboid in &cuboids {
            let district = (cuboid.min.truncate() / side).as_ivec2();
            districts.entry(district.into()).or_default().push(*cuboid);
        }
        if districts.len() <= MOST {
            return districts.into_values();
        }
        side *= 2.0;
    }
}

impl Site<'_> {
    pub(super) fn point(&self, class: &str, position: DVec2, height: f64) -> Part {
        let origin = (self.placement.to_map(position, height) * 8.0).round() / 8.0 + 0.0;
        let origin = format!("{} {} {}", origin.x, origin.y, origin.z);
        Part::new(class, &[("origin", &origin)], Vec::new())
    }

    pub(super) fn spawn(&self) -> Part {
        let spawn = self.grid.spawn();
        let ground = self.grid.cell(spawn.cell).map_or(0, |cell| cell.height);
        let height = in_cells(ground) + player::ORIGIN_HEIGHT / self.placement.scale();
        let mut part = self.point("info_player_start", middle(spawn.cell), height);
        part.keys.set("angles", format!("0 {} 0", spawn.yaw));
        part
    }

    pub(super) fn doors(&self) -> impl Iterator<Item = Part> {
        let scale = self.placement.scale();
        let doors = self.grid.doors().iter().enumerate();
        doors.filter_map(move |(index, door)| {
            let block = Block::of_door(door, self.grid, &self.relief)?;
            let (cells_a_second, wait, sound) = match door.kind {
                DoorKind::Panel => (1.125, "4", "2"),
                DoorKind::Push(_) => (0.5, "-1", "4"),
            };
            let keys = [
                ("angles", format!("0 {} 0", door.slides.yaw())),
                ("speed", (cells_a_second * scale).to_string()),
                ("wait", wait.into()),
                // A door moves by its own length, less its lip.
                ("lip", ((1.0 - door.travel()) * scale).to_string()),
                ("movesnd", sound.into()),
                (DOOR_KEY, index.to_string()),
            ];
            let masking: &[_] = if block.lattice.is_some() {
                &MASKED
            } else {
                &[]
            };
            let mut part = Part::new("func_door", masking, vec![Cuboid::of_block(&block)]);
            for (key, value) in keys {
                part.keys.set(key, value);
            }
            // Some of its faces are lit while they lie against a wall.
            part.keys.set("_minlight", "0.15");
            Some(part)
        })
    }

    pub(super) fn lattices(&self) -> impl Iterator<Item = Part> {
        let runs = self.thin_runs();
        let lattices = runs.iter().filter(|block| block.lattice.is_some());
        districts(lattices.map(Cuboid::of_block).collect()).map(|cuboids| {
            let mut part = Part::new("func_wall", &MASKED, cuboids);
            part.keys.set("zhlt_lightflags", "2");
            part
        })
    }

    pub(super) fn standing(&self) -> impl Iterator<Item = Standing<'_>> {
        let mut extents = FxHashMap::default();
        self.grid.objects().iter().filter_map(move |object| {
            let gap = self.relief.gap(self.grid.cell(object.cell())?)?;
            let extent = object.picture.and_then(|id| {
                *extents
                    .entry(id)
                    .or_insert_with(|| self.grid.picture(id).extent())
            });
            let [min, max] = extent.unwrap_or([[0.25, 0.0], [0.75, 1.0]]);
            let size = DVec2::from(object.size.map(in_cells));
            Some(Standing {
                object,
                ground: in_cells(gap[0]),
                headroom: in_cells(gap[1] - gap[0]),
                extent: [[min[0], max[1]], [max[0], min[1]]]
                    .map(|[x, y]| DVec2::new(x - 0.5, 1.0 - y) * size),
            })
        })
    }

    /// A brush cannot turn to the eye, so a sprite is two crossed plates. Those of each axis have
    /// entities of their own, so that neither cuts the other.
    pub(super) fn sprites(&self) -> impl Iterator<Item = Part> {
        let plate = |standing: Standing, axis: usize| {
            let Standing {
                object,
                extent: [min, max],
                ..
            } = standing;
            let picture = object.picture.filter(|_| object.entity.is_none())?;
            let mut skins = [Skin::Hidden; 6];
            for side in Direction::ALL
                .into_iter()
                .filter(|side| side.axis() == axis)
            {
                skins[side as usize] = Skin::Masked(picture);
            }
            let mut half = DVec3::splat(min.x.abs().max(max.x.abs())).with_z(0.0);
            half[axis] = 0.5 / self.placement.scale();
            let foot = object.position.extend(standing.ground);
            let [low, high] = [
                foot - half + DVec3::Z * min.y,
                foot + half + DVec3::Z * max.y,
            ];
            Some(Cuboid {
                anchor: foot,
                stretch: object.size.map(in_cells).into(),
                ..Cuboid::new(low, high, skins)
            })
        };
        let plates = move |axis| self.standing().filter_map(|one| plate(one, axis)).collect();
        [0, 1]
            .map(plates)
            .into_iter()
            .flat_map(districts)
            .map(|cuboids| {
                let mut part = Part::new("func_illusionary", &MASKED, cuboids);
                part.keys.set("zhlt_noclip", "1");
                // A lamp right above only grazes it.
                part.keys.set("_minlight", "0.4");
                part
            })
    }

    pub(super) fn point_entities(&self) -> impl Iterator<Item = Part> {
        self.standing().filter_map(|standing| {
            let class = standing.object.entity.as_ref()?;
            // The game drops monsters and items to the floor, and players not.
            let lift = if class.starts_with("info_player") {
                player::ORIGIN_HEIGHT
            } else {
                4.0
            };
            let lift = (lift / self.placement.scale()).min(standing.headroom / 2.0);
            Some(self.point(class, standing.object.position, standing.ground + lift))
        })
    }
}
