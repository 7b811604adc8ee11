//! Numbers as an export rounds them. Stored floats carry noise, such as 96.000244 for 96, that would
//! give other planes and texinfos than the export's.

use crate::map::TextureAxis;
use glam::DVec3;

/// Map units. J.A.C.K. writes a coordinate this near to a whole number as that number.
const WHOLE_POINT: f64 = 0.01;
/// The same for a texture's alignment.
const WHOLE_ALIGNMENT: f64 = 1e-4;
/// Significant, of any other number.
const DIGITS: i32 = 6;

fn exponent(number: f64) -> i32 {
    number.abs().log10().floor() as i32
}

fn significant(number: f64) -> f64 {
    if number == 0.0 {
        return number;
    }
    // Powers of ten are exact and their inverses are not.
    match DIGITS - 1 - exponent(number) {
        places @ 0.. => (number * 10_f64.powi(places)).round() / 10_f64.powi(places),
        places => (number / 10_f64.powi(-places)).round() * 10_f64.powi(-places),
    }
}

fn snapped(number: f64, tolerance: f64) -> f64 {
    if (number - number.round()).abs() < tolerance {
        number.round()
    } else {
        significant(number)
    }
}

pub fn plane_point(point: DVec3) -> DVec3 {
    point.map(|number| snapped(number, WHOLE_POINT))
}

pub fn axis(direction: DVec3, shift: f64, scale: f64) -> TextureAxis {
    let rounded = |number: f64| snapped(number, WHOLE_ALIGNMENT);
    TextureAxis {
        direction: direction.map(rounded),
        shift: rounded(shift),
        scale: rounded(scale),
    }
}

/// As `%g` of the editors' C library writes each, with three digits in an exponent.
pub fn words(point: DVec3) -> String {
    let word = |number: f64| match significant(number) {
        tiny if tiny != 0.0 && exponent(tiny) < -4 => {
            let digits = significant(tiny * 10_f64.powi(-exponent(tiny)));
            format!("{digits}e{:04}", exponent(tiny))
        }
        plain => plain.to_string(),
    };
    point.to_array().map(word).join(" ")
}

/// In whole numbers, as Hammer writes an origin.
pub fn whole_words(point: DVec3) -> String {
    let DVec3 { x, y, z } = point.round() + 0.0;
    format!("{x} {y} {z}")
}
