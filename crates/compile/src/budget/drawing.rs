//! What spends the limits other than clipnodes, which all follow from what is drawn.

use super::{Breakdown, Cure, Spender};
use crate::geometry::Geometry;
use crate::scene::{Scene, SideId};
use farlands_goldsrc::bsp::{Bsp, Face};
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::limits::Resource;
use farlands_goldsrc::printable;
use glam::{DVec3, IVec3};

struct Ledger<'a> {
    scene: &'a Scene<'a>,
    bsp: &'a Bsp,
    sides: &'a [SideId],
    resource: Resource,
}

pub fn account(
    scene: &Scene,
    Geometry { bsp, sides, .. }: &Geometry,
    resource: Resource,
) -> (Vec<Breakdown>, Vec<Cure>) {
    use Resource::*;
    let ledger = Ledger {
        scene,
        bsp,
        sides,
        resource,
    };
    let breakdowns = match resource {
        Faces | FacePlanes | Planes | Texinfos | Vertices | Edges | Surfedges => {
            ledger.by_face("faces", |_, _| 1)
        }
        WorldFaces => ledger.by_face("faces", |model, _| usize::from(model == 0)),
        LightmapPages => ledger.by_face("luxels", |_, face| {
            bsp.page_block(face)
                .map_or(0, |[width, height]| (width * height) as usize)
        }),
        Marksurfaces => ledger.by_leaf(resource.name(), |marks| marks),
        Leaves | WorldLeaves | Nodes | VisBytes => ledger.by_leaf("leaves", |_| 1),
        Models => {
            let own = scene.models.iter().map(|model| model.keys.class());
            let far = (scene.models.len()..bsp.models.len()).map(|_| &b"far models"[..]);
            ledger.by_class(own.chain(far))
        }
        Entities => ledger.by_class(bsp.kept_entities().map(|entity| entity.class())),
        EntityBytes => ledger.by_class(bsp.entities.iter().map(|entity| entity.class())),
        Textures | TextureBytes | TexturePixels => ledger.by_pixels(),
        _ => Vec::new(),
    };
    // One brush that spends most is a mistake, and else the first breakdown says most.
    let has_culprit = |own: &&Breakdown| {
        own.by == "brush"
            && own
                .spenders
                .first()
                .is_some_and(|first| 2 * first.amount > own.total)
    };
    let first = breakdowns.iter().find(has_culprit).or(breakdowns.first());
    let first = first.and_then(|breakdown| Some((breakdown.spenders.first()?, breakdown.unit)));
    let greatest =
        first.map(|(spender, unit)| format!("; start with {spender} ({} {unit})", spender.amount));
    let remedy = match resource {
        LightmapPages => {
            "double the scale of the textures that cover most, which quarters their luxels, and put NULL on faces that nobody sees"
        }
        Faces | WorldFaces | Vertices | Edges | Surfedges => {
            "raise the scale of the textures that cover most, and put NULL on faces that nobody sees"
        }
        FacePlanes | Planes | Texinfos => {
            "give copies of a brush entity one model, with ORIGIN brushes and zhlt_usemodel"
        }
        Marksurfaces | Leaves | WorldLeaves | Nodes | VisBytes => {
            "tie small world and detail brushes to a func_wall, which takes no world leaves and no marksurfaces"
        }
        Models => "join neighbouring brush entities into one, or make fixed ones func_detail",
        Entities | EntityBytes => "delete or join entities",
        TexturePixels => "shrink the largest textures",
        Textures => "use fewer textures",
        TextureBytes => "use fewer or smaller textures, or leave them in their WADs",
        UnsharedClipnodes => "wrap fine brushes in CLIP, or tie them to a func_wall",
        LightStyles => "give lights that switch together the same targetname",
        _ => "simplify the map",
    };
    let advice = format!("{remedy}{}", greatest.unwrap_or_default());
    (
        breakdowns,
        vec![Cure {
            resource,
            advice,
            saves: None,
        }],
    )
}

impl Ledger<'_> {
    fn in_unit<const N: usize>(unit: &'static str, breakdowns: [Breakdown; N]) -> Vec<Breakdown> {
        breakdowns
            .map(|breakdown| Breakdown { unit, ..breakdown })
            .into()
    }

    fn by_face(
        &self,
        unit: &'static str,
        amount: impl Fn(usize, &Face) -> usize,
    ) -> Vec<Breakdown> {
        let Self {
            scene,
            bsp,
            sides,
            resource,
        } = *self;
        let models = bsp.models.iter().enumerate();
        let faces = models
            .flat_map(|(index, model)| model.faces.clone().map(move |face| (index, face as usize)));
        let brushes = faces
            .clone()
            .map(|(model, face)| (sides[face].brush, amount(model, &bsp.faces[face])));
        let faces: Vec<(usize, &Face, usize)> = faces
            .map(|(model, face)| (model, &bsp.faces[face]))
            // Far models are a part of the world.
            .map(|(model, face)| {
                (
                    if model < scene.models.len() { model } else { 0 },
                    face,
                    amount(model, face),
                )
            })
            .collect();
        let textures = faces
            .iter()
            .filter_map(|&(_, face, amount)| Some((&bsp.texture_of(face)?.name, amount)));
        let middle = |model: usize, face: &Face| {
            scene.models[model].origin + bsp.winding(face).bounds().centre()
        };
        Self::in_unit(
            unit,
            [
                Breakdown::new(resource, "texture", textures, |name| {
                    Spender::named(printable(name))
                }),
                Breakdown::new(resource, "brush", brushes, |brush| {
                    Spender::brush(scene, brush as usize)
                }),
                Breakdown::new(
                    resource,
                    "entity",
                    faces.iter().map(|&(model, _, amount)| (model, amount)),
                    |model| Spender::model(&scene.models[model], bsp.models[model].bounds),
                ),
                Breakdown::by_area(
                    resource,
                    faces
                        .iter()
                        .map(|&(model, face, amount)| (middle(model, face), amount)),
                ),
            ],
        )
    }

    /// `amount` is given the marksurfaces that a leaf shares with no earlier one.
    fn by_leaf(&self, unit: &'static str, amount: impl Fn(usize) -> usize) -> Vec<Breakdown> {
        let mut counted = 0;
        let leaves = self.bsp.leaves[1..=self.bsp.models[0].leaf_count as usize]
            .iter()
            .map(|leaf| {
                let own = leaf.marksurfaces.end.saturating_sub(counted);
                counted += own;
                let middle: DVec3 = Bounds::of(
                    leaf.bounds
                        .map(|corner| IVec3::from_array(corner).as_dvec3()),
                )
                .centre();
                (middle, amount(own as usize))
            });
        Self::in_unit(unit, [Breakdown::by_area(self.resource, leaves)])
    }

    fn by_class<'c>(&self, classes: impl Iterator<Item = &'c [u8]>) -> Vec<Breakdown> {
        let counts = classes.map(|class| (class, 1));
        Self::in_unit(
            "entities",
            [Breakdown::new(self.resource, "class", counts, |class| {
                Spender::named(printable(class))
            })],
        )
    }

    fn by_pixels(&self) -> Vec<Breakdown> {
        let sizes = self
            .bsp
            .textures
            .iter()
            .flatten()
            .map(|t| (&t.name, t.width as usize * t.height as usize));
        Self::in_unit(
            "pixels",
            [Breakdown::new(self.resource, "texture", sizes, |name| {
                Spender::named(printable(name))
            })],
        )
    }
}
