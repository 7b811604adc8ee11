//! Makes Tiled's XML fit for the `tiled` crate.
//!
//! That crate unpacks layers without a bound, trusts `tilecount`, follows templates in circles and
//! refuses some old forms. So the tiles are taken out here, and the rest is brought up to date.

use super::MOST_TILES;
use super::data::{self, Patch};
use crate::error::{GridError, Problem, shown};
use crate::grid::Grid;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use std::collections::BTreeMap;

const DEEPEST: usize = 64;
const MOST_ELEMENTS: usize = 1 << 21;
/// The types of property that hold others.
const NESTING: [&str; 2] = ["class", "list"];

type Attributes = BTreeMap<String, String>;

#[derive(Default)]
pub struct Prepared {
    pub xml: Vec<u8>,
    /// For each tile layer, in the order of the file.
    pub layers: Vec<Vec<Patch>>,
    /// For each of a map's tilesets.
    pub first_gids: Vec<u32>,
    /// The path of each template, and how many objects name it.
    pub templates: BTreeMap<String, usize>,
}

struct Preparer<'a> {
    reader: Reader<&'a [u8]>,
    prepared: Prepared,
    layer: Attributes,
    tiles: usize,
}

fn xml(cause: impl ToString) -> Problem {
    Problem::Xml(shown(&cause.to_string()))
}

fn attributes(element: &BytesStart) -> Result<Attributes, Problem> {
    let mut all = element.attributes();
    all.with_checks(false);
    all.map(|attribute| {
        let attribute = attribute.map_err(xml)?;
        let key = String::from_utf8_lossy(attribute.key.as_ref()).into();
        Ok((key, attribute.unescape_value().map_err(xml)?.into()))
    })
    .collect()
}

fn number<T: std::str::FromStr + Default>(
    attributes: &Attributes,
    key: &str,
) -> Result<T, Problem> {
    attributes.get(key).map_or(Ok(T::default()), |text| {
        (text.trim().parse()).map_err(|_| xml(format!("{key} is `{text}`")))
    })
}

/// Refuses the numbers that would put something nowhere.
fn check_numbers(name: &[u8], own: &Attributes) -> Result<(), Problem> {
    let keys: &[&str] = match name {
        b"object" => &["x", "y", "width", "height", "rotation"],
        b"layer" | b"objectgroup" | b"group" => &["offsetx", "offsety"],
        b"polygon" | b"polyline" => &["points"],
        b"map" => &["tilewidth", "tileheight"],
        _ => &[],
    };
    for (key, text) in keys.iter().filter_map(|&key| own.get_key_value(key)) {
        let is_sound = |n: f32| n.is_finite() && (n > 0.0 || name != b"map");
        let mut words = text.split([',', ' ']);
        if let Some(word) = words.find(|word| word.parse().is_ok_and(|n| !is_sound(n))) {
            return Err(Problem::BadNumber {
                key: key.clone(),
                found: shown(word),
            });
        }
    }
    Ok(())
}

/// Fills in what old files lack, and drops what is of no use here and could do harm.
fn mend(name: &[u8], own: &mut Attributes, is_map: bool) -> Result<(), Problem> {
    let mut fill = |pairs: &[(&str, &str)]| {
        for &(key, value) in pairs {
            own.entry(key.into()).or_insert_with(|| value.into());
        }
    };
    match name {
        b"map" => fill(&[("version", "1.0"), ("orientation", "orthogonal")]),
        b"image" => fill(&[("source", ""), ("width", "0"), ("height", "0")]),
        b"tileset" => fill(&[("columns", "0")]),
        _ => {}
    }
    match (name, own.get("orientation")) {
        (b"map", Some(kind)) if kind != "orthogonal" => {
            return Err(Problem::NotOrthogonal(shown(kind)));
        }
        (b"tileset", _) => _ = own.insert("tilecount".into(), "0".into()),
        // The crate lets a template's `type` win over an object's `class`, as Tiled 1.9 spells it.
        (b"object", _) => {
            if let Some(class) = own.remove("class") {
                own.entry("type".into()).or_insert(class);
            }
        }
        // Only that it is a text matters.
        (b"text", _) => own.clear(),
        _ => {}
    }
    own.retain(|key, value| match key.as_str() {
        "color" | "backgroundcolor" | "tintcolor" => false,
        "trans" => value.is_ascii(),
        "template" => is_map,
        // Every property is read as text, whatever type its author gave it.
        "type" if name == b"property" => NESTING.contains(&value.as_str()),
        _ => true,
    });
    for key in ["source", "template"] {
        own.entry(key.into())
            .and_modify(|path| *path = path.replace('\\', "/"));
    }
    if let Some(points) = own.get_mut("points") {
        *points = points.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    // The file's own line ends are plain by now, but not those that were escaped.
    if let Some(value) = own.get_mut("value").filter(|value| value.contains('\r')) {
        *value = value.replace("\r\n", "\n").replace('\r', "\n");
    }
    check_numbers(name, own)
}

impl<'a> Preparer<'a> {
    fn next(&mut self) -> Result<Event<'a>, Problem> {
        match self.reader.read_event() {
            Ok(Event::Eof) | Err(quick_xml::Error::UnexpectedEof(_)) => {
                Err(Problem::CutShort("before its XML does"))
            }
            event => event.map_err(xml),
        }
    }

    /// Reads to the end of an element, and gives its text.
    fn text(&mut self) -> Result<String, Problem> {
        let mut text = String::new();
        loop {
            match self.next()? {
                Event::Text(part) => text += &part.unescape().map_err(xml)?,
                Event::CData(part) => text += &String::from_utf8_lossy(&part),
                Event::Start(inner) => _ = self.reader.read_to_end(inner.name()).map_err(xml)?,
                Event::End(_) => return Ok(text),
                _ => {}
            }
        }
    }

    /// Reads to the end of a `data` or a `chunk`. `format` is that of the `data`.
    fn patch(&mut self, format: &Attributes, chunk: Option<Attributes>) -> Result<(), Problem> {
        let layer = shown(self.layer.get("name").map_or("", String::as_str));
        let fault = |cause: String| Problem::LayerData {
            layer: layer.clone(),
            cause: shown(&cause),
        };
        let (mut text, mut gids, mut depth, mut has_chunks) = (String::new(), Vec::new(), 0, false);
        loop {
            match self.next()? {
                Event::Start(element) if element.name().as_ref() == b"chunk" && chunk.is_none() => {
                    self.patch(format, Some(attributes(&element)?))?;
                    has_chunks = true;
                }
                Event::Start(tile) => {
                    gids.push(number(&attributes(&tile)?, "gid")?);
                    depth += 1;
                }
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                Event::Text(part) => text += &part.unescape().map_err(xml)?,
                Event::CData(part) => text += &String::from_utf8_lossy(&part),
                _ => {}
            }
        }
        if has_chunks || (gids.is_empty() && text.trim().is_empty()) {
            return Ok(());
        }
        let area = chunk.as_ref().unwrap_or(&self.layer);
        let size: [usize; 2] = [number(area, "width")?, number(area, "height")?];
        let count = size[0].saturating_mul(size[1]);
        self.tiles = self.tiles.saturating_add(count);
        if count > Grid::MAX_CELLS {
            return Err(Problem::Size {
                width: size[0],
                height: size[1],
            });
        } else if self.tiles > MOST_TILES {
            return Err(Problem::TooMany {
                what: "tiles in its layers",
                most: MOST_TILES,
            });
        }
        if let Some(encoding) = format.get("encoding") {
            let compression = format.get("compression").map_or("", String::as_str);
            gids = data::decode(&text, encoding, compression, count).map_err(fault)?;
        }
        if gids.len() != count {
            let found = if gids.len() > count {
                "more".into()
            } else {
                gids.len().to_string()
            };
            return Err(fault(format!(
                "{} x {} cells need {count}, and there are {found}",
                size[0], size[1]
            )));
        }
        let corner = [
            number::<i32>(area, "x")?.into(),
            number::<i32>(area, "y")?.into(),
        ];
        if let Some(patches) = self.prepared.layers.last_mut() {
            patches.push(Patch { corner, size, gids });
        }
        Ok(())
    }

    fn run(&mut self, root: &str) -> Result<(), Problem> {
        let (mut writer, mut elements) = (Writer::new(Vec::new()), 0);
        let mut path: Vec<Vec<u8>> = Vec::new();
        loop {
            let element = match self.next()? {
                Event::Start(element) => element,
                Event::End(end) => {
                    writer.write_event(Event::End(end)).map_err(xml)?;
                    path.pop();
                    if path.is_empty() {
                        break;
                    }
                    continue;
                }
                _ => continue,
            };
            let (name, mut own) = (element.name(), attributes(&element)?);
            // Only layers that the crate will list may be counted.
            let is_among_layers = |path: &[Vec<u8>]| path.iter().skip(1).all(|up| up == b"group");
            match (name.as_ref(), path.split_last()) {
                (other, None) if other != root.as_bytes() => {
                    return Err(xml(format!(
                        "it holds a <{}>, not a <{root}>",
                        String::from_utf8_lossy(other)
                    )));
                }
                (b"data", Some((parent, above)))
                    if parent == b"layer" && is_among_layers(above) =>
                {
                    self.patch(&own, None)?;
                    continue;
                }
                (b"layer", _) if is_among_layers(&path) => {
                    self.layer = own.clone();
                    self.prepared.layers.push(Vec::new());
                }
                (b"data" | b"layer" | b"wangsets" | b"animation", _) => {
                    self.reader.read_to_end(name).map_err(xml)?;
                    continue;
                }
                (b"tileset", Some((_, []))) => {
                    self.prepared.first_gids.push(number(&own, "firstgid")?)
                }
                _ => {}
            }
            elements += 1;
            if path.len() == DEEPEST {
                return Err(Problem::TooMany {
                    what: "elements within each other",
                    most: DEEPEST,
                });
            } else if elements > MOST_ELEMENTS {
                return Err(Problem::TooMany {
                    what: "elements",
                    most: MOST_ELEMENTS,
                });
            }
            // A property of several lines has them as its text, in place of a value.
            let is_text = name.as_ref() == b"property"
                && !own.contains_key("value")
                && !own
                    .get("type")
                    .is_some_and(|kind| NESTING.contains(&&**kind));
            if is_text {
                own.insert("value".into(), self.text()?);
            }
            mend(name.as_ref(), &mut own, root == "map")?;
            if let Some(template) = own.get("template") {
                *self.prepared.templates.entry(template.clone()).or_default() += 1;
            }

            let mut mended = element.clone();
            mended.clear_attributes();
            mended.extend_attributes(
                own.iter()
                    .map(|(key, value)| (key.as_str(), value.as_str())),
            );
            // The crate would take the end tag of a tileset that is only named for that of the map.
            let is_named =
                name.as_ref() == b"tileset" && own.contains_key("source") && !path.is_empty();
            if is_named {
                self.reader.read_to_end(name).map_err(xml)?;
            }
            let event = if is_named || is_text {
                Event::Empty(mended)
            } else {
                path.push(name.as_ref().into());
                Event::Start(mended)
            };
            writer.write_event(event).map_err(xml)?;
        }
        self.prepared.xml = writer.into_inner();
        Ok(())
    }
}

/// `root` is the element that the file must hold.
pub fn prepare(text: &str, root: &str) -> Result<Prepared, GridError> {
    let mut reader = Reader::from_str(text);
    reader.expand_empty_elements(true);
    let mut preparer = Preparer {
        reader,
        prepared: Prepared::default(),
        layer: Attributes::new(),
        tiles: 0,
    };
    if !text.trim_start().is_empty() && !text.trim_start().starts_with('<') {
        return Err(xml("it is no XML; a JSON map must be saved as .tmx").into());
    }
    preparer.run(root).map_err(|problem| {
        let before = text.bytes().take(preparer.reader.buffer_position());
        problem.at(before.filter(|&byte| byte == b'\n').count() as u32 + 1, 0)
    })?;
    Ok(preparer.prepared)
}
