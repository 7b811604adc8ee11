//! Sites that a game makes without a map.

use super::{Location, Site};
use crate::mesh::Mesh;
use crate::units::MAP_UNIT;
use farlands_goldsrc::bsp::{Bsp, Leaf, Model};
use farlands_goldsrc::{Contents, Entity};
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// A level with no brush.
fn void() -> Bsp {
    let leaf = |contents| Leaf {
        contents,
        visibility: -1,
        bounds: [[0; 3]; 2],
        marksurfaces: 0..0,
        ambient: [0; 4],
    };
    let (mut bsp, empty) = (Bsp::default(), Contents::EMPTY);
    bsp.entities
        .push(Entity::from_iter([("classname", "worldspawn")]));
    bsp.leaves.extend([Contents::SOLID, empty].map(leaf));
    bsp.models.push(Model {
        bounds: [Vec3::ZERO; 2],
        origin: Vec3::ZERO,
        heads: [!1, empty.0, empty.0, empty.0],
        leaf_count: 1,
        faces: 0..0,
    });
    bsp
}

impl Site {
    /// An open one, of nothing but triangles.
    pub fn of_mesh(
        name: impl Into<String>,
        mesh: impl Into<Arc<Mesh>>,
        location: Location,
    ) -> Self {
        Self {
            is_open: true,
            mesh: Some(mesh.into()),
            ..Self::new(name, void(), location)
        }
    }

    /// Adds a point entity, such as an `info_seat` or an `info_dock`, at some metres from its origin
    /// and facing some degrees anticlockwise from +X.
    pub fn mark(&mut self, class: &str, point: DVec3, heading: f64) {
        let [x, y, z] = (point / MAP_UNIT).to_array();
        Arc::make_mut(&mut self.bsp)
            .entities
            .push(Entity::from_iter([
                ("classname", class.to_owned()),
                ("origin", format!("{x} {y} {z}")),
                ("angles", format!("0 {heading} 0")),
            ]));
    }
}
