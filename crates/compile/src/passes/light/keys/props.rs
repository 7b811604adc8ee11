//! The studio models that cast shadows, and where they stand.

use super::{EntityList, Keys};
use crate::base::diagnostic::Problem;
use crate::passes::light::options::Settings;
use farlands_goldsrc::studio::{Cover, Figure, Pose, StudioModel};
use farlands_goldsrc::{Entity, decode_text, printable};
use glam::{Affine3A, EulerRot, Quat, Vec3, Vec3A};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The spawnflag with which an `env_static` casts none.
const NO_SHADOW: i32 = 4;
/// In all of a level's props; they then take about 400 MB.
const MOST_TRIANGLES: usize = 1 << 21;
const SCALES: [f32; 2] = [0.01, 16.0];

/// The models that a level's entities cast shadows with, by the paths that those give.
#[derive(Clone, Debug, Default)]
pub struct StudioModels(BTreeMap<String, Result<Arc<StudioModel>, String>>);

impl StudioModels {
    /// The path and the sequence of each entity that casts a model's shadow. Paths have `/` for `\`.
    pub fn wanted<'a>(
        entities: impl IntoIterator<Item = &'a Entity>,
    ) -> BTreeMap<String, Vec<usize>> {
        let mut wanted: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for entity in entities.into_iter().filter(|entity| casts(entity)) {
            if let Some(path) = path_of(entity) {
                wanted
                    .entry(path)
                    .or_default()
                    .push(Pose::of(entity).sequence);
            }
        }
        wanted
    }

    /// Gives the model at one of those paths, or the reason that there is none, for the warning.
    pub fn set(&mut self, path: String, model: Result<StudioModel, String>) {
        self.0.insert(path, model.map(Arc::new));
    }
}

fn casts(entity: &Entity) -> bool {
    let is_static =
        entity.class() == b"env_static" && entity.integer("spawnflags") & NO_SHADOW == 0;
    is_static || entity.integer("zhlt_studioshadow") != 0
}

fn path_of(entity: &Entity) -> Option<String> {
    let path = decode_text(entity.get("model")?.trim_ascii()).replace('\\', "/");
    (!path.is_empty() && entity.brush_model().is_none()).then_some(path)
}

/// A model, as one entity places it.
pub struct Prop {
    pub figure: Arc<Figure>,
    /// From the model's space to the world's.
    pub placement: Affine3A,
    /// Whether light passes the holes of its textures, and additive ones.
    pub has_holes: bool,
    /// Where the game takes its light from, unless the mapper has chosen another place.
    pub lit_from: Option<Vec3A>,
}

impl Prop {
    pub fn all(list: &EntityList, settings: &Settings) -> Vec<Self> {
        let (mut props, mut triangles) = (Vec::new(), 0);
        let mut figures: FxHashMap<(String, [usize; 4]), Result<Arc<Figure>, String>> =
            FxHashMap::default();
        for keys in list
            .all()
            .filter(|keys| settings.given.model_shadows && casts(keys.entity))
        {
            let Some(has_holes) = has_holes(keys) else {
                continue;
            };
            let pose = Pose::of(keys.entity);
            let figure = path_of(keys.entity)
                .ok_or_else(|| "it is no file; name a .mdl, or delete zhlt_studioshadow".into())
                .and_then(|path| {
                    let key = (
                        path,
                        [
                            pose.sequence,
                            pose.body,
                            pose.skin,
                            pose.frame.to_bits() as usize,
                        ],
                    );
                    let figure = figures.entry(key).or_insert_with_key(|(path, _)| {
                        let figure = figure(&settings.given.models, path, &pose)?;
                        fitting(figure, triangles)
                    });
                    fitting(figure.clone()?, triangles)
                });
            match figure {
                Ok(figure) => {
                    triangles += figure.triangles.len();
                    let is_chosen = keys.entity.get("zhlt_copylight").is_some();
                    props.push(Self {
                        figure,
                        placement: placement(keys),
                        has_holes,
                        lit_from: (!is_chosen).then(|| keys.origin()),
                    });
                }
                Err(reason) => {
                    let model = printable(keys.entity.get("model").unwrap_or_default()).into();
                    keys.warn(
                        "model",
                        Problem::NoModelShadow {
                            model,
                            reason: reason.into(),
                        },
                    );
                }
            }
        }
        props
    }

    /// What one of its triangles does to light.
    pub fn cover(&self, own: Cover) -> Cover {
        if self.has_holes { own } else { Cover::Opaque }
    }
}

fn figure(models: &StudioModels, path: &str, pose: &Pose) -> Result<Arc<Figure>, String> {
    let model = models
        .0
        .get(path)
        .ok_or("it was not given to the compiler")?
        .clone()?;
    let figure = model
        .figure(pose)
        .map_err(|error| format!("{error}; the file is damaged, so replace it"))?;
    Ok(Arc::new(figure))
}

fn fitting(figure: Arc<Figure>, so_far: usize) -> Result<Arc<Figure>, String> {
    if so_far + figure.triangles.len() > MOST_TRIANGLES {
        return Err(format!(
            "the models that cast have over {MOST_TRIANGLES} triangles in all; let fewer cast"
        ));
    }
    Ok(figure)
}

/// `None` if the mode is unknown.
fn has_holes(keys: Keys) -> Option<bool> {
    const KEY: &str = "zhlt_shadowmode";
    match keys.number(KEY).unwrap_or(1.0) {
        1.0 => Some(true),
        0.0 | 2.0 => Some(false),
        _ => {
            keys.refuse(KEY.as_bytes(), "0, 1 or 2; the model casts no shadow");
            None
        }
    }
}

fn placement(keys: Keys) -> Affine3A {
    let yaw_alone = || keys.number("angle").map(|yaw| Vec3A::Y * yaw);
    let angles = keys.point("angles").or_else(yaw_alone).unwrap_or_default();
    let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
    let each = keys
        .point("xform")
        .filter(|&factors| factors != Vec3A::ZERO);
    let factors = each.unwrap_or(Vec3A::splat(keys.number("scale").unwrap_or(1.0)));
    let scale = factors.to_array().map(|factor| {
        if factor < SCALES[0] {
            1.0
        } else {
            factor.min(SCALES[1])
        }
    });
    // A studio model's pitch goes the other way from a brush's.
    let turn = Quat::from_euler(EulerRot::ZYX, yaw, -pitch, roll);
    Affine3A::from_scale_rotation_translation(Vec3::from(scale), turn, keys.origin().into())
}
