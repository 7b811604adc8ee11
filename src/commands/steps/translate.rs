//! SDHLT's command lines, as options of `compile`.

use crate::console::{self, Failure};
use crate::editor::record::PATH_OPTIONS;
use crate::editor::step::Step::{self, Bsp, Csg, Rad, Vis};
use crate::flags::compile::{Flags, LEAF_SIZES};
use Meaning::{Needless, Option as Ours, Unsupported};
use clap::{CommandFactory, Parser};
use farlands_goldsrc::printable;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct Line {
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy)]
enum Meaning {
    /// One of ours, which takes the flag's values.
    Option(&'static str),
    /// It steers what Farlands does another way, or always.
    Needless,
    /// It would change the result.
    Unsupported,
}

/// Flags of one meaning: the step that has them (any if `None`), their names and their count of values.
type Row = (Option<Step>, &'static str, usize, Meaning);

#[rustfmt::skip]
const FLAGS: &[Row] = &[
    (None, "threads", 1, Ours("--threads")),
    (None, "low high estimate noestimate verbose noinfo noresetlog", 0, Needless),
    (None, "texdata lightdata dev console lang", 1, Needless),

    (None, "nowadtextures", 0, Ours("--embed-textures")),
    (None, "wadinclude", 1, Ours("--embed-wad")),
    (None, "waddir", 1, Ours("--wad-dir")),
    (None, "cliptype", 1, Ours("--clip-type")),
    (None, "clipeconomy", 0, Ours("--clip-economy")),
    (None, "noclip", 0, Ours("--no-clip")),
    (None, "nohull1", 0, Ours("--no-hull=1")),
    (None, "nohull2", 0, Ours("--no-hull=2")),
    (None, "nohull3", 0, Ours("--no-hull=3")),
    (None, "noskyclip", 0, Ours("--no-sky-clip")),
    (None, "hullfile", 1, Ours("--hull-file")),
    (None, "onlyents", 0, Ours("--only-entities")),
    (None, "maxnodesize", 1, Ours("--max-leaf-size")),
    (None, "viewportal", 0, Ours("--prt")),
    (None, "wadautodetect skyclip noclipeconomy notextconvert noopt noclipnodemerge leakonly nofixprt", 0, Needless),
    (None, "worldextent tiny brushunion", 1, Needless),
    (None, "wadconfig", 1, Ours("--wad-config")),
    (None, "wadcfgfile", 1, Ours("--wad-config-file")),
    (None, "nowadautodetect", 0, Ours("--keep-wads")),
    (None, "subdivide", 1, Ours("--subdivide")),
    (None, "nullfile", 1, Ours("--null-file")),
    (None, "nonulltex", 0, Ours("--draw-null")),
    (None, "nonullifytrigger", 0, Ours("--draw-triggers")),
    (None, "noinsidefill", 0, Ours("--keep-pockets")),
    (None, "nolightopt", 0, Ours("--keep-light-names")),
    (None, "viewsurface nofill notjunc nobrink", 0, Unsupported),
    (Some(Csg), "scale", 1, Ours("--map-scale")),
    (Some(Bsp), "scale", 1, Unsupported),

    (Some(Vis), "fast", 0, Ours("--vis=fast")),
    (None, "full", 0, Ours("--vis=full")),
    (None, "maxdistance", 1, Ours("--max-distance")),

    (Some(Rad), "fast", 0, Ours("--light=fast")),
    (None, "extra", 0, Ours("--light=extra")),
    (None, "bounce", 1, Ours("--bounce")),
    (None, "lights", 1, Ours("--lights")),
    (None, "ambient", 3, Ours("--ambient")),
    (None, "limiter", 1, Ours("--limiter")),
    (None, "pre25", 0, Ours("--limiter=188")),
    (None, "minlight", 1, Ours("--min-light")),
    (None, "scale", 1, Ours("--light-scale")),
    (None, "colourscale", 3, Ours("--light-scale")),
    (None, "gamma", 1, Ours("--gamma")),
    (None, "colourgamma", 3, Ours("--gamma")),
    (None, "dscale", 1, Ours("--direct-scale")),
    (None, "sky", 1, Ours("--sky-scale")),
    (None, "fade", 1, Ours("--fade")),
    (None, "smooth", 1, Ours("--smooth")),
    (None, "smooth2", 1, Ours("--smooth-between")),
    (None, "blur", 1, Ours("--blur")),
    (None, "chop", 1, Ours("--chop")),
    (None, "texchop", 1, Ours("--texture-chop")),
    (None, "texlightgap", 1, Ours("--texture-gap")),
    (None, "texreflectscale", 1, Ours("--reflect-scale")),
    (None, "texreflectgamma", 1, Ours("--reflect-gamma")),
    (None, "noopaque nopaque", 0, Ours("--no-entity-shadows")),
    (None, "nospread", 0, Ours("--no-sun-spread")),
    (None, "notextures", 0, Ours("--no-texture-colours")),
    (None, "nostudioshadow", 0, Ours("--no-model-shadows")),
    (None, "customshadowwithbounce", 0, Ours("--filter-bounce")),
    (None, "rgbtransfers", 0, Ours("--tint-bounce")),
    (None, "noskyfix", 0, Ours("--local-suns")),
    (None, "blockopaque", 1, Ours("--leave-entities")),
    (None, "depth", 1, Ours("--translucent-depth")),
    (None, "jitter", 3, Ours("--jitter")),
    (None, "colourjitter", 3, Ours("--colour-jitter")),
    (None, "ao", 0, Ours("--ao")),
    (None, "aoscale", 1, Ours("--ao-distance")),
    (None, "aogain", 1, Ours("--ao-gain")),
    (None, "aoopacity", 1, Ours("--ao-opacity")),
    (None, "aocolor aocolour", 3, Ours("--ao-colour")),
    (None, "aolevel", 1, Ours("--ao-level")),
    (None, "sparse nomatrix incremental noemitterrange nobleedfix nosubdivide notexscale nolerp aoall aostats", 0, Needless),
    (None, "vismatrix coring compress rgbcompress dlight softsky aominweight aostudiomode", 1, Needless),
    (None, "circus dump drawoverload drawpatch drawedge drawlerp drawnudge", 0, Unsupported),
    (None, "bscale", 1, Unsupported),
    (None, "drawsample", 4, Unsupported),
];

/// What one of the four programs was asked.
#[derive(Default)]
pub struct Call {
    pub path: PathBuf,
    /// Each as `--name` or `--name=value`.
    pub options: Vec<String>,
    pub notes: Vec<String>,
    pub keeps_log: bool,
    pub wants_table: bool,
}

pub fn parse(options: &[String]) -> Result<Flags, Failure> {
    Line::try_parse_from(options)
        .map(|line| line.flags)
        .map_err(Failure::from)
}

impl Call {
    /// `None` if it asks only for help or the version, which is then printed.
    pub fn new(
        step: Step,
        words: &[OsString],
        is_map: impl Fn(&Path) -> bool,
    ) -> Result<Option<Self>, Failure> {
        let mut call = Self {
            keeps_log: true,
            ..Self::default()
        };
        let (mut loose, mut ignored) =
            (Vec::<PathBuf>::new(), [Vec::new(), Vec::new(), Vec::new()]);
        let mut words = words.iter().filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let flag = word.to_string_lossy();
            let mut values = |count: usize| {
                let values: Vec<_> = words
                    .by_ref()
                    .take(count)
                    .map(|word| word.to_string_lossy())
                    .collect();
                let lack = || {
                    Failure::call(format!(
                        "{} needs {count} more words after it",
                        printable(flag.as_bytes())
                    ))
                };
                (values.len() == count)
                    .then(|| values.join(","))
                    .ok_or_else(lack)
            };
            let name = flag.strip_prefix('-').unwrap_or_default().to_lowercase();
            let row = FLAGS.iter().find(|(own, names, ..)| {
                own.is_none_or(|own| own == step) && names.split(' ').any(|known| known == name)
            });
            match (name.as_str(), row) {
                ("", _) => loose.push(word.into()),
                ("h" | "?" | "help" | "-help", _) => {
                    console::print(&help(step));
                    return Ok(None);
                }
                ("v" | "-version", _) => {
                    console::print(concat!("farlands ", env!("CARGO_PKG_VERSION")));
                    return Ok(None);
                }
                ("nolog", _) => call.keeps_log = false,
                ("chart", _) => call.wants_table = true,
                ("o", _) => call.add("--output", Some(values(1)?)),
                (_, Some(&(_, _, 0, Ours(option)))) => call.add(option, None),
                (_, Some(&(_, _, count, Ours(option)))) => call.add(option, Some(values(count)?)),
                (_, Some(&(_, _, count, meaning))) => {
                    values(count)?;
                    ignored[usize::from(matches!(meaning, Unsupported))].push(format!("-{name}"));
                }
                _ if flag.starts_with("--") => match flag.split_once('=') {
                    Some((option, value)) => call.add(option, Some(value.into())),
                    None => call.add(&flag, takes_value(&flag).then(|| values(1)).transpose()?),
                },
                _ => ignored[2].push(printable(flag.as_bytes())),
            }
        }
        // An unknown flag may have values, which cannot be told from the map but by looking.
        let map = loose
            .iter()
            .rposition(|path| is_map(path))
            .or(loose.len().checked_sub(1));
        let usage = || {
            Failure::call(format!(
                "give the map: {} [FLAGS] MAP; --help lists the flags",
                step.name()
            ))
        };
        call.path = loose.remove(map.ok_or_else(usage)?);
        ignored[2].extend(
            loose
                .iter()
                .map(|word| printable(word.as_os_str().as_encoded_bytes())),
        );
        let reasons = [
            "not needed here",
            "not supported, and ignored",
            "not known, and ignored",
        ];
        let notes = ignored
            .iter()
            .zip(reasons)
            .filter(|(flags, _)| !flags.is_empty());
        call.notes = notes
            .map(|(flags, reason)| format!("{reason}: {}", flags.join(" ")))
            .collect();
        Ok(Some(call))
    }

    /// Whether it has one of our options that take no value.
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|own| own == option)
    }

    fn add(&mut self, option: &str, value: Option<String>) {
        let Some(mut value) = value else {
            return self.options.push(option.into());
        };
        let is_path =
            PATH_OPTIONS.contains(&option) && (option == "--output" || Path::new(&value).exists());
        if let Some(whole) = std::path::absolute(&value).ok().filter(|_| is_path) {
            value = whole.to_string_lossy().into();
        }
        // SDHLT takes -1 for one thread on each core.
        if option == "--threads" && value == "-1" {
            value = "0".into();
        }
        // It also brings a size that is out of range into it.
        if let ("--max-leaf-size", Ok(units)) = (option, value.parse::<i64>()) {
            value = units
                .clamp(*LEAF_SIZES.start(), *LEAF_SIZES.end())
                .to_string();
        }
        self.options.push(format!("{option}={value}"));
    }
}

fn takes_value(option: &str) -> bool {
    let command = Line::command();
    let mut arguments = command.get_arguments();
    arguments
        .any(|own| own.get_long() == option.strip_prefix("--") && own.get_action().takes_values())
}

fn help(step: Step) -> String {
    let mut text = format!(
        "Usage: farlands {} [FLAGS] MAP\n\nMAP ends in .map, .bsp or nothing. Every option of `farlands compile` works here, and so do these:\n\n",
        step.name()
    );
    for (own, names, _, meaning) in FLAGS {
        if let (Ours(option), true) = (meaning, own.is_none_or(|own| own == step)) {
            text += &format!("  -{:<24}{option}\n", names.replace(' ', " -"));
        }
    }
    text + "  -chart                   show the table of limits\n  -nolog                   do not append to MAP.log"
}
