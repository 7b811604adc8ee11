//! What several stages need: planes, trees and portals as data, places and faults, and progress.

pub mod box_tree;
pub mod clusters;
pub mod diagnostic;
pub mod far_models;
pub mod findings;
pub mod leak;
pub mod marks;
pub mod place;
pub mod planes;
pub mod portals;
pub mod progress;
pub mod tree;
