//! Tests of a value against its range, with errors that name it.

use crate::error::{Item, PlanError};
use glam::DVec3;

/// Checks the values of one item.
#[derive(Clone, Copy)]
pub struct Check(pub Item);

pub type Checked = Result<(), PlanError>;

impl Check {
    pub fn fault(self, field: &'static str, problem: impl ToString) -> PlanError {
        PlanError {
            item: self.0,
            field,
            problem: problem.to_string(),
        }
    }

    pub fn that(self, holds: bool, field: &'static str, problem: &str) -> Checked {
        holds
            .then_some(())
            .ok_or_else(|| self.fault(field, problem))
    }

    pub fn within(self, field: &'static str, value: f64, least: f64, most: f64) -> Checked {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        let [value, least, most] = [value, least, most].map(|n| {
            if n.abs() < 1e7 {
                format!("{n}")
            } else {
                format!("{n:e}")
            }
        });
        Err(self.fault(
            field,
            format!("is {value}; it must be from {least} to {most}"),
        ))
    }

    pub fn each_within(self, field: &'static str, vector: DVec3, least: f64, most: f64) -> Checked {
        vector
            .to_array()
            .into_iter()
            .try_for_each(|value| self.within(field, value, least, most))
    }
}
