//! `NAME.steps`: each step that has run on a map, with its options and how it ended.
//!
//! It holds the checksums of the map and the BSP that it tells of, and the map's folder.

use super::step::Step;
use crate::console::{Failure, located};
use farlands_goldsrc::plain_text;
use farlands_load::{Cause, Output, checksum, peek};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const VERSION: u64 = 1;
const MAX_BYTES: usize = 16 << 20;

/// Options whose value is a path. The next step may run in another folder.
pub const PATH_OPTIONS: [&str; 8] = [
    "--wad-config-file",
    "--null-file",
    "--mod",
    "--wad",
    "--wad-dir",
    "--hull-file",
    "--lights",
    "--output",
];

#[derive(Clone, PartialEq)]
pub enum Outcome {
    Done,
    /// The first step met a leak or a limit, and left it to the next.
    PutOff,
    /// It was done, but to a map that has been edited since. Only its flags still count.
    Outdated,
    Failed(String),
}

impl Outcome {
    pub fn failed(failure: &Failure) -> Self {
        Self::Failed(failure.message.lines().next().unwrap_or_default().into())
    }
}

#[derive(Clone, Default)]
pub struct Record {
    steps: BTreeMap<Step, (Vec<String>, Outcome)>,
    /// A record need not have one. Then the times of its files tell what has changed since.
    subject: Option<Subject>,
}

/// What a record tells of.
#[derive(Clone)]
pub struct Subject {
    pub folder: PathBuf,
    /// Checksums; `None` for a file that was not there.
    pub map: Option<u32>,
    pub bsp: Option<u32>,
}

impl Record {
    /// Whether a file is one, sound or not, and so may be written anew.
    pub fn is_one(file: &[u8]) -> bool {
        plain_text(file).trim_ascii_start().starts_with(b"{")
    }

    /// An empty record if there is no file.
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let bytes = match peek(path, MAX_BYTES) {
            Err(error) if matches!(*error.cause, Cause::Read(_)) => return Ok(Self::default()),
            // One that is too large is damaged.
            read => read.unwrap_or_default(),
        };
        let value: Value = serde_json::from_slice(&plain_text(&bytes)).unwrap_or_default();
        let cause = match (value["version"].as_u64(), Self::of(&value)) {
            (Some(VERSION), Some(record)) => return Ok(record),
            (Some(version), _) if version > VERSION => {
                "a later Farlands wrote this record of the steps so far"
            }
            _ => "this record of the steps so far is damaged",
        };
        let message = format!("{cause}; run csg, which writes it anew");
        Err(Failure::input(located(path, 0, &message)))
    }

    fn of(record: &Value) -> Option<Self> {
        let entry = |(name, entry): (&String, &Value)| {
            let step = Step::ALL.into_iter().find(|step| step.name() == name)?;
            let options = entry["options"].as_array()?.iter();
            let options: Option<Vec<String>> = options
                .map(|option| Some(option.as_str()?.into()))
                .collect();
            let outcome = match entry["outcome"].as_str()? {
                "done" => Outcome::Done,
                "put off" => Outcome::PutOff,
                _ => Outcome::Failed(entry["cause"].as_str()?.replace(char::is_control, " ")),
            };
            Some((step, (options?, outcome)))
        };
        let steps = record["steps"].as_object()?.iter().map(entry);
        let checksum = |key: &str| u32::try_from(record[key].as_u64()?).ok();
        Some(Self {
            steps: steps.collect::<Option<_>>()?,
            subject: record["folder"].as_str().map(|folder| Subject {
                folder: folder.into(),
                map: checksum("map"),
                bsp: checksum("bsp"),
            }),
        })
    }

    pub fn save(&self, output: &Output, subject: &Subject) -> Result<(), Failure> {
        let entry = |(step, (options, outcome)): (&Step, &(Vec<String>, Outcome))| {
            let entry = match outcome {
                Outcome::Done => json!({ "options": options, "outcome": "done" }),
                Outcome::PutOff | Outcome::Outdated => {
                    json!({ "options": options, "outcome": "put off" })
                }
                Outcome::Failed(cause) => {
                    json!({ "options": options, "outcome": "failed", "cause": cause })
                }
            };
            (step.name(), entry)
        };
        let record = json!({
            "version": VERSION,
            "folder": subject.folder.to_string_lossy(),
            "map": subject.map,
            "bsp": subject.bsp,
            "steps": self.steps.iter().map(entry).collect::<Value>(),
        });
        Ok(output.save(format!("{record:#}\n").as_bytes())?)
    }

    /// Follows a map that has been copied or moved to a folder: paths within its old one lead into
    /// the new one. An output elsewhere belongs to the old map, and is dropped and returned.
    pub fn move_to(&mut self, folder: &Path) -> Option<PathBuf> {
        let old = self.subject.as_ref().map(|subject| subject.folder.clone());
        if old.as_deref() == Some(folder) {
            return None;
        }
        let mut dropped = None;
        for (options, _) in self.steps.values_mut() {
            options.retain_mut(|option| {
                let pair = option.split_once('=');
                let Some((name, path)) = pair.filter(|(name, _)| PATH_OPTIONS.contains(name))
                else {
                    return true;
                };
                match Path::new(path).strip_prefix(old.as_deref().unwrap_or(folder)) {
                    Ok(rest) => *option = format!("{name}={}", folder.join(rest).display()),
                    Err(_) if name == "--output" => {
                        dropped = Some(path.into());
                        return false;
                    }
                    Err(_) => {}
                }
                true
            });
        }
        dropped
    }

    /// The BSP that the steps were told to write.
    pub fn output(&self) -> Option<PathBuf> {
        let options = self.steps.values().flat_map(|(options, _)| options);
        let mut outputs = options.filter_map(|option| option.strip_prefix("--output="));
        outputs.next_back().map(PathBuf::from)
    }

    /// Whether the map and the BSP are each other than the record at `path` has them.
    pub fn changes(&self, path: &Path, [map, bsp]: [&Path; 2]) -> [bool; 2] {
        let time = |file: &Path| file.metadata().and_then(|about| about.modified()).ok();
        let has_changed = |file: &Path, then: Option<Option<u32>>| match then {
            _ if self.is_empty() || !file.exists() => false,
            Some(then) => checksum(file) != then,
            None => time(file) > time(path),
        };
        let subject = self.subject.as_ref();
        [
            has_changed(map, subject.map(|own| own.map)),
            has_changed(bsp, subject.map(|own| own.bsp)),
        ]
    }

    /// Keeps the flags, for an edited map that no step has built or failed on.
    pub fn put_off(&mut self) {
        for (_, outcome) in self.steps.values_mut() {
            *outcome = match outcome {
                Outcome::Done | Outcome::Outdated => Outcome::Outdated,
                _ => Outcome::PutOff,
            };
        }
    }

    /// Takes what was done before an edit of the map to hold after it.
    pub fn settle(&mut self) {
        let outcomes = self.steps.values_mut().map(|(_, outcome)| outcome);
        for outcome in outcomes.filter(|outcome| **outcome == Outcome::Outdated) {
            *outcome = Outcome::Done;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// New geometry undoes vis and light.
    pub fn set(&mut self, step: Step, options: Vec<String>, outcome: Outcome) {
        if step < Step::Vis {
            self.steps.retain(|&other, _| other < step);
        }
        self.steps.insert(step, (options, outcome));
    }

    pub fn has(&self, step: Step) -> bool {
        self.steps.contains_key(&step)
    }

    pub fn has_only(&self, step: Step) -> bool {
        self.steps.len() == 1 && self.has(step)
    }

    /// Whether the BSP is still not the map's, as no step has built it since the first.
    pub fn is_put_off(&self) -> bool {
        let outcomes = || self.steps.values().map(|(_, outcome)| outcome);
        outcomes().any(|outcome| matches!(outcome, Outcome::PutOff | Outcome::Outdated))
            && !outcomes().any(|outcome| *outcome == Outcome::Done)
    }

    pub fn failure_before(&self, step: Step) -> Option<(Step, &str)> {
        self.steps
            .range(..step)
            .find_map(|(&step, (_, outcome))| match outcome {
                Outcome::Failed(cause) => Some((step, cause.as_str())),
                _ => None,
            })
    }

    pub fn options_before(&self, step: Step) -> Vec<String> {
        let earlier = self.steps.range(..step);
        earlier
            .flat_map(|(_, (options, _))| options.clone())
            .collect()
    }
}
