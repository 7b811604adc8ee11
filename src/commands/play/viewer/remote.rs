//! A world that runs on a server.

use super::game::{Game, Glimpse};
use super::join::{join, open_key};
use crate::address::failure;
use crate::commands::play::arguments::Play;
use crate::console::Failure;
use farlands_load::KeyFile;
use farlands_net::{Client, Event, EventKind, Status};
use farlands_sim::{Input, TICK};
use farlands_view::Sketch;
use std::sync::Arc;
use std::time::Duration;

/// Ticks for which an impact is shown, and how many are at once.
const SPARK_TICKS: f64 = 12.0;
const MOST_SPARKS: usize = 32;

pub struct Remote {
    address: String,
    client: Client,
    /// Impacts, each with the time at which it was first drawn.
    sparks: Vec<(f64, Event)>,
    /// Those of sites that a game has made.
    meshes: Vec<Arc<Sketch>>,
    _key: Option<KeyFile>,
}

impl Remote {
    pub fn join(address: &str, arguments: &Play) -> Result<Self, Failure> {
        let key = open_key(arguments)?;
        let client = join(address, arguments, key.as_ref())?;
        let sites = (0..).zip(
            client
                .universe()
                .into_iter()
                .flat_map(|own| &own.plan().sites),
        );
        let meshes =
            sites.filter_map(|(index, site)| Some(Sketch::of_mesh(index, site.mesh.as_ref()?)));
        Ok(Self {
            meshes: meshes.flatten().map(Arc::new).collect(),
            address: address.into(),
            client,
            sparks: Vec::new(),
            _key: key,
        })
    }
}

impl Game for Remote {
    fn advance(&mut self, seconds: f64, input: Input) -> Result<Glimpse, Failure> {
        let before = self.client.time();
        self.client.update(Duration::from_secs_f64(seconds), &input);
        if let Status::Failed(error) = self.client.status() {
            return Err(failure(&self.address, &error));
        }
        let (ticks, moment) = (self.client.time(), self.client.moment());
        let moment =
            moment.ok_or_else(|| failure(&self.address, &"the server has sent no world"))?;
        self.sparks.retain_mut(|(since, event)| {
            event.advance(&moment, (ticks - before) * TICK);
            ticks - *since < SPARK_TICKS
        });
        (self.sparks).extend(
            self.client
                .take_events()
                .into_iter()
                .map(|event| (ticks, event)),
        );
        self.sparks.truncate(MOST_SPARKS);
        Ok(Glimpse {
            ticks,
            moment,
            doors: self.client.doors().to_vec(),
            bodies: self.client.bodies(),
            player: self.client.player(),
        })
    }

    fn sketches(&self) -> Vec<Arc<Sketch>> {
        let sketch = |(_, event): &(f64, Event)| match event.kind {
            EventKind::Impact { normal, .. } => {
                Some(Sketch::of_impact(event.frame, event.position, normal).into())
            }
            _ => None,
        };
        (self
            .meshes
            .iter()
            .cloned()
            .chain(self.sparks.iter().filter_map(sketch)))
        .collect()
    }
}
