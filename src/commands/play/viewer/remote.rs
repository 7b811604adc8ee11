//! A world that runs on a server.

use super::game::{Game, Glimpse};
use super::join::join;
use crate::address::failure;
use crate::console::Failure;
use farlands_net::{Client, EventKind, Status};
use farlands_sim::Input;
use farlands_view::Sketch;
use std::sync::Arc;
use std::time::Duration;

/// Ticks for which an impact is shown, and how many are at once.
const SPARK_TICKS: f64 = 12.0;
const MOST_SPARKS: usize = 32;

pub struct Remote {
    address: String,
    client: Client,
    /// With the tick of each.
    sparks: Vec<(f64, Arc<Sketch>)>,
}

impl Remote {
    pub fn join(
        address: &str,
        password: Option<&str>,
        name: Option<&str>,
    ) -> Result<Self, Failure> {
        Ok(Self {
            address: address.into(),
            client: join(address, password, name)?,
            sparks: Vec::new(),
        })
    }
}

impl Game for Remote {
    fn advance(&mut self, seconds: f64, input: Input) -> Result<Glimpse, Failure> {
        self.client.update(Duration::from_secs_f64(seconds), &input);
        if let Status::Failed(error) = self.client.status() {
            return Err(failure(&self.address, &error));
        }
        let ticks = self.client.time();
        self.sparks.retain(|(tick, _)| ticks - tick < SPARK_TICKS);
        for event in self.client.take_events() {
            if let (EventKind::Impact { normal, .. }, true) =
                (event.kind, self.sparks.len() < MOST_SPARKS)
            {
                self.sparks.push((
                    ticks,
                    Sketch::of_impact(event.frame, event.position, normal).into(),
                ));
            }
        }
        let universe = self
            .client
            .universe()
            .ok_or_else(|| failure(&self.address, &"the server has sent no world"))?;
        let bodies = self.client.bodies();
        Ok(Glimpse {
            ticks,
            moment: universe
                .moment(ticks)
                .carrying(bodies.iter().map(|(_, body)| body)),
            doors: self.client.doors().to_vec(),
            bodies,
            player: self.client.player(),
        })
    }

    fn sketches(&self) -> Vec<Arc<Sketch>> {
        self.sparks
            .iter()
            .map(|(_, sketch)| sketch.clone())
            .collect()
    }
}
