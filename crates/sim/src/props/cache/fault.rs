//! The two ways in which a check of the caches can fail.

/// Why a solver's caches are not taken.
#[derive(Debug, PartialEq)]
pub enum Fault {
    /// No run could have made them. This names the part that is wrong.
    Damaged(&'static str),
    /// They are of another map, or have values that are out of the ordinary. An honest save may have
    /// such, so its props go on without them.
    Unusable,
}

impl From<postcard::Error> for Fault {
    fn from(error: postcard::Error) -> Self {
        match error {
            // One of our types has turned a value down.
            postcard::Error::SerdeDeCustom => Self::Unusable,
            _ => Self::Damaged("encoding"),
        }
    }
}

pub fn ensure(holds: bool, part: &'static str) -> Result<(), Fault> {
    holds.then_some(()).ok_or(Fault::Damaged(part))
}
