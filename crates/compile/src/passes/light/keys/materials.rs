//! What each texture does with light.

use super::{EntityList, Keys};
use crate::passes::light::options::{Settings, within};
use farlands_goldsrc::{Texture, TextureKind};
use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

/// The palette index at which a `{` texture is see-through.
pub const HOLE: u8 = 255;

/// `info_angularfade`: how light weakens as it comes in at a slant.
#[derive(Clone, Copy, PartialEq)]
pub struct AngularFade {
    power: f32,
    scale: f32,
}

impl AngularFade {
    pub const PLAIN: Self = Self {
        power: 1.0,
        scale: 1.0,
    };

    /// What to multiply light by that has already been weakened by this cosine.
    #[inline]
    pub fn factor(&self, cosine: Vec4) -> Vec4 {
        if *self == Self::PLAIN {
            return Vec4::ONE;
        }
        cosine
            .max(Vec4::splat(0.01))
            .min(Vec4::ONE)
            .powf(self.power - 1.0)
            * self.scale
    }

    pub fn bits(&self) -> [u32; 2] {
        [self.power, self.scale].map(f32::to_bits)
    }
}

pub struct Material<'a> {
    pub name: &'a [u8],
    pub kind: TextureKind,
    /// The share of each channel that it reflects.
    pub reflectivity: Vec3A,
    /// Its picture, if light passes through parts of it.
    pub mask: Option<&'a Texture>,
    /// The light that it gives off.
    pub glow: Option<Vec3A>,
    /// The cosine of the sharpest edge that is shaded as a curve.
    pub smooth: f32,
    pub chop_scale: f32,
    /// The share of its light that is taken from behind.
    pub translucency: Vec3A,
    pub fade: AngularFade,
    pub min_light: Option<f32>,
}

/// An entity, one of its keys, and the value.
type Entry<'a> = (Keys<'a>, &'a [u8], &'a [u8]);

/// The keys of an entity whose keys are textures' names.
struct Table<'a>(FxHashMap<Vec<u8>, Entry<'a>>);

impl<'a> Table<'a> {
    fn new(list: &'a EntityList, class: &'static str) -> Self {
        let pairs = list.of_class(class).flat_map(|keys| {
            let pairs = keys.entity.pairs.iter();
            pairs.map(move |(key, value)| (key.to_ascii_uppercase(), (keys, &key[..], &value[..])))
        });
        Self(pairs.filter(|(name, _)| name != b"ORIGIN").collect())
    }

    /// A texture's value, with a warning if `read` refuses its numbers.
    fn get<T>(&self, name: &[u8], allowed: &str, read: impl Fn(&[f32]) -> Option<T>) -> Option<T> {
        let (keys, key, value) = self.0.get(name)?;
        let numbers: Option<Vec<f32>> = String::from_utf8_lossy(value)
            .split_whitespace()
            .map(|word| word.parse().ok().filter(|n| (0.0..=1e4).contains(n)))
            .collect();
        numbers.and_then(|numbers| read(&numbers)).or_else(|| {
            keys.refuse(key, &format!("{allowed}; it is ignored"));
            None
        })
    }
}

impl<'a> Material<'a> {
    /// One for each texture, whose pixels are there if they are known.
    pub fn all(textures: &'a [Texture], list: &EntityList, settings: &Settings) -> Vec<Self> {
        let [glows, smoothing, chops, translucent, fades, floors] = [
            "info_texlights",
            "info_smoothvalue",
            "info_chopscale",
            "info_translucent",
            "info_angularfade",
            "info_minlights",
        ]
        .map(|class| Table::new(list, class));
        let one = |numbers: &[f32]| numbers.first().copied();
        let material = |texture: &'a Texture| {
            let (name, kind) = (&texture.name.to_ascii_uppercase(), texture.kind());
            let own_glow = || {
                glows
                    .0
                    .get(name)
                    .and_then(|(keys, key, value)| keys.colour_in(key, value))
            };
            let smooth = smoothing.get(name, "an angle in degrees", one);
            let chop_scale = chops.get(name, "a number above 0", |n| one(n).filter(|&n| n > 0.0));
            let floor = floors.get(name, "a number from 0 to 1", one);
            Self {
                name: &texture.name,
                kind,
                reflectivity: reflectivity(texture, settings),
                mask: Some(texture).filter(|_| kind.is_masked && texture.pixels.is_some()),
                glow: settings.given.texture_lights.get(name).or_else(own_glow),
                smooth: smooth.unwrap_or(settings.given.smooth).to_radians().cos(),
                chop_scale: chop_scale.unwrap_or(1.0),
                translucency: translucent
                    .get(name, "one or three numbers from 0 to 1", shares)
                    .unwrap_or_default(),
                fade: fades
                    .get(
                        name,
                        "a power of 0 or more, and perhaps a scale",
                        angular_fade,
                    )
                    .unwrap_or(AngularFade::PLAIN),
                min_light: floor.map(|share| 255.0 * share).or(kind.min_light),
            }
        };
        textures.iter().map(material).collect()
    }

    /// Whether light passes at a place given in texels.
    #[inline]
    pub fn has_hole(&self, [s, t]: [f32; 2]) -> bool {
        self.mask.is_some_and(|mask| {
            let wrapped =
                |texel: f32, side: u32| (texel.floor() as i32).rem_euclid(side as i32) as u32;
            let index = wrapped(t, mask.height) * mask.width + wrapped(s, mask.width);
            let pixel = mask
                .pixels
                .as_ref()
                .and_then(|p| p.mips[0].get(index as usize));
            pixel == Some(&HOLE)
        })
    }
}

pub fn shares(numbers: &[f32]) -> Option<Vec3A> {
    let shares = match *numbers {
        [grey] => Vec3A::splat(grey),
        [r, g, b] => Vec3A::new(r, g, b),
        _ => return None,
    };
    (shares.min_element() >= 0.0 && shares.max_element() <= 1.0).then_some(shares)
}

fn angular_fade(numbers: &[f32]) -> Option<AngularFade> {
    let (power, scale) = match *numbers {
        [power] => (power, 1.0),
        [power, scale] => (power, scale),
        _ => return None,
    };
    // The second factor leaves even light from all round as bright as it was.
    let scale = scale * (1.0 + power) / 2.0;
    Some(AngularFade { power, scale })
}

/// The share of light that a colour of 0 to 255 reflects.
pub fn reflected(colour: Vec3A, settings: &Settings) -> Vec3A {
    let share = colour.clamp(Vec3A::ZERO, Vec3A::splat(255.0)) / 255.0;
    share.powf(settings.given.reflect_gamma) * settings.given.reflect_scale
}

fn reflectivity(texture: &Texture, settings: &Settings) -> Vec3A {
    // About what the textures of real maps reflect, for one whose WAD is absent.
    const USUAL_GREY: f32 = 128.0;
    if !settings.given.texture_colours {
        return Vec3A::splat(within(settings.given.reflect_scale, 0.0, 1.0));
    }
    let Some(pixels) = &texture.pixels else {
        return reflected(Vec3A::splat(USUAL_GREY), settings);
    };
    let mut counts = [0_u32; 256];
    pixels.mips[0]
        .iter()
        .for_each(|&index| counts[usize::from(index)] += 1);
    if texture.kind().is_masked {
        counts[usize::from(HOLE)] = 0;
    }
    let used = pixels
        .palette
        .iter()
        .zip(counts)
        .filter(|&(_, count)| count > 0);
    let sum: Vec3A = used
        .map(|(rgb, count)| reflected(rgb.map(f32::from).into(), settings) * count as f32)
        .sum();
    sum / pixels.mips[0].len().max(1) as f32
}
