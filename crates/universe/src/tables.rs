//! The lists of a universe file, which become a plan, its joints and its script.

use crate::items::{self, Names};
use crate::table::{Fault, Parsed, Table};
use farlands_sim::{Item, Kind, NewBody, Plan, Script, Sim, SimError};
use std::collections::BTreeSet;

/// Planets, and sites. This is checked first, since each is looked up by its name.
const MOST_NAMED: usize = 1024;

/// The tables of a universe file, in the order of the plan's lists.
pub struct Tables<'a> {
    root: Table<'a>,
    planets: Vec<Table<'a>>,
    sites: Vec<Table<'a>>,
    spawns: Vec<Table<'a>>,
    bodies: Vec<Table<'a>>,
    pub joints: Vec<Table<'a>>,
    pub inputs: Vec<Table<'a>>,
}

impl<'a> Tables<'a> {
    pub fn new(root: Table<'a>) -> Parsed<Self> {
        items::version(&root)?;
        let (planets, sites, spawns) = (
            root.tables("planet")?,
            root.tables("site")?,
            root.tables("spawn")?,
        );
        if let Some(extra) = planets.get(MOST_NAMED).or(sites.get(MOST_NAMED)) {
            return Err(extra.fault(
                "",
                format!("there are over {MOST_NAMED} of these; use fewer"),
            ));
        }
        let mut bodies = Vec::new();
        for kind in ["walker", "vehicle", "ship", "prop"] {
            bodies.extend(root.tables(kind)?);
        }
        bodies.sort_by_key(|table| table.start);
        if let Some(extra) = bodies
            .iter()
            .filter(|table| has_cabin(table))
            .nth(MOST_NAMED - sites.len())
        {
            return Err(extra.fault(
                "map",
                format!("there are over {MOST_NAMED} sites and ships with a map; use fewer"),
            ));
        }
        Ok(Self {
            planets,
            sites,
            spawns,
            bodies,
            joints: root.tables("joint")?,
            inputs: root.tables("input")?,
            root,
        })
    }

    /// The tables that become sites: those, and then the ships with a map.
    pub fn mapped(&self) -> impl Iterator<Item = &Table<'a>> {
        self.sites
            .iter()
            .chain(self.bodies.iter().filter(|table| has_cabin(table)))
    }

    /// With the path of each site's map, which is yet to be opened.
    pub fn plan(&self) -> Parsed<(Plan, Vec<String>)> {
        let (mut plan, mut names, mut maps) = (Plan::default(), Names::default(), Vec::new());
        plan.walkers_pass = self.root.switch("walkers_pass")?;
        plan.gravity = self.root.read(items::gravity)?;
        for table in &self.planets {
            let name = name(table, |name| !names.planets.contains(&name))?.unwrap_or("planet");
            plan.planets
                .push(table.read(|table| items::planet(table, name, plan.gravity, &names))?);
            names.planets.push(name);
        }
        for table in self.mapped() {
            let name = name(table, |name| !names.sites.contains(&name))?.unwrap_or(table.kind);
            maps.push(table.needs("map", table.text("map")?)?.replace('\\', "/"));
            // A ship's other keys are read with the bodies.
            let site = |table: &Table| items::site(table, name, &names);
            plan.sites.push(if table.kind == "site" {
                table.read(site)?
            } else {
                site(table)?
            });
            names.sites.push(name);
        }
        for table in &self.spawns {
            plan.spawns
                .push(table.read(|table| items::placement(table, &names))?);
        }
        let (mut taken, mut cabins) = (BTreeSet::new(), self.sites.len() as u16..);
        for (number, table) in (1..).zip(&self.bodies) {
            let name = name(table, |name| taken.insert(name))?
                .map_or_else(|| format!("{} {number}", table.kind), String::from);
            plan.bodies.push(table.read(|table| {
                Ok(NewBody::new(
                    name,
                    items::design(table, has_cabin(table).then(|| cabins.next()).flatten())?,
                    items::placement(table, &names)?,
                ))
            })?);
        }
        Ok((plan, maps))
    }

    pub fn fault(&self, error: SimError) -> Fault {
        let SimError::Plan(error) = error else {
            return self.root.fault("", error);
        };
        let table = match error.item {
            Item::Planet(index) => self.planets.get(index),
            Item::Site(index) => self.mapped().nth(index),
            Item::Spawn(index) => self.spawns.get(index),
            Item::Body(index) => self.bodies.get(index),
            _ => None,
        };
        table.unwrap_or(&self.root).fault(error.field, error)
    }
}

fn has_cabin(table: &Table) -> bool {
    table.kind == "ship" && table.has("map")
}

pub fn join(joints: &[Table], sim: &mut Sim) -> Parsed<()> {
    let names: Vec<&str> = sim.bodies().map(|(_, name, _)| name).collect();
    let read = joints
        .iter()
        .map(|table| table.read(|table| items::joint(table, sim, &names)));
    for (table, joint) in joints.iter().zip(read.collect::<Parsed<Vec<_>>>()?) {
        sim.join(joint).map_err(|error| match error {
            SimError::Plan(error) => table.fault(error.field, error),
            error => table.fault("", error),
        })?;
    }
    Ok(())
}

fn name<'a>(table: &Table<'a>, is_new: impl FnOnce(&'a str) -> bool) -> Parsed<Option<&'a str>> {
    match table.text("name")? {
        Some(name) if name.is_empty() || name.len() > 64 || name.contains(char::is_control) => {
            Err(table.fault("name", "a name has from 1 to 64 bytes of plain text"))
        }
        Some(name) if !is_new(name) => {
            Err(table.fault("name", format!("`{name}` is taken; give each its own name")))
        }
        name => Ok(name),
    }
}

pub fn script(inputs: &[Table], sim: &Sim) -> Parsed<Script> {
    let planets: Vec<&str> = sim
        .universe()
        .plan()
        .planets
        .iter()
        .map(|planet| &*planet.name)
        .collect();
    let movers = sim
        .bodies()
        .filter(|(_, _, body)| !matches!(body.kind, Kind::Prop(_)));
    let mut bodies: Vec<&str> = movers.map(|(_, name, _)| name).collect();
    // The player joins later.
    bodies.extend((!sim.universe().spawns().is_empty()).then_some("player"));
    bodies.sort_unstable();
    bodies.dedup();
    let sites = &sim.universe().plan().sites;
    let docks: Vec<(u16, &str)> = (sim.universe().docks())
        .map(|site| (site, &*sites[usize::from(site)].name))
        .collect();
    let cues = inputs
        .iter()
        .map(|table| table.read(|table| items::cue(table, &planets, &docks, &bodies)));
    Ok(Script::new(cues.collect::<Parsed<_>>()?))
}
