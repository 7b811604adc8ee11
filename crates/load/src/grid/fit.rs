//! Makes a grid's brushes, with textures as fine as an engine's limits allow.

use super::GridFile;
use crate::notice::Notice;
use crate::source::Source;
use farlands_compile::{Options, compile};
use farlands_goldsrc::lightmap::LUXEL;
use farlands_goldsrc::limits::{Resource, Target};
use farlands_goldsrc::{player, printable};
use farlands_grid::{Brushwork, Grid, MapOptions};

/// What coarser textures save.
const FOLLOW_TEXTURES: [Resource; 7] = [
    Resource::LightmapPages,
    Resource::Faces,
    Resource::WorldFaces,
    Resource::Marksurfaces,
    Resource::Vertices,
    Resource::Edges,
    Resource::Surfedges,
];

/// The greatest share that its geometry takes of those limits; `None` if it does not compile.
fn fullness(brushwork: &Brushwork, target: Target) -> Option<f64> {
    let source = Source::generated(brushwork.map.clone(), &brushwork.textures, Vec::new());
    let mut options = Options::default();
    (options.no_vis, options.no_light, options.no_hull) = (true, true, [true; 3]);
    // With no target nothing is refused, so its faces' size is asked for.
    options.subdivide = Some((target.face_luxels() - 2) * LUXEL as u32);
    let compiled = compile(&source.map, &source.wads, &options, |_| {}).ok()?;
    let usage = compiled.bsp.usage(target).into_iter();
    let shares = usage.filter(|usage| FOLLOW_TEXTURES.contains(&usage.resource));
    shares.map(|usage| usage.share()).reduce(f64::max)
}

/// Only a compile tells how faces are cut and packed, so each try builds the geometry. It is
/// `None` if the walls themselves are too many.
fn fitted(grid: &Grid, mut options: MapOptions, target: Target) -> Option<Brushwork> {
    let pages = target.limit(Resource::LightmapPages) as f64;
    options.most_luxels = Some(pages * f64::from(target.page_side().pow(2)));
    let mut before = f64::INFINITY;
    loop {
        let brushwork = grid.to_map(&options);
        // Every brush shows a face.
        if brushwork.map.entities[0].brushes.len() > target.limit(Resource::WorldFaces) {
            return None;
        }
        match fullness(&brushwork, target) {
            Some(share) if share > 1.0 && share > 0.995 * before => return None,
            Some(share) if share > 1.0 => {
                options.most_luxels = Some(brushwork.luxels / share.max(1.2));
                before = share;
            }
            _ => return Some(brushwork),
        }
    }
}

impl GridFile {
    /// Its brushes, for this many map units to a cell. With a `target`, textures are made coarser
    /// until they fit that engine, and a notice says so.
    pub fn source(&self, scale: Option<f64>, target: Option<Target>) -> Source {
        const LISTED: usize = 6;
        let mut options = MapOptions::default();
        options.scale = scale.unwrap_or(options.scale);
        let mut notices = self.notices.clone();
        let fit = |target: Target| {
            fitted(&self.grid, options, target).or_else(|| {
let message = format!("the grid has too many walls for {}, however coarse its textures; split it into several levels", target.name());
notices.push(Notice::new(&self.path, 0, message));
None
})
        };
        let brushwork = target
            .and_then(fit)
            .unwrap_or_else(|| self.grid.to_map(&options));
        if options.scale <= player::HEIGHT {
            let message = format!(
                "a cell of {} units is no higher than the player; give --scale more than {}",
                options.scale,
                player::HEIGHT
            );
            notices.push(Notice::new(&self.path, 0, message));
        }
        if let (Some(target), coarsened @ [_, ..]) = (target, &brushwork.coarsened[..]) {
            let named =
                |(name, texels): &(String, u32)| format!("{} {texels}", printable(name.as_bytes()));
            let mut list: Vec<String> = coarsened.iter().take(LISTED).map(named).collect();
            list.extend(
                (coarsened.len() > LISTED)
                    .then(|| format!("and {} more", coarsened.len() - LISTED)),
            );
            let message = format!(
                "the grid is too big for {} at full detail, so it has coarser textures (texels along a cell: {})",
                target.name(),
                list.join(", ")
            );
            notices.push(Notice::new(&self.path, 0, message));
        }
        Source::generated(brushwork.map, &brushwork.textures, notices)
    }
}
