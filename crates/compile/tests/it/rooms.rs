//! Imports point one way.

use std::path::{Path, PathBuf};

/// Each may use only those after it.
const ROOMS: &str = "rework pipeline fit shaped change outcome origins parameters options error budget passes geometry scene base";
const GEOMETRY: &str = "far assemble face_order draw clip slopes hull leaf_size fill partition graph merge csg solid expand";
const BASE: &str = "findings progress diagnostic leak place far_models marks clusters portals tree planes box_tree";

/// The paths that start at a `crate::` or a `super::`, with each of a `{…}` by itself.
fn paths_in(code: &str) -> Vec<Vec<String>> {
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let spaced = lines.collect::<Vec<_>>().join(" ").replace("::", " :: ");
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let spaced: String = spaced
        .chars()
        .map(|c| {
            if is_word(c) {
                c.into()
            } else {
                format!(" {c} ")
            }
        })
        .collect();
    let tokens: Vec<&str> = spaced.split_whitespace().collect();
    let mut paths = Vec::new();
    for start in 1..tokens.len() - 1 {
        if ["crate", "super"].contains(&tokens[start])
            && tokens[start + 1] == "::"
            && tokens[start - 1] != "::"
        {
            branches(
                &mut tokens[start..].iter().copied().peekable(),
                Vec::new(),
                &mut paths,
            );
        }
    }
    paths
}

fn branches<'a>(
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    mut path: Vec<String>,
    paths: &mut Vec<Vec<String>>,
) {
    while let Some(token) = tokens.next() {
        if token == "{" {
            while tokens.next_if_eq(&"}").is_none() {
                branches(tokens, path.clone(), paths);
                // A rename, or the comma.
                while tokens.next_if(|&own| own != "," && own != "}").is_some() {}
                tokens.next_if_eq(&",");
            }
            return;
        }
        path.push(token.into());
        if tokens.next_if_eq(&"::").is_none() {
            break;
        }
    }
    paths.push(path);
}

/// The imports of a module's code that run upwards, or through the crate's root.
fn upward(module: &[&str], code: &str) -> Vec<String> {
    let is_upward = |path: &Vec<String>| {
        let supers = path.iter().take_while(|part| *part == "super").count();
        let start = if supers == 0 {
            &[]
        } else {
            &module[..module.len() - supers]
        };
        let target: Vec<&str> = start
            .iter()
            .copied()
            .chain(path[supers.max(1)..].iter().map(String::as_str))
            .collect();
        let rank = |order: &str, name: &str| order.split(' ').position(|own| own == name);
        let is_above = |order: &str, depth: usize| {
            let own =
                rank(order, module[depth]).unwrap_or_else(|| panic!("{module:?} is in no list"));
            rank(order, target[depth]).is_none_or(|other| other < own)
        };
        is_above(ROOMS, 0)
            || [("geometry", GEOMETRY), ("base", BASE)]
                .iter()
                .any(|&(room, order)| {
                    module[0] == room && target[0] == room && module.len() > 1 && is_above(order, 1)
                })
    };
    paths_in(code)
        .iter()
        .filter(|path| is_upward(path))
        .map(|path| path.join("::"))
        .collect()
}

#[test]
fn no_import_runs_upwards_or_through_the_root() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut todo, mut files): (Vec<PathBuf>, usize) = (vec![root.clone()], 0);
    while let Some(path) = todo.pop() {
        if path.is_dir() {
            todo.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path != root.join("lib.rs") {
            let stem = path.strip_prefix(&root).unwrap().with_extension("");
            let module: Vec<&str> = stem
                .iter()
                .map(|part| part.to_str().unwrap())
                .filter(|&part| part != "mod")
                .collect();
            let found = upward(&module, &std::fs::read_to_string(&path).unwrap());
            assert!(found.is_empty(), "{} uses {found:?}", path.display());
            files += 1;
        }
    }
    assert!(files > 90, "only {files} files");
}

#[test]
fn an_upward_import_is_seen_however_it_is_written() {
    for (code, expected) in [
        ("use crate::budget::Budget;", "crate::budget::Budget"),
        (
            "use crate::{base::{tree, planes as p}, Options};",
            "crate::Options",
        ),
        (
            "fn f() { crate::passes::vis::clear(bsp) }",
            "crate::passes::vis::clear",
        ),
        (
            "use super::super::super::options::Options;",
            "super::super::super::options::Options",
        ),
        (
            "use super::super::clip::Folded;",
            "super::super::clip::Folded",
        ),
        ("use crate::geometry::Inputs;", "crate::geometry::Inputs"),
        (
            "use super::Purpose; use crate::{geometry::csg::Csg, scene::Scene};",
            "",
        ),
    ] {
        assert_eq!(
            upward(&["geometry", "partition", "build"], code).join(" "),
            expected
        );
    }
}
