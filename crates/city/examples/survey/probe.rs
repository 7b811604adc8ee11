//! Drops a trace on every column of a compiled city. What it expects comes straight from the
//! blocks' bytes, so that it shares no mistake with the brushes.

use farlands_city::{Built, City, Frame, LEVELS};
use farlands_compile::{ListedWad, Options, compile};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Contents, Wad};

/// Map units. A trace stops a 32nd of a unit short of a plane.
const SLACK: f64 = 0.06;
/// Where in a column the traces fall, as shares of it east and south.
const SPOTS: [[f64; 2]; 3] = [[0.5, 0.5], [0.125, 0.75], [0.8125, 0.1875]];

/// Columns, by what their highest lid is.
#[derive(Debug, Default)]
pub struct Landings {
    pub level: usize,
    pub sloped: usize,
    /// The trace enters water at the lid's height.
    pub water: usize,
    /// With no lid, the trace reaches the world's floor.
    pub bare: usize,
    pub misses: Vec<String>,
}

/// The geometry alone, with no engine's limits. A warning is a failure.
pub fn compiled(built: &Built) -> Bsp {
    let wad = Wad::read(Wad::write(&built.textures)).expect("the WAD reads back");
    let wads = [ListedWad::new("city.wad".into(), Some(wad))];
    let mut options = Options::default();
    (options.no_vis, options.no_light) = (true, true);
    let watch = |event| {
        if let farlands_compile::Event::Warning(warning) = event {
            panic!("{warning}");
        }
    };
    let result = compile(&built.map, &wads, &options, watch);
    result.unwrap_or_else(|error| panic!("{error}")).bsp
}

/// A lid's height above its cube's floor.
fn rise(slope: u8, [east, south]: [f64; 2]) -> f64 {
    let (first, cubes) = match slope {
        0 => return 1.0,
        1..=8 => (1, 2),
        9..=40 => (9, 8),
        _ => (41, 1),
    };
    let along = [1.0 - south, south, 1.0 - east, east][usize::from((slope - first) / cubes)];
    (f64::from((slope - first) % cubes) + along) / f64::from(cubes)
}

pub fn landings(city: &City, frame: Frame, bsp: &Bsp) -> Landings {
    let walls = bsp.entities.iter().filter(|it| it.class() == b"func_wall");
    let models: Vec<usize> = [0]
        .into_iter()
        .chain(walls.filter_map(|it| it.brush_model()))
        .collect();
    let world = bsp.hull(0, 0).expect("there is a world");
    let (scale, middle) = (frame.scale(), frame.region().middle().map(f64::from));
    let mut landings = Landings::default();
    for column in frame.region().columns() {
        let records = city.column(column).map(|block| block.to_bytes());
        let top = records.iter().position(|record| record[7] != 0);
        let slope = top.map_or(0, |z| records[z][1] & 63);
        let mut is_wet = false;
        for spot in SPOTS {
            let x = (f64::from(column[0]) + spot[0] - middle[0]) * scale;
            let y = (middle[1] - f64::from(column[1]) - spot[1]) * scale;
            let lid = top.map_or(0.0, |z| {
                ((LEVELS - 1 - z) as f64 + rise(slope, spot)) * scale
            });
            let is_under = |model: &&usize| {
                let [low, high] = bsp.models[**model].bounds.map(|it| it.as_dvec3());
                (low.x..=high.x).contains(&x) && (low.y..=high.y).contains(&y)
            };
            let hulls = models
                .iter()
                .filter(is_under)
                .filter_map(|&it| bsp.hull(it, 0));
            let traces = hulls.map(|it| it.trace([x, y, 7.0 * scale], [x, y, -8.0]));
            let landed = traces.map(|trace| trace.end[2]).fold(f64::MIN, f64::max);
            let contents = [SLACK, -SLACK].map(|lift| world.contents([x, y, lid + lift]));
            is_wet = contents == [Contents::EMPTY, Contents::WATER];
            let expected = if is_wet { lid - scale } else { lid };
            if (landed - expected).abs() > SLACK {
                let miss = format!("column {column:?} at {spot:?}: {landed}, not {expected}");
                landings.misses.push(miss);
            }
        }
        *match top {
            None => &mut landings.bare,
            Some(_) if is_wet => &mut landings.water,
            Some(_) if slope != 0 => &mut landings.sloped,
            Some(_) => &mut landings.level,
        } += 1;
    }
    landings
}
