//! Keys and values, shared by `.map` files and the BSP's entity lump.

use glam::DVec3;

/// Ordered keys and values. They are bytes, as the game's own fonts use codes past ASCII.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Entity {
    /// Each key with its value, in file order.
    pub pairs: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Entity {
    /// The value of a key, which is case-sensitive. Of repeated keys the last counts.
    pub fn get(&self, key: &str) -> Option<&[u8]> {
        let pair = self.pairs.iter().rfind(|(k, _)| k == key.as_bytes());
        pair.map(|(_, value)| value.as_slice())
    }

    /// The `classname`, or nothing.
    pub fn class(&self) -> &[u8] {
        self.get("classname").unwrap_or_default()
    }

    /// Replaces a key's value, or appends the key.
    pub fn set(&mut self, key: &str, value: impl Into<Vec<u8>>) {
        match self.pairs.iter_mut().rfind(|(k, _)| k == key.as_bytes()) {
            Some((_, old)) => *old = value.into(),
            None => self.pairs.push((key.into(), value.into())),
        }
    }

    /// Deletes a key.
    pub fn remove(&mut self, key: &str) {
        self.pairs.retain(|(k, _)| k != key.as_bytes());
    }

    /// The numbers at the start of a value, up to the first word that is not one.
    pub fn numbers(&self, key: &str) -> Vec<f64> {
        let words = self
            .get(key)
            .unwrap_or_default()
            .split(u8::is_ascii_whitespace);
        words
            .filter(|word| !word.is_empty())
            .map_while(|word| str::from_utf8(word).ok()?.parse().ok())
            .collect()
    }

    /// A value as a whole number; 0 if it is absent or no number, as in the game.
    pub fn integer(&self, key: &str) -> i32 {
        self.numbers(key).first().map_or(0, |&n| n as i32)
    }

    /// A value as a vector, with missing numbers as 0; `None` if the key is absent.
    pub fn vector(&self, key: &str) -> Option<DVec3> {
        self.get(key)?;
        let mut numbers = self.numbers(key);
        numbers.resize(3, 0.0);
        Some(DVec3::from_slice(&numbers))
    }

    /// The `origin`, if it is a place that a map can have.
    pub fn origin(&self) -> Option<DVec3> {
        let is_sane = |origin: &DVec3| origin.abs().cmplt(DVec3::splat(1e8)).all();
        self.vector("origin").filter(is_sane)
    }

    /// Pitch, yaw and roll in degrees, from either of the keys that hold them.
    pub fn angles(&self) -> DVec3 {
        let angles = match self.numbers("angle").first() {
            Some(-1.0) => DVec3::X * -90.0,
            Some(-2.0) => DVec3::X * 90.0,
            Some(&yaw) => DVec3::Y * yaw,
            None => self.vector("angles").unwrap_or_default(),
        };
        if angles.is_finite() {
            angles % 360.0
        } else {
            DVec3::ZERO
        }
    }

    /// The `N` of `"model" "*N"`.
    pub fn brush_model(&self) -> Option<usize> {
        str::from_utf8(self.get("model")?.strip_prefix(b"*")?)
            .ok()?
            .parse()
            .ok()
    }

    /// Appends a `"key" "value"` line for each pair. The format cannot escape a double quote,
    /// so one becomes a single quote, and NUL a space.
    pub(crate) fn write_pairs(&self, out: &mut Vec<u8>) {
        for (key, value) in &self.pairs {
            for (text, end) in [(key, b' '), (value, b'\n')] {
                out.push(b'"');
                out.extend(text.iter().map(|&byte| match byte {
                    b'"' => b'\'',
                    0 => b' ',
                    other => other,
                }));
                out.extend([b'"', end]);
            }
        }
    }
}

impl<K: Into<Vec<u8>>, V: Into<Vec<u8>>> FromIterator<(K, V)> for Entity {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let pairs = pairs.into_iter().map(|(k, v)| (k.into(), v.into()));
        Self {
            pairs: pairs.collect(),
        }
    }
}
