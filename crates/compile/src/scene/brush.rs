//! One brush, with its names and its owner's keys turned into types.

use super::keys::{BrushKeys, Placement};
use super::material::{self, Finish, Material, Substance};
use super::shape::{self, Shape};
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use farlands_goldsrc::geometry::{MAX_COORDINATE, Plane};
use farlands_goldsrc::map::{self, Map};
use farlands_goldsrc::{Contents, TextureKind, Tool};
use glam::{DVec3, IVec3};

/// The sine of the least angle between a face and the direction along which its texture is thrown.
const FLATTEST_AXES: f64 = 1e-4;

/// One texture coordinate: `gradient · p + offset`, in texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub gradient: DVec3,
    pub offset: f64,
}

#[derive(Clone, Debug)]
pub struct Side<'m> {
    pub texture: &'m [u8],
    pub line: u32,
    pub finish: Finish,
    /// Not pushed out in the clip hulls.
    pub bevel: bool,
    pub is_liquid: bool,
    pub projection: [Projection; 2],
    /// Its own axes spanned no area on it, and have been replaced.
    pub had_flat_axes: bool,
}

#[derive(Clone, Debug)]
pub struct Brush<'m> {
    pub place: Place,
    /// Relative to its model's origin.
    pub shape: Shape,
    /// In file order, as `shape` numbers them.
    pub sides: Vec<Side<'m>>,
    pub substance: Substance,
    /// What it is in hulls 1 to 3.
    pub clip: [Option<Contents>; 3],
    /// Whether it has a CLIP texture, which `zhlt_noclip` does not undo.
    pub is_clip: bool,
    pub keys: BrushKeys,
}

/// A brush as the file gives it, before anything is known about its owner.
pub struct Draft {
    pub shape: Option<Shape>,
    materials: Vec<Material>,
    pub substance: Result<Substance, Problem>,
    /// Each with its line.
    pub warnings: Vec<(u32, Problem)>,
    pub position: Option<IVec3>,
}

impl Draft {
    pub fn new(brush: &map::Brush) -> Self {
        let named: Vec<(&[u8], Material)> = brush
            .sides
            .iter()
            .map(|side| {
                (
                    &side.texture[..],
                    Material::of(TextureKind::of(&side.texture)),
                )
            })
            .collect();
        let materials = named.iter().map(|(_, material)| *material).collect();
        let points: Vec<[DVec3; 3]> = brush.sides.iter().map(|side| side.points).collect();
        let in_range = |point: &DVec3| point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
        if points.len() > Map::MAX_SIDES || !points.as_flattened().iter().all(in_range) {
            return Self {
                shape: None,
                materials,
                substance: Err(Problem::AbsurdNumber),
                warnings: Vec::new(),
                position: None,
            };
        }
        let mut warnings = Vec::new();
        let shape = Shape::from_points(&points, |side, problem| {
            warnings.push((brush.sides[side].line, problem))
        });
        let shape = shape
            .map_err(|problem| warnings.push((brush.line, problem)))
            .ok();
        // A brush that is dropped anyway need not make sense.
        let substance = if shape.is_some() {
            material::substance(&named)
        } else {
            Ok(Substance::Filled(Contents::EMPTY))
        };
        let middle = shape.as_ref().map(|shape| shape.bounds.centre());
        let middle = middle.unwrap_or_else(|| shape::whereabouts(&points));
        Self {
            position: (!points.is_empty()).then(|| middle.round().as_ivec3()),
            shape,
            materials,
            substance,
            warnings,
        }
    }

    /// The finished brush; `None` if it has no part in any hull.
    pub fn finish<'m>(
        self,
        source: &'m map::Brush,
        place: Place,
        keys: BrushKeys,
        placement: Placement,
        findings: &mut Findings,
    ) -> Result<Option<Brush<'m>>, Diagnostic> {
        let fault = |problem: Problem| Diagnostic::new(place.clone(), problem);
        // One that makes no sense stays as a wall, so that no leak is blamed on its absence.
        let substance = findings.keep(self.substance.map_err(fault));
        let substance = substance.unwrap_or(Substance::Filled(Contents::SOLID));
        let (Some(mut shape), Substance::Filled(_) | Substance::SplitFace) =
            (self.shape, substance)
        else {
            return Ok(None);
        };
        if keys.drops_sky && substance == Substance::Filled(Contents::SKY) {
            return Ok(None);
        }
        check_owner(substance, &keys).map_err(fault)?;
        if placement != Placement::UNMOVED {
            shape.transform(placement.scale, placement.offset);
        }
        if !shape
            .bounds
            .min
            .abs()
            .max(shape.bounds.max.abs())
            .cmple(DVec3::splat(2.0 * MAX_COORDINATE))
            .all()
        {
            return Err(fault(Problem::AbsurdNumber));
        }
        let materials = self.materials;
        let clip = clip_contents(&materials, substance, &keys);
        let is_clip_brush = materials.iter().any(|material| material.clip.is_some());
        let bevels_all = materials.iter().any(|material| material.bevels_brush);
        let side = |(side, material): (&'m map::Side, &Material)| {
            let upright = upright_axes(side);
            Side {
                had_flat_axes: upright.is_some() && !material.is_sky(),
                texture: &side.texture,
                line: side.line,
                finish: match material.finish {
                    Finish::Null
                        if !keys.invisible
                            && ((keys.draws_null && material.tool == Some(Tool::Null))
                                || (keys.draws_triggers
                                    && material.tool == Some(Tool::Trigger))) =>
                    {
                        Finish::Drawn
                    }
                    Finish::Drawn if keys.invisible && !material.is_sky() => {
                        if is_clip_brush {
                            Finish::Skip
                        } else {
                            Finish::Null
                        }
                    }
                    Finish::Null if is_clip_brush => Finish::Skip,
                    finish => finish,
                },
                bevel: bevels_all || material.bevel,
                is_liquid: material.is_liquid,
                projection: upright.unwrap_or(side.axes).map(|axis| {
                    let gradient = axis.gradient() / placement.scale;
                    Projection {
                        gradient,
                        offset: axis.shift - gradient.dot(placement.offset),
                    }
                }),
            }
        };
        let sides = source.sides.iter().zip(&materials).map(side).collect();
        Ok(Some(Brush {
            place,
            shape,
            sides,
            substance,
            clip,
            is_clip: is_clip_brush,
            keys,
        }))
    }
}

/// Axes along the world's, at the side's own scales, if its own span no area on it.
fn upright_axes(side: &map::Side) -> Option<[map::TextureAxis; 2]> {
    let normal = Plane::from_points(side.points)?.normal;
    let [s, t] = side.axes.map(|axis| axis.direction.normalize_or_zero());
    let world = || map::Side::new(side.points, b"").axes;
    (s.cross(t).dot(normal).abs() < FLATTEST_AXES).then(|| {
        [0, 1].map(|i| map::TextureAxis {
            direction: world()[i].direction,
            ..side.axes[i]
        })
    })
}

fn check_owner(substance: Substance, keys: &BrushKeys) -> Result<(), Problem> {
    let Substance::Filled(contents) = substance else {
        return Ok(());
    };
    let misplaced = |place: &'static str| {
        Err(Problem::MisplacedBrush {
            kind: contents.name(),
            place,
            cure: "move it to the world",
        })
    };
    match contents {
        Contents::EMPTY | Contents::SOLID => Ok(()),
        _ if keys.level > 0 || keys.clip_level > 0 => misplaced("in detail"),
        Contents::WATER | Contents::SLIME | Contents::LAVA => Ok(()),
        _ if keys.in_world => Ok(()),
        _ => misplaced("in an entity"),
    }
}

fn clip_contents(
    materials: &[Material],
    substance: Substance,
    keys: &BrushKeys,
) -> [Option<Contents>; 3] {
    let named = materials
        .iter()
        .filter_map(|material| material.clip)
        .reduce(|a, b| [0, 1, 2].map(|i| a[i] || b[i]));
    if let Some(hulls) = named {
        return hulls.map(|is_named| (is_named || hulls == [false; 3]).then_some(Contents::SOLID));
    }
    let passable = keys.no_clip || materials.iter().any(|material| material.no_clip);
    [match substance {
        _ if passable => None,
        Substance::Filled(Contents::EMPTY) => None,
        Substance::Filled(Contents::SKY) if keys.sky_clip => Some(Contents::SOLID),
        Substance::Filled(contents) => Some(contents),
        _ => None,
    }; 3]
}
