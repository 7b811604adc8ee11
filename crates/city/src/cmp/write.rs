use super::{BLOCK_BYTES, NAME_BYTES, VERSION};
use crate::binary::{WriteError, fitting};
use crate::block::Block;
use crate::city::City;
use crate::coords::LEVELS;
use crate::region::Region;
use std::collections::HashMap;

impl City {
    /// The city as a `.CMP`, with equal blocks and equal columns stored once.
    pub fn write(&self) -> Result<Vec<u8>, WriteError> {
        let [base, columns, blocks] = self.packed()?;
        let (objects, routes, zones) = (self.object_list(), self.route_list()?, self.zone_list()?);
        let mut file = (VERSION as u32).to_le_bytes().to_vec();
        file.extend([self.style, self.sounds, 0, 0]);
        for part in [&routes, &objects, &columns, &blocks, &zones] {
            file.extend((part.len() as u32).to_le_bytes());
        }
        let locations = self.locations.0.as_flattened().as_flattened().to_vec();
        file.extend([base, columns, blocks, objects, routes, locations, zones].concat());
        fitting("bytes", file.len(), Self::MAX_BYTES)?;
        Ok(file)
    }

    /// The table of columns, the column data and the list of blocks.
    fn packed(&self) -> Result<[Vec<u8>; 3], WriteError> {
        let (mut base, mut columns, mut blocks) = (Vec::new(), Vec::new(), vec![0; BLOCK_BYTES]);
        let mut numbers = HashMap::from([(Block::default(), 0)]);
        let mut starts = HashMap::new();
        for stored in Region::WORLD.columns().map(|at| self.stored(at)) {
            let start = *starts.entry(stored).or_insert_with(|| {
                let start = columns.len() as u32;
                columns.extend(((LEVELS - stored.len()) as u16).to_le_bytes());
                for &block in stored {
                    let number = *numbers.entry(block).or_insert_with(|| {
                        blocks.extend(block.to_bytes());
                        blocks.len() / BLOCK_BYTES - 1
                    });
                    columns.extend((number as u16).to_le_bytes());
                }
                start
            });
            base.extend(start.to_le_bytes());
        }
        fitting("different blocks", numbers.len(), 1 << 16)?;
        Ok([base, columns, blocks])
    }

    fn object_list(&self) -> Vec<u8> {
        let mut list = Vec::new();
        for object in &self.objects {
            list.extend(object.at.to_array().into_iter().flat_map(u16::to_le_bytes));
            list.extend([object.model, object.remap]);
            let angles = [object.rotation.0, object.pitch, object.roll];
            list.extend(angles.into_iter().flat_map(u16::to_le_bytes));
        }
        list
    }

    fn route_list(&self) -> Result<Vec<u8>, WriteError> {
        let mut list = Vec::new();
        for route in &self.routes {
            let count = fitting("points of a route", route.cubes.len(), 255)?;
            list.extend([count as u8, route.kind]);
            list.extend(route.cubes.iter().flat_map(|cube| cube.to_array()));
        }
        Ok(list)
    }

    fn zone_list(&self) -> Result<Vec<u8>, WriteError> {
        fitting("zones", self.zones.len(), Self::MAX_ZONES)?;
        let mut list = Vec::new();
        for zone in &self.zones {
            let length = fitting("bytes of a zone's name", zone.name.len(), NAME_BYTES)?;
            list.extend(zone.corner.into_iter().chain(zone.size));
            list.push(zone.sound);
            list.extend(&zone.name);
            list.resize(list.len() + NAME_BYTES - length, 0);
        }
        Ok(list)
    }
}
