//! `farlands simulate`.

use crate::console::{self, Failure, counted, located};
use crate::flags::replace::Replace;
use crate::flags::world::{RunFlags, WorldFlags};
use crate::report::place::whereabouts;
use crate::world;
use clap::Args;
use farlands_goldsrc::printable;
use farlands_load::{Draft, FileKind, Guard, Output, World, is_same_file, load_script};
use farlands_sim::{Frame, Script, Sim, SimError, TICK};
use std::borrow::Cow;
use std::fmt::Write;
use std::path::PathBuf;

/// The report lists no more bodies than this.
const MOST_LISTED: usize = 20;

#[derive(Args)]
pub struct Simulate {
    /// A universe's .toml, a .bsp, a .map, a grid or a city
    #[arg(value_name = "WORLD")]
    input: PathBuf,
    /// How many steps of 1/60 s to make
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// A TOML file of `[[input]]` tables, in place of the universe's own
    #[arg(long = "input", id = "script", value_name = "FILE")]
    script: Option<PathBuf>,
    /// Write every body's absolute position at every tick
    #[arg(long, value_name = "OUT.csv")]
    trajectory: Option<PathBuf>,
    /// Write the trajectory only for every Nth tick, and the last
    #[arg(long, value_name = "N", default_value_t = 1, requires = "trajectory", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Write the state at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved state of this world
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    world: WorldFlags,
}

pub fn run(arguments: &Simulate) -> Result<(), Failure> {
    let path = &arguments.input;
    let failure = |error: SimError| Failure::input(located(path, 0, &error));
    let guard = arguments.replace.guard();
    guard.spare(path);
    let [trajectory, save] = claim_outputs(arguments, &guard)?;
    let World {
        mut sim,
        mut script,
        ..
    } = world::open(
        path,
        &world::options(&arguments.run, &arguments.world, false),
    )?;
    if let Some(file) = &arguments.script {
        script = load_script(file, &sim)?;
    }
    if let Some(file) = &arguments.resume {
        sim = world::resume(file, &sim, &arguments.run)?;
    } else if wants_player(&sim, &script) {
        sim.add_player("player").map_err(failure)?;
    }

    guard.recheck()?;

    let mut trajectory = trajectory.map(Draft::new).transpose()?;
    let mut rows = String::from("tick,name,x,y,z\n");
    for done in 0..=arguments.ticks {
        if done > 0 {
            script.direct(&mut sim);
            sim.step().map_err(failure)?;
        }
        if let Some(file) = trajectory
            .as_mut()
            .filter(|_| done % arguments.every == 0 || done == arguments.ticks)
        {
            add_rows(&mut rows, &sim);
            file.write(rows.as_bytes())?;
            rows.clear();
        }
    }
    trajectory.map(Draft::finish).transpose()?;
    if let Some(output) = save {
        output.save(&sim.save())?;
    }
    console::print(&report(&sim));
    Ok(())
}

/// A world with no walker of its own gets a player, and so does a script that speaks to one.
fn wants_player(sim: &Sim, script: &Script) -> bool {
    let has_walker = sim.bodies().any(|(_, _, body)| body.walker().is_some());
    // In a world with nothing else to simulate, the lack of a spawn is worth an error.
    let has_room = !sim.universe().spawns().is_empty() || sim.bodies().len() == 0;
    sim.find("player").is_none()
        && ((!has_walker && has_room) || script.input("player", u64::MAX).is_some())
}

/// The trajectory and the save. A save that is resumed may be saved again, as the game goes on.
fn claim_outputs(arguments: &Simulate, guard: &Guard) -> Result<[Option<Output>; 2], Failure> {
    let trajectory = arguments.trajectory.as_ref();
    let trajectory = trajectory.map(|path| guard.named(path, FileKind::Trajectory));
    let save = arguments.save.as_ref().map(|path| match &arguments.resume {
        Some(resumed) if is_same_file(path, resumed) => guard.in_place(path, FileKind::Save),
        _ => guard.named(path, FileKind::Save),
    });
    Ok([trajectory.transpose()?, save.transpose()?])
}

fn add_rows(rows: &mut String, sim: &Sim) {
    for (_, name, body) in sim.bodies() {
        if let Ok(motion) = sim.now().convert(&body.motion, Frame::Space) {
            _ = writeln!(
                rows,
                "{},{},{}",
                sim.tick(),
                csv_field(name),
                motion.position
            );
        }
    }
}

/// Quoted where it must be, and never a formula to a spreadsheet.
fn csv_field(text: &str) -> Cow<'_, str> {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        "'"
    } else {
        ""
    };
    if guard.is_empty() && !text.contains([',', '"', '\n', '\r']) {
        return text.into();
    }
    format!("\"{guard}{}\"", text.replace('"', "\"\"")).into()
}

fn report(sim: &Sim) -> String {
    let count = sim.bodies().len();
    let bodies = if count == 1 {
        "1 body".into()
    } else {
        format!("{count} bodies")
    };
    let mut text = format!(
        "{} ({:.2} s), {bodies}\n",
        counted(sim.tick() as usize, "tick"),
        sim.tick() as f64 * TICK
    );
    for (_, name, body) in sim.bodies().take(MOST_LISTED) {
        let name = printable(name.as_bytes());
        _ = writeln!(
            text,
            "  {name:<12} {}, {:.2} m/s",
            whereabouts(sim.universe().plan(), &body.motion),
            body.motion.velocity.length()
        );
    }
    if count > MOST_LISTED {
        _ = writeln!(text, "  and {} more", count - MOST_LISTED);
    }
    text + &format!("state {:016x}", sim.hash())
}
