//! `farlands trace`.

use crate::console::{Failure, located, unwritten};
use clap::Args;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::printable;
use farlands_load::load_bsp;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

/// Bytes.
const LONGEST_LINE: u64 = 65536;
/// Map units. Further out, the differences of `f32` coordinates could overflow.
const FURTHEST: f32 = 1e9;

#[derive(Args)]
pub struct Trace {
    /// The compiled level
    bsp: PathBuf,
    /// The model to trace: 0 is the world, N the brush entity with "model" "*N"
    #[arg(long, value_name = "N", default_value_t = 0)]
    model: usize,
}

pub fn run(arguments: &Trace) -> Result<(), Failure> {
    let (path, model) = (&arguments.bsp, arguments.model);
    let bsp = load_bsp(path)?;
    if model >= bsp.models.len() {
        let message = format!(
            "there is no model {model}; its models are 0 to {}",
            bsp.models.len().saturating_sub(1)
        );
        return Err(Failure::input(located(path, 0, &message)));
    }
    let (mut input, mut output) = (
        BufReader::new(io::stdin().lock()),
        BufWriter::new(io::stdout().lock()),
    );
    let mut line = Vec::new();
    for number in 1_u64.. {
        // A program that waits for each answer must get it before we wait for its next question.
        if input.buffer().is_empty()
            && let Err(error) = output.flush()
        {
            return unwritten(error);
        }
        let fault = |cause: &str| Failure::input(format!("standard input:{number}: {cause}"));
        line.clear();
        match (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 == LONGEST_LINE => {
                return Err(fault(
                    "the line is over 64 KiB; put each move on its own line",
                ));
            }
            Ok(_) => {}
            Err(error) => return Err(fault(&format!("cannot read it ({error})"))),
        }
        let text = String::from_utf8_lossy(&line);
        let query = text.trim_start_matches('\u{feff}').trim();
        if query.is_empty() || query.starts_with('#') {
            continue;
        }
        let Some(answer) = answer(&bsp, model, query) else {
            let found = printable(query.as_bytes());
            return Err(fault(&format!(
                "found `{found}`; write `hull x0 y0 z0 x1 y1 z1`, with a hull from 0 to 3 and coordinates within {FURTHEST}"
            )));
        };
        if let Err(error) = writeln!(output, "{answer}") {
            return unwritten(error);
        }
    }
    output.flush().or_else(unwritten)
}

fn answer(bsp: &Bsp, model: usize, query: &str) -> Option<String> {
    let mut words = query.split_whitespace();
    let hull = bsp.hull(model, words.next()?.parse().ok()?)?;
    let numbers: Option<Vec<f32>> = words
        .map(|word| word.parse().ok().filter(|n: &f32| n.abs() <= FURTHEST))
        .collect();
    let [x0, y0, z0, x1, y1, z1] = numbers?.try_into().ok()?;
    let trace = hull.trace([x0, y0, z0], [x1, y1, z1]);
    let (normal, dist) = trace.plane.unwrap_or_default();
    let figures = [trace.fraction]
        .into_iter()
        .chain(trace.end)
        .chain(normal)
        .chain([dist]);
    // Adding zero turns -0 into 0.
    let figures: Vec<String> = figures.map(|n| (n + 0.0).to_string()).collect();
    let contents = hull.contents([x0, y0, z0]).0;
    Some(format!(
        "{contents} {} {} {}",
        u8::from(trace.start_solid),
        u8::from(trace.all_solid),
        figures.join(" ")
    ))
}
