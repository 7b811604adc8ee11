//! `farlands simulate`.

use crate::arguments::Simulate;
use crate::console::{self, Failure, counted, located};
use crate::job::check_output;
use crate::world;
use farlands_goldsrc::printable;
use farlands_load::{Draft, World, has_extension, load_save, load_script, save};
use farlands_sim::{DVec3, Frame, MAP_UNIT, Motion, Plan, Position, Script, Sim, SimError, TICK};
use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// The report lists no more bodies than this.
const MOST_LISTED: usize = 20;

pub fn run(arguments: &Simulate) -> Result<(), Failure> {
    let path = &arguments.input;
    let failure = |error: SimError| Failure::input(located(path, 0, &error));
    let World {
        mut sim,
        mut script,
        files,
        ..
    } = world::open(
        path,
        &world::options(&arguments.run, &arguments.world, false),
    )?;
    check_outputs(arguments, &files)?;
    if let Some(file) = &arguments.script {
        script = load_script(file, &sim)?;
    }
    if let Some(file) = &arguments.resume {
        sim = load_save(file, sim.universe())?;
        if let Some(Ok(by)) = arguments
            .run
            .at
            .map(|at| at.checked_add(-sim.universe().plan().offset))
        {
            sim.shift(by).map_err(failure)?;
        }
    } else if wants_player(&sim, &script) {
        sim.add_player("player").map_err(failure)?;
    }

    let mut trajectory = arguments
        .trajectory
        .as_deref()
        .map(Draft::create)
        .transpose()?;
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
    if let Some(file) = &arguments.save {
        save(file, &sim.save())?;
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

fn check_outputs(arguments: &Simulate, world_files: &[PathBuf]) -> Result<(), Failure> {
    let refuse = |path: &Path, message: &str| Err(Failure::call(located(path, 0, &message)));
    for output in arguments.trajectory.iter().chain(&arguments.save) {
        world_files
            .iter()
            .chain(&arguments.script)
            .try_for_each(|input| check_output(output, input))?;
        if has_extension(output, &["toml", "bsp"]) {
            return refuse(
                output,
                "writing here would replace a world; choose another name",
            );
        }
    }
    match &arguments.trajectory {
        Some(file) if arguments.save.as_ref() == Some(file) => {
            refuse(file, "the trajectory and the save need a file each")
        }
        Some(file) => arguments
            .resume
            .iter()
            .try_for_each(|resumed| check_output(file, resumed)),
        None => Ok(()),
    }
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

/// Where a body is, in the terms that suit its frame.
pub fn whereabouts(plan: &Plan, motion: &Motion) -> String {
    let point = DVec3::from(motion.position - Position::ORIGIN);
    match motion.frame {
        Frame::Site(site) => {
            let DVec3 { x, y, z } = point / MAP_UNIT;
            format!(
                "in {} at {x:.2} {y:.2} {z:.2}",
                plan.sites[usize::from(site)].name
            )
        }
        Frame::Ground(planet) => {
            let (latitude, longitude) = (
                point.z.atan2(point.truncate().length()).to_degrees(),
                point.y.atan2(point.x).to_degrees(),
            );
            let planet = &plan.planets[usize::from(planet)];
            format!(
                "on {} at {latitude:.3}° {longitude:.3}°, height {:.1} m",
                planet.name,
                point.length() - planet.radius
            )
        }
        Frame::Orbit(planet) => {
            let planet = &plan.planets[usize::from(planet)];
            format!(
                "{:.1} km over {}",
                (point.length() - planet.radius) / 1000.0,
                planet.name
            )
        }
        _ => format!("in space at {:.2}", motion.position),
    }
}
