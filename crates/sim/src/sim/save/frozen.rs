//! How a stored type is converted to its live one, and back.

/// A stored type that stands for a live one.
pub trait Frozen<Live> {
    fn freeze(live: &Live) -> Self;
    fn thaw(self) -> Live;
}

/// Declares a stored struct whose fields have the names of a live one's. Live fields that it lacks
/// follow, with their values.
macro_rules! frozen {
    ($name:ident for $live:path { $($field:ident: $kind:ty,)* } $($later:ident = $value:expr),*) => {
        #[derive(PartialEq, Serialize, Deserialize)]
        pub struct $name { $($field: $kind,)* }

        impl Frozen<$live> for $name {
            fn freeze(live: &$live) -> Self {
                Self { $($field: Frozen::freeze(&live.$field),)* }
            }

            fn thaw(self) -> $live {
                $live { $($field: self.$field.thaw(),)* $($later: $value,)* }
            }
        }
    };
}

/// Converts by two expressions, each of `it`.
macro_rules! converts {
    ($($stored:ty, $live:ty: |$it:ident| $freeze:expr, $thaw:expr;)*) => {$(
        impl Frozen<$live> for $stored {
            fn freeze($it: &$live) -> Self {
                $freeze
            }

            fn thaw(self) -> $live {
                let $it = self;
                $thaw
            }
        }
    )*};
}

pub(super) use {converts, frozen};

converts! {
    bool, bool: |it| *it, it;
    u8, u8: |it| *it, it;
    u16, u16: |it| *it, it;
    u32, u32: |it| *it, it;
    f32, f32: |it| *it, it;
    f64, f64: |it| *it, it;
}

impl<Live, T: Frozen<Live>> Frozen<Option<Live>> for Option<T> {
    fn freeze(live: &Option<Live>) -> Self {
        live.as_ref().map(T::freeze)
    }

    fn thaw(self) -> Option<Live> {
        self.map(T::thaw)
    }
}

impl<Live, T: Frozen<Live>> Frozen<Vec<Live>> for Vec<T> {
    fn freeze(live: &Vec<Live>) -> Self {
        live.iter().map(T::freeze).collect()
    }

    fn thaw(self) -> Vec<Live> {
        self.into_iter().map(T::thaw).collect()
    }
}

impl<Live, T: Frozen<Live>, const N: usize> Frozen<[Live; N]> for [T; N] {
    fn freeze(live: &[Live; N]) -> Self {
        live.each_ref().map(T::freeze)
    }

    fn thaw(self) -> [Live; N] {
        self.map(T::thaw)
    }
}
