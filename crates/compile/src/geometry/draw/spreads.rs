//! The texture scales at which huge surfaces would fit the limits on faces and lightmap pages.

use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::{Plane, Winding};
use farlands_goldsrc::lightmap::LUXEL;
use farlands_goldsrc::limits::{Resource, Target};
use farlands_goldsrc::printable;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;

/// The share of a page that the engine fills, at worst.
const PACKING: f64 = 0.84;
/// The share of a limit that textures which keep their scale may take.
const KEPT_SHARE: f64 = 0.5;
const MOST_NAMED: usize = 8;

/// A lit polygon before it is cut to lightmap size, in texels.
#[derive(Clone, Copy)]
pub struct Spread {
    size: DVec2,
    pub area: f64,
    /// Map units to a texel.
    scale: f64,
    /// Along each of its faces.
    most_luxels: f64,
}

/// Each texture's polygons, by its name.
#[derive(Default)]
pub struct Spreads(BTreeMap<Vec<u8>, Vec<Spread>>);

impl Spread {
    pub fn new(winding: &Winding, gradients: [DVec3; 2], most_luxels: u32) -> Self {
        let extent = |normal: DVec3| {
            let (low, high) = winding.range(&Plane { normal, dist: 0.0 });
            high - low
        };
        Self {
            size: gradients.map(extent).into(),
            area: winding
                .area_vector()
                .dot(gradients[0].cross(gradients[1]))
                .abs(),
            scale: 1.0 / gradients[0].length().max(gradients[1].length()),
            most_luxels: most_luxels.into(),
        }
    }

    /// Its faces and luxels with the scale multiplied, erring on the high side.
    fn cost(&self, factor: f64) -> DVec2 {
        // So many texels fit a lightmap however they are aligned.
        let texels = (self.most_luxels - 2.0) * LUXEL;
        let (size, side) = (self.size / factor, texels * factor);
        let strips = (size / texels).ceil().max(DVec2::ONE);
        let faces = strips
            .element_product()
            .min((self.area / (side * side)).ceil() + 2.0 * strips.element_sum());
        let luxels = (size / LUXEL + 2.0 * strips).element_product();
        DVec2::new(
            faces,
            luxels.min(faces * self.most_luxels * self.most_luxels),
        )
    }
}

/// The faces and the luxels that an engine takes.
fn limits(target: Target) -> DVec2 {
    let faces = (target.limit(Resource::WorldFaces)).min(target.limit(Resource::Marksurfaces));
    let luxels = target.limit(Resource::LightmapPages) * target.page_side().pow(2) as usize;
    DVec2::new(faces as f64, luxels as f64 * PACKING)
}

impl Spreads {
    pub fn add(&mut self, texture: &[u8], spreads: impl IntoIterator<Item = Spread>) {
        match self.0.get_mut(texture) {
            Some(known) => known.extend(spreads),
            None => _ = self.0.insert(texture.into(), spreads.into_iter().collect()),
        }
    }

    pub fn join(&mut self, other: Self) {
        other
            .0
            .into_iter()
            .for_each(|(texture, spreads)| self.add(&texture, spreads));
    }

    /// About how many faces they are cut into.
    pub fn faces(&self) -> f64 {
        self.0
            .values()
            .flatten()
            .map(|spread| spread.cost(1.0).x)
            .sum()
    }

    /// Whether they would keep within an engine's limits, if they were cut at its size.
    pub fn fits(&self, target: Target) -> bool {
        let most_luxels = target.face_luxels().into();
        let cost = |&spread: &Spread| {
            Spread {
                most_luxels,
                ..spread
            }
            .cost(1.0)
        };
        let total: DVec2 = self.0.values().flatten().map(cost).sum();
        total.cmple(limits(target)).all()
    }

    /// Which textures to make coarser and by how much, if that is enough. `built` has their true costs.
    pub fn advice(&self, target: Target, built: Option<&Bsp>) -> Option<String> {
        let mut counted: BTreeMap<&[u8], DVec2> = BTreeMap::new();
        for (bsp, face) in built
            .iter()
            .flat_map(|bsp| bsp.faces.iter().map(move |face| (bsp, face)))
        {
            let luxels = bsp
                .page_block(face)
                .map_or(0, |[width, height]| width * height);
            *counted.entry(&bsp.texture_of(face)?.name).or_default() +=
                DVec2::new(1.0, luxels.into());
        }
        let limits = limits(target);
        let share = |name: &[u8], factor: f64| {
            let guess: DVec2 = self.0[name].iter().map(|spread| spread.cost(factor)).sum();
            counted.get(name).map_or(guess, |&real| real.min(guess)) / limits
        };
        // Each texture with its share now, and with what no scale would save.
        let mut textures: Vec<(&[u8], DVec2, DVec2)> = self
            .0
            .keys()
            .map(|name| (&name[..], share(name, 1.0), share(name, f64::MAX.sqrt())))
            .collect();
        textures.sort_by(|a, b| {
            (b.1 - b.2)
                .max_element()
                .total_cmp(&(a.1 - a.2).max_element())
        });
        let floor: DVec2 = textures.iter().map(|texture| texture.2).sum();
        let (mut kept, mut count) = (
            textures
                .iter()
                .map(|texture| texture.1 - texture.2)
                .sum::<DVec2>(),
            0,
        );
        while count < textures.len() && (count == 0 || kept.cmpgt(KEPT_SHARE * (1.0 - floor)).any())
        {
            kept -= textures[count].1 - textures[count].2;
            count += 1;
        }
        let chosen = &textures[..count];
        let fits = |&factor: &f64| {
            let scaled: DVec2 = chosen
                .iter()
                .map(|texture| share(texture.0, factor) - texture.2)
                .sum();
            (floor + kept + scaled).max_element() <= 1.0
        };
        let factor = (0..24)
            .flat_map(|power| [1.5, 2.0].map(|step| step * f64::from(1 << power)))
            .find(fits)?;
        let named = |&(name, ..): &(&[u8], DVec2, DVec2)| {
            let largest = self.0[name].iter().max_by(|a, b| a.area.total_cmp(&b.area));
            let rounded = |scale: f64| (scale * 1e3).round() / 1e3;
            let scale = largest.map_or(1.0, |spread| spread.scale);
            format!(
                "{} (from {} to {})",
                printable(name),
                rounded(scale),
                rounded(scale * factor)
            )
        };
        let textures = match count {
            ..=MOST_NAMED => chosen.iter().map(named).collect::<Vec<_>>().join(", "),
            _ => format!(
                "every texture, above all {},",
                chosen[..MOST_NAMED]
                    .iter()
                    .map(named)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        };
        Some(format!(
            "multiply the scale of {textures} by {factor}, and faces and lightmap pages fit"
        ))
    }
}
