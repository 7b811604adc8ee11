//! Text where people read it, since JSON's and TOML's numbers lose digits; integers elsewhere.

use crate::{Displacement, Position};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! as_text_or_steps {
    ($name:ident) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    self.steps().serialize(serializer)
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    String::deserialize(deserializer)?
                        .parse()
                        .map_err(D::Error::custom)
                } else {
                    Self::from_steps(Deserialize::deserialize(deserializer)?)
                        .map_err(D::Error::custom)
                }
            }
        }
    };
}

as_text_or_steps!(Position);
as_text_or_steps!(Displacement);
