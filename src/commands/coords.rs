//! `farlands coords`.

use crate::console::{self, Failure};
use crate::flags::city::region;
use crate::flags::values::{integers, numbers};
use crate::report::city::JSON_VERSION;
use clap::{Args, ValueEnum};
use farlands_city::{Cube, Frame, Offset, Point, Region};
use farlands_goldsrc::DVec3;
use serde_json::json;

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// A cube, up to 255,255,5
    #[value(name = "8bit", alias = "8-bit")]
    Cube,
    /// A 64th of a cube, up to 16383,16383,383
    #[value(name = "14bit", alias = "14-bit")]
    Point,
    /// A position in the map that Farlands makes
    Map,
}

#[derive(Args)]
pub struct Coords {
    /// The coordinate
    #[arg(value_name = "X,Y,Z", allow_hyphen_values = true)]
    coordinate: String,
    /// Its form
    #[arg(long, value_name = "FORM", value_enum, ignore_case = true)]
    from: Form,
    /// The columns that the map holds; it is centred on them [default: 0,0,255,255]
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = region)]
    region: Option<Region>,
    /// Map units to a cube
    #[arg(long, value_name = "UNITS", default_value_t = Frame::PLAYER_SCALE)]
    scale: f64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Coords {
    fn point(&self, frame: Frame) -> Result<Point, Failure> {
        let whole = || {
            integers(&self.coordinate).ok_or_else(|| {
                Failure::call("a coordinate is three whole numbers with commas, like 105,119,4")
            })
        };
        let (point, bounds) = match self.from {
            Form::Cube => (
                Cube::new(whole()?).map(|cube| cube.at(Offset::default())),
                match Point::new(whole()?) {
                    Some(_) => "8-bit coordinates end at 255,255,5; try --from 14bit",
                    None => "8-bit coordinates run from 0,0,0 to 255,255,5",
                },
            ),
            Form::Point => (
                Point::new(whole()?),
                "14-bit coordinates run from 0,0,0 to 16383,16383,383",
            ),
            Form::Map => {
                let position = numbers(&self.coordinate)
                    .map_err(|error| Failure::call(format!("the position is wrong: {error}")))?;
                (
                    frame.to_point(DVec3::from_array(position)),
                    "it is 256 cubes across, and z runs from above 0 to 6 cubes; check --region and --scale",
                )
            }
        };
        let coordinate = self.coordinate.trim();
        point.ok_or_else(|| Failure::input(format!("{coordinate} is outside the world: {bounds}")))
    }
}

pub fn run(arguments: &Coords) -> Result<(), Failure> {
    let (region, scale) = (arguments.region.unwrap_or(Region::WORLD), arguments.scale);
    let frame = Frame::new(region, scale)
        .ok_or_else(|| Failure::call("--scale must be a number from 16 to 1024"))?;
    let point = arguments.point(frame)?;
    let (cube, offset, level) = (point.cube(), point.offset(), point.cube().level());
    let [x, y, z] = (frame.to_map(point) + 0.0).to_array();
    let is_zero = point.to_array() == [0; 3];
    if arguments.json {
        let report = json!({
            "version": JSON_VERSION,
            "cube": cube.to_array(),
            "offset": offset.to_array(),
            "point": point.to_array(),
            "zero": is_zero,
            "level": level.meaning(),
            "map": [x, y, z],
        });
        console::print(&format!("{report:#}"));
        return Ok(());
    }
    let map = match region {
        Region::WORLD => "the whole city".into(),
        _ if region.contains(cube.column()) => format!("columns {region}"),
        _ => format!("columns {region}, which it lies outside"),
    };
    console::print(&format!(
        "cube    {cube} in the 8-bit form\n\
         offset  {offset} from its top north-west corner\n\
         14-bit  {point}\n\
         level   {}, {}\n\
         map     {x} {y} {z} at {scale} units a cube, centred on {map}",
        level.number(),
        level.meaning(),
    ));
    if is_zero {
        console::print("zero    in a mission file, (0,0,0) means that the object has no place");
    }
    Ok(())
}
