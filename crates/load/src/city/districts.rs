//! Parts of a city that each fit an engine.

use super::LoadedCity;
use crate::source::Source;
use farlands_city::{Frame, Region};
use farlands_compile::Options;
use farlands_goldsrc::TextureKind;
use farlands_goldsrc::limits::{Resource, Target};

/// Map units across the stock game's world.
const STOCK_WIDTH: f64 = 8192.0;

/// Whether a city's map is so far past an engine's limits that compiling it would waste time.
pub fn is_far_too_large(source: &Source, target: Target) -> bool {
    // A drawn side makes about one face; half as many again leaves no doubt.
    let world = source.map.entities.iter().take(1);
    let sides = world.flat_map(|it| &it.brushes).flat_map(|it| &it.sides);
    let is_drawn = |name: &[u8]| TextureKind::of(name).tool.is_none();
    let drawn = sides.filter(|side| is_drawn(&side.texture)).count();
    drawn / 3 * 2 > target.limit(Resource::WorldFaces)
}

impl LoadedCity {
    /// Cuts a frame's region into districts that lie within ±4096 and keep every limit of
    /// [`Options::target`], the soft ones too. A district that does not fit is halved.
    ///
    /// Each is found by compiling its geometry, so they come one by one, from the north-west.
    pub fn districts(&self, frame: Frame, options: &Options) -> impl Iterator<Item = Frame> {
        // A district is centred on a column's corner, so only an even width uses the whole range.
        let widest = (STOCK_WIDTH / 2.0 / frame.scale()) as usize * 2;
        let mut todo = frame.region().parts([widest; 2]);
        todo.reverse();
        std::iter::from_fn(move || {
            loop {
                let region = todo.pop()?;
                if !self.city.has_blocks_in(region) {
                    continue;
                }
                if region.size() == [1; 2] || self.fits(frame.of(region), options) {
                    return Some(frame.of(region));
                }
                todo.extend(halves(region).into_iter().rev());
            }
        })
    }

    /// Any other fault counts as fitting, so that the real compile reports it.
    fn fits(&self, frame: Frame, options: &Options) -> bool {
        let (source, mut options) = (self.source(frame), options.clone());
        let target = *options.target.get_or_insert_default();
        options.keep_going = true;
        (options.no_vis, options.no_light, options.budget) = (true, true, false);
        options.portal_file = None;
        let compiled = farlands_compile::compile(&source.map, &source.wads, &options, |_| {});
        let usage = compiled.map(|it| it.bsp.usage(target)).unwrap_or_default();
        usage.iter().all(|usage| usage.share() <= 1.0)
    }
}

fn halves(region: Region) -> Vec<Region> {
    let mut size = region.size();
    let longer = usize::from(size[1] > size[0]);
    size[longer] = size[longer].div_ceil(2);
    region.parts(size)
}
