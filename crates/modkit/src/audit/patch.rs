//! Puts one named constant at every world bound, and joins that with the relay's edits.

use super::code::Code;
use super::relay::{self, Definition};
use super::sites::Site;
use super::{Audit, Change, Kind, Source, slashed};
use crate::text::Edit;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

const HEADER: &str = "farlands_world.h";

/// By path, each file that changes, with its edits.
pub(super) type Edits<'a> = BTreeMap<&'a Path, (&'a Source, Vec<Edit>)>;

/// A macro of the header.
struct Constant {
    kind: Kind,
    name: &'static str,
    comment: &'static str,
}

const CONSTANTS: [Constant; 2] = [
    Constant {
        kind: Kind::WorldBound,
        name: "FARLANDS_WORLD_BOUND",
        comment: "Units from the origin to the edge of the world. delta.lst must reach as far.",
    },
    Constant {
        kind: Kind::TraceLength,
        name: "FARLANDS_TRACE_LENGTH",
        comment: "Units from one corner of the world to the opposite one.",
    },
];

impl Change<'_> {
    /// Whether it is a header that a patch adds, and not one of the mod's own files.
    pub fn is_header(&self) -> bool {
        self.path.ends_with(HEADER) || relay::is_own(&self.path)
    }

    /// Whether the file held nothing but the lines that an earlier patch put in that header.
    pub fn was_generated(&self) -> bool {
        if relay::is_own(&self.path) {
            return self.old.is_some_and(relay::is_unedited);
        }
        let is_ours = |line: &str| {
            let number = |name: &str| line.strip_prefix("#define ")?.strip_prefix(name);
            let is_number = |word: &str| word.trim().trim_end_matches('f').parse::<f64>().is_ok();
            CONSTANTS.iter().any(|own| {
                line.strip_prefix("// ") == Some(own.comment)
                    || number(own.name).is_some_and(is_number)
            })
        };
        let text = self.old.map(String::from_utf8_lossy).unwrap_or_default();
        text.starts_with("// ")
            && text
                .split(['\r', '\n'])
                .all(|line| line.is_empty() || is_ours(line))
    }
}

/// What [`Audit::patch`] changes beside the world bounds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PatchOptions {
    /// Let every shot and probe of [`Kind::TraceLength`] cross the world. That changes play.
    pub trace_lengths: bool,
    /// Add the relay that carries effects and sounds beyond ±4096. If there are [`Audit::obstacles`],
    /// nothing at all is changed.
    pub far_effects: bool,
}

/// What a patch needs to know of a file.
#[derive(Debug)]
pub(super) struct Patchable<'a> {
    pub source: &'a Source,
    pub definitions: Vec<Definition>,
    /// Each site's kind and bytes, and whether its value is negative.
    sites: Vec<(Kind, Range<usize>, bool)>,
    includes: Vec<Range<usize>>,
    has_header: bool,
}

impl<'a> Patchable<'a> {
    pub fn new(code: &Code<'a>, sites: Vec<Site>) -> Self {
        let site = |site: Site| {
            (
                site.kind,
                code.span(&site.quantity.run),
                site.quantity.value < 0.0,
            )
        };
        let is_ours = |at: usize| {
            CONSTANTS
                .iter()
                .any(|constant| code.text(at) == constant.name.as_bytes())
        };
        Self {
            source: code.source,
            definitions: relay::definitions(code),
            has_header: !sites.is_empty() && (0..code.tokens.len()).any(is_ours),
            sites: sites.into_iter().map(site).collect(),
            includes: code.includes.clone(),
        }
    }

    /// Includes the header after the file's own, as a precompiled one must come first.
    pub fn include(&self, header: &Path, edited: Range<usize>) -> Edit {
        let text = &self.source.text;
        let covers = |own: &&Range<usize>| own.start <= edited.start && own.end >= edited.end;
        let at = self
            .includes
            .iter()
            .rfind(covers)
            .map_or(text.start, |own| own.start);
        let folder = self.source.path.parent().unwrap_or(Path::new(""));
        let shared = folder
            .iter()
            .zip(header)
            .take_while(|(a, b)| a == b)
            .count();
        let up = folder
            .iter()
            .skip(shared)
            .map(|_| Component::ParentDir.as_os_str());
        let path: PathBuf = up.chain(header.iter().skip(shared)).collect();
        (
            at..at,
            format!("#include \"{}\"{}", slashed(&path), text.line_end()),
        )
    }
}

impl<'a> Audit<'a> {
    /// The files that change, the headers first. They keep their line ends and encoding. Once
    /// they are saved, the same audit and patch change nothing more.
    pub fn patch(&self, options: &PatchOptions) -> Vec<Change<'a>> {
        if options.far_effects && !self.obstacles().is_empty() {
            return Vec::new();
        }
        let wanted = &CONSTANTS[..1 + usize::from(options.trace_lengths)];
        let mut sources = self.files.iter().map(|file| file.source);
        let header = sources.find(|source| source.path.ends_with(HEADER));
        let header_path = header.map_or(Path::new(HEADER), |source| &source.path);
        let (mut edits, mut used) = (Edits::new(), BTreeSet::new());
        let mut line_end = header.map(|source| source.text.line_end());
        for file in &self.files {
            let mut own = Vec::new();
            for (kind, span, is_negative) in &file.sites {
                let Some(Constant { name, .. }) =
                    wanted.iter().find(|constant| constant.kind == *kind)
                else {
                    continue;
                };
                used.insert(*kind);
                line_end.get_or_insert_with(|| file.source.text.line_end());
                if &file.source.text.plain()[span.clone()] != name.as_bytes() {
                    own.push((
                        span.clone(),
                        if *is_negative {
                            format!("(-{name})")
                        } else {
                            name.to_string()
                        },
                    ));
                }
            }
            if let (Some((first, _)), Some((last, _))) = (own.first(), own.last()) {
                let edited = first.start..last.end;
                own.extend((!file.has_header).then(|| file.include(header_path, edited)));
                edits.insert(&file.source.path, (file.source, own));
            }
        }
        let mut additions = String::new();
        for Constant {
            kind,
            name,
            comment,
        } in wanted
            .iter()
            .filter(|constant| used.contains(&constant.kind))
        {
            let (needed, suffix) = match kind {
                Kind::WorldBound => (self.range.units(), ""),
                _ => (self.range.diagonal(), ".0f"),
            };
            let defined = header.and_then(|header| {
                Some((
                    self.constants.find(name.as_bytes(), header)?,
                    self.constants.value(name.as_bytes(), header),
                ))
            });
            match defined {
                Some((_, Some(value))) if value >= needed as f64 => {}
                Some((definition, _)) => {
                    let (_, own) = edits
                        .entry(&definition.source.path)
                        .or_insert((definition.source, Vec::new()));
                    own.push((definition.span.clone(), format!("{needed}{suffix}")));
                }
                None => {
                    additions += &format!("// {comment}\n#define {name} {needed}{suffix}\n")
                        .replace('\n', line_end.unwrap_or("\n"))
                }
            }
        }
        let mut changes = Vec::new();
        match header {
            _ if additions.is_empty() => {}
            Some(header) => {
                let (_, own) = edits.entry(&header.path).or_insert((header, Vec::new()));
                own.push((header.text.start..header.text.start, additions));
            }
            None => changes.push(Change::new(
                header_path,
                None,
                vec![(0..0, additions.into())],
            )),
        }
        if options.far_effects {
            changes.extend(self.add_relay(&mut edits));
        }
        changes.extend(edits.into_values().map(|(source, own)| {
            Change::new(
                &source.path,
                Some(&source.text.file),
                source.text.encoded(own),
            )
        }));
        changes.sort_by_key(|change| change.path != header_path);
        changes
    }
}
