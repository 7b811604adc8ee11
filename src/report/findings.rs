//! What a check has found, for people and for programs.

use super::json::VERSION;
use crate::console::{counted, located};
use crate::flags::check::CheckFlags;
use crate::flags::compile::Flags;
use farlands_goldsrc::bsp::Bsp;
use farlands_load::{PlacedFinding, check_bsp};
use farlands_release::{Rule, Severity};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

/// Doubts of one kind that are shown in full.
const MOST_SHOWN: usize = 10;

#[derive(Clone, Copy)]
pub struct Counts {
    pub faults: usize,
    pub doubts: usize,
}

impl Counts {
    fn new(severities: impl ExactSizeIterator<Item = Severity>) -> Self {
        let all = severities.len();
        let faults = severities.filter(|&own| own == Severity::Fault).count();
        Self {
            faults,
            doubts: all - faults,
        }
    }

    pub fn of(findings: &[PlacedFinding]) -> Self {
        Self::new(findings.iter().map(|own| own.severity))
    }

    /// A level `is_fresh` if a compile has just judged its keys and textures.
    pub fn of_bsp(bsp: &Bsp, path: &Path, flags: &Flags, is_fresh: bool) -> Self {
        // With no FGD to read, this cannot fail.
        let options = CheckFlags::default().options(flags).unwrap_or_default();
        let findings = check_bsp(bsp, path, &options, is_fresh);
        Self::new(findings.iter().map(|own| own.severity))
    }

    /// Such as `1 fault and 0 doubts`.
    pub fn words(self) -> String {
        format!(
            "{} and {}",
            counted(self.faults, "fault"),
            counted(self.doubts, "doubt")
        )
    }

    /// A compile's line.
    pub fn summary(self) -> String {
        let more = if self.faults + self.doubts > 0 {
            "; `farlands check` lists them"
        } else {
            ""
        };
        format!("Play: {}{more}\n", self.words())
    }

    pub fn json(self) -> Value {
        json!({ "faults": self.faults, "doubts": self.doubts })
    }
}

/// A finding with its place in a file, but without that file's name and its line.
pub fn sentence(finding: &PlacedFinding) -> String {
    match finding.place.entity {
        Some(_) => format!("{}: {}", finding.place, finding.message),
        None => finding.message.clone(),
    }
}

pub fn text(file: &Path, findings: &[PlacedFinding], folds: bool) -> String {
    let (mut text, mut doubts) = (String::new(), BTreeMap::<Rule, usize>::new());
    for finding in findings {
        let earlier = doubts.entry(finding.rule).or_default();
        *earlier += usize::from(finding.severity == Severity::Doubt && folds);
        if *earlier <= MOST_SHOWN {
            let line = located(file, finding.place.line, &sentence(finding));
            text += &format!("{}: {line}\n", finding.severity.name());
        }
    }
    for (rule, count) in doubts.into_iter().filter(|&(_, count)| count > MOST_SHOWN) {
        let more = format!(
            "{} more of the kind {}; --all-warnings shows each",
            count - MOST_SHOWN,
            rule.name()
        );
        text += &format!("doubt: {}\n", located(file, 0, &more));
    }
    text + &located(file, 0, &Counts::of(findings).words())
}

pub fn json(file: &Path, findings: &[PlacedFinding], is_ok: bool) -> String {
    let finding = |finding: &PlacedFinding| {
        let (place, entity) = (&finding.place, finding.place.entity.as_ref());
        json!({
            "severity": finding.severity.name(),
            "kind": finding.rule.name(),
            "line": (place.line > 0).then_some(place.line),
            "entity": entity.map(|(index, _)| index),
            "class": entity.map(|(_, class)| class),
            "brush": place.brush,
            "key": finding.key,
            "position": place.position.map(|point| point.to_array()),
            "message": finding.message,
        })
    };
    let mut report = Counts::of(findings).json();
    (report["version"], report["ok"]) = (VERSION.into(), is_ok.into());
    report["file"] = file.to_string_lossy().into();
    report["findings"] = findings.iter().map(finding).collect();
    format!("{report:#}")
}
