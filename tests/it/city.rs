//! The commands on a city.
