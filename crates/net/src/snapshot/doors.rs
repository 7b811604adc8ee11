//! Doors, numbered through all sites. Each is sent whole from when it changes until it is acknowledged.

use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::{Door, Universe};

/// In one snapshot. The rest take their turn in the next.
const MOST: usize = 24;
const TRAVEL_STEPS: u16 = u16::MAX;

/// Shut and wide open are exact, so that walking past a door at rest is predicted to the bit.
fn rounded(door: &Door) -> u32 {
    let travel = (door.travel * f64::from(TRAVEL_STEPS)).round() as u32;
    travel << 2 | u32::from(door.is_opening) << 1 | u32::from(door.is_reversed)
}

fn restored(code: u32) -> Door {
    let mut door = Door::default();
    door.travel = f64::from(code >> 2) / f64::from(TRAVEL_STEPS);
    (door.is_opening, door.is_reversed) = (code & 2 != 0, code & 1 != 0);
    door
}

/// Each site's doors as the map starts.
pub fn at_rest(universe: &Universe) -> Vec<Vec<Door>> {
    (0..universe.plan().sites.len())
        .map(|site| vec![Door::default(); universe.door_entities(site).count()])
        .collect()
}

/// Every door, with the tick of its last change; `None` if it has never moved.
#[derive(Debug, Default)]
pub struct Doors(Vec<(u32, Option<u64>)>);

impl Doors {
    pub fn capture(&mut self, doors: &[Vec<Door>], tick: u64) {
        self.0.resize(doors.iter().map(Vec::len).sum(), (0, None));
        for (kept, code) in self.0.iter_mut().zip(doors.iter().flatten().map(rounded)) {
            if kept.0 != code {
                *kept = (code, Some(tick));
            }
        }
    }
}

/// What one client knows of the doors.
#[derive(Debug, Default)]
pub struct DoorsKnown {
    acked: Vec<Option<u64>>,
    turn: usize,
}

impl DoorsKnown {
    /// Returns the doors that it wrote.
    pub fn write(&mut self, doors: &Doors, out: &mut Writer) -> Vec<usize> {
        let count = doors.0.len();
        self.acked.resize(count, None);
        let is_news = |&door: &usize| doors.0[door].1 > self.acked[door];
        let order = (self.turn..count).chain(0..self.turn.min(count));
        let sent: Vec<usize> = order.filter(is_news).take(MOST).collect();
        out.number(sent.len() as u64, 0);
        for &door in &sent {
            out.number(door as u64, 4);
            out.put(doors.0[door].0.into(), 18);
            self.turn = door + 1;
        }
        sent
    }

    pub fn acknowledge(&mut self, sent: &[usize], tick: u64) {
        for &door in sent {
            if let Some(acked) = self.acked.get_mut(door) {
                *acked = Some(tick).max(*acked);
            }
        }
    }
}

/// The site, the place in it and the state of each door that a snapshot tells of.
pub fn read(
    doors: &[Vec<Door>],
    from: &mut Reader,
) -> Result<Vec<(usize, usize, Door)>, Malformed> {
    (0..from.count(0, MOST)?)
        .map(|_| {
            let mut index = from.count(4, usize::MAX)?;
            for (site, doors) in doors.iter().enumerate() {
                if index < doors.len() {
                    return Ok((site, index, restored(from.take(18)? as u32)));
                }
                index -= doors.len();
            }
            Err(Malformed)
        })
        .collect()
}
