use super::keywords::{Rule, Takes};
use super::lines::{Line, first_word, lines};
use super::{Command, MissionNote, MissionObject, Missions, Section};
use crate::coords::{Coordinate, Cube, Point, Zero, triple};

impl Missions {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Reads a `MISSION.INI`.
    pub fn read(file: &[u8]) -> Result<Self, MissionNote> {
        if file.len() > Self::MAX_BYTES {
            let message =
                "it is over the 4 MiB that such a file may have; check that it is the right one";
            return Err(MissionNote::new(0, message));
        }
        let lines = lines(file)?;
        let sections = lines.chunk_by(|_, next| !next.starts_section());
        let sections = sections.map(section).collect::<Result<Vec<_>, _>>()?;
        if sections.is_empty() {
            let message = "it holds no missions; start a section with a line like `[1]`";
            return Err(MissionNote::new(0, message));
        }
        Ok(Self { sections })
    }
}

fn section(lines: &[Line]) -> Result<Section, MissionNote> {
    let (mut section, mut rest) = heading(lines)?;
    let unended = |list: &str| {
        lines[lines.len() - 1].fault(format!(
            "section [{}] stops here, in its {list}; end them with a line `-1`, or replace the \
             file if it is cut short",
            section.number
        ))
    };
    let mut list = |name: &str| {
        let end = rest.iter().position(Line::is_end);
        let (list, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.get(1..).unwrap_or_default();
        (list, end.map(drop).ok_or_else(|| unended(name)))
    };
    let (objects, objects_end) = list("objects");
    let (commands, commands_end) = list("commands");
    section.objects = objects.iter().map(object).collect::<Result<_, _>>()?;
    objects_end?;
    section.commands = commands.iter().map(command).collect::<Result<_, _>>()?;
    commands_end?;
    if let Some(stray) = rest.iter().find(|line| !line.is_end()) {
        return Err(stray.fault(
            "this follows the `-1` that ends the commands; move it, or start a section with a \
             line like `[2]`",
        ));
    }
    section.warnings = section.oddities();
    Ok(section)
}

/// A section's number, title and map, and the lines after them.
fn heading(lines: &[Line]) -> Result<(Section, &[Line]), MissionNote> {
    let first = &lines[0];
    let bracketed = first
        .text
        .strip_prefix('[')
        .and_then(|it| it.split_once(']'));
    let (number, beside) = bracketed.ok_or_else(|| {
        first.fault("a section must start here, with a line like `[1]`; is this GTA's MISSION.INI?")
    })?;
    let number = first.integer(number).map_err(|_| {
        first.fault("a section is named by a number, like `[1]`; is this GTA's MISSION.INI?")
    })?;
    let (line, text, mut rest) = match lines {
        [_, line, rest @ ..] if beside.is_empty() => (line, line.text.as_str(), rest),
        _ => (first, beside, &lines[1..]),
    };
    // A title may hold commas, so the fields are counted from the right.
    let mut fields = text.trim_end_matches(',').rsplitn(4, ',').map(str::trim);
    let [Some(_), Some(map), Some(_), Some(title)] = [(); 4].map(|()| fields.next()) else {
        return Err(line.fault(
            "a section's heading must follow its number, like `Easy City, 1, city.cmp, 0,`; add it",
        ));
    };
    if let [settings, after @ ..] = rest
        && !settings.is_end()
        && settings.integers(&settings.text).is_ok()
    {
        rest = after;
    }
    let section = Section {
        number,
        title: title.into(),
        map: map.into(),
        ..Section::default()
    };
    Ok((section, rest))
}

fn object(line: &Line) -> Result<MissionObject, MissionNote> {
    let malformed = || {
        line.fault(
            "an object is written like `12 (105,119,4) PLAYER 0 256`; correct it, or put a line \
             `-1` before the first command",
        )
    };
    let (head, rest) = line.text.split_once('(').ok_or_else(malformed)?;
    let (inside, tail) = rest.split_once(')').ok_or_else(malformed)?;
    let (id, is_kept) = match line.integers(head)?[..] {
        [id] => (id, false),
        [id, flag] => (id, flag != 0),
        _ => return Err(malformed()),
    };
    let written: Result<Vec<_>, _> = inside.split(',').map(|word| line.integer(word)).collect();
    let written: [i64; 3] = written?.try_into().map_err(|_| {
        line.fault("a coordinate has three numbers, like `(105,119,4)`; correct it")
    })?;
    let (keyword, numbers) = line.call(tail)?;
    let point = Point::new(written).ok_or_else(|| {
        line.fault(format!(
            "{} is outside the world, which runs from (0,0,0) to (255,255,5) in the 8-bit form \
             and to (16383,16383,383) in the 14-bit form; correct it",
            triple(written)
        ))
    })?;
    let cube = Cube::new(written).map(Coordinate::Cube);
    let point = Coordinate::Point(point);
    let (at, is_ambiguous) = match Rule::of(&keyword).unwrap_or(Rule::UNKNOWN).takes {
        _ if written == [0; 3] => (Some(Coordinate::Zero(Zero)), false),
        Takes::Cubes => (cube, false),
        Takes::Points => (Some(point), cube.is_some()),
        Takes::Either => (cube.or(Some(point)), cube.is_some()),
    };
    Ok(MissionObject {
        line: line.number,
        id,
        is_kept,
        written,
        at,
        is_ambiguous,
        keyword,
        numbers,
    })
}

fn command(line: &Line) -> Result<Command, MissionNote> {
    if line.text.contains('(') {
        return Err(
            line.fault("this object stands among the commands; move it above the first `-1`")
        );
    }
    let (label, rest) = first_word(&line.text);
    let label = line.integer(label)?;
    let (keyword, numbers) = line.call(rest)?;
    Ok(Command {
        line: line.number,
        label,
        keyword,
        numbers,
    })
}
