//! Warnings about a section, by itself and in its city.

use super::keywords::{self, Rule, Sense};
use super::{Command, MissionNote, MissionObject, Section};
use crate::block::{Kind, Slope};
use crate::city::City;
use crate::coords::{Coordinate, Cube, Point};
use crate::volume::{Fill, Volume};
use std::collections::HashMap;

const COMMAND_NUMBERS: usize = 5;

impl Section {
    pub(super) fn oddities(&self) -> Vec<MissionNote> {
        // Going backwards leaves the first line of each.
        let objects = self.objects.iter().rev();
        let ids: HashMap<i64, u32> = objects.map(|it| (it.id, it.line)).collect();
        let commands = self.commands.iter().rev();
        let labels: HashMap<i64, u32> = commands.map(|it| (it.label, it.line)).collect();
        let mut notes = Vec::new();
        for object in &self.objects {
            let remarks = object.remarks(ids[&object.id], &labels);
            notes.extend(remarks.into_iter().flatten().map(|it| object.note(it)));
        }
        for command in &self.commands {
            let Command { keyword, label, .. } = command;
            let remarks = command.remarks(labels[label]).into_iter().flatten();
            notes.extend(
                remarks.map(|it| MissionNote::new(command.line, format!("{keyword} {label} {it}"))),
            );
        }
        notes
    }

    /// Warnings for objects that are beyond a city's edge, or buried in it.
    pub fn misplaced(&self, volume: &Volume) -> Vec<MissionNote> {
        let note = |object: &MissionObject| Some(object.note(object.trouble(volume)?));
        self.objects.iter().filter_map(note).collect()
    }
}

fn miscount(found: usize, usual: Option<usize>) -> Option<String> {
    let usual = usual.filter(|&usual| usual != found)?;
    Some(format!(
        "should have {usual} numbers, and has {found}; the game may misread what follows"
    ))
}

impl MissionObject {
    fn remarks(&self, first_line: u32, labels: &HashMap<i64, u32>) -> [Option<String>; 5] {
        let rule = Rule::of(&self.keyword);
        let unknown = rule.is_none().then(|| {
            let form = self.at.map_or("no form", Coordinate::form);
            let doubt = if self.is_ambiguous {
                ", though it is ambiguous"
            } else {
                ""
            };
            format!("has an unknown keyword; it is kept, with its coordinate read as {form}{doubt}")
        });
        let form = match (self.at, Point::new(self.written)) {
            (None, Some(point)) => Some(format!(
                "is out of range: this keyword takes the 8-bit form, which ends at (255,255,5), so \
                 it gets no place; read as 14-bit it would be in cube {}",
                point.cube()
            )),
            (Some(Coordinate::Point(point)), _) if self.is_ambiguous => Some(format!(
                "is ambiguous: this keyword takes the 14-bit form, which puts it in cube {}; if \
                 the numbers name a cube, multiply them by 64",
                point.cube()
            )),
            _ => None,
        };
        let label = self.numbers.first().filter(|&label| {
            *label >= 0 && !labels.contains_key(label) && keywords::names_a_label(&self.keyword)
        });
        [
            unknown,
            form,
            miscount(self.numbers.len(), rule.and_then(|rule| rule.numbers)),
            (first_line != self.line)
                .then(|| format!("has the id of line {first_line}; renumber one")),
            label.map(|label| format!("starts label {label}, which no command has")),
        ]
    }

    fn trouble(&self, volume: &Volume) -> Option<String> {
        let (city, home) = (volume.city(), self.home()?);
        if city.stored(home.column()).is_empty() {
            return Some("is out of range: the city has nothing in that column".into());
        }
        let is_solid =
            |cube: Cube| volume.fill(cube) == Fill::Solid && volume.slope(cube) == Slope::LEVEL;
        let is_on_lid = self.at?.point()?.offset().to_array()[2] == 0;
        let cube = match self.sense() {
            // No cube is above level 0, and a thing there stands on the roof.
            Sense::StandsOn if self.written[2] == 0 => return None,
            Sense::Near if is_on_lid => home.above().filter(|_| is_solid(home))?,
            Sense::StandsOn | Sense::Near => home,
            Sense::Wall => return None,
        };
        is_solid(cube).then(|| format!("is buried: cube {cube} is {}", burier(city, cube)))
    }
}

fn burier(city: &City, cube: Cube) -> &'static str {
    match city[cube].kind() {
        Kind::Building => "in a building",
        _ => "under the ground",
    }
}

impl Command {
    fn remarks(&self, first_line: u32) -> [Option<String>; 3] {
        let is_known = keywords::is_command(&self.keyword);
        [
            (!is_known).then(|| "has an unknown keyword; it is kept".into()),
            miscount(self.numbers.len(), is_known.then_some(COMMAND_NUMBERS)),
            (first_line != self.line)
                .then(|| format!("has the label of line {first_line}; renumber one")),
        ]
    }
}
